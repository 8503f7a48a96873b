//! The metrics as a TensorBoard event file: protocol buffers in TFRecord frames.

use prost::Message;

use crate::Metrics;

/// The fields of TensorFlow's `Event` that scalars need.
#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(int64, tag = "2")]
    step: i64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    /// Optional, because a plain field would leave a zero out.
    #[prost(float, optional, tag = "2")]
    value: Option<f32>,
}

/// A whole file.
pub(super) fn file(history: &[Metrics]) -> Vec<u8> {
    let header = Event { file_version: Some("brain.Event:2".to_owned()), ..Event::default() };
    frame(&header).into_iter().chain(history.iter().flat_map(record)).collect()
}

/// One generation, to append to a file.
pub(super) fn record(metrics: &Metrics) -> Vec<u8> {
    let scalars = [
        ("loss/policy", Some(metrics.policy_loss)),
        ("loss/value", Some(metrics.value_loss)),
        ("learner/rate", Some(metrics.learning_rate)),
        ("strength/rating", metrics.rating.map(|rating| rating as f32)),
        ("speed/games_per_second", Some(metrics.games_per_second as f32)),
        ("speed/simulations_per_second", Some(metrics.simulations_per_second as f32)),
        ("games/length", Some(metrics.mean_game_length)),
        ("games/first_mover_score", Some(metrics.first_mover_score)),
    ];
    let present = scalars.into_iter().filter(|(_, value)| value.is_some());
    let values = present.map(|(tag, value)| Scalar { tag: tag.to_owned(), value }).collect();
    frame(&Event {
        wall_time: metrics.unix_time,
        step: metrics.generation.into(),
        file_version: None,
        summary: Some(Summary { values }),
    })
}

fn frame(event: &Event) -> Vec<u8> {
    let masked_crc = |bytes: &[u8]| {
        crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
    };
    let payload = event.encode_to_vec();
    let length = (payload.len() as u64).to_le_bytes();
    [&length[..], &masked_crc(&length), &payload, &masked_crc(&payload)].concat()
}

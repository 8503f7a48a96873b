//! The metrics as a TensorBoard event file: protocol buffers in TFRecord frames.
//!
//! TensorBoard keeps the file open and reads on from where it was, so the file only ever grows.

use crc::{CRC_32_ISCSI, Crc};
use prost::Message;

use crate::Metrics;

/// The status that makes TensorBoard forget what it has read from the event's step on.
const SESSION_START: i32 = 1;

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
    #[prost(message, optional, tag = "7")]
    session_log: Option<SessionLog>,
}

#[derive(Message)]
struct SessionLog {
    #[prost(int32, tag = "1")]
    status: i32,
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

/// How many bytes of `file` are sound, and what must follow them for it to show `history`.
pub(super) fn catch_up(file: &[u8], history: &[Metrics]) -> (usize, Vec<u8>) {
    let (mut sound, mut shown, mut rest) = (0, 0, Vec::new());
    while let Some((event, length)) = first_event(&file[sound..]) {
        sound += length;
        shown = event.step.saturating_sub(event.session_log.is_some().into());
    }
    // A new file also makes TensorBoard forget a deleted run that had the same folder.
    let version = Event { file_version: Some("brain.Event:2".to_owned()), ..Event::default() };
    let head = [frame(&version), restart()].concat();
    rest.extend(head.strip_prefix(&file[..sound]).unwrap_or_default());
    let newest = history.last().map_or(0, |metrics| metrics.generation.into());
    if shown > newest {
        // The fast reader drops a curve's later points only when it meets an earlier one, and a
        // generation that is played again may have no rating. So all are written again.
        rest.extend(restart());
        shown = 0;
    }
    let missing = history.iter().filter(|metrics| i64::from(metrics.generation) > shown);
    rest.extend(missing.flat_map(record));
    (sound, rest)
}

fn restart() -> Vec<u8> {
    let session_log = Some(SessionLog { status: SESSION_START });
    // One of TensorBoard's readers passes over the first start in a file.
    frame(&Event { step: 1, session_log, ..Event::default() }).repeat(2)
}

/// One generation, to append to a file.
pub(super) fn record(metrics: &Metrics) -> Vec<u8> {
    let scalars = [
        ("loss/policy", Some(metrics.policy_loss)),
        ("loss/value", Some(metrics.value_loss)),
        ("learner/rate", Some(metrics.learning_rate)),
        ("strength/rating", metrics.rating.map(|rating| rating as f32)),
        ("strength/self_rating", metrics.self_rating.map(|rating| rating as f32)),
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
        summary: Some(Summary { values }),
        ..Event::default()
    })
}

fn frame(event: &Event) -> Vec<u8> {
    let payload = event.encode_to_vec();
    let length = (payload.len() as u64).to_le_bytes();
    [&length[..], &masked_crc(&length), &payload, &masked_crc(&payload)].concat()
}

/// The event in the first frame, if that is sound, and the frame's length.
fn first_event(bytes: &[u8]) -> Option<(Event, usize)> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (length_crc, rest) = rest.split_first_chunk()?;
    let (payload, rest) = rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
    let (payload_crc, rest) = rest.split_first_chunk()?;
    let is_sound = [*length_crc, *payload_crc] == [masked_crc(length), masked_crc(payload)];
    Some((Event::decode(payload).ok().filter(|_| is_sound)?, bytes.len() - rest.len()))
}

fn masked_crc(bytes: &[u8]) -> [u8; 4] {
    static CRC_32C: Crc<u32> = Crc::<u32>::new(&CRC_32_ISCSI);
    CRC_32C.checksum(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_behind_torn_or_ahead_is_only_added_to() {
        let history = [1, 2, 3].map(|generation| Metrics { generation, ..Metrics::default() });
        let whole = catch_up(&[], &history).1;
        for length in 0..=whole.len() {
            let (sound, rest) = catch_up(&whole[..length], &history);
            assert_eq!([&whole[..sound], &rest].concat(), whole);
            assert!(length - sound < record(&history[0]).len());
        }

        let (sound, again) = catch_up(&whole, &history[..2]);
        assert_eq!(sound, whole.len());
        assert_eq!(again, [restart(), record(&history[0]), record(&history[1])].concat());
        let rewound = [whole, again].concat();
        assert_eq!(catch_up(&rewound, &history), (rewound.len(), record(&history[2])));
    }
}

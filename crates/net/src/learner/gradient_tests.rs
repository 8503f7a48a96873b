//! The gradients that a step applies, against finite differences of the loss.
//!
//! They are read back from what [`Learner::step`] leaves behind, so that all of its code is covered.

use flipside_inference::positions::varied_positions;
use flipside_inference::weights::Weights;
use flipside_rules::Position;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::embeddings::EPSILON;
use super::{Learner, Sample};
use crate::{Device, Net, NetConfig, OptimizerConfig, model};

const OPTIMIZER: OptimizerConfig = OptimizerConfig {
    method: crate::Method::AdamW,
    momentum: 0.9,
    rate: 0.001,
    embedding_rate: 0.05,
    weight_decay: 0.01,
    value_weight: 3.0,
    shards: 3,
};
/// The share of Adam's first moment that a step keeps.
const MOMENTUM: f32 = 0.9;
const PROBES_PER_ARRAY: usize = 24;
/// As a share of a gradient's size plus the typical size in its array.
const TOLERANCE: f64 = 0.01;

/// No weight is zero. A new net's zeros would cut whole layers off from the loss.
fn dense_weights(config: &NetConfig, rng: &mut Xoshiro256PlusPlus) -> Weights {
    let mut weights = Weights::random(config, 0);
    weights.embeddings.fill_with(|| rng.random_range(-0.5..0.5));
    for layer in &mut weights.layers {
        let bound = (3.0 / layer.inputs() as f32).sqrt();
        layer.weights.fill_with(|| rng.random_range(-bound..bound));
        layer.biases.fill_with(|| rng.random_range(0.05..0.3));
    }
    weights
}

/// Positions after these numbers of moves, with random targets.
fn batch(plies: &[usize], rng: &mut Xoshiro256PlusPlus) -> Vec<Sample> {
    let sample = |&ply: &usize| {
        let position = varied_positions(1).nth(ply).unwrap();
        let mut policy = [0.0; 64];
        position.legal_moves().for_each(|square| policy[square.index()] = rng.random());
        let total: f32 = policy.iter().sum();
        Sample::new(position, policy.map(|share| share / total), rng.random_range(-1.0..1.0))
    };
    plies.iter().map(sample).collect()
}

fn positions(samples: &[Sample]) -> Vec<Position> {
    samples.iter().map(|sample| sample.position).collect()
}

/// The loss by its definition, with none of the learner's code.
fn loss(weights: &Weights, samples: &[Sample]) -> f64 {
    let (device, mut total) = (Device::default(), 0.0);
    let inputs = weights.encode(&positions(samples)).numbers;
    let columns = inputs.len() / samples.len();
    let layers = model::upload(weights, &device);
    let outputs = model::forward(weights, device.matrix(inputs, columns), &layers);
    let logits = outputs.logits.map(|logits| device.numbers(logits)).unwrap_or_default();
    for (sample, logits) in samples.iter().zip(logits.chunks(64)) {
        let legal = || sample.position.legal_moves().map(|square| square.index());
        let odds = |square: usize| f64::from(logits[square]).exp();
        let all_odds: f64 = legal().map(odds).sum();
        for square in legal() {
            total -= f64::from(sample.policy[square]) * (odds(square) / all_odds).ln();
        }
    }
    for (sample, value) in samples.iter().zip(device.numbers(outputs.values)) {
        let error = f64::from(value) - f64::from(sample.value);
        total += f64::from(OPTIMIZER.value_weight) * error * error;
    }
    total / samples.len() as f64
}

fn first_moments(learner: &Learner) -> Vec<Vec<f32>> {
    learner.layer_optimizer.moments.iter().map(|moments| moments.first.clone()).collect()
}

/// Takes a step, and returns its loss and its gradients in the order of [`Weights::arrays`].
fn step(learner: &mut Learner, samples: &[Sample]) -> (f32, Vec<Vec<f32>>) {
    let (old_table, old_moments) = (learner.weights.embeddings.clone(), first_moments(learner));
    let losses =
        learner.step(samples.len(), |at| samples[at].clone(), 1.0, || false).unwrap().unwrap();

    let undo_adagrad = |(index, (old, new)): (usize, (&f32, &f32))| {
        let row = index / learner.weights.config.embedding_width;
        let divisor = (learner.embedding_optimizer.squared_gradients[row] + EPSILON).sqrt();
        (old - new) * divisor / OPTIMIZER.embedding_rate / samples.len() as f32
    };
    let table = old_table.iter().zip(&learner.weights.embeddings).enumerate().map(undo_adagrad);
    let mut gradients = vec![table.collect(), Vec::new()];
    for (old, new) in old_moments.iter().zip(first_moments(learner)) {
        let undo_momentum = |(old, new): (&f32, f32)| (new - MOMENTUM * old) / (1.0 - MOMENTUM);
        gradients.push(old.iter().zip(new).map(undo_momentum).collect());
    }
    (losses.policy + OPTIMIZER.value_weight * losses.value, gradients)
}

fn weight_mut(weights: &mut Weights, array: usize, index: usize) -> &mut f32 {
    match array {
        0 => &mut weights.embeddings[index],
        _ => &mut weights.layers[array / 2 - 1].arrays_mut().into_iter().nth(array % 2).unwrap()
            [index],
    }
}

/// Estimates of the loss's slope along one weight. No single difference suits all weights: a short
/// step drowns in rounding, and a long one may cross a ReLU's kink on either side.
fn slopes(weights: &mut Weights, samples: &[Sample], array: usize, index: usize) -> Vec<f64> {
    let original = *weight_mut(weights, array, index);
    let mut point = |offset: f32| {
        *weight_mut(weights, array, index) = original + offset;
        let loss = loss(weights, samples);
        *weight_mut(weights, array, index) = original;
        (f64::from(original + offset), loss)
    };
    let here = point(0.0);
    let differences = [1e-2, 3e-3, 1e-3, 3e-4].into_iter().flat_map(|step| {
        let (below, above) = (point(-step), point(step));
        [(below, above), (below, here), (here, above)]
    });
    differences.map(|(from, to)| (to.1 - from.1) / (to.0 - from.0)).collect()
}

fn assert_gradients_match(sizes: &str) {
    let config: &NetConfig = &serde_json::from_str(sizes).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut weights = dense_weights(config, &mut rng);
    let mut learner =
        Learner::new(&Net::new(weights.clone()).unwrap(), &OPTIMIZER, &Device::default());
    // This moves no weight, and nothing of its gradients may leak into the next step.
    let earlier = batch(&[2, 9, 25, 31, 44], &mut rng);
    learner.step(earlier.len(), |at| earlier[at].clone(), 0.0, || false).unwrap();

    // Early positions look up many rows more than once.
    let samples = batch(&[2, 3, 20, 40], &mut rng);
    let (reported, gradients) = step(&mut learner, &samples);
    let expected = loss(&weights, &samples);
    assert!((f64::from(reported) / expected - 1.0).abs() < 1e-5, "{reported} against {expected}");
    assert!(gradients.iter().map(Vec::len).eq(weights.arrays().map(<[f32]>::len)));

    let rows = weights.encode(&positions(&samples)).rows;
    let width = config.embedding_width;
    for (index, _) in gradients[0].iter().enumerate().filter(|&(_, &gradient)| gradient != 0.0) {
        assert!(rows.contains(&((index / width) as u32)), "unused embedding {index} has moved");
    }

    for (array, gradients) in gradients.iter().enumerate().filter(|(_, array)| !array.is_empty()) {
        let probes: Vec<usize> = if array == 0 {
            rows.iter().map(|&row| row as usize * width + rng.random_range(0..width)).collect()
        } else {
            let count = PROBES_PER_ARRAY.min(gradients.len());
            rand::seq::index::sample(&mut rng, gradients.len(), count).into_vec()
        };
        let squares: f32 = probes.iter().map(|&index| gradients[index].powi(2)).sum();
        let typical = f64::from(squares / probes.len() as f32).sqrt();
        if array > 0
            && config.layout().plan(config)[array / 2 - 1].name == "policy"
            && gradients.len() == 1
        {
            // A ResNet's policy bias shifts all logits alike, which a softmax ignores.
            assert!(typical < 1e-6, "the shared bias has a gradient of {typical}");
            continue;
        }
        assert!(typical > 1e-4, "array {array} hardly affects the loss, so it is not tested");
        for index in probes {
            let gradient = f64::from(gradients[index]);
            let slopes = slopes(&mut weights, &samples, array, index);
            let allowed = TOLERANCE * (gradient.abs() + typical);
            assert!(
                slopes.iter().any(|slope| (slope - gradient).abs() < allowed),
                "array {array}, weight {index}: {gradient} against {slopes:?}"
            );
        }
    }
}

#[test]
fn a_pattern_net_with_one_hidden_layer() {
    assert_gradients_match(r#"{"hidden": [32]}"#);
}

#[test]
fn a_pattern_net_with_several_hidden_layers() {
    assert_gradients_match(r#"{"embedding_width": 4, "hidden": [32, 16, 16]}"#);
}

#[test]
fn a_lookahead_net() {
    assert_gradients_match(
        r#"{"architecture": "lookahead", "embedding_width": 16, "hidden": [16, 16],
        "shapes": ["a1 b1 c1", "d4 e4 d5"], "move_shapes": ["c3 d3"], "counts": ["quadrants"]}"#,
    );
}

#[test]
fn a_resnet() {
    assert_gradients_match(r#"{"architecture": "resnet", "channels": 5}"#);
}

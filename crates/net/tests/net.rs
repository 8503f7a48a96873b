//! The kernels against each other and against burn, the learner, and checkpoint files.

use std::sync::atomic::{AtomicUsize, Ordering};

use flipside_evaluator::{Evaluation, Evaluator, margin_to_value};
use flipside_net::{
    Architecture, Checkpoint, Device, Diverged, Kernel, Learner, LookupConfig, Losses, Net,
    NetConfig, OptimizerConfig, Progress, Sample,
};
use flipside_rules::{Position, SquareSet, Start, Symmetry};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

fn sizes(embedding_width: usize, hidden: &[usize]) -> NetConfig {
    let mut config = NetConfig::default();
    (config.embedding_width, config.hidden) = (embedding_width, hidden.to_vec());
    config
}

fn lookahead(embedding_width: usize, hidden: &[usize]) -> NetConfig {
    let mut config = sizes(embedding_width, hidden);
    config.architecture = Architecture::Lookahead;
    config
}

/// With all that the presets look up, and a policy.
fn with_policy(embedding_width: usize, hidden: &[usize]) -> NetConfig {
    let mut config = lookahead(embedding_width, hidden);
    (config.lookups, config.policy) = (LookupConfig::of_presets(), true);
    config
}

fn resnet(blocks: usize, channels: usize) -> NetConfig {
    let mut config = NetConfig::default();
    (config.architecture, config.blocks, config.channels) =
        (Architecture::ResNet, blocks, channels);
    config
}

/// Positions of random games from all starts, which teach to count discs and to flip the most.
fn samples(count: usize, seed: u64) -> Vec<Sample> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let sample = |position: Position| {
        let greedy = position.legal_moves().max_by_key(|&square| position.flips(square).len())?;
        let lead = position.mover().len() as i32 - position.opponent().len() as i32;
        let policy = std::array::from_fn(|square| f32::from(square == greedy.index()));
        Some(Sample::new(position, policy, margin_to_value(lead)))
    };
    let positions = std::iter::repeat_with(|| {
        let start = Start::ALL.choose(&mut rng).unwrap().board().position();
        (0..rng.random_range(0..60)).fold(start, |position, _| {
            position.legal_moves().choose(&mut rng).map_or(position.pass(), |m| position.play(m))
        })
    });
    positions.filter_map(sample).take(count).collect()
}

fn step(learner: &mut Learner, batch: &[Sample], rate: f32) -> Result<Losses, Diverged> {
    learner.step(batch.len(), |index| batch[index].clone(), rate, || false).map(Option::unwrap)
}

fn in_burn(net: &Net) -> Box<dyn Evaluator + Send> {
    Device::default().burn_evaluator(net)
}

fn trained(config: &NetConfig, steps: usize) -> Learner {
    let mut learner = Learner::new(
        &Net::random(config, 1).unwrap(),
        &OptimizerConfig::default(),
        &Device::default(),
    );
    for batch in samples(steps * 128, 1).chunks(128) {
        step(&mut learner, batch, 0.5).unwrap();
    }
    learner
}

fn evaluate(
    mut evaluator: impl Evaluator,
    samples: &[Sample],
    batch_size: usize,
) -> Vec<Evaluation> {
    let positions: Vec<_> = samples.iter().map(|sample| sample.position).collect();
    let mut evaluations = vec![Evaluation::flat(0.0); samples.len()];
    for (from, to) in positions.chunks(batch_size).zip(evaluations.chunks_mut(batch_size)) {
        evaluator.evaluate(from, to);
    }
    evaluations
}

fn priors(sample: &Sample, evaluation: &Evaluation) -> Vec<f32> {
    let weights =
        sample.position.legal_moves().map(|square| evaluation.logits[square.index()].exp());
    let total: f32 = weights.clone().sum();
    weights.map(|weight| weight / total).collect()
}

fn mean(numbers: &[f32]) -> f32 {
    numbers.iter().sum::<f32>() / numbers.len() as f32
}

#[test]
fn all_kernels_and_batch_sizes_give_identical_outputs() {
    let unseen = samples(200, 2);
    let patterns =
        [sizes(4, &[16]), sizes(8, &[128, 64]), sizes(16, &[80, 48, 32]), sizes(32, &[32])];
    let mut odd = with_policy(16, &[16]);
    odd.lookups.counts.remove(0);
    let lookaheads = [lookahead(4, &[48, 16]), lookahead(32, &[16]), with_policy(64, &[32]), odd];
    for config in patterns.into_iter().chain(lookaheads) {
        let net = trained(&config, 20).net().unwrap();
        let portable = Kernel::available().last().unwrap();
        assert_eq!(portable.to_string(), "portable");
        let expected = evaluate(net.evaluator_on(portable), &unseen, 1);
        assert_ne!(expected[0], expected[1]);
        for kernel in Kernel::available() {
            for batch_size in [1, 3, 4, 7, 200] {
                let found = evaluate(net.evaluator_on(kernel), &unseen, batch_size);
                assert!(found == expected, "{kernel}, {config:?}, batches of {batch_size}");
            }
        }
    }
}

#[test]
fn the_lookahead_kernel_agrees_with_burn_and_is_the_same_under_every_symmetry() {
    let unseen = samples(2000, 2);
    for config in [lookahead(8, &[32, 16]), with_policy(32, &[16])] {
        let mut learner = trained(&config, 0);
        let before = step(&mut learner, &unseen, 0.0).unwrap().value;
        for batch in samples(400 * 128, 3).chunks(128) {
            step(&mut learner, batch, 1.0).unwrap();
        }
        assert!(step(&mut learner, &unseen, 0.0).unwrap().value < before / 10.0);
        let net = learner.net().unwrap();
        // Its logits are differences of values, magnified.
        assert_kernel_agrees_with_burn(&net, &unseen, [0.01, 0.06, 0.05, 0.2]);

        let mut evaluator = net.evaluator();
        for (Sample { position, .. }, symmetry) in unseen.iter().zip(Symmetry::ALL.iter().cycle()) {
            let [plain, turned] =
                [*position, position.transformed(*symmetry)].map(|at| evaluator.evaluate_one(at));
            assert_eq!(plain.value, turned.value);
            for square in position.legal_moves() {
                assert_eq!(
                    plain.logits[square.index()],
                    turned.logits[symmetry.square(square).index()]
                );
            }
        }
    }
}

#[test]
fn a_learnt_policy_skips_moves_but_hardly_ever_the_taught_one_and_never_against_few_discs() {
    let mut learner = trained(&with_policy(4, &[16]), 0);
    // It is taught to take the square that is nearest to a corner.
    let remoteness = |square: flipside_rules::Square| {
        square.row().min(7 - square.row()) + square.column().min(7 - square.column())
    };
    let taught =
        |position: Position| position.legal_moves().min_by_key(|&at| remoteness(at)).unwrap();
    let teach = |Sample { position, value, .. }| {
        Sample::new(
            position,
            std::array::from_fn(|at| f32::from(at == taught(position).index())),
            value,
        )
    };
    for batch in Vec::from_iter(samples(300 * 128, 3).into_iter().map(teach)).chunks(128) {
        step(&mut learner, batch, 1.0).unwrap();
    }
    let (net, unseen) = (learner.net().unwrap(), samples(500, 2));
    let mut weights = net.weights().clone();
    weights.move_logits.fill(0.0);
    let judging_all = Net::new(weights).unwrap();
    let [found, whole] = [net, judging_all].map(|net| evaluate(net.evaluator(), &unseen, 16));
    let (mut moves, mut skipped, mut taught_skipped) = (0, 0, 0);
    for (Sample { position, .. }, (found, whole)) in unseen.iter().zip(found.iter().zip(&whole)) {
        for square in position.legal_moves() {
            let is_skipped = found.logits[square.index()] != whole.logits[square.index()];
            assert!(!is_skipped || position.opponent().len() > 8);
            moves += 1;
            skipped += usize::from(is_skipped);
            taught_skipped += usize::from(is_skipped && square == taught(*position));
        }
    }
    assert!(skipped > moves / 4 && taught_skipped < 10, "{skipped} of {moves}, {taught_skipped}");
}

#[test]
fn a_bad_shape_is_refused_by_name() {
    for (is_for_moves, shape, cause) in [
        (false, "a1 z9", "\"z9\" is none"),
        (false, "a1 b1 a1", "1 to 10 different"),
        (false, "", "1 to 10 different"),
        (false, "a1 b1 c1 d1 e1 f1 g1 h1 a2 b2 c2", "1 to 10 different"),
        (true, "a1 b1 c1 d1 e1 f1 g1", "1 to 6 different"),
        (false, "h4 g3 f2 e1", "repeats an earlier one"),
    ] {
        let mut config = lookahead(4, &[16]);
        let LookupConfig { shapes, move_shapes, .. } = &mut config.lookups;
        if is_for_moves { move_shapes } else { shapes }.push(shape.to_owned());
        let error = Net::random(&config, 1).unwrap_err().to_string();
        assert!(
            error.contains(&format!("shapes has {shape:?}")) && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn only_a_lookahead_net_gives_its_logits_in_discs() {
    // Taking e1 wipes the opponent out, and so wins by 64.
    let wipe_out = Position::new(SquareSet(0b0111), SquareSet(0b1000)).unwrap();
    let net = trained(&lookahead(8, &[16]), 0).net().unwrap();
    for mut evaluator in [net.evaluator(), in_burn(&net)] {
        let logit = evaluator.evaluate_one(wipe_out).logits[4];
        assert!((logit / evaluator.logits_per_disc().unwrap() - 64.0).abs() < 1e-3);
    }
    let net = trained(&sizes(4, &[16]), 0).net().unwrap();
    for evaluator in [net.evaluator(), in_burn(&net)] {
        assert_eq!(evaluator.logits_per_disc(), None);
    }
}

#[test]
fn the_kernel_agrees_with_burn_on_what_was_just_learnt() {
    let (mut learner, unseen) = (trained(&NetConfig::default(), 1), samples(2000, 2));
    let before = learner.net().unwrap();
    let value_error = |found: &[Evaluation]| {
        mean(&found.iter().zip(&unseen).map(|(f, s)| (f.value - s.value).abs()).collect::<Vec<_>>())
    };
    let error_before = value_error(&evaluate(before.evaluator(), &unseen, 16));
    for batch in samples(400 * 128, 3).chunks(128) {
        step(&mut learner, batch, 0.5).unwrap();
    }
    let net = learner.net().unwrap();
    let error = value_error(&evaluate(net.evaluator(), &unseen, 16));
    assert!(error < error_before / 3.0, "{error} from {error_before}");
    assert_kernel_agrees_with_burn(&net, &unseen, [0.01, 0.06, 0.02, 0.1]);
}

/// The tolerances are for the mean and the worst gap in the value, and then in the policy.
fn assert_kernel_agrees_with_burn(net: &Net, unseen: &[Sample], tolerances: [f32; 4]) {
    let (fast, exact) =
        (evaluate(net.evaluator(), unseen, 16), evaluate(in_burn(net), unseen, 256));
    let (mut value_gaps, mut policy_gaps) = (Vec::new(), Vec::new());
    for (sample, (fast, exact)) in unseen.iter().zip(fast.iter().zip(&exact)) {
        value_gaps.push((fast.value - exact.value).abs());
        let priors = priors(sample, fast).into_iter().zip(priors(sample, exact));
        policy_gaps.push(priors.map(|(a, b)| (a - b).abs()).sum::<f32>() / 2.0);
    }
    let worst = |gaps: &[f32]| gaps.iter().copied().fold(0.0, f32::max);
    let found = [mean(&value_gaps), worst(&value_gaps), mean(&policy_gaps), worst(&policy_gaps)];
    assert!(found.iter().zip(tolerances).all(|(gap, limit)| *gap < limit), "{found:?}");
}

#[test]
fn a_resnet_learns_what_it_has_not_seen_and_ignores_the_rest_of_a_batch() {
    let (config, unseen) = (resnet(1, 8), samples(200, 2));
    let mut learner = trained(&config, 0);
    let before = step(&mut learner, &unseen, 0.0).unwrap();
    for batch in samples(300 * 32, 3).chunks(32) {
        step(&mut learner, batch, 3.0).unwrap();
    }
    let after = step(&mut learner, &unseen, 0.0).unwrap();
    assert!(after.policy < before.policy - 0.1, "from {before:?} to {after:?}");
    assert!(after.value < before.value / 3.0, "from {before:?} to {after:?}");
    let net = learner.net().unwrap();
    assert!(evaluate(net.evaluator(), &unseen, 1) == evaluate(net.evaluator(), &unseen, 7));
}

#[test]
fn a_resnet_without_burn_agrees_with_burn() {
    let (net, unseen) = (trained(&resnet(2, 5), 10).net().unwrap(), samples(50, 2));
    let [plain, burn] = [net.evaluator(), in_burn(&net)].map(|e| evaluate(e, &unseen, 8));
    assert!((burn[0].value - burn[1].value).abs() > 1e-3);
    for (plain, burn) in plain.iter().zip(&burn) {
        let numbers = |found: &Evaluation| found.logits.into_iter().chain([found.value]);
        assert!(numbers(plain).zip(numbers(burn)).all(|(a, b)| (a - b).abs() < 1e-4));
    }
}

#[test]
fn shards_change_only_the_rounding_and_threads_nothing() {
    for config in [sizes(4, &[32]), with_policy(8, &[16]), resnet(1, 4)] {
        let after_steps = |shards, threads| {
            let optimizer = OptimizerConfig { shards, ..OptimizerConfig::default() };
            let mut learner =
                Learner::new(&Net::random(&config, 1).unwrap(), &optimizer, &Device::default());
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for batch in samples(4 * 50, 1).chunks(50) {
                pool.install(|| step(&mut learner, batch, 0.5)).unwrap();
            }
            learner.net().unwrap()
        };
        let [whole, sharded] = [1, 13].map(|shards| after_steps(shards, 1));
        assert_eq!(after_steps(13, 5).weights_hash(), sharded.weights_hash());
        let [whole, sharded] =
            [whole, sharded].map(|net| evaluate(in_burn(&net), &samples(20, 1), 20));
        assert!(whole.iter().zip(sharded).all(|(a, b)| (a.value - b.value).abs() < 1e-4));
    }
}

#[test]
fn the_losses_are_those_of_the_nets_outputs() {
    let (mut learner, batch) = (trained(&sizes(4, &[32]), 20), samples(50, 2));
    let outputs = evaluate(in_burn(&learner.net().unwrap()), &batch, 50);
    let (mut policy, mut value) = (Vec::new(), Vec::new());
    for (sample, output) in batch.iter().zip(&outputs) {
        let taught = sample.position.legal_moves().position(|s| sample.policy[s.index()] == 1.0);
        policy.push(-priors(sample, output)[taught.unwrap()].ln());
        value.push((output.value - sample.value).powi(2));
    }
    let first = step(&mut learner, &batch, 0.5).unwrap();
    assert!(
        (first.policy - mean(&policy)).abs() < 1e-4 && (first.value - mean(&value)).abs() < 1e-5
    );
    let last = (0..100).map(|_| step(&mut learner, &batch, 0.5).unwrap()).last().unwrap();
    assert!(last.policy < first.policy / 4.0 && last.value < first.value / 4.0, "{last:?}");
}

#[test]
fn a_resumed_learner_takes_the_same_step() {
    let (mut learner, batch) = (trained(&with_policy(4, &[32]), 5), samples(64, 2));
    let (state, optimizer) = (learner.state().unwrap(), OptimizerConfig::default());
    let mut resumed = Learner::resume(&state, &optimizer, &Device::default()).unwrap();
    let mut forgetful = Learner::new(&state.net, &optimizer, &Device::default());
    let [unbroken, resumed, forgetful] =
        [&mut learner, &mut resumed, &mut forgetful].map(|learner| {
            step(learner, &batch, 1.0).unwrap();
            learner.net().unwrap().weights_hash()
        });
    assert_eq!(resumed, unbroken);
    assert_ne!(forgetful, unbroken);
}

#[test]
fn a_large_step_is_stopped_after_a_few_samples_and_changes_nothing() {
    let (mut learner, batch) = (trained(&resnet(10, 128), 0), samples(1, 2));
    let (before, drawn) = (learner.net().unwrap().weights_hash(), AtomicUsize::new(0));
    let sample = |_| {
        drawn.fetch_add(1, Ordering::Relaxed);
        batch[0].clone()
    };
    let stop = || drawn.load(Ordering::Relaxed) > 0;
    assert_eq!(learner.step(4096, sample, 1.0, stop), Ok(None));
    assert!(drawn.into_inner() <= 10);
    assert_eq!(learner.net().unwrap().weights_hash(), before);
}

#[test]
fn a_non_finite_loss_leaves_the_weights_alone() {
    let (mut learner, mut batch) = (trained(&sizes(4, &[16]), 2), samples(4, 2));
    let before = learner.net().unwrap().weights_hash();
    batch[2].value = f32::NAN;
    assert!(step(&mut learner, &batch, 1.0).is_err());
    assert_eq!(learner.net().unwrap().weights_hash(), before);
}

#[test]
fn sizes_out_of_range_are_refused() {
    let too_deep = [16; 9];
    for hidden in [&[][..], &[0], &[24], &[4096], &too_deep] {
        assert!(Net::random(&sizes(8, hidden), 1).unwrap_err().to_string().contains("hidden"));
    }
    assert!(Net::random(&sizes(5, &[16]), 1).unwrap_err().to_string().contains("embedding_width"));
    for (config, key) in
        [(resnet(0, 8), "blocks"), (resnet(41, 8), "blocks"), (resnet(1, 257), "channels")]
    {
        assert!(Net::random(&config, 1).unwrap_err().to_string().contains(key));
    }
}

#[test]
fn a_checkpoint_comes_back_whole() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut progress) = (folder.path().join("net.flip"), Progress::default());
    (progress.generation, progress.games) = (3, 900);
    let [patterns, resnet] = [sizes(4, &[16]), resnet(2, 5)].map(|c| trained(&c, 2).net().unwrap());
    let lookahead = trained(&with_policy(4, &[16]), 2).net().unwrap();
    let nets = [patterns.compact(), patterns, resnet, lookahead.compact(), lookahead];
    for net in nets {
        Checkpoint::new(net.clone(), progress).save(&path).unwrap();
        let loaded = Checkpoint::load(&path).unwrap();
        assert_eq!((loaded.net.weights_hash(), loaded.progress), (net.weights_hash(), progress));
        assert_eq!(loaded.net.config(), net.config());
    }
}

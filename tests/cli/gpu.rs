//! The wgpu back end, on whichever adapter the machine has. `.ci/gpu` runs these.

use flipside_evaluator::Evaluation;
use flipside_net::{Checkpoint, Device, DeviceName, Learner, Net, OptimizerConfig, Sample};
use flipside_rules::{Position, Start};

use crate::common::{Finished, Sandbox, words};

const TINY: &str = "
net = { blocks = 1, channels = 8, embedding_width = 4, hidden = [16] }
selfplay = { games = 4, growth_generations = 0, simulations = 1, search = 'gumbel', lambda = 1.0, detour_share = 0.0 }
replay = { reuse = 4.0, batch_size = 64 }
optimizer = { rate = 0.005, value_weight = 20.0 }
schedule = { warmup_steps = 5, final_share = 1.0 }
monitor.time_share = 0
";

fn run(sandbox: &Sandbox, arguments: &str) -> Finished {
    sandbox.run(&words(arguments))
}

/// The positions of a game in which each side takes its first legal square.
fn positions() -> Vec<Position> {
    let next = |position: &Position| Some(position.play(position.legal_moves().next()?));
    std::iter::successors(Some(Start::Standard.board().position()), next).collect()
}

/// Every logit and value along that game.
fn outputs(net: &Net, device: &Device) -> Vec<f32> {
    let mut found = vec![Evaluation::flat(0.0); positions().len()];
    device.burn_evaluator(net).evaluate(&positions(), &mut found);
    found.iter().flat_map(|found| found.logits.into_iter().chain([found.value])).collect()
}

/// The losses of a few steps on that game, which after the first show the gradients.
fn losses(net: &Net, device: &Device) -> Vec<f32> {
    let sample = |position: Position| {
        let played = position.legal_moves().next()?.index();
        Some(Sample::new(position, std::array::from_fn(|square| f32::from(square == played)), 0.5))
    };
    let batch: Vec<_> = positions().into_iter().filter_map(sample).collect();
    let mut learner = Learner::new(net, &OptimizerConfig::default(), device);
    let mut step = || learner.step(batch.len(), |at| batch[at].clone(), 1.0, || false);
    let steps = (0..4).map(|_| step().unwrap().unwrap());
    steps.flat_map(|losses| [losses.policy, losses.value]).collect()
}

#[test]
fn nets_learn_on_the_gpu_and_agree_with_the_cpu() {
    let (sandbox, gpu) = (Sandbox::new(), Device::open(DeviceName::Wgpu(None)).unwrap());
    sandbox.write("tiny.toml", TINY);
    for architecture in ["resnet", "patterns", "lookahead"] {
        let train = |more: &str| {
            let settings = format!("--config tiny.toml --set net.architecture={architecture}");
            let call =
                format!("train {settings} --run {architecture} --threads 1 --no-eval --json");
            run(&sandbox, &format!("{call} {more}")).succeeds()
        };
        // The first two generations learn from the same games, so their losses compare.
        let trained = train("--generations 2 --device wgpu");
        assert!(trained.stderr.contains("Device: wgpu"), "{}", trained.stderr);
        let [first, second] = [0, 1].map(|line| {
            let loss = |kind: &str| trained.json()[line][kind].as_f64().unwrap() as f32;
            let policy_loss = if architecture == "lookahead" { 0.0 } else { loss("policy_loss") };
            policy_loss + OptimizerConfig::default().value_weight * loss("value_loss")
        });
        println!("{architecture} on {gpu}: the loss falls from {first} to {second}");
        assert!(second < 0.9 * first);

        let path = sandbox.path(architecture).join("generation-000002.flip");
        let net = Checkpoint::load(&path).unwrap().net;
        for (what, measure) in [("outputs", outputs as fn(&Net, &Device) -> _), ("losses", losses)]
        {
            let pairs = measure(&net, &Device::default()).into_iter().zip(measure(&net, &gpu));
            let gap = pairs.map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap();
            println!("{architecture}: the {what} differ from the CPU's by at most {gap:e}");
            assert!(gap < 1e-4);
        }

        // The run moves to the CPU and back.
        assert_eq!(train("--generations 3").json().len(), 1);
        assert_eq!(train("--generations 4 --device wgpu").json().len(), 1);
    }
}

#[test]
fn a_command_that_plays_takes_the_device() {
    let analysis = |device| {
        let call = format!("analyze f5d6 --sims 0 --json --device {device}");
        run(&Sandbox::new(), &call).succeeds().json()[0]["value"].as_f64().unwrap()
    };
    // The CPU runs the built-in net in 8 bits, and the GPU in floats.
    let gap = (analysis("cpu") - analysis("wgpu")).abs();
    assert!(gap > 0.0 && gap < 0.03, "{gap}");
}

#[test]
fn an_absent_gpu_is_explained_before_a_run_is_made() {
    let sandbox = Sandbox::new();
    run(&sandbox, "train --device wgpu:99 --run run").fails(1, "Install its driver, or use");
    assert!(!sandbox.path("run").exists());
}

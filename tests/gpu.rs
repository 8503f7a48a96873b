//! The wgpu back end, on whichever adapter the machine has. `.ci/gpu` runs these.

#![cfg(feature = "wgpu")]

#[path = "cli/common.rs"]
mod common;

use flipside_mcts::Evaluation;
use flipside_net::{Checkpoint, Device, DeviceName, Net};
use flipside_rules::{Position, Start};
use serde_json::Value;

use crate::common::{Finished, Sandbox};

const TINY: &str = "
net = { blocks = 2, channels = 8, embedding_width = 4, hidden = [16] }
selfplay = { games = 16, growth_generations = 0, simulations = 2, games_at_once = 256 }
replay = { reuse = 2.0, batch_size = 64, share_of_run = 1.0 }
optimizer.rate = 0.005
schedule.warmup_steps = 5
monitor.time_share = 0
";

fn run(sandbox: &Sandbox, arguments: &str) -> Finished {
    sandbox.run(&arguments.split_whitespace().collect::<Vec<_>>())
}

/// Every logit and value along one game.
fn outputs(net: &Net) -> Vec<f32> {
    let next = |position: &Position| Some(position.play(position.legal_moves().next()?));
    let game = std::iter::successors(Some(Start::Standard.board().position()), next);
    let positions: Vec<_> = game.collect();
    let mut found = vec![Evaluation::flat(0.0); positions.len()];
    net.reference_evaluator().evaluate(&positions, &mut found);
    found.iter().flat_map(|found| found.logits.into_iter().chain([found.value])).collect()
}

#[test]
fn nets_learn_on_the_gpu_and_give_the_same_outputs_on_the_cpu() {
    let (sandbox, gpu) = (Sandbox::new(), Device::open(DeviceName::Wgpu(None)).unwrap());
    sandbox.write("tiny.toml", TINY);
    for architecture in ["resnet", "patterns"] {
        let train = |more: &str| {
            let settings = format!("--config tiny.toml --set net.architecture={architecture}");
            let call =
                format!("train {settings} --run {architecture} --threads 1 --no-eval --json");
            run(&sandbox, &format!("{call} {more}")).succeeds()
        };
        let trained = train("--generations 5 --device wgpu");
        assert!(trained.stderr.contains("Device: wgpu"), "{}", trained.stderr);
        let loss = |line: &Value| line["policy_loss"].as_f64().unwrap();
        let losses: Vec<f64> = trained.json().iter().map(loss).collect();
        println!("{architecture} on {gpu}: policy losses {losses:.3?}");
        assert!(losses[4] < losses[0] - 0.03);

        let path = sandbox.path(architecture).join("generation-000005.flip");
        let net = Checkpoint::load(&path).unwrap().net;
        let gaps =
            outputs(&net).into_iter().zip(outputs(&net.on(&gpu))).map(|(a, b)| (a - b).abs());
        let gap = gaps.max_by(f32::total_cmp).unwrap();
        println!("{architecture}: the outputs differ from the CPU's by at most {gap:e}");
        assert!(gap < 1e-4);

        // The run moves to the CPU and back.
        assert_eq!(train("--generations 6").json().len(), 1);
        assert_eq!(train("--generations 7 --device wgpu").json().len(), 1);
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

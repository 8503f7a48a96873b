//! A run changes only what it wrote, and does only what was asked of it.

use std::fs;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use flipside_trainer::{Config, Event, Trainer};

use super::*;

#[test]
fn somebody_elses_checkpoints_stay_and_are_not_the_runs_net() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run other --seed 2 --generations 6").succeeds();
    train(&sandbox, "--run run").succeeds();
    train(&sandbox, "--run alone").succeeds();
    let mine = fs::read(sandbox.path("other/generation-000006.flip")).unwrap();
    let names = [2, 6, 30, 999].map(|generation| format!("run/generation-{generation:06}.flip"));
    names.iter().for_each(|name| sandbox.write(name, &mine));
    sandbox.write("run/selfplay.ggf", "(;GM[Othello]PB[me]B[F5];)");
    assert_eq!(info(&sandbox, "run")["generation"], 4);

    for total in [6, 30] {
        let [run, alone] = ["run", "alone"].map(|run| {
            train(&sandbox, &format!("--run {run} --generations {total}")).succeeds();
            info(&sandbox, run)["weights_hash"].clone()
        });
        assert_eq!(run, alone);
        assert!(names.iter().all(|name| fs::read(sandbox.path(name)).unwrap() == mine));
    }
    assert!(fs::read_to_string(sandbox.path("run/selfplay.ggf")).unwrap().contains("PB[me]"));
}

#[test]
fn an_edited_config_is_kept_and_one_that_asks_for_another_run_is_refused() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run run").succeeds();
    let config = || fs::read_to_string(sandbox.path("run/config.toml")).unwrap();
    train(&sandbox, "--run run --generations 5").succeeds();
    assert!(config().contains("\ngenerations = 5\n"));

    let annotated = config() + "# My best so far.\n";
    sandbox.write("run/config.toml", &annotated);
    train(&sandbox, "--run run --generations 6").succeeds();
    assert_eq!(config(), annotated);

    let changed = annotated.replace("reuse = 1.5", "reuse = 3.0");
    sandbox.write("run/config.toml", &changed);
    train(&sandbox, "--run run --generations 7").fails(1, "replay.reuse = 3.0, but the run began");
    assert_eq!(config(), changed);
}

#[test]
fn a_key_without_effect_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("one.toml", "[net]\nblocks = 8");
    for (call, status, refusal) in [
        ("compare net.blocks=8", 2, "net.blocks has no effect while net.architecture is"),
        ("compare one.toml", 1, "net.blocks has no effect"),
        ("compare workers.max_age=8", 2, "workers.max_age has no effect"),
        ("train --set net.channels=8", 2, "net.channels has no effect"),
        ("train --set gumbel.value_scale=2", 2, "while selfplay.search is \"puct\""),
        ("train --set gating.threshold=0.6", 2, "while gating.games is 0"),
        ("train --config alphazero --set optimizer.embedding_rate=1", 2, "\"resnet\""),
    ] {
        sandbox.run(&words(call)).fails(status, refusal);
    }
    assert!(!sandbox.path("checkpoints").exists());
}

#[test]
fn the_built_in_net_keeps_its_strength_when_it_is_trained_further() {
    let sandbox = Sandbox::new();
    let call = "train --init builtin --generations 12 --run run --no-eval";
    sandbox.run(&words(call)).fails(0, "To suit a trained net");
    sandbox.run(&words(&format!("{call} --config quick"))).fails(0, "is finished");
    let call = "eval run --against builtin --games 1000 --sims 10 --solve 0 --adjudicate 8 --json";
    let result = sandbox.run(&words(call)).succeeds().json().remove(0);
    assert!(number(&result, "score") >= 0.47, "{result}");
}

#[test]
fn the_library_refuses_another_run_and_does_not_count_the_callers_time() {
    const PAUSE: Duration = Duration::from_secs(3);
    let (sandbox, mut config) = (Sandbox::new(), Config::default());
    config.apply_toml(TINY).unwrap();
    let (trainer, mut seconds) =
        (Trainer::open(&sandbox.path("run"), &config).unwrap(), Vec::new());
    let dawdle = |event: Event<'_>| {
        if let Event::Generation(line) = event {
            seconds.push(line.seconds);
            std::thread::sleep(if line.generation == 1 { PAUSE } else { Duration::ZERO });
        }
    };
    trainer.run(1, &AtomicBool::new(false), dawdle).unwrap();
    assert!(seconds[1] - seconds[0] < PAUSE.as_secs_f64(), "{seconds:?}");

    config.seed = 2;
    let refusal = Trainer::open(&sandbox.path("run"), &config).unwrap_err();
    assert!(refusal.to_string().contains("seed = 1, and not 2"), "{refusal}");
}

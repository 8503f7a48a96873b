use std::fs;

use super::*;

#[test]
fn a_wrong_setting_is_named_and_starts_no_run() {
    let sandbox = with_tiny_config();
    sandbox.write("typo.toml", "[optimizer]\nrat = 0.1");
    sandbox.run(&words("train --config typo.toml")).fails(1, "did you mean optimizer.rate?");
    sandbox.run(&words("train --config quik")).fails(2, "smoke, quick, standard");
    train(&sandbox, "--set replay.reuse=0").fails(2, "replay.reuse is 0.0, but must be from");
    train(&sandbox, "--set gams=3").fails(2, "did you mean");
    train(&sandbox, "--set games").fails(2, "KEY=VALUE");
    train(&sandbox, "--time soon").fails(2, "500ms, 90s, 10m or 2h");
    assert!(!sandbox.path("checkpoints").exists());
}

#[test]
fn a_folder_that_cannot_be_written_or_is_taken_is_refused() {
    let sandbox = with_tiny_config();
    train(&sandbox, "--run tiny.toml/run").fails(1, "cannot be written");

    train(&sandbox, "--run run").succeeds();
    fs::remove_dir_all(sandbox.path("run/resume")).unwrap();
    let before = info(&sandbox, "run");
    train(&sandbox, "--run run --seed 2").fails(1, "holds no run to resume");
    assert_eq!(info(&sandbox, "run"), before);
}

#[test]
fn a_non_finite_loss_stops_the_run_and_leaves_the_last_good_checkpoint() {
    let sandbox = with_tiny_config();
    let explosive =
        "--set optimizer.rate=1 --set optimizer.weight_decay=30 --set schedule.warmup_steps=400";
    let failed = train(&sandbox, &format!("--run run --generations 100 {explosive}"));
    let good = failed.fails(1, "no longer a finite number").json().len();
    assert!(good > 0);
    assert_eq!(info(&sandbox, "run")["generation"], good);
    sandbox.run(&words("eval run --against random --games 2 --sims 5")).succeeds();
}

#[test]
fn a_bad_checkpoint_is_named_with_its_fault() {
    let sandbox = crate::fixtures::with_net();
    let whole = fs::read(sandbox.path(crate::fixtures::NET)).unwrap();
    let changed = |index: usize| {
        let mut bytes = whole.clone();
        bytes[index] ^= 64;
        bytes
    };
    for (bytes, fault) in [
        (whole[..1000].to_vec(), "bad.flip is cut short"),
        (changed(30), "bad.flip is corrupt"),
        (changed(8), "upgrade Flipside"),
        (b"a text file".to_vec(), "bad.flip is not a Flipside checkpoint"),
    ] {
        sandbox.write("bad.flip", bytes);
        sandbox.run(&words("info bad.flip")).fails(1, fault);
    }
    sandbox.run(&words("eval net.flip --games 2 --save net.flip")).fails(2, "holds no games");
    sandbox.run(&words("info missing.flip")).fails(1, "missing.flip does not exist");
    sandbox.run(&words("info .")).fails(1, "holds no training run");
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_would_not_fit_in_memory_is_refused_and_leaves_its_folder_free() {
    let sandbox = with_tiny_config();
    let capped = |arguments: &str| -> Finished {
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            r#"ulimit -v 2000000 && exec "$0" "$@""#,
            env!("CARGO_BIN_EXE_flipside"),
        ]);
        shell.args(tiny(arguments)).args(["--threads", "2"]).current_dir(sandbox.path(""));
        shell.output().unwrap().into()
    };
    let resnet = "--set net.architecture=resnet --set net.blocks=40 --set net.channels=256";
    capped(&format!("{resnet} --set replay.batch_size=1")).fails(1, "needs about 3");
    capped("--set selfplay.simulations=100000").fails(1, "needs about 48");
    assert!(!capped("").succeeds().stderr.contains("warning"));
}

#[cfg(target_os = "linux")]
#[test]
fn under_any_limit_on_addresses_a_run_goes_on_or_is_refused() {
    for (kilobytes, threads) in [(600_000, 2), (600_000, 7), (850_000, 2), (1_200_000, 7)] {
        let (sandbox, mut shell) = (Sandbox::new(), std::process::Command::new("sh"));
        let script = format!(
            r#"ulimit -v {kilobytes} && exec "$0" train --time 1s --no-eval --threads {threads}"#
        );
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_flipside")]).current_dir(sandbox.path(""));
        let finished = Finished::from(shell.output().unwrap());
        let is_refused = finished.status == Some(1) && finished.stderr.contains(" MB of memory");
        assert!(finished.status == Some(0) || is_refused, "{finished:#?}");
    }
}

use std::fs;
use std::path::Path;

use super::*;

#[test]
fn compare_tells_a_variant_that_learns_nothing_from_one_that_changes_nothing() {
    let sandbox = with_tiny_config();
    let call = words(
        "compare --config tiny.toml --generations 25 --seeds 1,2 --games 100 --sims 10 --json \
         monitor.time_share=0 optimizer.rate=0;optimizer.embedding_rate=0",
    );
    let lines = sandbox.run(&call).succeeds().json();
    let scores: Vec<f64> = lines.iter().map(|line| number(line, "score")).collect();
    assert_eq!((&scores[..2], &lines[1]["seed"]), (&[0.5, 0.5][..], &2.into()));
    assert!(scores[2] + scores[3] < 0.7, "{scores:?}");

    let again = sandbox.run(&call).succeeds();
    assert!(again.json() == lines && !again.stderr.contains("Training"));
    let summary = sandbox.run(&[&call[..], &["--summary"]].concat()).succeeds().json();
    assert_eq!((summary.len(), &summary[0]["clear"]), (2, &false.into()));
    assert_eq!([&summary[1]["seeds"], &summary[1]["training_games"]], [2, 1000]);
    let [low, elo, high] = ["elo_low", "elo", "elo_high"].map(|field| number(&summary[1], field));
    let mean = (number(&lines[2], "elo") + number(&lines[3], "elo")) / 2.0;
    assert!(low < elo && elo < high && (elo - mean).abs() < 1e-6);
    sandbox.run(&[&call[..], &["--set", "replay.reuse=1"]].concat()).fails(1, "other settings");
}

#[test]
fn compare_gives_a_file_the_budget_of_the_flags() {
    let sandbox = with_tiny_config();
    sandbox.write("тихо.toml", "generations = 9");
    let compare = |variants: &str| {
        sandbox.run(&words(&format!(
            "compare --config tiny.toml --generations 1 --games 2 {variants}"
        )))
    };
    compare("тихо.toml").succeeds();
    assert_eq!(info(&sandbox, "checkpoints/compare/тихо.toml-seed-1")["generation"], 1);
    compare("--seeds 1,1 тихо.toml").fails(2, "twice");
    assert!(!compare("тихо.toml").succeeds().stderr.contains("--run"));
    compare("seed=5").fails(2, "--seeds");
    compare("тихо.toml ./тихо.toml").fails(2, "another variant");
}

#[test]
fn a_grid_is_every_combination_and_leaves_only_each_runs_last_net() {
    let sandbox = with_tiny_config();
    let compare = |arguments: &str| {
        sandbox.run(&words(&format!("compare --config tiny.toml --games 2 --sims 1 {arguments}")))
    };
    let grid = "--runs grid replay.reuse=1|2;net.hidden=[16]|[16,16]";
    let printed = compare(grid).succeeds();
    assert!(printed.stdout.trim_end().ends_with("try --seeds 1,2,3"));
    assert!(printed.stderr.contains("Training 5 runs") && !printed.stderr.contains("generation "));
    let lines = compare(&format!("{grid} --summary --json")).succeeds().json();
    let names: Vec<_> = lines.iter().map(|line| line["variant"].as_str().unwrap()).collect();
    let cells = [(1, "16"), (1, "16,16"), (2, "16"), (2, "16,16")];
    assert_eq!(
        names,
        cells.map(|(reuse, units)| format!("replay.reuse={reuse};net.hidden=[{units}]"))
    );
    assert!(lines[0]["elo"].is_number() && lines[0]["elo_low"].is_null());
    let chart = std::fs::read_to_string(sandbox.path("grid/compare.svg")).unwrap();
    assert!(names.iter().all(|name| chart.contains(name)));
    let events = event_file(&sandbox, "grid/base-seed-1");
    let left = &format!("config.toml {events} generation-000004.flip metrics.jsonl selfplay.ggf");
    assert_eq!(files(&sandbox, "grid/base-seed-1"), words(left));

    compare(&format!("{grid} --keep-runs")).fails(1, "only its last net");

    // Runs of one net each are points in a ladder.
    compare("--runs seeds --svg seeds/own.svg --seeds 1,2 replay.reuse=1").succeeds();
    let ladder = "ladder seeds/base-seed-1 seeds/base-seed-2 --games 2 --sims 1 --svg ladder.svg";
    sandbox.run(&words(ladder)).succeeds();
    let chart = std::fs::read_to_string(sandbox.path("ladder.svg")).unwrap();
    assert_eq!(chart.matches("<circle").count(), 2);

    // A run that was kept whole stays so.
    for flag in ["--keep-runs", ""] {
        compare(&format!("--runs whole {flag} replay.reuse=1")).succeeds();
        assert!(sandbox.path("whole/base-seed-1/resume/state-000004.bin").exists());
    }
    compare(&["replay.reuse=1|2|3"; 40].join(";")).fails(2, "at most 256 variants");
    compare("replay.reuse=1|").fails(2, "replay.reuse");
    compare("replay.reuse=1 --svg tiny.toml").fails(2, "must end in .svg");
}

#[test]
fn the_steps_lead_from_the_papers_method_to_quick() {
    let (sandbox, folder) =
        (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("configs/steps"));
    let mut steps: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    steps.sort();
    let call = words(
        "compare --config alphazero --generations 1 --set selfplay.games=1 --games 2 --sims 1 --json --steps",
    );
    let lines = sandbox
        .run(&Vec::from_iter(
            call.into_iter().chain(steps.iter().map(|step| step.to_str().unwrap())),
        ))
        .succeeds()
        .json();
    assert_eq!([&lines[0]["opponent"], &lines[1]["opponent"]], ["base", "1-pattern-net"]);

    let last = format!(
        "checkpoints/compare/{}-seed-1",
        lines.last().unwrap()["variant"].as_str().unwrap()
    );
    let reached = flipside_trainer::RunFolder::open(&sandbox.path(last)).unwrap().config().unwrap();
    assert_eq!(reached.contradiction(&<_>::default()), None);
}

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

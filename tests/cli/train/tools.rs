use super::*;

#[test]
fn each_preset_prints_as_a_config_that_means_the_same() {
    let sandbox = Sandbox::new();
    for preset in ["smoke", "quick", "standard", "strong", "alphazero", "gpu"] {
        let text = sandbox.run(&["config", preset]).succeeds().stdout;
        // As Notepad saves it.
        sandbox.write("mine.toml", format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let json = |source| sandbox.run(&["config", source, "--json"]).succeeds().json();
        assert_eq!(json("mine.toml"), json(preset));
    }
}

#[test]
fn info_describes_the_newest_checkpoint_and_the_default_net_points_to_runs() {
    let sandbox = with_tiny_config();
    train(&sandbox, "").succeeds();
    let info = info(&sandbox, "checkpoints/tiny");
    assert_eq!([&info["format_version"], &info["generation"], &info["games"]], [1, 4, 160]);
    assert_eq!(info["multiply_adds"], (48 * 4 + 128) * 16 + 16 * 65);
    assert_eq!(info["weights_hash"].as_str().unwrap().len(), 64);
    let unnamed = sandbox.run(&["info"]).succeeds();
    assert!(unnamed.stderr.contains("tiny") && unnamed.stderr.contains("the built-in net"));
}

#[test]
fn the_built_in_net_is_strong() {
    let call = "eval --against minimax:6 --sims 50 --solve 0 --games 40 --json";
    assert!(number(&Sandbox::new().run(&words(call)).succeeds().json()[0], "score") > 0.9);
}

#[test]
fn bench_gives_every_promised_figure() {
    let report =
        Sandbox::new().run(&words("bench --config smoke --time 1ms --json")).succeeds().json();
    let rates = "selfplay_sims selfplay_evals evals single_evals burn_evals burn_single_evals \
                 train_positions perft_nodes";
    for rate in words(rates) {
        assert!(number(&report[0], &format!("{rate}_per_second")) > 0.0, "{rate}");
    }
    assert!(["avx512", "avx2", "portable"].contains(&report[0]["kernel"].as_str().unwrap()));
    assert!(number(&report[0], "multiply_adds") >= 25_000.0);
}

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
    compare("seed=5").fails(2, "--seeds");
    compare("тихо.toml ./тихо.toml").fails(2, "another variant");
}

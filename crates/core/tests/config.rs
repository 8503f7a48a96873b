//! Settings as users write them.

use std::time::Duration;

use flipside_core::{Budget, Config};

fn complaint(text: &str) -> String {
    let mut config = Config::default();
    config.apply_toml(text).and_then(|()| config.validate()).unwrap_err().to_string()
}

#[test]
fn a_written_config_reads_back_the_same_and_explains_every_key() {
    let mut config = Config::default();
    config.apply_toml("generations = 7\noptimizer.rate = 1e-4\nmonitor.baselines = []").unwrap();
    let (text, mut read) = (config.to_toml(), Config::default());
    read.apply_toml(&text).unwrap();
    assert_eq!(read, config);
    assert!(text.contains("\nrate = 0.0001\n"), "{text}");
    let lines: Vec<&str> = text.lines().collect();
    for pair in lines.windows(2).filter(|pair| pair[1].contains(" = ") && !pair[1].starts_with('#'))
    {
        assert!(pair[0].starts_with("# "), "{} has no comment", pair[1]);
    }
}

#[test]
fn either_limit_replaces_the_whole_budget() {
    let (mut config, minute) = (Config::default(), Some(Duration::from_secs(60)));
    config.set("generations", "5").unwrap();
    assert_eq!(config.budget, Budget::new(None, Some(5)));
    config.set("time", "1m").unwrap();
    assert_eq!(config.budget, Budget::new(minute, None));
    config.apply_toml("time = '60s'\ngenerations = 9").unwrap();
    assert_eq!(config.budget, Budget::new(minute, Some(9)));
    config.set_all([("generations", "2"), ("time", "1m")]).unwrap();
    assert_eq!(config.budget, Budget::new(minute, Some(2)));
}

#[test]
fn a_misspelt_or_misplaced_key_gets_a_suggestion() {
    for (text, suggestion) in [
        ("sede = 1", "seed"),
        ("[selfplay]\nsimulatons = 8", "selfplay.simulations"),
        ("[self_play]\ngames = 8", "selfplay.games"),
        ("batch_size = 8", "replay.batch_size"),
        ("[gating]\nlambda = 1", "selfplay.lambda"),
    ] {
        assert!(complaint(text).ends_with(&format!("did you mean {suggestion}?")), "{text}");
    }
}

#[test]
fn a_bad_value_is_named_with_what_is_allowed() {
    for (text, message) in [
        ("selfplay.games = 0", "selfplay.games is 0, but must be from 1 to 100000"),
        ("selfplay.games = -3", "selfplay.games cannot be -3: it must be a whole number"),
        ("selfplay.lambda = nan", "selfplay.lambda is nan"),
        ("selfplay.lambda = 'high'", "it must be a number"),
        ("selfplay.search = 'beam'", "`gumbel` or `puct`"),
        ("net.hidden = [100]", "net.hidden is [100], but must be a list of 1 to 8 multiples of 16"),
        ("net.hidden = 64", "square brackets"),
        ("time = 'soon'", "write a duration as"),
        ("time = 60", "write a duration as"),
        ("time = '0s'", "no end"),
        ("time = '2y'", "at most a year"),
        ("selfplay = { games = 100000 }\nreplay.generations = 101", "is 10100000, but"),
        ("selfplay = { games_at_once = 4096, simulations = 1000 }", "is 4096000, but"),
        ("net = { architecture = 'resnet', blocks = 40 }\nreplay.batch_size = 65536", "× channels"),
        ("monitor.baselines = ['minimax:99']", "depth must be a number from 1 to 20"),
        ("seed = 1\nseed = = 2", "line 2"),
    ] {
        assert!(complaint(text).contains(message), "{text}: {}", complaint(text));
    }
}

#[test]
fn values_that_a_run_could_not_read_back_are_refused() {
    let mut config = Config::default();
    config.seed = u64::MAX;
    assert!(config.validate().is_err());
    (config.seed, config.monitor.baselines) = (1, vec![flipside_arena::Baseline::Minimax(0)]);
    assert!(config.validate().unwrap_err().to_string().contains("from 1 to 20"));
}

#[test]
fn a_seed_beyond_tomls_range_is_refused_and_resets_nothing() {
    let mut config = Config::default();
    let refusal = config.set("seed", "9223372036854775808").unwrap_err().to_string();
    assert!(refusal.contains("to 9223372036854775807"), "{refusal}");

    (config.seed, config.selfplay.games) = (1 << 63, 77);
    let before = config.clone();
    assert!(config.set("replay.reuse", "1").unwrap_err().to_string().contains("seed"));
    assert_eq!(config, before);
    let differences = config.differences(&Config::default());
    assert_eq!(differences.iter().map(|d| &d.key).collect::<Vec<_>>(), ["seed", "selfplay.games"]);
    assert!(config.to_toml().contains("\ngames = 77\n"));
    assert!(complaint(&config.to_toml()).starts_with("seed cannot be"));
}

#[test]
fn an_export_without_metadata_is_taken_to_have_the_default_lookups() {
    assert_eq!(Config::default().net.lookups, flipside_net::LookupConfig::of_presets());
}

#[test]
fn a_key_that_is_like_none_gets_no_suggestion() {
    for text in ["board.size = 6", "komi = 2", "net.dropout = 0.1", "mcts.cpuct = 1"] {
        assert!(complaint(text).ends_with("lists them all"), "{}", complaint(text));
    }
}

//! `flipside ladder`

use std::fs;

use crate::common::{Finished, Sandbox, number, words};
use crate::fixtures::{save_net, with_run};

fn ladder(sandbox: &Sandbox, arguments: &str) -> Finished {
    sandbox.run(&words(&format!("ladder --json {arguments}")))
}

#[track_caller]
fn assert_stored(finished: Finished, stored: usize) {
    let report = finished.succeeds().stderr;
    assert!(report.contains(&format!(" {stored} already in")), "{report}");
}

#[test]
fn players_are_ranked_around_the_anchor() {
    let arguments = "minimax:2 random minimax:4 positional --anchor positional";
    let lines = ladder(&Sandbox::new(), arguments).succeeds().json();
    let names: Vec<_> = lines.iter().map(|line| &line["player"]).collect();
    assert_eq!(names, ["minimax:4", "minimax:2", "positional", "random"]);
    assert_eq!(number(&lines[2], "elo"), 0.0);
    for line in [&lines[0], &lines[1], &lines[3]] {
        let [low, elo, high] = ["elo_low", "elo", "elo_high"].map(|field| number(line, field));
        assert!(low < elo && elo < high && low * high > 0.0, "{line}");
    }
}

#[test]
fn two_players_get_about_the_elo_of_their_match() {
    let sandbox = Sandbox::new();
    let rated = &ladder(&sandbox, "greedy positional --anchor positional --games 400").json();
    let rated = rated.iter().find(|line| line["player"] == "greedy").unwrap();
    let played =
        &sandbox.run(&words("eval greedy --against positional --games 400 --json")).json()[0];
    for field in ["elo", "elo_low", "elo_high"] {
        assert!((number(rated, field) - number(played, field)).abs() < 5.0, "{rated} {played}");
    }
}

#[test]
fn a_run_stands_for_its_checkpoints_and_gets_a_chart() {
    let sandbox = with_run();
    let arguments = "run@4 greedy random --gauntlet --games 6 --solve 0 --anchor greedy";
    let lines = ladder(&sandbox, arguments).succeeds().json();
    assert_eq!(lines.len(), 5);
    for line in &lines {
        let is_net = line["player"].as_str().unwrap().ends_with(".flip@4");
        assert_eq!(number(line, "games"), if is_net { 12.0 } else { 18.0 });
        assert_eq!(line["training_seconds"].is_number(), is_net);
    }
    let chart = fs::read_to_string(sandbox.path("run/ladder.svg")).unwrap();
    assert!(chart.starts_with("<svg") && chart.trim_end().ends_with("</svg>"));
    assert!(chart.contains("training time") && chart.contains("random"));
    assert_eq!(chart.matches("<circle").count(), 3);
}

#[cfg(unix)]
#[test]
fn a_checkpoint_that_is_pruned_meanwhile_is_left_out() {
    use std::io::Write;

    // A pipe in place of the newest holds the ladder up once it has listed the folder.
    let sandbox = with_run();
    let newest = sandbox.path("run/generation-000002.flip");
    let bytes = fs::read(&newest).unwrap();
    fs::remove_file(&newest).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(&newest).status().unwrap().success());
    let child = sandbox.command(&words("ladder run@1 --games 2 --solve 0 --json")).spawn().unwrap();
    let mut pipe = fs::File::options().write(true).open(&newest).unwrap();
    fs::remove_file(sandbox.path("run/generation-000001.flip")).unwrap();
    pipe.write_all(&bytes).unwrap();
    drop(pipe);
    assert_eq!(Finished::from(child.wait_with_output().unwrap()).succeeds().json().len(), 2);
}

#[test]
fn pairings_are_played_again_only_if_something_has_changed() {
    let (sandbox, flags) = (with_run(), "--games 4 --sims 2 --solve 0");
    let first = ladder(&sandbox, &format!("run greedy {flags}"));
    let again = ladder(&sandbox, &format!("run greedy {flags} --threads 1"));
    assert_eq!(first.stdout, again.stdout);
    assert_stored(first, 0);
    assert_stored(again, 6);
    assert_stored(ladder(&sandbox, &format!("random greedy run {flags}")), 6);
    assert_stored(ladder(&sandbox, &format!("run greedy {flags} --seed 2")), 0);
    assert_stored(ladder(&sandbox, &format!("run@3 greedy {flags}")), 0);
    save_net(&sandbox, 2, 99);
    assert_stored(ladder(&sandbox, &format!("run greedy {flags}")), 3);
}

#[cfg(unix)]
#[test]
fn an_interrupted_ladder_prints_what_it_has_and_goes_on_later() {
    use std::io::{BufRead, BufReader};

    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command(&words("ladder random greedy minimax:20 --json")).spawn().unwrap();
    let mut progress = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(progress.any(|line| line.unwrap().starts_with("1/3")));
    crate::common::signal(&child, "INT");
    let lines = Finished::from(child.wait_with_output().unwrap()).fails(130, "").json();
    assert!(lines[1]["elo"].is_number() && lines[2]["elo"].is_null());
    assert_stored(ladder(&sandbox, "random greedy positional"), 1);
}

#[test]
fn bad_input_is_refused_and_a_forfeited_pairing_is_not_stored() {
    let sandbox = Sandbox::new();
    ladder(&sandbox, "greedy greedy").fails(2, "from 2 to");
    ladder(&sandbox, "greedy random --anchor positional").fails(2, "not one of the players");
    sandbox.write("notes.txt", "precious");
    ladder(&sandbox, "greedy random --results notes.txt").fails(1, "is not a Flipside ladder");
    assert_eq!(fs::read_to_string(sandbox.path("notes.txt")).unwrap(), "precious");
    for _ in 0..2 {
        ladder(&sandbox, "greedy gtp:./absent").fails(1, "forfeited").fails(1, " 0 already in");
    }
}

#[test]
fn the_chart_replaces_nothing_but_a_chart() {
    let sandbox = Sandbox::new();
    for (flags, status, message) in [
        ("--svg net.flip", 2, "must end in .svg"),
        ("--svg same.svg --results same.svg", 2, "must not"),
        ("--svg void/chart.svg", 1, "its folder does not exist"),
    ] {
        sandbox.run(&words(&format!("ladder random greedy {flags}"))).fails(status, message);
    }
    assert!(!sandbox.path("ladder.results").exists());
}

#[test]
fn a_run_is_anchored_in_the_middle_and_a_configs_seeds_are_one_curve() {
    let sandbox = Sandbox::new();
    for (run, flags) in [("a", "--seed 1"), ("b", "--seed 2"), ("c", "--set replay.reuse=1")] {
        let settings = "--config smoke --generations 2 --set selfplay.games=50 --no-eval";
        sandbox.run(&words(&format!("train {settings} {flags} --run {run}"))).succeeds();
    }
    let lines = ladder(&sandbox, "a b c --games 10 --sims 2 --solve 0").succeeds().json();
    let anchor = lines.iter().position(|line| line["elo_low"] == line["elo_high"]);
    assert_eq!((lines.len(), anchor), (9, Some(4)));
    let chart = fs::read_to_string(sandbox.path("a/ladder.svg")).unwrap();
    assert_stored(ladder(&sandbox, "a --games 2"), 0);
    assert_stored(ladder(&sandbox, "a@100 --games 2"), 3);
    assert!(chart.contains("a: mean and range of 2 seeds"));
    assert_eq!([chart.matches("<polygon").count(), chart.matches("<circle").count()], [1, 3]);
}

#[test]
fn results_are_added_to_the_file_and_outlive_a_torn_end() {
    let sandbox = Sandbox::new();
    let call = ["ladder", "random", "greedy", "positional", "minimax:1", "--games", "2"];
    sandbox.run(&call).succeeds();
    let whole = std::fs::read(sandbox.path("ladder.results")).unwrap();
    assert_eq!(whole.windows(8).filter(|bytes| bytes == b"FLIPLADR").count(), 7);
    sandbox.write("ladder.results", &whole[..whole.len() - 9]);
    sandbox.run(&call).fails(0, "5 already in");
    sandbox.run(&call).fails(0, "6 already in");
}

#[test]
fn names_reach_the_table_the_chart_and_the_games() {
    let sandbox = with_run();
    let players = "Mine=run@5 A&B=greedy minimax:2 --games 2 --anchor A&B --save games.pgn";
    let printed = sandbox.run(&words(&format!("ladder {players}"))).succeeds().stdout;
    assert!(printed.contains("Mine #0") && !printed.contains("greedy"), "{printed}");
    let read = |name| fs::read_to_string(sandbox.path(name)).unwrap();
    assert!(
        read("run/ladder.svg").contains("Elo above A&amp;B")
            && read("run/ladder.svg").contains("Mine")
    );
    assert!(read("games.pgn").contains("[Black \"A&B\"]"));
    ladder(&sandbox, "A=greedy A=random").fails(2, "two players have the name");
    ladder(&sandbox, "=greedy random").fails(2, "a name has");

    // A path may have the sign too.
    fs::rename(sandbox.path("run"), sandbox.path("reuse=2")).unwrap();
    let line = &sandbox
        .run(&words("eval reuse=2@1 --against R=random --games 2 --json"))
        .succeeds()
        .json()[0];
    assert_eq!([&line["player"], &line["opponent"]], ["reuse=2@1", "R"]);
}

#[test]
fn the_saved_games_are_all_there_once_and_add_up_to_the_crosstable() {
    let (sandbox, call) = (Sandbox::new(), "ladder random greedy positional --games 20");
    sandbox.run(&words(call)).succeeds();
    let saving = format!("{call} --save games.ggf");
    assert_stored(sandbox.run(&words(&saving)), 0);
    let again = sandbox.run(&words(&saving)).succeeds();
    assert!(again.stderr.contains(" 3 already in"));
    let records = flipside_records::Records::open(&sandbox.path("games.ggf"), <_>::default());
    let games: Vec<_> = records.unwrap().flatten().collect();
    assert_eq!(games.len(), 60);

    let rows: Vec<Vec<_>> =
        again.stdout.lines().rev().take(3).map(|line| line.split_whitespace().collect()).collect();
    for (own, other) in rows.iter().flat_map(|own| rows.iter().map(move |other| (own, other))) {
        let points = |record: &flipside_records::Record| {
            let lead = record.game.board().margin_for(flipside_rules::Color::Dark).signum();
            match [record.dark.as_deref()?, record.light.as_deref()?] {
                names if names == [own[1], other[1]] => Some(1 + lead),
                names if names == [other[1], own[1]] => Some(1 - lead),
                _ => None,
            }
        };
        let percent =
            format!("{:.1}", 2.5 * f64::from(games.iter().filter_map(points).sum::<i32>()));
        let cell = own[1 + other[0].parse::<usize>().unwrap()];
        assert_eq!(cell, if own == other { "-" } else { &percent });
    }
}

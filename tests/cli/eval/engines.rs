//! Outside engines: a mock with many faults, Flipside itself, and real GRhino.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::{Finished, Sandbox};
use crate::fixtures::{NET, with_net};

static MOCK: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/eval/mock_engine.rs");
    let mock = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mock engine.exe");
    let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let built = rustc
        .args(["--edition=2024", "--crate-name=mock"])
        .arg(source)
        .arg("-o")
        .arg(&mock)
        .status();
    assert!(built.unwrap().success());
    mock
});

/// `protocol` is `gtp` or `nboard:DEPTH`.
fn mock(protocol: &str, habit: &str) -> String {
    format!("{protocol}:'{}' {habit}", MOCK.display())
}

fn eval(sandbox: &Sandbox, player: &str, opponent: &str, flags: &[&str]) -> Finished {
    sandbox.run(&[&["eval", player, "--against", opponent, "--json"], flags].concat())
}

fn games_and_forfeits(finished: &Finished) -> (u64, u64) {
    let line: &Value = &finished.json()[0];
    (line["games"].as_u64().unwrap(), line["forfeits"].as_u64().unwrap())
}

#[track_caller]
fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(30), "never {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
fn assert_no_mock_lives(sandbox: &Sandbox) {
    let alive = File::open(sandbox.path("alive")).unwrap();
    wait_until("did the mocks end", || alive.try_lock().is_ok());
}

#[test]
fn resigning_loses_the_game() {
    let sandbox = Sandbox::new();
    let flags = ["--games", "12", "--save", "games.ggf"];
    let line =
        eval(&sandbox, "random", &mock("gtp", "resigns"), &flags).succeeds().json().remove(0);
    assert_eq!([&line["wins"], &line["resignations"], &line["forfeits"]], [12, 12, 0]);
    assert_eq!(fs::read_to_string(sandbox.path("games.ggf")).unwrap().matches(":r]").count(), 12);
}

#[test]
fn a_ladder_plays_an_outside_engine_anew_as_it_may_have_changed() {
    let sandbox = Sandbox::new();
    let ladder = || sandbox.run(&["ladder", "random", "greedy", &mock("gtp", ""), "--games", "2"]);
    ladder().fails(0, "3 of 2 games, 0 already in");
    ladder().fails(0, "3 of 2 games, 1 already in");
}

#[test]
fn every_dialect_gives_the_same_whole_games_with_passes() {
    let sandbox = Sandbox::new();
    let games = |protocol, habit| {
        let flags = ["--games", "20", "--save", "games.txt"];
        let finished = eval(&sandbox, "random", &mock(protocol, habit), &flags).succeeds();
        assert_eq!(games_and_forfeits(&finished), (20, 0));
        let saved = fs::read_to_string(sandbox.path("games.txt")).unwrap();
        Vec::from_iter(saved.lines().rev().take(20)).join("\n")
    };
    let told_of_passes = games("gtp", "");
    for (protocol, habit) in
        [("gtp", "passes-unasked"), ("nboard:2", ""), ("nboard:2", "like-edax")]
    {
        assert_eq!(games(protocol, habit), told_of_passes, "{protocol} {habit}");
    }
    let with_passes = sandbox.run(&["convert", "games.txt", "--to", "ggf"]).stdout;
    assert!(with_passes.contains("B[PA]") && with_passes.contains("W[PA]"));
    assert_no_mock_lives(&sandbox);
}

#[test]
fn a_faulty_engine_forfeits_by_name_with_its_last_lines() {
    let faults = [
        ("dies", "ended without an answer", "| out of  [31mcheese"),
        ("hangs", "no answer within its time-out of 1s", "| thinking hard"),
        ("floods", "flooded its output", "| blah"),
        ("babbles", "flooded its output", "| \u{fffd}"),
        ("cheats", "played the illegal move d4", "D4"),
        ("passes", "played the illegal move pass", "pass"),
        ("jokes", "answered \"Z9\", which is not a move", "Z9"),
    ];
    let check = |protocol, (habit, cause, last_line)| {
        let (sandbox, engine) = (Sandbox::new(), mock(protocol, habit));
        let timeout = if habit == "hangs" { "1s" } else { "1m" };
        let flags = ["--games", "2", "--threads", "2", "--engine-timeout", timeout];
        let finished = eval(&sandbox, "greedy", &engine, &flags)
            .fails(1, &format!("game 1 is a forfeit: {engine} "))
            .fails(1, cause)
            .fails(1, last_line);
        assert_eq!(games_and_forfeits(&finished), (0, 2));
        assert_eq!(
            (&finished.json()[0]["wins"], &finished.json()[0]["score"]),
            (&0.into(), &Value::Null)
        );
        assert!(finished.stderr.len() < 10_000);
        assert_no_mock_lives(&sandbox);
    };
    for fault in faults {
        std::thread::scope(|scope| {
            scope.spawn(|| check("gtp", fault));
            check("nboard:2", fault);
        });
    }
}

#[test]
fn an_engine_that_died_is_started_again() {
    let finished = eval(&Sandbox::new(), "greedy", &mock("gtp", "dies-once"), &["--games", "6"]);
    assert_eq!(games_and_forfeits(&finished.fails(1, "1 game was forfeited")), (5, 1));
}

#[test]
fn a_missing_engine_or_folder_ends_the_match_early() {
    let sandbox = Sandbox::new();
    let finished = eval(&sandbox, "greedy", "gtp:./absent --quiet", &[]);
    let finished = finished.fails(1, "gtp:./absent --quiet cannot start").fails(1, "given up");
    assert_eq!(games_and_forfeits(&finished), (0, 10));
    assert_eq!(finished.stderr.matches("cannot start").count(), 1);
    eval(&sandbox, "greedy", &mock("gtp", ""), &["--engine-dir", "void"])
        .fails(1, "void is not a folder");
}

#[test]
fn an_engine_is_found_and_run_in_its_folder() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("home")).unwrap();
    // A copy could still be open for writing in another test's child, and so refuse to run.
    #[cfg(unix)]
    std::os::unix::fs::symlink(&*MOCK, sandbox.path("home/mock.exe")).unwrap();
    #[cfg(not(unix))]
    fs::copy(&*MOCK, sandbox.path("home/mock.exe")).unwrap();
    eval(&sandbox, "greedy", "gtp:./mock.exe", &["--games", "2", "--engine-dir", "home"])
        .succeeds();
    assert!(sandbox.path("home/alive").exists() && !sandbox.path("alive").exists());
}

#[test]
fn only_an_engine_that_takes_a_board_plays_other_starts() {
    let (sandbox, flags) = (Sandbox::new(), ["--games", "2", "--start", "parallel"]);
    eval(&sandbox, "greedy", &mock("nboard:1", ""), &flags).succeeds();
    eval(&sandbox, "greedy", &mock("gtp", ""), &flags).fails(1, "cannot play from this start");
}

#[test]
fn a_net_plays_the_same_through_either_protocol_as_it_does_directly() {
    let sandbox = with_net();
    let engine = |protocol| {
        let flipside = env!("CARGO_BIN_EXE_flipside");
        format!("'{flipside}' engine {NET} --sims 0 --solve 0 --protocol {protocol}")
    };
    for opponent in [format!("gtp:{}", engine("gtp")), format!("nboard:1:{}", engine("nboard"))] {
        let flags = ["--games", "10", "--sims", "0", "--solve", "0", "--start", "parallel"];
        let line = &eval(&sandbox, NET, &opponent, &flags).succeeds().json()[0];
        assert_eq!((&line["mean_margin"], &line["distinct_games"]), (&0.0.into(), &5.into()));
    }
}

#[cfg(unix)]
#[test]
fn a_signal_prints_the_finished_games_and_leaves_no_process() {
    for signal in ["INT", "TERM"] {
        let (sandbox, engine) = (Sandbox::new(), mock("gtp", "tires"));
        let arguments =
            ["eval", "greedy", "--against", &engine, "--json", "--threads=1", "--save=g.txt"];
        let child = sandbox.command(&arguments).spawn().unwrap();
        wait_until("did the mock hang", || sandbox.path("idling").exists());
        crate::common::signal(&child, signal);
        let finished = Finished::from(child.wait_with_output().unwrap()).fails(130, "Interrupted");
        assert_eq!(games_and_forfeits(&finished), (3, 0));
        assert_eq!(fs::read_to_string(sandbox.path("g.txt")).unwrap().lines().count(), 3);
        assert_no_mock_lives(&sandbox);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_deaf_engine_does_not_survive_our_being_killed() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(&["eval", &mock("gtp", "idles")]).spawn().unwrap();
    wait_until("did the mock start", || sandbox.path("idling").exists());
    child.kill().unwrap();
    child.wait().unwrap();
    assert_no_mock_lives(&sandbox);
}

#[test]
#[ignore = "needs GRhino"]
fn grhino_plays_whole_games_from_every_start() {
    for start in ["standard", "tournament", "parallel", "open"] {
        let flags = ["--games", "20", "--start", start];
        let finished = eval(&Sandbox::new(), "grhino:3", "random", &flags).succeeds();
        assert_eq!(games_and_forfeits(&finished), (20, 0));
        assert!(finished.json()[0]["score_low"].as_f64().unwrap() > 0.5, "{finished:?}");
    }
}

#[test]
#[ignore = "needs GRhino"]
fn grhino_has_no_book_and_no_randomness() {
    let sandbox = Sandbox::new();
    sandbox.write("openings.txt", "f5\n");
    let flags = ["--games", "8", "--openings", "openings.txt"];
    let line = &eval(&sandbox, "grhino:2", "grhino:2", &flags).succeeds().json()[0];
    assert_eq!((&line["score"], &line["distinct_games"]), (&0.5.into(), &1.into()));
    let deeper = &eval(&sandbox, "grhino:4", "grhino:1", &["--games", "40"]).succeeds().json()[0];
    assert!(deeper["score_low"].as_f64().unwrap() > 0.5, "{deeper}");
}

#[test]
fn a_flag_that_falls_loses_the_game_and_ends_the_engine() {
    for protocol in ["gtp", "nboard:1"] {
        let (sandbox, slow) = (Sandbox::new(), format!("Slow={}", mock(protocol, "hangs")));
        let flags = ["--games", "2", "--clock", "1s+0.1s", "--save", "games.ggf"];
        let line = &eval(&sandbox, "greedy", &slow, &flags).succeeds().json()[0];
        let counts = ["wins", "losses_on_time", "opponent_losses_on_time", "forfeits"];
        assert_eq!(counts.map(|field| &line[field]), [2, 0, 2, 0]);
        let saved = fs::read_to_string(sandbox.path("games.ggf")).unwrap();
        assert_eq!([saved.matches(":t]").count(), saved.matches("[Slow]").count()], [2, 2]);
        assert_no_mock_lives(&sandbox);
    }
}

#[test]
fn clocks_are_sent_in_whole_seconds_and_replace_the_time_out() {
    let heard = |protocol| {
        let (sandbox, flags) =
            (Sandbox::new(), ["--games", "2", "--threads", "1", "--clock", "90.5s+1000s"]);
        eval(&sandbox, "greedy", &mock(protocol, "takes-notes"), &flags).succeeds();
        fs::read_to_string(sandbox.path("heard")).unwrap()
    };
    let gtp = heard("gtp");
    assert_eq!(gtp.matches("clear_board\ntime_settings 90 0 0\n").count(), 2, "{gtp}");
    let times =
        gtp.lines().filter_map(|line| line.strip_prefix("time_left white ")?.strip_suffix(" 0"));
    let thousands = times.map(|seconds| seconds.parse::<u32>().unwrap() / 1000);
    assert_eq!(Vec::from_iter(thousands.take(3)), [0, 1, 2]);
    assert_eq!(gtp.matches("time_left").count(), gtp.matches("genmove").count());
    let nboard = heard("nboard:1");
    assert!(
        nboard.contains("TB[90/1000]TW[1090/1000]") || nboard.contains("TW[90/1000]TB[1090/1000]"),
        "{nboard}"
    );

    // One answer comes too late for this time-out.
    let flags = ["--games", "2", "--clock", "1h", "--engine-timeout", "1s"];
    eval(&Sandbox::new(), "greedy", &mock("gtp", "dawdles-once"), &flags).succeeds();
}

#[test]
fn a_clock_ends_the_endless_searches_of_a_net_and_of_our_engine() {
    let sandbox = with_net();
    for (prefix, protocol) in [("gtp", "gtp"), ("nboard:9", "nboard")] {
        let engine = format!(
            "{prefix}:'{}' engine {NET} --protocol {protocol} --move-time 1h --ponder",
            env!("CARGO_BIN_EXE_flipside")
        );
        let finished =
            eval(&sandbox, NET, &engine, &["--games", "2", "--clock", "2s+10ms"]).succeeds();
        assert_eq!(games_and_forfeits(&finished), (2, 0));
        assert!(finished.stderr.contains("as long as the clock allows"));
    }
    eval(&sandbox, NET, "random", &["--clock", "10s+fast"]).fails(2, "10s+0.1s");
    eval(&sandbox, NET, "random", &["--clock", "10s", "--equal-time"]).fails(2, "--clock");
}

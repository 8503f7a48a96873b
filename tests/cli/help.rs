//! What every command does alike: help, completions, and a reader that goes away.

use crate::common::{Finished, Sandbox, words};

fn commands(sandbox: &Sandbox) -> Vec<String> {
    let help = sandbox.run(&["--help"]).succeeds().stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    names.filter(|&name| name != "help").map(str::to_owned).collect()
}

#[test]
fn every_command_has_an_example_and_is_completed_in_every_shell() {
    let sandbox = Sandbox::new();
    let commands = commands(&sandbox);
    assert!(commands.len() >= 20, "{commands:?}");
    let scripts = ["bash", "zsh", "fish", "powershell", "elvish"]
        .map(|shell| sandbox.run(&["completions", shell]).succeeds().stdout);
    for command in &commands {
        let help = sandbox.run(&[command, "--help"]).succeeds().stdout;
        let (_, examples) = help.split_once("Examples:").expect(command);
        assert!(examples.contains(&format!("flipside {command}")), "{help}");
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
    }
}

#[test]
fn the_version_is_the_packages() {
    let printed = Sandbox::new().run(&["--version"]).succeeds().stdout;
    assert_eq!(words(&printed), ["flipside", env!("CARGO_PKG_VERSION")]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let sandbox = Sandbox::new();
    sandbox.write("game.txt", "f5d6c3");
    sandbox.write("input.txt", "name\nlearn\n");
    for call in [
        "--help",
        "analyze --sims 10",
        "completions bash",
        "config",
        "convert game.txt --to ggf",
        "engine --protocol gtp",
        "engine --protocol nboard",
        "eval random --games 2 --against greedy",
        "info",
        "ladder random greedy --games 2",
        "perft 3",
        "play",
        "review game.txt --sims 10",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let input = std::fs::File::open(sandbox.path("input.txt")).unwrap();
        let output = sandbox.command(&words(call)).stdin(input).stdout(writer).output().unwrap();
        assert!(!Finished::from(output).succeeds().stderr.contains("error"), "{call}");
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_names_the_slip() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    for (call, message) in [
        ("analyze --jsn", "there is no flag --jsn"),
        ("completions bash --json", "leave out --json"),
        ("eval level:3:", "the name of a net is empty"),
        ("eval level:3:builtin@5", "a level has its own effort"),
        ("play level:1 --sims 5000", "a level has its own effort"),
        ("serve --runs file", "is a file"),
    ] {
        sandbox.run(&words(call)).fails(2, message);
    }
    sandbox.run(&words("config absent.toml")).fails(1, "cannot read the config absent.toml");
}

#[test]
fn tables_and_progress_fit_in_80_columns() {
    let (sandbox, run) = (Sandbox::new(), "checkpoints/a-rather-long-name");
    for call in [
        format!("train --config smoke --generations 3 --run {run}"),
        format!("eval {run}@1 --against {run}@0 --against random --games 4 --save games.ggf"),
        format!("ladder {run} --sims 1 --games 2"),
        format!("accuracy {run} --sims 1 --empties 6"),
        format!("info {run}"),
        "review games.ggf --summary --sims 1 --solve 4".to_owned(),
        "analyze f5d6 --sims 5000".to_owned(),
        "compare --config smoke --generations 1 --games 2 --sims 1 replay.reuse=1;selfplay.lambda=0".to_owned(),
    ] {
        let finished = sandbox.run(&crate::common::words(&call)).succeeds();
        // Sentences may wrap.
        let progress = finished.stderr.lines().filter(|line| !line.starts_with(char::is_alphabetic));
        for line in finished.stdout.lines().chain(progress) {
            assert!(line.chars().count() <= 80, "{call}: {line}");
        }
    }
}

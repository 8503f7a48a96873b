//! A net that has learnt outcomes is never shown as if it counted discs.

use crate::common::{Sandbox, words};
use crate::fixtures::ENDGAME;

fn with_outcome_net() -> Sandbox {
    let (sandbox, call) =
        (Sandbox::new(), "train --config smoke --generations 2 --run run --no-eval");
    sandbox.run(&words(&format!("{call} --set selfplay.value_target=outcome"))).succeeds();
    sandbox
}

#[test]
fn it_stays_one_in_every_file_and_when_it_is_trained_on() {
    let sandbox = with_outcome_net();
    for call in [
        "export run --to net.flip",
        "export run --to net.safetensors",
        "train --run run --generations 3 --no-eval",
        "train --config smoke --init net.flip --generations 1 --run next --no-eval",
        "train --config smoke --generations 2 --run next --no-eval",
    ] {
        sandbox.run(&words(call)).succeeds();
    }
    let target =
        |net| sandbox.run(&["info", net, "--json"]).succeeds().json()[0]["value_target"].clone();
    assert_eq!(["run", "net.flip", "net.safetensors", "next"].map(target), ["outcome"; 4]);
    assert_eq!(target("builtin"), "margin");
}

#[test]
fn it_gives_shares_of_the_points_and_only_proven_margins() {
    let sandbox = with_outcome_net();
    let analyze = |position, more: &[&str]| {
        sandbox.run(&[&["analyze", position, "--net", "run@50"], more].concat()).succeeds()
    };
    let found = &analyze("f5d6", &["--json"]).json()[0];
    assert!(
        found["margin"].is_null()
            && found["moves"][0]["margin"].is_null()
            && found["value"].is_number()
    );
    let printed = analyze("f5d6", &[]).stdout;
    assert!(printed.contains("% of the points") && !printed.contains("discs"), "{printed}");
    let solved = &analyze(ENDGAME, &["--json"]).json()[0];
    assert_eq!([&solved["margin"], &solved["value"]], [6.0, 1.0]);

    let hinted = sandbox.run_with_input(&words("play random --adviser run"), "hint\n").succeeds();
    assert!(hinted.stdout.contains("% of the points"));
    let replies = sandbox
        .run_with_input(&words("engine run@9 --protocol nboard"), "go\nhint 1\n")
        .succeeds()
        .stdout;
    assert!(
        replies.contains("//") && replies.contains("status Error: this net has learnt who wins"),
        "{replies}"
    );
    sandbox.run(&words("review run/selfplay.ggf --net run")).fails(2, "how many discs");
    sandbox.run(&words("play random --adviser run --practice")).fails(2, "how many discs");
}

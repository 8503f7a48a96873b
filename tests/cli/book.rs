use std::collections::HashSet;
use std::path::Path;

use flipside_book::Book;
use flipside_records::Records;
use flipside_rules::{Color, Game, Start};
use serde_json::Value;

use crate::common::{Sandbox, number, words};
use crate::fixtures::{NET, with_net};

fn json(sandbox: &Sandbox, call: &str) -> Vec<Value> {
    sandbox.run(&words(&format!("{call} --json"))).succeeds().json()
}

fn read(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    std::fs::read(sandbox.path(name)).unwrap()
}

#[cfg(unix)]
#[test]
fn a_build_that_is_stopped_or_killed_goes_on_to_the_same_book() {
    let sandbox = Sandbox::new();
    let size = || Book::load(&sandbox.path("cut.book")).map_or(0, |book| book.len());
    for (name, status) in [("KILL", None), ("INT", Some(130))] {
        let before = size();
        let call = words("book build --to cut.book --sims 3000 --time 1h --threads 1");
        let mut child = sandbox.command(&call).spawn().unwrap();
        while size() == before {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        crate::common::signal(&child, name);
        assert_eq!(child.wait().unwrap().code(), status);
        assert!(size() > before);
    }
    let wanted = size() + 10;
    let line = json(&sandbox, &format!("book build --to cut.book --positions {wanted}")).remove(0);
    assert_eq!([&line["positions"], &line["added"]], [wanted, 10]);
    json(&sandbox, &format!("book build --to whole.book --sims 3000 --positions {wanted}"));
    assert!(read(&sandbox, "cut.book") == read(&sandbox, "whole.book"));
}

#[test]
fn a_build_replaces_nothing_unless_it_is_forced() {
    let sandbox = with_net();
    json(&sandbox, "book build --to my.book --sims 10 --positions 5");
    let [book, net] = ["my.book", NET].map(|name| read(&sandbox, name));
    let build = |more: &str| sandbox.run(&words(&format!("book build --positions 9 {more}")));
    build(&format!("--to my.book --net {NET}")).fails(1, "grown by another net");
    build("--to my.book --sims 11").fails(1, "--sims 10");
    build("--to my.book --start open").fails(1, "--start standard");
    build(&format!("--to {NET}")).fails(1, "--force");
    assert!(read(&sandbox, "my.book") == book && read(&sandbox, NET) == net);
    build(&format!("--to my.book --net {NET} --sims 10 --force")).succeeds();
    assert_eq!(Book::load(&sandbox.path("my.book")).unwrap().len(), 9);

    sandbox.write("cut.book", &book[..book.len() - 1]);
    sandbox.run(&words("book show --book cut.book")).fails(1, "cut.book");
    sandbox.run(&words("book show --book lost.book")).fails(1, "lost.book does not exist");
}

#[test]
fn the_built_in_book_is_the_built_in_nets_and_agrees_with_theory() {
    let (sandbox, book) = (Sandbox::new(), flipside::books::builtin());
    assert_eq!(json(&sandbox, "info builtin")[0]["weights_hash"], book.source().net);
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("checkpoints/builtin.book");
    assert!(file.metadata().unwrap().len() <= 1_000_000);

    // The game is a draw (Takizawa 2023), and the parallel reply is the worst.
    assert!(json(&sandbox, "book show").iter().all(|line| number(line, "margin").abs() <= 2.0));
    let replies = json(&sandbox, "book show f5");
    assert_eq!([&replies[2]["move"], &replies[2]["opening"]], ["f4", "Parallel"]);
    assert!(number(&replies[2], "margin") < number(&replies[1], "margin") - 2.0);
}

/// Whether a side kept to the built-in book for as long as that had a move.
fn keeps_to_the_book(game: &Game, side: Color) -> bool {
    let book = flipside::books::builtin();
    game.turns().filter(|(board, _)| board.to_move() == side).all(|(board, played)| {
        let moves = book.moves(board.position());
        let Some(best) = moves.first().filter(|best| best.goes_on) else { return true };
        let own = moves.iter().find(|one| played == one.square.into()).unwrap();
        best.margin - own.margin < if board.position().empties() > 56 { 2.0 } else { 1.0 }
    })
}

#[test]
fn a_match_uses_a_book_only_when_asked() {
    for (call, with_book) in [
        ("eval A=net.flip --against B=net.flip --book builtin", &["A"][..]),
        ("eval A=net.flip --against B=net.flip", &[]),
        ("ladder A=net.flip B=random --book builtin", &["A"]),
        ("ladder A=net.flip B=random", &[]),
    ] {
        let sandbox = with_net();
        sandbox.write(
            "openings.txt",
            "f5d6\nf5f6\nf5f4\nf5d6c3\nf5d6c5\nf5f6e6\nf5f6e6f4\nf5d6c3d3\n",
        );
        json(
            &sandbox,
            &format!("{call} --sims 2 --games 16 --openings openings.txt --save games.ggf"),
        );
        let games = Records::open(&sandbox.path("games.ggf"), Start::Tournament).unwrap();
        let games = Vec::from_iter(games.map(Result::unwrap));
        for name in ["A", "B"] {
            let always = games.iter().all(|record| {
                let is_dark = record.dark.as_deref() == Some(name);
                // The openings are not its own moves.
                let mut turns = record.game.turns().skip(4).peekable();
                let mut rest = Game::new(turns.peek().unwrap().0);
                turns.for_each(|(_, played)| rest.play(played).unwrap());
                keeps_to_the_book(&rest, if is_dark { Color::Dark } else { Color::Light })
            });
            assert_eq!(always, with_book.contains(&name), "{name} in {call}");
        }
    }
}

#[test]
fn a_ladder_keeps_results_with_a_book_apart() {
    let sandbox = with_net();
    let call = "ladder net.flip random --sims 2 --games 2";
    json(&sandbox, call);
    let without = read(&sandbox, "ladder.results");
    json(&sandbox, &format!("{call} --book builtin"));
    assert!(read(&sandbox, "ladder.results").len() > without.len());
}

#[test]
fn the_engine_varies_its_lines_by_the_built_in_book() {
    let sandbox = Sandbox::new();
    let line = |more: &str| {
        let call = format!("engine --protocol gtp --sims 1 {more}");
        let moves = "genmove black\ngenmove white\n".repeat(6);
        let replies = sandbox.run_with_input(&words(&call), moves).succeeds().stdout;
        Game::from_transcript(Start::Tournament.board(), &replies.replace(['=', ' ', '\n'], ""))
            .unwrap()
    };
    let lines = Vec::from_iter((0..20).map(|seed| line(&format!("--seed {seed}"))));
    assert!(
        lines
            .iter()
            .all(|game| keeps_to_the_book(game, Color::Dark)
                && keeps_to_the_book(game, Color::Light))
    );
    assert!(
        HashSet::<_>::from_iter(lines.iter().map(|game| game.position().canonical())).len() > 2
    );
    assert_eq!(line("--seed 0"), lines[0]);
    assert_eq!(line("--book none --seed 1"), line("--book none --seed 2"));
}

#[test]
fn the_top_levels_answer_from_the_book() {
    let sandbox = Sandbox::new();
    let reply = |seed: u32, more: &str| {
        let call = format!("play --json --seed {seed} {more}");
        let line = sandbox.run_with_input(&words(&call), "f5\n").succeeds().json().remove(0);
        line["transcript"].as_str().unwrap()[2..].to_owned()
    };

    let replies = |more| Vec::from_iter((0..24).map(|seed| reply(seed, more)));
    // Level 1 would also play the poor f4.
    assert!(replies("--level 1").contains(&"f4".to_owned()));
    let from_the_book = replies("--level 1 --book builtin");
    assert!(!from_the_book.contains(&"f4".to_owned()));
    assert_eq!(replies("--level 7"), from_the_book);
}

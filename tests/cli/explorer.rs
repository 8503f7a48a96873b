use flipside_records::{Record, RecordFormat};
use flipside_rules::{Color, Game, Position, Start};
use serde_json::json;

use crate::common::{Sandbox, words};
use crate::fixtures::games_with_passes;

const NAMES: [&str; 3] = ["Ann", "Bo", "Éloïse Brun"];

/// Every tenth has no result.
fn records() -> Vec<Record> {
    let record = |(index, mut game): (usize, Game)| {
        if index % 10 == 0 {
            game.undo();
        }
        Record::new(game).with_players(NAMES[index % 3], NAMES[index / 3 % 3])
    };
    games_with_passes().take(300).enumerate().map(record).collect()
}

/// The games and the score of the move that leads from one position to the next.
fn count(
    records: &[Record],
    step: [Position; 2],
    counts: impl Fn(&Record, Color) -> bool,
) -> (u64, Option<String>) {
    let (mut games, mut points) = (0, Vec::new());
    for record in records {
        for (board, played) in record.game.turns() {
            let own = [board.position(), board.position().play(played)];
            if own.map(Position::canonical) == step.map(Position::canonical)
                && counts(record, board.to_move())
            {
                games += 1;
                let lead = record.game.board().margin_for(board.to_move());
                points.extend(record.game.is_over().then(|| f64::from(lead.signum() + 1) / 2.0));
            }
        }
    }
    (
        games,
        (!points.is_empty())
            .then(|| format!("{:.9}", points.iter().sum::<f64>() / points.len() as f64)),
    )
}

#[test]
fn counts_and_scores_equal_a_naive_count() {
    let (sandbox, records) = (Sandbox::new(), records());
    for (name, half) in ["a.pgn", "b.ggf"].into_iter().zip(records.chunks(150)) {
        let format = RecordFormat::for_path(name.as_ref());
        sandbox
            .write(name, String::from_iter(half.iter().map(|record| format.write(record) + "\n")));
    }
    let is_named = |record: &Record, side| {
        (if side == Color::Dark { &record.dark } else { &record.light }).as_deref()
            == Some(NAMES[2])
    };
    // One game is followed past its pass.
    let mut game = Game::new(Start::Tournament.board());
    for (ply, &played) in records[1].game.moves().iter().enumerate() {
        if !game.position().must_pass()
            && (ply < 6 || game.moves().last().is_some_and(|last| last.square().is_none()))
        {
            let (position, moves) = (game.position(), game.transcript());
            for whose in ["", "--player", "--against"] {
                let mut call = words("book show --games a.pgn --games b.ggf --json");
                call.extend([&*moves, whose].into_iter().filter(|word| !word.is_empty()));
                call.extend((!whose.is_empty()).then_some("éloïse brun"));
                let lines = sandbox.run(&call).succeeds().json();
                assert_eq!(lines.len(), position.legal_moves().len());
                for line in lines {
                    let played: flipside_rules::Move =
                        line["move"].as_str().unwrap().parse().unwrap();
                    let expected =
                        count(&records, [position, position.play(played)], |record, mover| {
                            match whose {
                                "--player" => is_named(record, mover),
                                "--against" => is_named(record, !mover),
                                _ => true,
                            }
                        });
                    assert_eq!(
                        (
                            line["games"].as_u64().unwrap(),
                            line["score"].as_f64().map(|score| format!("{score:.9}"))
                        ),
                        expected,
                        "{moves} {played} {whose}"
                    );
                }
            }
        }
        game.play(played).unwrap();
    }
}

#[test]
fn a_position_outside_the_book_and_the_games_has_no_figures() {
    let (sandbox, mut game) = (Sandbox::new(), games_with_passes().next().unwrap());
    while game.moves().len() > 30 {
        game.undo();
    }
    let lines = sandbox.run(&["book", "show", &game.transcript(), "--json"]).succeeds().json();
    assert_eq!(lines.len(), game.position().legal_moves().len());
    for line in lines {
        assert_eq!(json!([line["margin"], line["games"], line["score"]]), json!([null, 0, null]));
    }
}

#[test]
fn it_lists_the_games_and_names_what_it_cannot_find() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games.pgn",
        "[Black \"Ann\"]\n[White \"Bo\"]\n[Result \"40-24\"]\n1. c4 e3 f6 e6 f5 c5 40-24\n\n[Black \"Di\"]\n1. f5 a1\n",
    );
    let show = |more: &str| sandbox.run(&words(&format!("book show --games games.pgn {more}")));
    let shown = show("Tiger").fails(1, "1 of its games could not be read").stdout;
    assert!(
        shown.contains("Opening: Tiger") && shown.contains("games.pgn #1: Ann - Bo"),
        "{shown}"
    );
    show("--player Cy").fails(1, "no game has the player \"Cy\"");
    show("--games lost.pgn").fails(1, "lost.pgn cannot be read");
}

#[test]
fn an_openings_name_is_a_position_in_every_command() {
    let sandbox = Sandbox::new();
    for (call, field) in [
        ("analyze {} --sims 20 --threads 1", "best"),
        ("book show {}", "move"),
        ("book drill {}", "line"),
        ("play --position {} --level 1", "transcript"),
    ] {
        let [named, spelt] = ["tiger", "f5d6c3d3c4"].map(|position| {
            let lines =
                sandbox.run(&words(&(call.replace("{}", position) + " --json"))).succeeds().json();
            Vec::from_iter(lines.iter().map(|line| line[field].as_str().unwrap().to_owned()))
        });
        assert!(!named.is_empty() && named == spelt, "{call}");
    }
}

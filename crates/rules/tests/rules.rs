//! The rules against published counts, worked examples and a naive implementation.

use flipside_rules::{Board, Color, Game, Move, Square, SquareSet, Start, Symmetry, perft};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;

fn game(transcript: &str) -> Game {
    Game::from_transcript(Start::Standard.board(), transcript).unwrap()
}

fn random_games(count: usize) -> impl Iterator<Item = Game> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    Start::ALL.into_iter().cycle().take(count).map(move |start| {
        let mut game = Game::new(start.board());
        while !game.is_over() {
            let chosen = game.position().legal_moves().choose(&mut rng);
            game.play(chosen.map_or(Move::Pass, Move::Place)).unwrap();
        }
        game
    })
}

/// Walks the board one square at a time, as the rule book says.
fn naive_flips(board: Board, square: Square) -> SquareSet {
    let mut flips = Vec::new();
    for (right, down) in (-1..=1).flat_map(|right| (-1..=1).map(move |down| (right, down))) {
        let line = (1..8).map_while(|steps: isize| {
            let column = square.column().checked_add_signed(right * steps)?;
            Square::new(column, square.row().checked_add_signed(down * steps)?)
        });
        let mut run = Vec::new();
        for next in line {
            match board.color_at(next) {
                Some(color) if color != board.to_move() => run.push(next),
                Some(_) => {
                    flips.append(&mut run);
                    break;
                }
                None => break,
            }
        }
    }
    flips.into_iter().collect()
}

#[test]
fn perft_gives_the_published_counts() {
    let counts = [1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800];
    for (depth, count) in (0..).zip(counts) {
        assert_eq!(perft(Start::Standard.board().position(), depth), count, "depth {depth}");
    }
}

#[test]
fn moves_and_flips_match_a_naive_implementation() {
    for game in random_games(400) {
        for (board, played) in game.turns().filter(|(board, _)| board.position().empties() <= 60) {
            let empty = board.position().empty_squares();
            let legal = empty.filter(|&square| !naive_flips(board, square).is_empty()).collect();
            assert_eq!(board.position().legal_moves(), legal, "{board}");
            let gained = played
                .square()
                .map_or(SquareSet::EMPTY, |square| naive_flips(board, square) | square.into());
            let (color, after) = (board.to_move(), board.play(played));
            assert_eq!(after.discs(color), board.discs(color) | gained);
            assert_eq!(after.discs(!color), board.discs(!color) & !gained);
        }
    }
}

#[test]
fn the_worked_example_holds() {
    assert_eq!(game("").board().to_move(), Color::Light);
    assert_eq!(game("").position().legal_moves().to_string(), "d3 c4 f5 e6");
    assert_eq!(game("d3").position().legal_moves().to_string(), "c3 e3 c5");
    assert_eq!(game("d3c5").board().discs(Color::Light).to_string(), "d3 d4 e4");
    assert_eq!(game("d3c5").board().discs(Color::Dark).to_string(), "c5 d5 e5");
}

#[test]
fn each_start_has_its_discs_and_first_mover() {
    let described = Start::ALL.map(Start::board).map(|board| {
        format!("{}/{}/{}", board.discs(Color::Dark), board.discs(Color::Light), board.to_move())
    });
    assert_eq!(
        described,
        ["d4 e5/e4 d5/light", "e4 d5/d4 e5/dark", "d4 e4/d5 e5/light", "//light"]
    );
}

#[test]
fn the_open_start_fills_the_center_without_flips() {
    let open = |transcript| Game::from_transcript(Start::Open.board(), transcript);
    assert_eq!(perft(Start::Open.board().position(), 4), 24);
    assert_eq!(open("e4d4d5e5").unwrap().board(), Start::Standard.board());
    assert_eq!(open("d5d4e5e4").unwrap().board(), Start::Parallel.board());
    assert!(open("d4e4f4").unwrap_err().to_string().contains("first four discs"));
}

#[test]
fn a_wipe_out_gives_the_empty_squares_to_the_winner() {
    let game = game("d3c3b3d2e1d6d7e3f4");
    assert!(game.is_over());
    assert_eq!(game.board().discs(Color::Light).len(), 13);
    assert_eq!(game.board().margin_for(Color::Light), 64);
    assert_eq!(game.board().margin_for(Color::Dark), -64);
}

#[test]
fn a_blocked_draw_is_over_with_no_margin() {
    let board: Board = format!("X{}O X", "-".repeat(62)).parse().unwrap();
    assert!(board.position().is_over());
    assert_eq!(board.position().margin(), 0);
}

#[test]
fn play_commutes_with_every_symmetry() {
    for (board, played) in random_games(20).flat_map(|game| game.turns().collect::<Vec<_>>()) {
        let (position, Move::Place(square)) = (board.position(), played) else { continue };
        for symmetry in Symmetry::ALL {
            let turned = position.transformed(symmetry);
            assert_eq!(turned.legal_moves(), symmetry.set(position.legal_moves()));
            let expected = position.play(square).transformed(symmetry);
            assert_eq!(turned.play(symmetry.square(square)), expected);
            assert_eq!(turned.canonical(), position.canonical());
        }
    }
}

#[test]
fn transcripts_and_board_strings_round_trip() {
    let mut passes = 0;
    for game in random_games(200) {
        passes += game.moves().iter().filter(|&&played| played == Move::Pass).count();
        assert_eq!(Game::from_transcript(game.start(), &game.transcript()).unwrap(), game);
        let spelled: String = game.moves().iter().map(Move::to_string).collect();
        for pass in ["pass", "PA", " ps ", "--"] {
            let text = spelled.replace("pass", pass);
            assert_eq!(Game::from_transcript(game.start(), &text).unwrap(), game);
        }
        for (board, _) in game.turns() {
            assert_eq!(board.to_string().parse(), Ok(board));
        }
    }
    assert!(passes > 20);
}

#[test]
fn a_bad_transcript_names_the_move() {
    let error =
        |text| Game::from_transcript(Start::Standard.board(), text).unwrap_err().to_string();
    assert_eq!(error("f5d6a1"), "move 3 (a1) is illegal: a light disc on a1 would flip nothing");
    assert_eq!(error("f5f5"), "move 2 (f5) is illegal: f5 already has a disc");
    assert_eq!(error("f5 pa"), "move 2 (pass) is illegal: dark has a move, and so may not pass");
    assert_eq!(error("d3c3b3d2e1d6d7e3f4a1"), "move 10 (a1) is illegal: the game is over");
    for text in ["f5z9", "f5d", "f5é€", "f5 99"] {
        assert!(error(text).starts_with("move 2: "), "{text}");
    }
}

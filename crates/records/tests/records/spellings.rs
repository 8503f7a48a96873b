//! Forms that other programs and people write, each from random games and in several spellings.

use flipside_records::{Outcome, Positions, Record, Records};
use flipside_rules::{Color, Game, Move, SquareSet, Start};

use crate::samples::{random_game, rng};

fn games() -> impl Iterator<Item = Game> {
    let mut rng = rng(22);
    (0..60)
        .map(move |round| random_game(Start::Tournament.board(), [99, 99, 21][round % 3], &mut rng))
}

#[track_caller]
fn read(text: &str) -> Vec<Record> {
    let mut records = Records::from_bytes(text, Start::OF_BARE_MOVES).expect(text);
    let found = records.by_ref().map(|record| record.expect(text)).collect();
    assert_eq!(records.take_warnings(), [], "{text}");
    found
}

/// Twice in a file, which must give the game twice.
#[track_caller]
fn assert_reads(text: &str, game: &Game) -> Record {
    let found = read(&format!("{text}\n\n{text}\n"));
    let moves: Vec<_> = found.iter().map(|it| (it.game.start(), it.game.transcript())).collect();
    assert_eq!(moves, [(); 2].map(|()| (game.start(), game.transcript())), "{text}");
    assert_eq!(found[0], found[1]);
    found[0].clone()
}

#[test]
fn a_move_a_line_after_its_colour() {
    for (game, [dark, light]) in
        games().zip([["BLACK, ", "WHITE, "], ["black: ", "white: "], ["B ", "W\t"]].iter().cycle())
    {
        let line = |(board, played): (flipside_rules::Board, Move)| {
            format!("{}{played}\n", if board.to_move() == Color::Dark { dark } else { light })
        };
        assert_reads(&game.turns().map(line).collect::<String>(), &game);
    }
    assert_eq!(read("White, f5\nBlack, d6")[0].game.start(), Start::Standard.board());
}

#[test]
fn squares_as_numbers() {
    for game in games() {
        let numbers = game.moves().iter().map(|played| played.square().map_or(64, |at| at.index()));
        assert_reads(&format!("{:?}", Vec::from_iter(numbers.clone())), &game);
        let placed = numbers.clone().filter(|&number| number < 64).map(|number| number.to_string());
        assert_reads(&Vec::from_iter(placed).join(","), &game);

        let node = |((board, _), number): ((flipside_rules::Board, _), usize)| {
            let side = if board.to_move() == Color::Dark { 'B' } else { 'W' };
            format!(
                ";{side}[{}]V[0.1]",
                if number < 64 { 8 * (7 - number / 8) + number % 8 } else { 64 }
            )
        };
        let nodes: String = game.turns().zip(numbers).map(node).collect();
        assert_reads(&format!("(;GM[othello_8x8]SZ[8]{nodes}) #"), &game);
    }
}

#[test]
fn a_grid_of_move_numbers() {
    for (index, game) in games().enumerate() {
        let squares: Vec<_> = game.moves().iter().filter_map(|played| played.square()).collect();
        let ([dark, light, empty], gap) = [
            (["##", "()", ".."], " "),
            ([" ●", " ○", "  "], "|"),
            (["●", "○", "-"], "\t"),
            (["##", "()", "--"], " | "),
        ][index % 4];
        let cell = |square| match (
            game.start().color_at(square),
            squares.iter().position(|&at| at == square),
        ) {
            (Some(side), _) => if side == Color::Dark { dark } else { light }.to_owned(),
            (_, number) => number.map_or(empty.to_owned(), |number| format!("{:02}", number + 1)),
        };
        let cells: Vec<_> = SquareSet::ALL.map(cell).collect();
        let rows = cells.chunks(8).map(|row| row.join(gap));
        let text = match index % 8 {
            0 | 2 => Vec::from_iter(rows).join("\n"),
            _ => rows.zip(1..).fold("  a b c d e f g h".to_owned(), |text, (row, number)| {
                format!("{text}\n{number}{gap}{row}{gap}{number}")
            }),
        };
        assert_reads(&text, &game);
    }
}

#[test]
fn a_game_that_a_phone_has_shared() {
    for game in games() {
        let (moves, [dark, light]) = (
            game.transcript(),
            [Color::Dark, Color::Light].map(|side| game.board().discs(side).len()),
        );
        let mail = format!(
            "Gesendet von einer App\nDatum: Di. März 04 18:46:11 GMT+01:00 2025\n\nZugfolge: {moves}\n\n\
             Zebra-24/40/20  (B)  {dark}:{light}  (W)  R2D2"
        );
        let link = format!("\n\nSpiel-URL:\nhttp://example.org/?lm={moves}&bp=Zebra&bs={dark}");
        for text in [mail.clone() + &link, mail] {
            let expected = Record::new(game.clone()).with_players("Zebra-24/40/20", "R2D2");
            assert_eq!(assert_reads(&text, &game), expected);
        }
    }
}

#[test]
fn a_table_whatever_its_columns_are_called() {
    for (game, gap) in games().zip([",", ";", "\t", "|"].iter().cycle()) {
        let (moves, header) =
            (game.transcript(), ["Event", "WHITE", "moves", "Partie", "Black"].join(gap));
        let row = ["\"Spring\nopen\"", "Bo", "60", &moves, "Ann"].join(gap);
        let found = assert_reads(&format!("{header}\n{row}"), &game);
        let names = [found.dark, found.light, found.event].map(Option::unwrap);
        assert_eq!(names, ["Ann", "Bo", "Spring open"]);
    }
    let wthor = "blackPlayerName,blackScore,blackTheoreticalScore,transcript\nAnn,20,44,f5d6";
    assert_eq!(read(wthor)[0].result, Some(Outcome::Margin(-24)));
}

#[test]
fn boards_with_numbers_around_them() {
    for board in games()
        .filter(|game| !game.is_over())
        .flat_map(|game| [game.board(), game.turns().nth(8).unwrap().0])
    {
        let (squares, is_dark) = (&board.to_string()[..64], board.to_move() == Color::Dark);
        let row = |row: usize| {
            format!("{row} |{}|\n", squares[8 * row..][..8].replace("", " ").trim_start())
        };
        let (rows, player) = ((0..8).map(row).collect::<String>(), if is_dark { -1 } else { 1 });
        let mut texts = vec![
            format!(
                "Turn  63 Player  {player}\n   0 1 2 3 4 5 6 7 \n-----------\n{rows}-----------"
            ),
            format!("{board};,33,31"),
            format!("\"{board};\",-4"),
        ];
        texts.extend(is_dark.then(|| format!("{squares} -12")));
        for text in texts {
            let found = Positions::from_text(&format!("{text}\n{text}"), Start::OF_BARE_MOVES)
                .expect(&text);
            assert_eq!(found.warnings, [], "{text}");
            let problems = found.problems.iter().map(|it| (it.board, it.margin));
            assert_eq!(Vec::from_iter(problems), [(board, None); 2], "{text}");
        }
    }
}

#[test]
fn the_advice_on_results_comes_only_where_one_is_likely() {
    let advises = |title: &str| {
        let mut records =
            Records::from_bytes(format!("{title}\nf5d6"), Start::OF_BARE_MOVES).unwrap();
        records.take_warnings().iter().any(|warning| warning.message.contains("33-31"))
    };
    assert!(["Ann 33 Bo 31", "40 24", "lost by a lot", "+12"].into_iter().all(advises));
    assert!(
        !["Rounds 2-3", "2025 3 4", "1 2 3 4 60", "Saved at 18:46:11"].into_iter().any(advises)
    );
}

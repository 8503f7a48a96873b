//! `flipside book drill`

use std::ffi::OsString;

use anyhow::ensure;
use flipside_analysis::{Recital, book_line, recite};
use flipside_book::Book;
use flipside_records::{opening_of, write_transcript};
use flipside_rules::{Board, Color, Game, Move};
use serde::Serialize;

use crate::args::{Side, StartArg};
use crate::books::BookArg;
use crate::dialogue::{self, Dialogue};
use crate::exit::wrong_call;
use crate::output::{self, Format, counted};

/// A line has stuck after so many rounds in a row without a slip.
const CLEAN_ROUNDS: u32 = 2;

const HELP: &str = "Type a square, such as d3, or one of:
  show   see the line's move, which counts as a slip
  board  show the board again
  quit   stop here";

const EXAMPLES: &str = "Examples:
  flipside book drill Tiger
  flipside book drill f5f6e6f4 --as light --moves 16";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// How the line begins: moves or an opening's name. The book's best moves follow [default: the
    /// start]
    #[arg(allow_hyphen_values = true)]
    position: Option<OsString>,

    /// Your colour [default: the side that begins]
    #[arg(long = "as", value_name = "COLOUR", ignore_case = true)]
    side: Option<Side>,

    /// The line's length, in moves of both sides
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u8).range(1..=64))]
    moves: u8,

    #[command(flatten)]
    book: BookArg,

    #[command(flatten)]
    start: StartArg,
}

#[derive(Serialize)]
struct Marks {
    line: String,
    rounds: u32,
    slips: u32,
    learnt: bool,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    let book = args
        .book
        .open(true)?
        .ok_or_else(|| wrong_call("a line needs a book: leave out --book none"))?;
    let line = book_line(&book, args.start.game(args.position.as_deref())?, args.moves.into());
    let side = args.side.map_or(line.start().to_move(), Color::from);
    let is_own = |(board, played): (Board, Move)| board.to_move() == side && played != Move::Pass;
    ensure!(
        line.turns().any(is_own),
        "the book has no move for {side} there; choose another position"
    );

    let dialogue = &Dialogue::open(format)?;
    let name = opening_of(&line).map_or("A line".to_owned(), |name| format!("The {name} opening"));
    let moves = line.moves().iter().map(Move::to_string).collect::<Vec<_>>().join(" ");
    dialogue.say(&format!(
        "{name}: {moves}\nYou are {side}. Play it {CLEAN_ROUNDS} times in a row without a slip."
    ))?;
    let mut marks = Marks { line: write_transcript(&line), rounds: 0, slips: 0, learnt: false };
    let mut clean = 0;
    while clean < CLEAN_ROUNDS {
        let mut round = Round { dialogue, book: &book, line: line.clone(), side, slips: 0 };
        let is_finished = round.play()?;
        marks.slips += round.slips;
        if !is_finished {
            break;
        }
        (marks.rounds, clean) = (marks.rounds + 1, if round.slips == 0 { clean + 1 } else { 0 });
        let slips = if round.slips == 0 {
            "no slip".to_owned()
        } else {
            counted(round.slips.into(), "slip")
        };
        let next = if clean == CLEAN_ROUNDS { "The line has stuck." } else { "Once more." };
        dialogue.say(&format!("Round {}: {slips}. {next}", marks.rounds))?;
    }
    marks.learnt = clean == CLEAN_ROUNDS;
    if format == Format::Json { output::json(&marks) } else { Ok(()) }
}

/// Once through the line.
struct Round<'a> {
    dialogue: &'a Dialogue,
    book: &'a Book,
    /// In the orientation that the person's moves have chosen.
    line: Game,
    side: Color,
    slips: u32,
}

impl Round<'_> {
    /// Says whether the person got to its end.
    fn play(&mut self) -> anyhow::Result<bool> {
        let mut game = Game::new(self.line.start());
        for ply in 0..self.line.moves().len() {
            let (mover, next) = (game.board().to_move(), self.line.moves()[ply]);
            if mover != self.side || next == Move::Pass {
                self.dialogue.say(&format!("{next} by {mover}."))?;
            } else if !self.ask(&game, next)? {
                return Ok(false);
            }
            game.play(self.line.moves()[ply])?;
        }
        Ok(true)
    }

    /// Asks until the line's move comes, and says whether it did.
    fn ask(&mut self, game: &Game, own: Move) -> anyhow::Result<bool> {
        let dialogue = self.dialogue;
        dialogue.show_board(game)?;
        while let Some(text) = dialogue.ask(|| dialogue::prompt(game), None)? {
            let judge =
                |tried: Move| recite(self.book, &self.line, game.moves().len(), tried.square()?);
            let (is_slip, reply) =
                match (&*text, dialogue::play_typed(&mut game.clone(), &text).map(judge)) {
                    ("show" | "hint", _) => (true, format!("The line goes on with {own}.")),
                    ("board", _) => {
                        dialogue.show_board(game)?;
                        continue;
                    }
                    ("help" | "?", _) => (false, HELP.to_owned()),
                    (_, Err(cause)) => (false, cause),
                    (_, Ok(Some(Recital::Right(line)))) => {
                        self.line = line;
                        return Ok(true);
                    }
                    (_, Ok(Some(Recital::AlsoGood))) => {
                        (false, format!("{text} is good too, but it leaves this line. Try again."))
                    }
                    (_, Ok(Some(Recital::Wrong(Some(loss))))) => (
                        true,
                        format!("{text} gives away {loss:.1} discs. The line goes on with {own}."),
                    ),
                    (_, Ok(_)) => (true, format!("The line goes on with {own}.")),
                };
            self.slips += u32::from(is_slip);
            dialogue.say(&reply)?;
        }
        Ok(false)
    }
}

//! `flipside drill`

use std::path::PathBuf;

use anyhow::ensure;
use clap::builder::RangedU64ValueParser;
use flipside_analysis::{Analyst, Endgame, Reckoning};
use flipside_rules::{Color, Game, Move};
use serde::Serialize;

use crate::args::{Memory, StartArg, Threads};
use crate::dialogue::{self, Dialogue};
use crate::exit::wrong_call;
use crate::interrupt::{self, Interrupted};
use crate::many_games::{FoundGame, ManyGames};
use crate::output::{self, Format, counted};
use crate::players::{self, NetAnalyst};
use crate::{device, diagram, nets};

const HELP: &str = "Type a square, such as d3, or one of:
  hint   see a best move
  undo   take back your last move
  next   go on to the next endgame
  board  show the board again
  quit   stop here";

const EXAMPLES: &str = "Examples:
  flipside drill games.pgn
  flipside drill WTH_2021.wtb --empties 8
  flipside drill problems.obf --game 3";

#[derive(clap::Args)]
#[command(after_help = format!("{HELP}\n\n{EXAMPLES}"))]
pub(crate) struct Args {
    /// Files of games or of problems
    #[arg(value_name = "GAMES", required = true)]
    files: Vec<PathBuf>,

    /// Take each game where it has so many empty squares, and no problem with more [default: 12 for
    /// games, and problems of up to 24 as they are]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=Endgame::MAX_EMPTIES as u64))]
    empties: Option<usize>,

    /// Take only this game of the file, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    game: Option<u32>,

    #[command(flatten)]
    start: StartArg,

    #[command(flatten)]
    memory: Memory,

    #[command(flatten)]
    threads: Threads,
}

/// How one endgame went. Margins are the person's.
#[derive(Serialize)]
struct Marks {
    file: String,
    game: usize,
    /// With perfect play.
    margin: i32,
    /// Unless it was left before the end.
    result: Option<i32>,
    /// The discs given away, by moves that were taken back too.
    lost: i32,
    hints: u32,
}

enum Leaving {
    Next,
    Quit,
}

pub(crate) fn run(args: Args, format: Format) -> anyhow::Result<()> {
    if args.files.iter().any(|file| file == "-") {
        return Err(wrong_call("a drill reads your moves from standard input: name a file"));
    }
    let mut games = ManyGames::open(args.start, &args.files, args.game)?;
    device::open()?;
    let thinker = players::thinker(&nets::builtin().net, args.threads.get(), args.memory.get());
    let (dialogue, mut analyst) = (&Dialogue::open(format)?, Analyst::with_thinker(thinker));
    let (mut set, mut finished, mut flawless) = (0, 0, 0);
    for FoundGame { file, number, record, .. } in games.by_ref() {
        let Some(game) = Endgame { empties: args.empties }.of(&record.game) else { continue };
        dialogue.say(&format!("\nGame {number} of {file}"))?;
        let marks = Marks { file, game: number, margin: 0, result: None, lost: 0, hints: 0 };
        let side = game.board().to_move();
        let mut drill = Drill { dialogue, analyst: &mut analyst, game, side, marks };
        let (leaving, marks) = (drill.play()?, drill.marks);
        set += 1;
        finished += u64::from(marks.result.is_some());
        flawless += u64::from(marks.result.is_some() && marks.lost == 0 && marks.hints == 0);
        if format == Format::Json {
            output::json(&marks)?;
        }
        if matches!(leaving, Leaving::Quit) {
            break;
        }
    }
    if finished > 0 {
        dialogue.say(&format!(
            "\nYou played {flawless} of {} perfectly.",
            counted(finished, "endgame")
        ))?;
    }
    games.finish()?;
    let most = args.empties.unwrap_or(Endgame::MAX_EMPTIES);
    ensure!(set > 0, "no game or problem there has a move with {most} empty squares or fewer");
    Ok(())
}

struct Drill<'a> {
    dialogue: &'a Dialogue,
    analyst: &'a mut NetAnalyst,
    game: Game,
    side: Color,
    marks: Marks,
}

impl Drill<'_> {
    fn play(&mut self) -> anyhow::Result<Leaving> {
        let (dialogue, side, mut now) = (self.dialogue, self.side, self.defend()?);
        let empties = counted(self.game.position().empties() as u64, "empty square");
        self.marks.margin = now.margin;
        dialogue.show_board(&self.game)?;
        dialogue.say(&format!(
            "You are {side}, with {empties}. Perfect play gives {:+}.",
            now.margin
        ))?;
        let mut earlier = Vec::new();
        while let Some(best) = now.best {
            let Some(text) = dialogue.ask(|| dialogue::prompt(&self.game), None)? else {
                return Ok(Leaving::Quit);
            };
            let before = self.game.clone();
            match &*text {
                "next" | "skip" => return Ok(Leaving::Next),
                "board" => dialogue.show_board(&self.game)?,
                "help" | "?" => dialogue.say(HELP)?,
                "hint" | "show" => {
                    self.marks.hints += 1;
                    dialogue.say(&format!("{best} keeps {:+}.", now.margin))?;
                }
                "undo" | "u" => match earlier.pop() {
                    Some(state) => {
                        (self.game, now) = state;
                        dialogue.show_board(&self.game)?;
                    }
                    None => dialogue.say("You have no move to take back.")?,
                },
                _ => match dialogue::play_typed(&mut self.game, &text) {
                    Ok(played) => {
                        earlier.push((before, now));
                        now = self.answer(played, now.margin)?;
                    }
                    Err(cause) => dialogue.say(&cause)?,
                },
            }
        }
        self.marks.result = Some(now.margin);
        let (outcome, best) = (diagram::outcome(&self.game), self.marks.margin);
        dialogue.say(&format!(
            "Game over: {outcome}. You made {:+} of a possible {best:+}.",
            now.margin
        ))?;
        Ok(Leaving::Next)
    }

    /// Replies to the move that was just played, and says what that has cost.
    fn answer(&mut self, played: Move, was_due: i32) -> anyhow::Result<Reckoning> {
        let plies = self.game.moves().len();
        let now = self.defend()?;
        for (board, reply) in self.game.turns().skip(plies) {
            self.dialogue.say(&format!("{reply} by {}.", board.to_move()))?;
        }
        self.dialogue.show_board(&self.game)?;
        let (lost, margin) = (was_due - now.margin, now.margin);
        self.marks.lost += lost;
        let advice = if now.best.is_some() { " Type undo to try again." } else { "" };
        self.dialogue.say(&match lost {
            0 => format!("{played} keeps {margin:+}."),
            _ => format!("{played} gives away {lost} discs, and leaves {margin:+}.{advice}"),
        })?;
        Ok(now)
    }

    fn defend(&mut self) -> Result<Reckoning, Interrupted> {
        let stop = || interrupt::check().is_err();
        self.analyst.defend(&mut self.game, self.side, stop).ok_or(Interrupted)
    }
}

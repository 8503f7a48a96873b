//! The Go Text Protocol, version 2, as Reversi programs use it. Black is dark.

use std::io::{self, Write};
use std::time::Instant;

use flipside_analysis::Effort;
use flipside_book::Repertoire;
use flipside_player::Clock;
use flipside_rules::{Board, Color, Game, Move, Position, SquareSet};

use crate::overheard::Overheard;
use crate::times::seconds;
use crate::{AnyThinker, Settings};

const COMMANDS: [&str; 23] = [
    "boardsize",
    "clear_board",
    "final_score",
    "flipside-setup_board",
    "genmove",
    "grhino-setup_board",
    "kata-list_time_settings",
    "kata-time_settings",
    "known_command",
    "komi",
    "list_commands",
    "list_games",
    "name",
    "play",
    "protocol_version",
    "quit",
    "reg_genmove",
    "set_game",
    "showboard",
    "time_left",
    "time_settings",
    "undo",
    "version",
];

type Reply = Result<String, String>;

pub(crate) struct Gtp {
    thinker: AnyThinker,
    effort: Effort,
    book: Option<Repertoire>,
    start: Board,
    game: Game,
    /// The game's length before each move that the controller knows of. It may not know of passes,
    /// so `undo` cannot simply take back one ply.
    undo_points: Vec<usize>,
    time_settings: Option<Clock>,
    /// By [`Color`].
    clocks: [Option<Clock>; 2],
    overheard: Overheard,
    /// The position after the last move that it played.
    answered: Option<Position>,
}

impl Gtp {
    pub(crate) fn new(thinker: AnyThinker, settings: Settings, overheard: Overheard) -> Self {
        Self {
            overheard,
            thinker,
            effort: settings.effort_or(Settings::DEFAULT_EFFORT),
            book: settings.book,
            start: settings.start,
            game: Game::new(settings.start),
            undo_points: Vec::new(),
            time_settings: None,
            clocks: [None; 2],
            answered: None,
        }
    }

    /// Its thinker, and the position in which the opponent is thinking, if it is.
    pub(crate) fn awaited(&mut self) -> (&mut AnyThinker, Option<Position>) {
        (&mut self.thinker, self.answered.filter(|after| *after == self.game.position()))
    }

    pub(crate) fn obey(&mut self, line: &str, output: &mut dyn Write) -> io::Result<bool> {
        let words: Vec<_> = line.split('#').next().unwrap_or("").split_whitespace().collect();
        let (id, words) = match &words[..] {
            [] => return Ok(true),
            [id, rest @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => (*id, rest),
            all => ("", all),
        };
        Self::reply(id, self.answer(words), output).map(|()| words != ["quit"])
    }

    pub(crate) fn reply(id: &str, reply: Reply, output: &mut dyn Write) -> io::Result<()> {
        match reply {
            Ok(text) => writeln!(output, "={id} {text}\n"),
            Err(text) => writeln!(output, "?{id} {text}\n"),
        }
    }

    fn answer(&mut self, words: &[&str]) -> Reply {
        match words {
            ["protocol_version"] => return Ok("2".to_owned()),
            ["name"] => return Ok("Flipside".to_owned()),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ["known_command", name] => return Ok(COMMANDS.contains(name).to_string()),
            ["list_commands"] => return Ok(COMMANDS.join("\n")),
            // Quarry takes an engine that does not say this for a Go engine.
            ["list_games"] => return Ok("Othello".to_owned()),
            ["kata-list_time_settings"] => return Ok("none absolute fischer".to_owned()),
            ["showboard"] => return Ok(diagram(self.game.board())),
            ["final_score"] => return self.final_score(),
            ["genmove", side] => return self.generate(color(side)?, true),
            ["reg_genmove", side] => return self.generate(color(side)?, false),
            _ => self.carry_out(words)?,
        }
        Ok(String::new())
    }

    /// The commands whose reply is empty.
    fn carry_out(&mut self, words: &[&str]) -> Result<(), String> {
        let is_reversi = |name: &str| ["othello", "reversi"].contains(&&*name.to_lowercase());
        match words {
            ["quit"] | ["boardsize", "8"] => {}
            ["boardsize", _] => return Err("unacceptable size".to_owned()),
            ["komi", komi] => _ = komi.parse::<f32>().map_err(syntax_error)?,
            ["set_game", name] if is_reversi(name) => {}
            ["set_game", _] => return Err("unsupported game".to_owned()),
            ["clear_board"] => {
                self.thinker.forget();
                self.begin(self.start);
            }
            // A referee may send the board before each move, so the search is kept.
            ["flipside-setup_board" | "grhino-setup_board", board @ ..] => {
                self.begin(board.concat().parse().map_err(syntax_error)?);
            }
            ["play", side, played] => {
                self.play(color(side)?, played.parse().map_err(syntax_error)?)?;
            }
            ["undo"] => {
                let length = self.undo_points.pop().ok_or("cannot undo")?;
                while self.game.moves().len() > length {
                    self.game.undo();
                }
            }
            ["time_settings", main, overtime, moves] => {
                self.time_settings = time_settings(main, overtime, moves).map_err(syntax_error)?;
                self.clocks = [self.time_settings; 2];
            }
            ["kata-time_settings", system @ ..] => {
                self.time_settings = time_system(system).map_err(syntax_error)?;
                self.clocks = [self.time_settings; 2];
            }
            ["time_left", side, time, moves] => {
                let left = seconds(time).map_err(syntax_error)?;
                let moves = moves.parse().map_err(syntax_error)?;
                // In overtime, `left` is all that there is.
                let mut clock = self.time_settings.filter(|_| moves == 0).unwrap_or_default();
                (clock.left, clock.moves) = (left, moves);
                self.clocks[color(side)? as usize] = Some(clock);
            }
            [name, ..] if COMMANDS.contains(name) => {
                return Err(syntax_error("wrong number of arguments"));
            }
            _ => return Err("unknown command".to_owned()),
        }
        Ok(())
    }

    fn begin(&mut self, board: Board) {
        self.game = Game::new(board);
        self.undo_points.clear();
        self.clocks = [self.time_settings; 2];
    }

    /// The game with `side` to move, after the other side's pass if the controller left it out.
    fn turn_of(&self, side: Color) -> Result<Game, String> {
        let mut game = self.game.clone();
        if game.board().to_move() == side || game.is_over() || game.pass_if_forced() {
            return Ok(game);
        }
        Err(format!("it is {}'s turn", name(!side)))
    }

    fn play(&mut self, side: Color, played: Move) -> Result<(), String> {
        let mut game = self.turn_of(side).map_err(|cause| format!("illegal move: {cause}"))?;
        // Some controllers end a game with passes, as in Go.
        if played != Move::Pass || !game.is_over() {
            game.play(played).map_err(|cause| format!("illegal move: {cause}"))?;
        }
        self.undo_points.push(self.game.moves().len());
        self.game = game;
        Ok(())
    }

    fn generate(&mut self, side: Color, and_play: bool) -> Reply {
        let (position, started) = (self.turn_of(side)?.position(), Instant::now());
        let clock = &mut self.clocks[side as usize];
        let stop = self.overheard.stop(self.effort.on(*clock));
        // Only a move that is played uses up chance, so `reg_genmove` foretells `genmove`.
        let mut book = self.book.clone();
        let best = match book.as_mut().and_then(|book| book.choose(position)) {
            Some(known) => known.square.into(),
            None => self
                .thinker
                .choose(position, self.effort.on(*clock), stop)
                .best
                .unwrap_or(Move::Pass),
        };
        if and_play {
            self.book = book;
            clock.iter_mut().for_each(|clock| clock.spend(started.elapsed()));
            self.play(side, best)?;
            self.answered = Some(self.game.position());
        }
        Ok(best.square().map_or("pass".to_owned(), |square| square.to_string().to_uppercase()))
    }

    fn final_score(&self) -> Reply {
        match self.game.board().margin_for(Color::Dark) {
            _ if !self.game.is_over() => Err("cannot score".to_owned()),
            0 => Ok("0".to_owned()),
            lead @ 1.. => Ok(format!("B+{lead}")),
            lead => Ok(format!("W+{}", -lead)),
        }
    }
}

/// Main time, then `overtime` for each run of `moves`. GTP spells "no limit" as no such moves.
fn time_settings(main: &str, overtime: &str, moves: &str) -> Result<Option<Clock>, String> {
    let (left, overtime) = (seconds(main)?, seconds(overtime)?);
    let moves: u32 = moves.parse().map_err(|_| format!("{moves:?} is not a number of moves"))?;
    let unlimited = moves == 0 && (left.is_zero() || !overtime.is_zero());
    let mut clock = Clock::new(left);
    clock.overtime_a_move = overtime.checked_div(moves).unwrap_or_default();
    Ok((!unlimited).then_some(clock))
}

/// GTP has no increment. This is KataGo's extension, which has.
fn time_system(words: &[&str]) -> Result<Option<Clock>, String> {
    match words {
        ["none"] => Ok(None),
        ["absolute", main] => Ok(Some(Clock::new(seconds(main)?))),
        ["fischer", main, increment] => {
            Ok(Some(Clock::with_increment(seconds(main)?, seconds(increment)?)))
        }
        _ => Err("write none, absolute TIME or fischer TIME INCREMENT".to_owned()),
    }
}

fn color(word: &str) -> Result<Color, String> {
    match &*word.to_lowercase() {
        "b" | "black" => Ok(Color::Dark),
        "w" | "white" => Ok(Color::Light),
        _ => Err(syntax_error("the colours are black and white")),
    }
}

fn name(side: Color) -> &'static str {
    if side == Color::Dark { "black" } else { "white" }
}

/// Its board string in rows, with `X` for black.
fn diagram(board: Board) -> String {
    let mut diagram = "\n  a b c d e f g h".to_owned();
    for (square, symbol) in SquareSet::ALL.zip(board.to_string().chars()) {
        if square.column() == 0 {
            diagram += &format!("\n{}", square.row() + 1);
        }
        diagram.extend([' ', symbol]);
    }
    let [black, white] = [Color::Dark, Color::Light].map(|side| board.discs(side).len());
    diagram += &format!("\nblack {black}, white {white}");
    if !board.position().is_over() {
        diagram += &format!(", {} to move", name(board.to_move()));
    }
    diagram
}

fn syntax_error(cause: impl std::fmt::Display) -> String {
    format!("syntax error: {cause}")
}

//! The NBoard protocol, version 2. Evaluations are in discs for the side to move, but in `analyze`
//! for Black.

use std::error::Error;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use flipside_analysis::{Analysis, CountsNoDiscs, Effort};
use flipside_evaluator::Limit;
use flipside_player::Clock;
use flipside_records::Record;
use flipside_rules::{Color, Game, Move, Position};

use crate::overheard::Overheard;
use crate::times::{ggf_clock, ggf_time};
use crate::{AnyThinker, Settings};

/// The first round of hints, which comes at once. Each later one searches four times as much.
const FIRST_HINT_SIMULATIONS: u32 = 256;
pub(crate) const OWN_NAME: &str = "set myname Flipside";

/// The error is the output's, or else says what is wrong with a command.
type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub(crate) struct NBoard {
    thinker: AnyThinker,
    effort: Effort,
    settings: Settings,
    game: Game,
    /// By [`Color`].
    clocks: [Option<Clock>; 2],
    overheard: Overheard,
    /// The positions before and after its last answer to `go`.
    answered: Option<[Position; 2]>,
}

impl NBoard {
    pub(crate) fn new(thinker: AnyThinker, settings: Settings, overheard: Overheard) -> Self {
        let (effort, game) =
            (settings.effort_or(Settings::DEFAULT_EFFORT), Game::new(settings.start));
        Self { thinker, effort, settings, game, clocks: [None; 2], overheard, answered: None }
    }

    /// Its thinker, and the position in which the opponent is thinking, if it is.
    pub(crate) fn awaited(&mut self) -> (&mut AnyThinker, Option<Position>) {
        let current = self.answered.filter(|both| both.contains(&self.game.position()));
        (&mut self.thinker, current.map(|[_, after]| after))
    }

    pub(crate) fn obey(&mut self, line: &str, output: &mut dyn Write) -> io::Result<bool> {
        if let Err(error) = self.carry_out(line, output) {
            match error.downcast::<io::Error>() {
                Ok(unwritten) => return Err(*unwritten),
                Err(cause) => Self::complain(&cause.to_string(), output)?,
            }
        }
        Ok(line != "quit")
    }

    /// The protocol has no error reply, and the GUI shows a status to its user.
    pub(crate) fn complain(cause: &str, output: &mut dyn Write) -> io::Result<()> {
        writeln!(output, "status Error: {cause}")
    }

    fn carry_out(&mut self, line: &str, output: &mut dyn Write) -> Outcome {
        match first_word(line) {
            ("nboard", _) => writeln!(output, "{OWN_NAME}")?,
            ("set", setting) => match first_word(setting) {
                ("depth", depth) => {
                    self.set_depth(number("set depth", depth)?);
                    writeln!(output, "{OWN_NAME}")?;
                }
                ("game", ggf) => self.set_game(ggf)?,
                _ => {}
            },
            ("move", played) => self.play(played)?,
            ("hint" | "analyze", _) if self.counts_discs().is_err() => self.counts_discs()?,
            ("go", _) => self.go(output)?,
            ("hint", count) => self.hint(number("hint", count)?, output)?,
            ("analyze", _) => self.analyze(output)?,
            ("learn", _) => writeln!(output, "learned")?,
            ("ping", token) => {
                self.overheard.answer_ping();
                writeln!(output, "pong {token}")?;
            }
            // Both sides ignore the lines that they do not know.
            _ => {}
        }
        Ok(())
    }

    /// The search has no depth, so each step of the GUI's depth doubles the simulations.
    fn set_depth(&mut self, depth: usize) {
        let depth = depth.min(16);
        self.effort =
            self.settings.effort_or(Effort::new(Limit::Simulations(8 << depth), depth + 6));
    }

    fn set_game(&mut self, ggf: &str) -> Outcome {
        self.game = Record::from_ggf(ggf)?.game;
        self.clocks = [None; 2];
        // GGF has no escapes, so every value ends at the next bracket.
        let properties = ggf.split(']').filter_map(|property| property.split_once('['));
        for (name, value) in properties {
            let clock = ggf_clock(value);
            match name.trim() {
                "TI" => self.clocks = [clock; 2],
                "TB" => self.clocks[Color::Dark as usize] = clock,
                "TW" => self.clocks[Color::Light as usize] = clock,
                "B" => self.charge(Color::Dark, value),
                "W" => self.charge(Color::Light, value),
                _ => {}
            }
        }
        Ok(())
    }

    /// Takes the time of a `move/eval/time` from its side's clock.
    fn charge(&mut self, side: Color, written: &str) {
        let time = written.split('/').nth(2).and_then(ggf_time).unwrap_or(Duration::ZERO);
        self.clocks[side as usize].iter_mut().for_each(|clock| clock.spend(time));
    }

    fn play(&mut self, written: &str) -> Outcome {
        let played: Move = written.split(['/', ' ']).next().unwrap_or(written).parse()?;
        if played != Move::Pass || !self.game.is_over() {
            self.game.play_inferring_pass(played)?;
            self.charge(!self.game.board().to_move(), written);
        }
        Ok(())
    }

    fn go(&mut self, output: &mut dyn Write) -> io::Result<()> {
        let (board, started) = (self.game.board(), Instant::now());
        let effort = self.effort.on(self.clocks[board.to_move() as usize]);
        let position = board.position();
        let from_book = self.settings.book.as_mut().and_then(|repertoire| {
            let known = repertoire.choose(position)?;
            let counts_discs = CountsNoDiscs::check(repertoire.book().source().value_target);
            Some((Some(known.square.into()), counts_discs.ok().map(|()| known.margin)))
        });
        let (best, lead) = from_book.unwrap_or_else(|| {
            let finding = self.thinker.choose(position, effort, self.overheard.stop(effort));
            let is_in_discs = finding.bounds.exact().is_some() || self.counts_discs().is_ok();
            (finding.best, is_in_discs.then_some(finding.margin))
        });
        self.answered = best.map(|best| [position, position.play(best)]);
        let best = spelt(best.unwrap_or(Move::Pass));
        let lead = lead.map(|lead| format!("{:.2}", lead + 0.0)).unwrap_or_default();
        writeln!(output, "=== {best}/{lead}/{:.3}", started.elapsed().as_secs_f64())
    }

    /// The protocol's evaluations are all in discs.
    fn counts_discs(&self) -> Result<(), CountsNoDiscs> {
        CountsNoDiscs::check(self.thinker.value_target())
    }

    fn hint(&mut self, count: usize, output: &mut dyn Write) -> io::Result<()> {
        let (position, stop) = (self.game.position(), self.overheard.stop(self.effort));
        let full = self.effort;
        let most = match full.limit {
            Limit::Simulations(most) if position.empties() > full.solve_from => most,
            // One preview is enough before a solve or a timed search.
            _ => FIRST_HINT_SIMULATIONS + 1,
        };
        let previews = std::iter::successors(Some(FIRST_HINT_SIMULATIONS), |n| n.checked_mul(4))
            .take_while(|&simulations| simulations < most)
            .map(|simulations| Effort::new(Limit::Simulations(simulations), 0));
        writeln!(output, "status Thinking")?;
        for (round, effort) in previews.chain([full]).enumerate() {
            let analysis = Analysis::of(position, self.thinker.survey(position, effort, stop));
            // A round that was cut short knows less than the one before it.
            if round > 0 && stop() {
                break;
            }
            report_hints(&analysis, count, output)?;
            output.flush()?;
        }
        writeln!(output, "status")
    }

    fn analyze(&mut self, output: &mut dyn Write) -> io::Result<()> {
        let boards = self.game.turns().map(|(board, _)| board).chain([self.game.board()]);
        // Last first, so that the exact scores appear at once.
        for (moves_made, board) in boards.enumerate().collect::<Vec<_>>().into_iter().rev() {
            let stop = self.overheard.stop(Effort::REVIEW);
            let finding = self.thinker.judge(board.position(), Effort::REVIEW, stop);
            if stop() {
                break;
            }
            // Unlike the others, this evaluation is Black's. `0.0 -` keeps a draw from reading -0.00.
            let margin = finding.margin + 0.0;
            let for_dark = if board.to_move() == Color::Dark { margin } else { 0.0 - margin };
            writeln!(output, "analysis {moves_made} {for_dark:.2}")?;
        }
        Ok(())
    }
}

fn report_hints(analysis: &Analysis, count: usize, output: &mut dyn Write) -> io::Result<()> {
    for hint in analysis.moves.iter().take(count) {
        let line: Vec<_> = hint.line.iter().copied().map(spelt).collect();
        let depth = if hint.score.exact { "100%".to_owned() } else { line.len().to_string() };
        writeln!(output, "search {} {:.2} 0 {depth}", line.join("-"), hint.score.margin)?;
    }
    Ok(())
}

fn spelt(played: Move) -> String {
    played.square().map_or("PA".to_owned(), |square| square.to_string().to_uppercase())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn number(command: &str, text: &str) -> Outcome<usize> {
    text.parse().map_err(|_| format!("{command} takes a whole number, not {text:?}").into())
}

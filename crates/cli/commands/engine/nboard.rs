//! The NBoard protocol, version 2. Evaluations are in discs for the side to move.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use flipside_analysis::{Analysis, Effort};
use flipside_mcts::Limit;
use flipside_records::Record;
use flipside_rules::{Board, Color, Game, Move};

use super::clock::{Clock, ggf_time};
use super::thinker::Thinker;
use crate::effort::EffortArgs;
use crate::input;
use crate::output::ClosedPipe;

/// The first round of hints, which comes at once. Each later one searches four times as much.
const FIRST_HINT_SIMULATIONS: u32 = 256;

struct Session {
    thinker: Thinker,
    /// What these set, `set depth` leaves alone.
    flags: EffortArgs,
    game: Game,
    /// By [`Color`].
    clocks: [Option<Clock>; 2],
    /// Pings that have arrived and are not yet answered. Each asks the engine to stop thinking.
    waiting_pings: Arc<AtomicU64>,
}

pub(super) fn serve(thinker: Thinker, start: Board, flags: EffortArgs) -> anyhow::Result<()> {
    let waiting_pings = Arc::new(AtomicU64::new(0));
    let arrived = Arc::clone(&waiting_pings);
    let lines = input::lines(move |line| {
        if first_word(line).0 == "ping" {
            arrived.fetch_add(1, Ordering::Relaxed);
        }
    });
    let game = Game::new(start);
    let mut session = Session { thinker, flags, game, clocks: [None; 2], waiting_pings };
    for line in lines.iter().take_while(|line| line.as_deref() != Ok("quit")) {
        match line.map_err(anyhow::Error::msg).and_then(|line| session.obey(&line)) {
            Ok(()) => {}
            Err(error) if error.is::<ClosedPipe>() => return Err(error),
            // The protocol has no error reply, and the GUI shows a status to its user.
            Err(error) => out!("status Error: {error:#}")?,
        }
    }
    Ok(())
}

impl Session {
    fn obey(&mut self, line: &str) -> anyhow::Result<()> {
        match first_word(line) {
            ("nboard", _) => out!("set myname Flipside"),
            ("set", setting) => match first_word(setting) {
                ("depth", depth) => self.set_depth(number("set depth", depth)?),
                ("game", ggf) => self.set_game(ggf),
                _ => Ok(()),
            },
            ("move", played) => self.play(played),
            ("go", _) => self.go(),
            ("hint", count) => self.hint(number("hint", count)?),
            ("analyze", _) => self.analyze(),
            ("learn", _) => out!("learned"),
            ("ping", token) => {
                self.waiting_pings.fetch_sub(1, Ordering::Relaxed);
                out!("pong {token}")
            }
            // Both sides ignore the lines that they do not know.
            _ => Ok(()),
        }
    }

    /// A tree search has no depth, so each step of the GUI's depth doubles the simulations.
    fn set_depth(&mut self, depth: usize) -> anyhow::Result<()> {
        let depth = depth.min(16);
        self.thinker.effort = self.flags.or(Effort::new(Limit::Simulations(8 << depth), depth + 6));
        out!("set myname Flipside")
    }

    fn set_game(&mut self, ggf: &str) -> anyhow::Result<()> {
        self.game = Record::from_ggf(ggf)?.game;
        self.clocks = [None; 2];
        // GGF has no escapes, so every value ends at the next bracket.
        let properties = ggf.split(']').filter_map(|property| property.split_once('['));
        for (name, value) in properties {
            // A clock of zero is no clock.
            let left = ggf_time(value).filter(|time| !time.is_zero());
            let clock = left.map(|left| Clock { left, ..Clock::default() });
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

    fn play(&mut self, written: &str) -> anyhow::Result<()> {
        let played: Move = written.split(['/', ' ']).next().unwrap_or(written).parse()?;
        if played != Move::Pass || !self.game.is_over() {
            self.game.play_inferring_pass(played)?;
            self.charge(!self.game.board().to_move(), written);
        }
        Ok(())
    }

    fn interruption(&self) -> impl Fn() -> bool + use<> {
        let waiting_pings = Arc::clone(&self.waiting_pings);
        move || waiting_pings.load(Ordering::Relaxed) > 0
    }

    fn go(&mut self) -> anyhow::Result<()> {
        let (board, started, stop) = (self.game.board(), Instant::now(), self.interruption());
        let clock = self.clocks[board.to_move() as usize];
        let judgement = self.thinker.choose(board.position(), clock, &stop);
        let best = spelt(judgement.best.unwrap_or(Move::Pass));
        out!("=== {best}/{:.2}/{:.3}", judgement.score.margin, started.elapsed().as_secs_f64())
    }

    fn hint(&mut self, count: usize) -> anyhow::Result<()> {
        let (position, stop) = (self.game.position(), self.interruption());
        let full = self.thinker.effort;
        let most = match full.limit {
            Limit::Simulations(most) if position.empties() > full.solve => most,
            // One preview is enough before a solve or a timed search.
            _ => FIRST_HINT_SIMULATIONS + 1,
        };
        let previews = std::iter::successors(Some(FIRST_HINT_SIMULATIONS), |n| n.checked_mul(4))
            .take_while(|&simulations| simulations < most)
            .map(|simulations| Effort::new(Limit::Simulations(simulations), 0));
        out!("status Thinking")?;
        for (round, effort) in previews.chain([full]).enumerate() {
            let analysis = self.thinker.analyst.analyze(position, effort, &stop);
            // A round that was cut short knows less than the one before it.
            if round > 0 && stop() {
                break;
            }
            report_hints(&analysis, count)?;
        }
        out!("status")
    }

    fn analyze(&mut self) -> anyhow::Result<()> {
        let stop = self.interruption();
        let boards = self.game.turns().map(|(board, _)| board).chain([self.game.board()]);
        // Last first, so that the exact scores appear at once.
        for (moves_made, board) in boards.enumerate().collect::<Vec<_>>().into_iter().rev() {
            let judgement = self.thinker.analyst.judge(board.position(), Effort::REVIEW, &stop);
            if stop() {
                break;
            }
            out!("analysis {moves_made} {:.2}", judgement.score.margin)?;
        }
        Ok(())
    }
}

fn report_hints(analysis: &Analysis, count: usize) -> anyhow::Result<()> {
    for hint in analysis.moves.iter().take(count) {
        let line: Vec<_> = hint.line.iter().copied().map(spelt).collect();
        let depth = if hint.score.exact { "100%".to_owned() } else { line.len().to_string() };
        out!("search {} {:.2} 0 {depth}", line.join("-"), hint.score.margin)?;
    }
    Ok(())
}

fn spelt(played: Move) -> String {
    played.square().map_or("PA".to_owned(), |square| square.to_string().to_uppercase())
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

fn number(command: &str, text: &str) -> anyhow::Result<usize> {
    text.parse().map_err(|_| anyhow::anyhow!("{command} takes a whole number, not {text:?}"))
}

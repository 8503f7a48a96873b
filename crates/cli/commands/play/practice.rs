//! Replaying mistakes until a good move is found.

use flipside_analysis::{Effort, ReviewedMove};
use flipside_rules::{Color, Game};
use serde::Serialize;

use crate::diagram;
use crate::dialogue::{self, Dialogue};
use crate::interrupt::{self, Interrupted};
use crate::players::NetAnalyst;

const HELP: &str = "Type a square, such as d3, or one of:
  show   see the best move, and go on
  board  show the board again
  quit   stop here";

/// The mistakes that were set, and those for which a good move was found.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Marks {
    mistakes: u32,
    found: u32,
}

pub(crate) struct Practice<'a> {
    dialogue: &'a Dialogue,
    analyst: &'a mut NetAnalyst,
    effort: Effort,
    marks: Marks,
}

impl<'a> Practice<'a> {
    pub(crate) fn new(dialogue: &'a Dialogue, analyst: &'a mut NetAnalyst, effort: Effort) -> Self {
        Self { dialogue, analyst, effort, marks: Marks::default() }
    }

    /// Sets each marked move of these sides after the first `given` plies, and says whether the
    /// person wants to go on.
    pub(crate) fn go_through(
        &mut self,
        title: &str,
        game: &Game,
        sides: &[Color],
        given: usize,
    ) -> anyhow::Result<bool> {
        self.dialogue.say(&format!("\nLooking for mistakes in {title}."))?;
        let review = self.analyst.review(game, self.effort, || interrupt::check().is_err());
        let mut so_far = Game::new(game.start());
        for one in review.ok_or(Interrupted)?.moves {
            let is_own = one.ply > given && sides.contains(&one.color);
            if is_own && one.verdict.is_some() && !self.set(&so_far, &one)? {
                return Ok(false);
            }
            so_far.play(one.played)?;
        }
        Ok(true)
    }

    pub(crate) fn finish(self) -> anyhow::Result<Marks> {
        self.dialogue.say(&match self.marks {
            Marks { mistakes: 0, .. } => "There was no mistake to practise.".to_owned(),
            Marks { mistakes, found } => format!("You found {found} of {mistakes}."),
        })?;
        Ok(self.marks)
    }

    fn set(&mut self, before: &Game, mistake: &ReviewedMove) -> anyhow::Result<bool> {
        let (dialogue, &ReviewedMove { color, played, best, .. }) = (self.dialogue, mistake);
        let (number, lost) =
            (mistake.number.unwrap_or(0), diagram::loss(mistake.loss, mistake.exact));
        self.marks.mistakes += 1;
        dialogue.show_board(before)?;
        dialogue.say(&format!(
            "Move {number}: {color}'s {played} lost {lost} discs. Find a better move, or type show."
        ))?;
        while let Some(text) = dialogue.ask(|| dialogue::prompt(before), None)? {
            match (&*text, dialogue::play_typed(&mut before.clone(), &text)) {
                ("show" | "hint", _) => {
                    dialogue.say(&format!("Best was {best}."))?;
                    return Ok(true);
                }
                ("board", _) => dialogue.show_board(before)?,
                ("help" | "?", _) => dialogue.say(HELP)?,
                (_, Err(cause)) => dialogue.say(&cause)?,
                (_, Ok(tried)) if tried == played => dialogue.say("That is the game's move.")?,
                (_, Ok(tried)) => {
                    let stop = || interrupt::check().is_err();
                    let attempt =
                        self.analyst.attempt(before.position(), best, tried, self.effort, stop);
                    interrupt::check()?;
                    if let Some(bad) = attempt.filter(|attempt| attempt.verdict.is_some()) {
                        let lost = diagram::loss(bad.loss, bad.exact);
                        dialogue.say(&format!("{tried} loses {lost} discs. Try again."))?;
                        continue;
                    }
                    self.marks.found += 1;
                    let also = format!("is good, and so is {best}");
                    let praise = if tried == best { "is the best move" } else { &also };
                    dialogue.say(&format!("Yes: {tried} {praise}."))?;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

//! Ordering moves by a net. It may say anything at all: only the work depends on it.
//!
//! The deeper a node, the more a wrong first move costs, and the more the net is asked. The numbers
//! were fitted to make the least work of self-play games at 20 empty squares, with the built-in net.

use flipside_evaluator::{Evaluation, Evaluator, value_to_margin};
use flipside_rules::{Position, Square, SquareSet};

use crate::children::Children;
use crate::polling::{Interruption, Poller};

/// From this many empty squares, the policy has a say.
pub(crate) const POLICY_EMPTIES: usize = 14;
/// From this many, so has the value after each move.
const VALUE_EMPTIES: usize = 16;
/// From this many, a short search refines those values.
const SEARCH_EMPTIES: usize = 19;

/// What one logit less than the favourite's takes from a move's rank, and the most that count.
const RANK_PER_LOGIT: f32 = 14.0;
const MAX_DOUBT: f32 = 12.0;
/// So many discs under gamma, every move is likely to fail, and their order hardly matters.
const HOPELESS: f32 = 8.0;
/// Values are told apart from so many discs under gamma to so many over it.
const WINDOW: (f32, f32) = (-12.0, 16.0);
/// The short search follows this many moves at most, within so many logits of the favourite.
const MAX_BRANCHES: usize = 3;
const PLAUSIBLE_DOUBT: f32 = 2.5;
/// It ends a line whose value is so many discs outside its window.
const SLACK: f32 = 6.0;

/// What an evaluation costs, in nodes.
const EVALUATION_WORK: u64 = 128;

pub(crate) struct Guide<'a> {
    net: &'a mut dyn Evaluator,
    batch: Vec<Position>,
    opinions: Vec<Evaluation>,
}

impl<'a> Guide<'a> {
    /// There is none if the net would cost more time than it saves.
    pub(crate) fn new(net: &'a mut dyn Evaluator) -> Option<Self> {
        net.is_cheap().then(|| Self { net, batch: Vec::new(), opinions: Vec::new() })
    }

    /// A guess at the margin.
    pub(crate) fn guess(
        &mut self,
        position: Position,
        poller: &mut Poller,
    ) -> Result<i32, Interruption> {
        let depth = position.empties().min(26).saturating_sub(12) / 2;
        Ok(self.estimate(position, depth, (-64.0, 64.0), poller)?.round() as i32)
    }

    /// Adds the net's opinion to the ranks of the moves.
    pub(crate) fn rank<const ROOM: usize>(
        &mut self,
        children: &mut Children<ROOM>,
        position: Position,
        gamma: i32,
        poller: &mut Poller,
    ) -> Result<(), Interruption> {
        let (empties, gamma) = (position.empties(), gamma as f32);
        let opinion = self.evaluate_one(position, poller)?;
        let top = top_logit(&opinion, position.legal_moves());
        for index in 0..children.len() {
            let doubt = top - opinion.logits[children.get(index).square.index()];
            children.promote(index, -(RANK_PER_LOGIT * doubt.clamp(0.0, MAX_DOUBT)) as i32);
        }
        if empties < VALUE_EMPTIES || margin(&opinion) < gamma - HOPELESS {
            return Ok(());
        }
        if empties < SEARCH_EMPTIES {
            return self.rank_by_values(children, gamma, poller);
        }
        let depth = 1 + (empties.min(28) - SEARCH_EMPTIES) * 2 / 3;
        let window = (-(gamma + WINDOW.1), -(gamma + WINDOW.0));
        for index in 0..children.len() {
            let reply = self.estimate(children.get(index).position, depth, window, poller)?;
            children.promote(index, bonus(-reply - gamma));
        }
        Ok(())
    }

    /// Evaluates the children together. One who must pass cannot be asked about, and is left out.
    fn rank_by_values<const ROOM: usize>(
        &mut self,
        children: &mut Children<ROOM>,
        gamma: f32,
        poller: &mut Poller,
    ) -> Result<(), Interruption> {
        let all = (0..children.len()).map(|index| children.get(index));
        self.batch.clear();
        self.batch.extend(
            all.filter(|child| !child.position.legal_moves().is_empty())
                .map(|child| child.position),
        );
        self.evaluate_batch(poller)?;
        let mut evaluated = self.batch.iter().zip(&self.opinions).peekable();
        for index in 0..children.len() {
            let position = children.get(index).position;
            let opinion = evaluated.next_if(|&(&asked, _)| asked == position);
            children
                .promote(index, bonus(opinion.map_or(0.0, |(_, reply)| -margin(reply) - gamma)));
        }
        Ok(())
    }

    /// Alpha-beta over the net's values, through the moves that its policy likes.
    fn estimate(
        &mut self,
        position: Position,
        depth: usize,
        (alpha, beta): (f32, f32),
        poller: &mut Poller,
    ) -> Result<f32, Interruption> {
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return match position.is_over() {
                true => Ok(position.margin() as f32),
                false => Ok(-self.estimate(position.pass(), depth, (-beta, -alpha), poller)?),
            };
        }
        let opinion = self.evaluate_one(position, poller)?;
        let own = margin(&opinion);
        if depth == 0 || !(alpha - SLACK..=beta + SLACK).contains(&own) {
            return Ok(own);
        }
        let (top, mut best) = (top_logit(&opinion, moves), -64.0_f32);
        let doubt = |square: Square| top - opinion.logits[square.index()];
        for _ in 0..MAX_BRANCHES {
            let Some(square) = moves.min_by(|&a, &b| doubt(a).total_cmp(&doubt(b))) else { break };
            if best >= beta || doubt(square) > PLAUSIBLE_DOUBT {
                break;
            }
            moves = moves ^ square.into();
            let window = (-beta, -alpha.max(best));
            best = best.max(-self.estimate(position.play(square), depth - 1, window, poller)?);
        }
        Ok(best)
    }

    fn evaluate_one(
        &mut self,
        position: Position,
        poller: &mut Poller,
    ) -> Result<Evaluation, Interruption> {
        poller.spend(EVALUATION_WORK)?;
        Ok(self.net.evaluate_one(position))
    }

    fn evaluate_batch(&mut self, poller: &mut Poller) -> Result<(), Interruption> {
        self.opinions.resize(self.batch.len(), Evaluation::flat(0.0));
        if !self.batch.is_empty() {
            self.net.evaluate(&self.batch, &mut self.opinions);
        }
        poller.spend(EVALUATION_WORK * self.batch.len() as u64)
    }
}

/// What a move gains in rank if it seems to beat gamma by so many discs. Once it is likely to
/// succeed, further discs only make the proof shorter, and count for less.
fn bonus(surplus: f32) -> i32 {
    let surplus = surplus.clamp(WINDOW.0, WINDOW.1);
    (8.0 * surplus + 6.0 * surplus.min(8.0)) as i32
}

/// The margin that the net expects, or a draw if it says nonsense.
fn margin(opinion: &Evaluation) -> f32 {
    if opinion.value.is_nan() { 0.0 } else { value_to_margin(opinion.value) }
}

fn top_logit(opinion: &Evaluation, moves: SquareSet) -> f32 {
    moves.map(|square| opinion.logits[square.index()]).fold(f32::NEG_INFINITY, f32::max)
}

//! The replay buffer: the positions of recent generations.
//!
//! Each generation's positions are shuffled once and then read in a circle. Every position is thus
//! used about equally often, which drawing with replacement would not give.

use std::collections::VecDeque;

use flipside_net::Sample;
use flipside_rules::{Position, Symmetry};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::ReplayConfig;
use crate::seeds::{Generator, Purpose, generator};
use crate::selfplay::{Example, GameRecord, PROBABILITY_ONE};

/// The positions of recent generations, with their targets.
#[derive(Debug, Default)]
pub struct ReplayBuffer {
    /// The oldest first.
    segments: VecDeque<Segment>,
}

/// One generation's positions, or none if its file was lost.
#[derive(Debug)]
struct Segment {
    entries: Vec<Entry>,
    /// The positions' policy targets, end to end.
    policies: Vec<u16>,
    /// The entry to be read next.
    cursor: usize,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    position: Position,
    value: f32,
    policy_start: u32,
}

/// The samples that the buffer gives next, by their numbers. Any thread may draw any of them.
#[derive(Debug)]
pub struct Draws<'a> {
    segments: Vec<&'a Segment>,
    seed: u64,
    pub(crate) symmetries: &'static [Symmetry],
}

impl ReplayConfig {
    /// How many generations the buffer holds once `generation` is added.
    pub fn window(&self, generation: u32) -> u32 {
        let share = (self.share_of_run * generation as f32).ceil() as u32;
        share.clamp(1, self.generations).min(generation)
    }
}

impl Segment {
    /// Replays the games, each on any thread, to find their positions.
    fn of(records: &[GameRecord]) -> Self {
        let mut policies = Vec::with_capacity(records.iter().map(|game| game.policies.len()).sum());
        let first_policy = |record: &GameRecord| {
            policies.extend(&record.policies);
            (policies.len() - record.policies.len()) as u32
        };
        let starts: Vec<_> = records.iter().map(first_policy).collect();
        let entries = |(record, mut next_start): (&GameRecord, u32)| -> Vec<_> {
            let entry = |example: Example<'_>| {
                let policy_start = next_start;
                next_start += example.policy.len() as u32;
                Entry { position: example.position, value: example.value, policy_start }
            };
            record.examples(&record.game()).map(entry).collect()
        };
        let entries: Vec<_> = records.par_iter().zip(starts).map(entries).collect();
        Self { entries: entries.concat(), policies, cursor: 0 }
    }
}

impl ReplayBuffer {
    /// Adds a generation's games. The order of their positions follows from the two numbers.
    pub fn push(&mut self, games: &[GameRecord], seed: u64, generation: u32) {
        let mut segment = Segment::of(games);
        segment.entries.shuffle(&mut generator(seed, generation, Purpose::Shuffle));
        self.segments.push_back(segment);
    }

    pub(crate) fn read_from(&mut self, cursors: &[usize]) {
        for (segment, &cursor) in self.segments.iter_mut().zip(cursors) {
            segment.cursor = if cursor < segment.entries.len() { cursor } else { 0 };
        }
    }

    pub(crate) fn keep_newest(&mut self, generations: u32) {
        self.segments.drain(..self.segments.len().saturating_sub(generations as usize));
    }

    /// The number of positions in the newest generation that has any.
    pub fn newest_len(&self) -> usize {
        self.filled().next_back().map_or(0, |segment| segment.entries.len())
    }

    /// How far each generation has been read, the oldest first.
    pub(crate) fn cursors(&self) -> Vec<usize> {
        self.segments.iter().map(|segment| segment.cursor).collect()
    }

    /// The samples that it gives next. Their symmetries follow from the two numbers.
    pub fn draws(&self, seed: u64, generation: u32) -> Draws<'_> {
        let seed = generator(seed, generation, Purpose::Batches).random();
        Draws { segments: self.filled().collect(), seed, symmetries: &Symmetry::ALL }
    }

    /// Moves on by so many samples, which were drawn.
    pub(crate) fn advance(&mut self, samples: usize) {
        let of_each = samples.div_ceil(self.filled().count().max(1));
        for segment in &mut self.segments {
            segment.cursor = (segment.cursor + of_each) % segment.entries.len().max(1);
        }
    }

    fn filled(&self) -> impl DoubleEndedIterator<Item = &Segment> {
        self.segments.iter().filter(|segment| !segment.entries.is_empty())
    }
}

impl Draws<'_> {
    /// The generations take turns, and each sample is turned by a random one of the symmetries,
    /// as data augmentation. The buffer must not be empty.
    pub fn sample(&self, draw: usize) -> Sample {
        let (segment, round) =
            (self.segments[draw % self.segments.len()], draw / self.segments.len());
        let entry = segment.entries[(segment.cursor + round) % segment.entries.len()];
        let mut rng = Generator::seed_from_u64(self.seed.wrapping_add(draw as u64));
        let symmetry = self.symmetries[rng.random_range(0..self.symmetries.len())];
        let (policies, mut policy) = (&segment.policies[entry.policy_start as usize..], [0.0; 64]);
        for (square, &probability) in entry.position.legal_moves().zip(policies) {
            policy[symmetry.square(square).index()] = f32::from(probability) / PROBABILITY_ONE;
        }
        Sample::new(entry.position.transformed(symmetry), policy, entry.value)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use flipside_rules::{Game, SquareSet, Start};

    use super::*;

    /// One position to learn from, whose moves have the probabilities 1, 2, 3, …
    fn record(value: f32) -> (GameRecord, Position) {
        let game = Game::from_transcript(Start::Standard.board(), "f5d6c3d3c4f4").unwrap();
        let position = game.turns().last().unwrap().0.position();
        let squares = game.moves().iter().map(|played| played.square().unwrap().index() as u8);
        let policies = (1..=position.legal_moves().len() as u16).collect();
        let record = GameRecord {
            squares: squares.collect(),
            values: vec![value],
            policies,
            ..<_>::default()
        };
        (record, position)
    }

    fn draw(buffer: &mut ReplayBuffer, size: usize) -> Vec<Sample> {
        let batch = (0..size).map(|draw| buffer.draws(1, 1).sample(draw)).collect();
        buffer.advance(size);
        batch
    }

    #[test]
    fn the_policy_turns_with_the_board() {
        let ((record, position), mut buffer) = (record(0.0), ReplayBuffer::default());
        buffer.push(&[record], 1, 1);
        let mut seen = HashSet::new();
        for sample in draw(&mut buffer, 100) {
            let support = SquareSet::ALL.filter(|square| sample.policy[square.index()] > 0.0);
            assert_eq!(support.collect::<SquareSet>(), sample.position.legal_moves());
            for (square, share) in position.legal_moves().zip(1u16..) {
                let is_image = |image| {
                    sample.position.play(image).canonical() == position.play(square).canonical()
                };
                let image = sample.position.legal_moves().find(|&image| is_image(image)).unwrap();
                assert_eq!(sample.policy[image.index()], f32::from(share) / PROBABILITY_ONE);
            }
            seen.insert(sample.position);
        }
        assert_eq!(seen.len(), 8);
    }

    #[test]
    fn a_lost_generation_makes_no_batch_smaller() {
        let mut buffer = ReplayBuffer::default();
        buffer.push(&[], 1, 1);
        buffer.read_from(&[7; 3]);
        assert_eq!(buffer.newest_len(), 0);
        buffer.push(&[record(0.0).0], 1, 1);
        buffer.push(&[], 1, 1);
        buffer.read_from(&[7; 3]);
        assert_eq!((draw(&mut buffer, 50).len(), buffer.newest_len()), (50, 1));
    }

    #[test]
    fn positions_are_used_equally_and_old_generations_leave() {
        let mut buffer = ReplayBuffer::default();
        buffer.push(&[record(-1.0).0], 1, 1);
        buffer.push(&[0.0, 0.25, 0.5].map(|value| record(value).0), 1, 2);
        buffer.keep_newest(1);
        let samples = [2, 2, 2].map(|size| draw(&mut buffer, size)).concat();
        let mut values: Vec<f32> = samples.iter().map(|sample| sample.value).collect();
        values.sort_by(f32::total_cmp);
        assert_eq!(values, [0.0, 0.0, 0.25, 0.25, 0.5, 0.5]);
    }
}

//! The replay buffer: the positions of recent generations.
//!
//! Each generation's positions are shuffled once and then read in a circle. Every position is thus
//! used about equally often, which drawing with replacement would not give, and reads are sequential.

use std::collections::VecDeque;

use flipside_net::Sample;
use flipside_rules::{Position, Symmetry};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::ReplayConfig;
use crate::seeds::{Generator, Purpose, generator};
use crate::selfplay::{GameRecord, WHOLE_SHARE};

#[derive(Default)]
pub(crate) struct ReplayBuffer {
    /// The oldest first.
    segments: VecDeque<Segment>,
}

/// One generation's positions.
struct Segment {
    positions: Vec<(Position, f32)>,
    /// The positions' policy targets, end to end.
    shares: Vec<u16>,
    next_position: usize,
    next_share: usize,
}

impl ReplayConfig {
    /// How many generations the buffer holds once `generation` is added.
    pub(crate) fn window(&self, generation: u32) -> u32 {
        let share = (self.share_of_run * generation as f32).ceil() as u32;
        share.clamp(1, self.generations).min(generation)
    }
}

impl ReplayBuffer {
    /// Adds a generation's games, to be read from position `cursor` on.
    pub(crate) fn push(
        &mut self,
        seed: u64,
        generation: u32,
        records: &[GameRecord],
        cursor: usize,
    ) {
        let games: Vec<_> = records.iter().map(GameRecord::game).collect();
        let mut lessons: Vec<_> =
            records.iter().zip(&games).flat_map(|(record, game)| record.lessons(game)).collect();
        lessons.shuffle(&mut generator(seed, generation, Purpose::Shuffle));
        let cursor = if cursor < lessons.len() { cursor } else { 0 };
        self.segments.push_back(Segment {
            positions: lessons.iter().map(|lesson| (lesson.position, lesson.value)).collect(),
            shares: lessons.iter().map(|lesson| lesson.shares).collect::<Vec<_>>().concat(),
            next_position: cursor,
            next_share: lessons[..cursor].iter().map(|lesson| lesson.shares.len()).sum(),
        });
    }

    pub(crate) fn keep_newest(&mut self, generations: u32) {
        self.segments.drain(..self.segments.len().saturating_sub(generations as usize));
    }

    /// The number of positions in the newest generation.
    pub(crate) fn newest_len(&self) -> usize {
        self.segments.back().map_or(0, |segment| segment.positions.len())
    }

    /// How far each generation has been read, the oldest first.
    pub(crate) fn cursors(&self) -> Vec<usize> {
        self.segments.iter().map(|segment| segment.next_position).collect()
    }

    /// Replaces `batch` by `size` samples, each turned by a random symmetry. The buffer must hold a
    /// generation.
    pub(crate) fn fill(&mut self, batch: &mut Vec<Sample>, size: usize, rng: &mut Generator) {
        batch.clear();
        batch.extend((0..size).filter_map(|_| {
            let segment = rng.random_range(0..self.segments.len());
            self.segments[segment].next(*Symmetry::ALL.choose(rng)?)
        }));
    }
}

impl Segment {
    fn next(&mut self, symmetry: Symmetry) -> Option<Sample> {
        let &(position, value) = self.positions.get(self.next_position)?;
        let (legal, mut policy) = (position.legal_moves(), [0.0; 64]);
        for (square, &share) in legal.zip(&self.shares[self.next_share..]) {
            policy[symmetry.square(square).index()] = f32::from(share) / WHOLE_SHARE;
        }
        self.next_position += 1;
        self.next_share += legal.len();
        if self.next_position == self.positions.len() {
            (self.next_position, self.next_share) = (0, 0);
        }
        Some(Sample::new(position.transformed(symmetry), policy, value))
    }
}

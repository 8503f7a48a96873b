//! Storage that grows while threads use it, and never moves what it holds.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

const CHUNKS_PER_SHELF: usize = 1024;

type Lazy<T, const N: usize> = OnceLock<Box<[T; N]>>;

/// Items in chunks of `N`. Memory is taken a chunk at a time, and used again after a
/// [`clear`](Self::clear).
pub(super) struct Chunks<T, const N: usize> {
    /// Chunks stand on shelves, which are also made on demand, so a large chunks is quick to make.
    shelves: Box<[Lazy<Lazy<T, N>, CHUNKS_PER_SHELF>]>,
    chunks: usize,
    chunks_taken: AtomicUsize,
}

/// An item whose place is used again.
pub(super) trait Reset: Default {
    fn reset(&self);
}

impl<T: Reset, const N: usize> Chunks<T, N> {
    /// A chunks for about `capacity` items.
    pub(super) fn new(capacity: usize) -> Self {
        let chunks = (capacity.min(u32::MAX as usize) / N).max(1);
        let shelves = (0..chunks.div_ceil(CHUNKS_PER_SHELF)).map(|_| OnceLock::new()).collect();
        Self { shelves, chunks, chunks_taken: 0.into() }
    }

    pub(super) fn clear(&mut self) {
        self.chunks_taken = 0.into();
    }

    /// The number of the first of `count` items side by side, unless the chunks is full.
    ///
    /// They come from `reserve`, which is a thread's own, so that threads seldom meet here.
    #[inline]
    pub(super) fn take(&self, reserve: &mut Range<u32>, count: u32) -> Option<u32> {
        if reserve.len() < count as usize {
            let chunk = self.chunks_taken.fetch_add(1, Ordering::Relaxed);
            if chunk >= self.chunks {
                return None;
            }
            let shelf = self.shelves[chunk / CHUNKS_PER_SHELF].get_or_init(defaults);
            // One sweep through memory costs less than a miss of the cache for each item.
            shelf[chunk % CHUNKS_PER_SHELF].get_or_init(defaults).iter().for_each(T::reset);
            *reserve = (chunk * N) as u32..((chunk + 1) * N) as u32;
        }
        reserve.start += count;
        Some(reserve.start - count)
    }

    /// Items that were taken together.
    #[inline]
    pub(super) fn get(&self, first: u32, count: u32) -> &[T] {
        let number = first as usize / N;
        let shelf = self.shelves[number / CHUNKS_PER_SHELF].get();
        let chunk = shelf.and_then(|shelf| shelf[number % CHUNKS_PER_SHELF].get());
        &chunk.expect("the items were taken")[first as usize % N..][..count as usize]
    }

    /// How many items it has handed out, or put in a reserve.
    pub(super) fn len(&self) -> usize {
        N * self.chunks_taken.load(Ordering::Relaxed).min(self.chunks)
    }

    pub(super) fn capacity(&self) -> usize {
        N * self.chunks
    }

    /// Whether a request has been refused.
    pub(super) fn is_full(&self) -> bool {
        self.chunks_taken.load(Ordering::Relaxed) > self.chunks
    }

    /// From 0 to 1.
    pub(super) fn share_used(&self) -> f32 {
        self.len() as f32 / self.capacity() as f32
    }
}

fn defaults<T: Default, const N: usize>() -> Box<[T; N]> {
    Box::new(std::array::from_fn(|_| T::default()))
}

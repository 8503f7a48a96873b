//! What a net sees of a position: a row of a table for each shape in each place, and for some counts.

mod config;
mod counts;
mod mirrors;
mod reading;
mod shape;

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use flipside_rules::Position;
use serde_json::{Value, json};

pub use self::config::LookupConfig;
pub use self::counts::Count;
use self::counts::{MAX_MOVES, MAX_QUADRANT_MOVES};
pub(crate) use self::mirrors::{SharedLogits, SharedRows};
use self::reading::{Group, Placement};
use self::shape::Shape;
use crate::lanes::{LANES, Lanes};

/// Compiling takes milliseconds and a learner asks at every step, so this many of the newest are kept.
const KEPT: usize = 4;

/// The rows of one shape, or of one count, and which of a position's lookups name them.
#[derive(Clone)]
pub struct Table {
    /// Among those of all tables.
    pub rows: Range<usize>,
    /// Among those of a position.
    pub lookups: Range<usize>,
    /// Whether all lookups are added into one row of inputs, and do not stand side by side.
    pub is_summed: bool,
}

/// A [`LookupConfig`], ready to read positions.
pub(crate) struct Lookups {
    spec: LookupConfig,
    pub(crate) shapes: Vec<Shape>,
    /// Each shape's in turn. They are a position's first lookups.
    pub(crate) placements: Vec<Placement>,
    groups: Vec<Group>,
    /// The shapes' and then the counts', with a row of its own for each mirror image.
    pub(crate) tables: Vec<Table>,
    shared_rows: OnceLock<SharedRows>,
    shared_logits: OnceLock<SharedLogits>,
}

impl LookupConfig {
    /// It must be valid.
    pub(crate) fn compiled(&self) -> Arc<Lookups> {
        static NEWEST: Mutex<Vec<Arc<Lookups>>> = Mutex::new(Vec::new());
        let mut newest = NEWEST.lock().unwrap_or_else(PoisonError::into_inner);
        let known = newest.iter().position(|known| known.spec == *self);
        let found = known.map_or_else(|| Arc::new(Lookups::new(self)), |at| newest.remove(at));
        newest.insert(0, Arc::clone(&found));
        newest.truncate(KEPT);
        found
    }
}

impl Lookups {
    fn new(spec: &LookupConfig) -> Self {
        let shapes = spec.checked_shapes().expect("the config was validated");
        let of_shapes = shapes.iter().map(|shape| (shape.numbers(), shape.placements.len()));
        let sizes =
            of_shapes.chain(spec.counts.iter().map(|count| (count.rows(), count.lookups())));
        let (mut tables, mut row, mut lookup) = (Vec::new(), 0, 0);
        for (rows, lookups) in sizes {
            tables.push(Table {
                rows: row..row + rows,
                lookups: lookup..lookup + lookups,
                is_summed: false,
            });
            (row, lookup) = (row + rows, lookup + lookups);
        }
        let mut placements = Vec::new();
        for (shape, table) in shapes.iter().zip(&tables) {
            let (sight, first_row) = (shape.sight, table.rows.start);
            placements.extend(shape.placements.iter().cloned().map(|squares| Placement {
                squares,
                sight,
                first_row,
            }));
        }
        let groups = placements.chunks(LANES).map(Group::new).collect();
        let (shared_rows, shared_logits) = <_>::default();
        Self { spec: spec.clone(), shapes, placements, groups, tables, shared_rows, shared_logits }
    }

    /// How many rows a position looks up.
    pub(crate) fn len(&self) -> usize {
        self.tables.last().map_or(0, |table| table.lookups.end)
    }

    pub(crate) fn shared(&self) -> &SharedRows {
        self.shared_rows.get_or_init(|| SharedRows::new(self))
    }

    pub(crate) fn shared_logits(&self) -> &SharedLogits {
        self.shared_logits.get_or_init(|| SharedLogits::new(self))
    }

    /// Each position's rows, end to end.
    #[inline(always)]
    pub(crate) fn rows_of(&self, cpu: impl Lanes, positions: &[Position]) -> Vec<u32> {
        let (count, stride) = (self.len(), self.stride());
        let mut rows = vec![0; positions.len() * count + stride];
        for (at, &position) in positions.iter().enumerate() {
            self.read(cpu, position, &mut rows[at * count..][..stride], &mut []);
        }
        rows.truncate(positions.len() * count);
        rows
    }

    /// The same, where mirror images share a row.
    #[inline(always)]
    pub(crate) fn shared_rows_of(&self, cpu: impl Lanes, positions: &[Position]) -> Vec<u32> {
        let (mut rows, shared) = (self.rows_of(cpu, positions), &self.shared().rows);
        rows.iter_mut().for_each(|row| *row = shared[*row as usize]);
        rows
    }

    /// For an exported file: the numbers that [`IN_WORDS`] names.
    pub(crate) fn describe(&self) -> Value {
        let placement = |Placement { squares, sight, first_row }: &Placement| {
            let squares: Vec<_> = squares.iter().map(|square| square.index()).collect();
            json!({ "squares": squares, "first_row": first_row, "base": sight.base() })
        };
        let mut description = json!({
            "placements": self.placements.iter().map(placement).collect::<Vec<_>>(),
            "most_moves": MAX_MOVES,
            "most_quadrant_moves": MAX_QUADRANT_MOVES,
        });
        for (count, table) in self.spec.counts.iter().zip(&self.tables[self.shapes.len()..]) {
            description[format!("{count:?}_row").to_lowercase()] = json!(table.rows.start);
        }
        description
    }
}

pub(crate) const IN_WORDS: &str = "for each placement, first_row + the sum of digit(squares[i]) * \
    base^i. In base 3 a digit is 0 for empty, 1 for the mover and 2 for the opponent. In base 6 it is 4 \
    for the mover, 5 for the opponent, and on an empty square 1 if the mover may take it plus 2 if the \
    opponent may. Then, where these keys are given: empties_row + the number of empty squares; \
    mobility_row + (most_moves + 1) * the mover's moves + the opponent's, each at most most_moves; and \
    for each quadrant, quadrants_row + 100 * its empty squares + 10 * the mover's state + the \
    opponent's, where a state is 2 * the moves in it, at most most_quadrant_moves, + 1 if the corner is one";

//! Which lookups a net makes.

use serde::{Deserialize, Serialize};

use super::counts::Count;
use super::shape::{Shape, Sight};
use crate::InvalidNet;

const MAX_SHAPES: usize = 32;
/// Of all shapes' tables, before mirror images share them.
const MAX_ROWS: usize = 1_000_000;

const EDGE: &str = "b2 a1 b1 c1 d1 e1 f1 g1 h1 g2";
const CORNER: &str = "a1 b1 c1 a2 b2 c2 a3 b3 c3";
const LONG_LINES: [&str; 4] = [
    "a2 b2 c2 d2 e2 f2 g2 h2",
    "a3 b3 c3 d3 e3 f3 g3 h3",
    "a4 b4 c4 d4 e4 f4 g4 h4",
    "a1 b2 c3 d4 e5 f6 g7 h8",
];
const BLOCKS: [&str; 4] = [
    "b2 c2 d2 b3 c3 d3 b4 c4 d4",
    "a1 b1 c1 d1 a2 b2 c2 d2",
    "c1 d1 e1 f1 c2 d2 e2 f2",
    "c2 d2 e2 f2 c3 d3 e3 f3",
];
const SHORT_DIAGONALS: [&str; 4] =
    ["b1 c2 d3 e4 f5 g6 h7", "c1 d2 e3 f4 g5 h6", "d1 e2 f3 g4 h5", "e1 f2 g3 h4"];

/// What a lookahead net looks up. A shape is laid on the board in every place that a symmetry takes it to.
///
/// The default is what the pattern net looks up, and so does a stored net that says nothing else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LookupConfig {
    /// Shapes of up to 10 squares that see discs, such as `a1 b1 c1`.
    pub shapes: Vec<String>,
    /// Shapes of up to 6 squares that also see who may take an empty one.
    pub move_shapes: Vec<String>,
    /// The other features.
    pub counts: Vec<Count>,
}

impl Default for LookupConfig {
    fn default() -> Self {
        Self {
            shapes: owned(&[
                &[EDGE, "a1 b1 c1 d1 e1 a2 b2 c2 d2 e2", CORNER],
                &LONG_LINES,
                &SHORT_DIAGONALS,
            ]),
            move_shapes: Vec::new(),
            counts: vec![Count::Empties, Count::Mobility],
        }
    }
}

fn owned(lists: &[&[&str]]) -> Vec<String> {
    lists.concat().into_iter().map(str::to_owned).collect()
}

impl LookupConfig {
    /// Those of the preset `quick`.
    pub fn of_presets() -> Self {
        Self {
            shapes: owned(&[&[EDGE, CORNER], &BLOCKS, &LONG_LINES, &SHORT_DIAGONALS]),
            move_shapes: owned(&[&["a1 b1 c1 d1 b2", "b2 c2 d2 c3 d3"]]),
            counts: vec![Count::Empties, Count::Mobility, Count::Quadrants],
        }
    }

    /// Those that see moves come first.
    pub(crate) fn checked_shapes(&self) -> Result<Vec<Shape>, InvalidNet> {
        let mut shapes: Vec<Shape> = Vec::new();
        let lists = [
            ("move_shapes", &self.move_shapes, Sight::DiscsAndMoves),
            ("shapes", &self.shapes, Sight::Discs),
        ];
        for (key, texts, sight) in lists {
            for text in texts {
                let refuse = |fault| InvalidNet::Shape { key, shape: text.clone(), fault };
                let shape =
                    Shape::parse(text, sight).map_err(|must| refuse(format!("must be {must}")))?;
                if shapes.iter().any(|known| shape.is_image_of(known)) {
                    return Err(refuse("repeats an earlier one, or its mirror image".to_owned()));
                }
                shapes.push(shape);
                if shapes.len() > MAX_SHAPES
                    || shapes.iter().map(Shape::numbers).sum::<usize>() > MAX_ROWS
                {
                    return Err(refuse(format!(
                        "is one too many: the limits are {MAX_SHAPES} shapes and {MAX_ROWS} rows"
                    )));
                }
            }
        }
        let counts = &self.counts;
        if (0..counts.len()).any(|at| counts[..at].contains(&counts[at])) {
            return Err(InvalidNet::size("counts", counts, "a list without repeats".to_owned()));
        }
        if shapes.is_empty() {
            return Err(InvalidNet::size("shapes", &self.shapes, "at least one shape".to_owned()));
        }
        Ok(shapes)
    }
}

//! One row for a pattern and its mirror images.
//!
//! Most shapes are their own mirror image, so their contents can be read from either end. Sharing
//! those rows gives each twice the examples, and makes the net's outputs exactly the same under all
//! eight symmetries of the board.

use super::shape::Shape;
use super::{Lookups, Table};

/// Stands for a move that cannot be made, since its square is taken.
pub(crate) const NO_LOGIT: u32 = u32::MAX;

pub(crate) struct SharedRows {
    /// For each row that a lookup can name, the one that stands for it.
    pub(crate) rows: Vec<u32>,
    pub(crate) tables: Vec<Table>,
}

impl SharedRows {
    pub(super) fn new(lookups: &Lookups) -> Self {
        let (mut shared, mut next) = (Self { rows: Vec::new(), tables: Vec::new() }, 0);
        for (at, Table { rows, lookups: own, .. }) in lookups.tables.iter().enumerate() {
            let (images, first) = (lookups.shapes.get(at).map(images).unwrap_or_default(), next);
            for number in 0..rows.len() {
                let least = images.iter().map(|(_, numbers)| numbers[number] as usize).min();
                let earlier = least.filter(|&least| least < number);
                let row = earlier.map_or(next as u32, |least| shared.rows[rows.start + least]);
                shared.rows.push(row);
                next += usize::from(earlier.is_none());
            }
            shared.tables.push(Table { rows: first..next, lookups: own.clone(), is_summed: true });
        }
        shared
    }
}

/// The same for a policy, which has a logit for each empty square of each pattern.
pub(crate) struct SharedLogits {
    /// For each shape, each of its numbers and each of its squares: a logit's index, or [`NO_LOGIT`].
    pub(crate) indices: Vec<u32>,
    pub(crate) count: usize,
}

impl SharedLogits {
    pub(super) fn new(lookups: &Lookups) -> Self {
        let (mut indices, mut count) = (Vec::new(), 0);
        for shape in &lookups.shapes {
            let (images, squares, first) = (images(shape), shape.squares(), indices.len());
            indices.resize(first + shape.numbers() * squares, NO_LOGIT);
            let (indices, mut digits) = (&mut indices[first..], vec![0; squares]);
            for number in 0..shape.numbers() {
                for (place, &digit) in digits.iter().enumerate() {
                    if shape.sight.may_be_legal(digit)
                        && indices[number * squares + place] == NO_LOGIT
                    {
                        for (places, numbers) in &images {
                            indices[numbers[number] as usize * squares + places[place]] =
                                count as u32;
                        }
                        count += 1;
                    }
                }
                for digit in &mut digits {
                    *digit = if *digit + 1 < shape.sight.base() { *digit + 1 } else { 0 };
                    if *digit > 0 {
                        break;
                    }
                }
            }
        }
        Self { indices, count }
    }
}

/// For each symmetry of a shape: where its squares go, and what its numbers become.
fn images(shape: &Shape) -> Vec<(Vec<usize>, Vec<u32>)> {
    let image = |places: Vec<usize>| (places.clone(), shape.rearranged(&places));
    shape.rearrangements().into_iter().map(image).collect()
}

#[cfg(test)]
mod tests {
    use flipside_rules::Symmetry;

    use crate::lookups::LookupConfig;
    use crate::positions::varied_positions;

    #[test]
    fn all_images_of_a_position_look_up_the_same_rows() {
        let mut config = LookupConfig::of_presets();
        // These have eight symmetries, and four.
        config.shapes.extend(["c3 f3 f6 c6".into(), "c4 d4 e4 f4 c5 d5 e5 f5".into()]);
        let lookups = config.compiled();
        for position in varied_positions(10) {
            let rows = Symmetry::ALL.map(|symmetry| {
                let mut rows = lookups
                    .shared_rows_of(crate::lanes::Portable, &[position.transformed(symmetry)]);
                rows.sort_unstable();
                rows
            });
            assert!(rows.iter().all(|image| *image == rows[0]));
        }
    }

    /// By Burnside's lemma, a mirror that has `cycles` cycles leaves (3ⁿ + 3^cycles) / 2 rows.
    #[test]
    fn only_mirror_images_share_a_row() {
        let (squares, cycles) =
            ([10, 10, 9, 8, 8, 8, 8, 7, 6, 5, 4], [5, 10, 6, 4, 4, 4, 4, 4, 3, 3, 2]);
        let rows = |(squares, cycles)| (3usize.pow(squares) + 3usize.pow(cycles)) / 2;
        let expected = squares.into_iter().zip(cycles).map(rows).chain([65, 400]);
        let lookups = LookupConfig::default().compiled();
        assert!(lookups.shared().tables.iter().map(|table| table.rows.len()).eq(expected));
    }
}

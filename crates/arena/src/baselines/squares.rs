//! What each square is worth, by the usual rules of thumb.

use flipside_rules::{Position, Square, SquareSet};

/// The edge squares beside a corner.
const C_SQUARES: SquareSet = SquareSet(0x4281_0000_0000_8142);
const TOP_AND_BOTTOM_C_SQUARES: u64 = 0x4200_0000_0000_0042;
/// The squares diagonally next to a corner.
const X_SQUARES: SquareSet = SquareSet(0x0042_0000_0000_4200);

/// Every square with its worth, from the best class to the worst.
const CLASSES: [(SquareSet, i32); 6] = [
    (SquareSet::CORNERS, 60),
    // The rest of the edges.
    (SquareSet(0x3c00_8181_8181_003c), 4),
    // The middle sixteen.
    (SquareSet(0x0000_3c3c_3c3c_0000), 0),
    // The ring that opens the edges to the opponent.
    (SquareSet(0x003c_4242_4242_3c00), -1),
    (C_SQUARES, -8),
    (X_SQUARES, -24),
];

/// The squares of `set`, the best class first.
pub(super) fn best_first(set: SquareSet) -> impl Iterator<Item = Square> {
    CLASSES.iter().flat_map(move |&(class, _)| class & set)
}

/// The worth of the mover's discs, less that of the opponent's.
pub(super) fn lead(position: Position) -> i32 {
    // A corner's neighbours are a risk only while the corner is open.
    let taken = (SquareSet::CORNERS & !position.empty_squares()).0;
    let files = taken | (taken << 1 | taken >> 1) & TOP_AND_BOTTOM_C_SQUARES;
    let counted = !((C_SQUARES | X_SQUARES) & SquareSet(files | files << 8 | files >> 8));
    let count = |discs: SquareSet, class: SquareSet| (discs & class & counted).len() as i32;
    CLASSES
        .iter()
        .map(|&(class, worth)| {
            worth * (count(position.mover(), class) - count(position.opponent(), class))
        })
        .sum()
}

#[cfg(test)]
mod tests {
    use flipside_rules::Symmetry;

    use super::*;

    #[test]
    fn the_classes_are_symmetric_and_hold_each_square_once() {
        assert_eq!(best_first(SquareSet::ALL).count(), 64);
        assert_eq!(best_first(SquareSet::ALL).collect::<SquareSet>(), SquareSet::ALL);
        for (class, _) in CLASSES {
            assert!(Symmetry::ALL.iter().all(|symmetry| symmetry.set(class) == class));
        }
    }

    #[test]
    fn a_taken_corner_excuses_its_own_neighbours_only() {
        let risky = C_SQUARES | X_SQUARES;
        let all_open = lead(Position::new(risky, SquareSet::EMPTY).unwrap());
        assert_eq!(all_open, 4 * (-8 - 8 - 24));
        for corner in SquareSet::CORNERS {
            let one_taken = lead(Position::new(risky, corner.into()).unwrap());
            assert_eq!(one_taken, 3 * (-8 - 8 - 24) - 60, "{corner}");
        }
    }
}

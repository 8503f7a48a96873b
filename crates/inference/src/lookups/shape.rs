//! A shape: some squares whose contents, read as the digits of a number, name a row of a table.

use flipside_rules::{Square, SquareSet, Symmetry};

/// What a shape can tell of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sight {
    /// The digits are 0 for empty, 1 for the mover and 2 for the opponent.
    Discs,
    /// An empty square has 1 if the mover may take it, plus 2 if the opponent may. The mover's disc is
    /// 4, and the opponent's 5.
    DiscsAndMoves,
}

impl Sight {
    pub(crate) const fn base(self) -> usize {
        match self {
            Self::Discs => 3,
            Self::DiscsAndMoves => 6,
        }
    }

    /// The digit of the mover's disc. The opponent's is the next.
    pub(super) const fn mover(self) -> u16 {
        self.base() as u16 - 2
    }

    /// Whether the mover may be able to take a square that has this digit.
    pub(crate) fn may_be_legal(self, digit: usize) -> bool {
        if self == Self::Discs { digit == 0 } else { digit == 1 || digit == 3 }
    }

    /// A shape's number has 16 bits.
    const fn most_squares(self) -> usize {
        (1_usize << 16).ilog(self.base()) as usize
    }
}

pub(crate) struct Shape {
    pub(crate) sight: Sight,
    /// Its images under the board's symmetries. They share one table, so what is learnt about one
    /// corner holds for all four.
    pub(crate) placements: Vec<Vec<Square>>,
}

impl Shape {
    /// Reads squares such as `a1 b1 c1`. An error says what a shape must be.
    pub(super) fn parse(text: &str, sight: Sight) -> Result<Self, String> {
        let names = text.split([' ', ',']).filter(|name| !name.is_empty());
        let square =
            |name: &str| name.parse().map_err(|_| format!("squares, and {name:?} is none"));
        let squares = names.map(square).collect::<Result<Vec<Square>, _>>()?;
        let most = sight.most_squares();
        if !(1..=most).contains(&squares.len()) || covered(&squares).len() < squares.len() {
            return Err(format!("1 to {most} different squares"));
        }
        let mut placements: Vec<Vec<Square>> = Vec::new();
        for symmetry in Symmetry::ALL {
            let image: Vec<_> = squares.iter().map(|&square| symmetry.square(square)).collect();
            if placements.iter().all(|known| covered(known) != covered(&image)) {
                placements.push(image);
            }
        }
        Ok(Self { sight, placements })
    }

    pub(crate) fn squares(&self) -> usize {
        self.placements[0].len()
    }

    /// How many numbers its squares can spell.
    pub(crate) fn numbers(&self) -> usize {
        self.sight.base().pow(self.squares() as u32)
    }

    pub(super) fn is_image_of(&self, other: &Self) -> bool {
        let own = covered(&self.placements[0]);
        self.sight == other.sight && other.placements.iter().any(|image| covered(image) == own)
    }

    /// Each way in which a symmetry rearranges its squares: the place that each goes to.
    pub(super) fn rearrangements(&self) -> Vec<Vec<usize>> {
        let own = &self.placements[0];
        let places = |symmetry: Symmetry| {
            let place = |square: &Square| own.iter().position(|&it| it == symmetry.square(*square));
            own.iter().map(place).collect::<Option<Vec<_>>>()
        };
        let mut all: Vec<_> = Symmetry::ALL.into_iter().filter_map(places).collect();
        all.sort();
        all.dedup();
        all
    }

    /// What each number becomes when its digits go to these places.
    pub(super) fn rearranged(&self, places: &[usize]) -> Vec<u32> {
        let (base, mut numbers) = (self.sight.base() as u32, vec![0]);
        for &place in places {
            let (worth, lower) = (base.pow(place as u32), numbers.len());
            for digit in 1..base {
                numbers.extend_from_within(..lower);
                numbers[digit as usize * lower..].iter_mut().for_each(|it| *it += digit * worth);
            }
        }
        numbers
    }
}

fn covered(squares: &[Square]) -> SquareSet {
    squares.iter().copied().collect()
}

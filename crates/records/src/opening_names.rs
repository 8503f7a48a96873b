//! What players call the common openings. The names and their moves are from Robert Gatliff's
//! list, <https://www.samsoft.org.uk/reversi/openings.htm>.

use std::collections::HashMap;
use std::sync::LazyLock;

use flipside_rules::{Game, Position, Square, Start};

use crate::leftovers;

const NAMED: &[(&str, &str)] = &[
    ("c4c3", "Diagonal"),
    ("c4c3d3c5b2", "X-square"),
    ("c4c3d3c5b3", "Snake"),
    ("c4c3d3c5b4", "Heath"),
    ("c4c3d3c5b4d2d6", "Heath-Bat"),
    ("c4c3d3c5b4d2e2", "Iwasaki"),
    ("c4c3d3c5b4e3", "Heath-Chimney"),
    ("c4c3d3c5b5", "Raccoon Dog"),
    ("c4c3d3c5b6", "Rocket"),
    ("c4c3d3c5d6", "Cow"),
    ("c4c3d3c5d6e3", "Chimney"),
    ("c4c3d3c5d6f4b4", "Bat"),
    ("c4c3d3c5d6f4f5", "Rose-v-Toth"),
    ("c4c3d3c5d6f4f5d2", "Tanida"),
    ("c4c3d3c5d6f4f5d2b5", "Aircraft"),
    ("c4c3d3c5d6f4f5d2g4d7", "Sailboat"),
    ("c4c3d3c5d6f4f5e6c6d7", "Maruoka"),
    ("c4c3d3c5d6f4f5e6f6", "Landau"),
    ("c4c3d3c5f6", "Buffalo"),
    ("c4c3d3c5f6e2c6", "Maruoka Buffalo"),
    ("c4c3d3c5f6f5", "Hokuriku Buffalo"),
    ("c4c3e6c5", "Wing"),
    ("c4c3f5c5", "Semi-Wing"),
    ("c4c5", "Parallel"),
    ("c4e3", "Perpendicular"),
    ("c4e3f4c5d6e6", "Mimura"),
    ("c4e3f4c5d6f3c6", "Shaman"),
    ("c4e3f4c5d6f3d3", "Inoue"),
    ("c4e3f4c5d6f3d3c3", "Iago"),
    ("c4e3f4c5d6f3e2", "Bhagat"),
    ("c4e3f4c5d6f3e6c3d3e2", "Rose"),
    ("c4e3f4c5d6f3e6c3d3e2b5", "Flat"),
    ("c4e3f4c5d6f3e6c3d3e2b5f5", "Rotating Flat"),
    ("c4e3f4c5d6f3e6c3d3e2b6f5", "Rose-Birth"),
    ("c4e3f4c5d6f3e6c3d3e2d2", "Greenberg"),
    ("c4e3f4c5d6f3e6c6", "Ralle"),
    ("c4e3f4c5e6", "Horse"),
    ("c4e3f5b4", "No-Cat"),
    ("c4e3f5b4f3", "Swallow"),
    ("c4e3f5e6d3", "Italian"),
    ("c4e3f5e6f4", "Cat"),
    ("c4e3f6e6f5", "Tiger"),
    ("c4e3f6e6f5c5c3", "Stephenson"),
    ("c4e3f6e6f5c5c3b4", "No-Kung"),
    ("c4e3f6e6f5c5c3c6", "Comp'Oth"),
    ("c4e3f6e6f5c5c3g5", "Kung"),
    ("c4e3f6e6f5c5d3", "Leader's Tiger"),
    ("c4e3f6e6f5c5d6", "Brightwell"),
    ("c4e3f6e6f5c5f4g5g4f3c6d3d6", "Ishii"),
    ("c4e3f6e6f5c5f4g6f7", "Rose-Bill"),
    ("c4e3f6e6f5c5f4g6f7d3", "Tamenori"),
    ("c4e3f6e6f5g6", "Aubrey"),
];

static BY_POSITION: LazyLock<HashMap<Position, &str>> = LazyLock::new(|| {
    let entry = |&(moves, name)| {
        let game = Game::from_transcript(Start::Standard.board(), moves).expect("it is legal");
        (game.position().canonical(), name)
    };
    NAMED.iter().map(entry).collect()
});

/// The name of the opening that ends in this position, in any orientation or order of moves.
///
/// ```
/// use flipside_records::opening_name;
/// use flipside_rules::{Game, Start};
///
/// let game = Game::from_transcript(Start::Tournament.board(), "f5d6c3d3c4")?;
/// assert_eq!(opening_name(game.position()), Some("Tiger"));
/// # Ok::<(), flipside_rules::TranscriptError>(())
/// ```
pub fn opening_name(position: Position) -> Option<&'static str> {
    BY_POSITION.get(&position.canonical()).copied()
}

/// Every name, in the order of their moves.
pub fn opening_names() -> impl Iterator<Item = &'static str> {
    NAMED.iter().map(|&(_, name)| name)
}

/// The last named opening that a game went through.
pub fn opening_of(game: &Game) -> Option<&'static str> {
    let earlier = game.turns().map(|(board, _)| board.position());
    earlier.chain([game.position()]).rev().find_map(opening_name)
}

/// The moves of the opening with this name, from f5 on as players write them. Case, spaces and
/// punctuation do not matter, and the word "opening" may follow.
pub(crate) fn named_opening(name: &str, start: Start) -> Option<Game> {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let wanted = letters(name);
    let wanted = wanted.strip_suffix("opening").unwrap_or(&wanted);
    let (moves, _) = NAMED.iter().find(|(_, name)| letters(name) == wanted)?;
    // The list begins at c4, and half a turn of the board makes that f5.
    let turned = leftovers::squares(moves).filter_map(|at| Square::from_index(63 - at.index()));
    let start = if start == Start::Standard { start } else { Start::Tournament };
    Game::from_transcript(start.board(), &String::from_iter(turned.map(|at| at.to_string()))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_has_a_position_of_its_own() {
        assert_eq!(BY_POSITION.len(), NAMED.len());
    }

    #[test]
    fn each_name_leads_to_its_position() {
        for &(_, name) in NAMED {
            let game = named_opening(name, Start::Tournament).unwrap();
            assert_eq!(opening_name(game.position()), Some(name));
        }
        let moves = |name| named_opening(name, Start::Standard).map(|game| game.transcript());
        assert_eq!(moves("tiger opening").as_deref(), Some("f5d6c3d3c4"));
        assert_eq!(moves("Leader’s  Tiger").as_deref(), Some("f5d6c3d3c4f4e6"));
        assert_eq!(moves("Lion"), None);
    }
}

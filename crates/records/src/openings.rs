//! Lists of openings.

use std::path::Path;

use flipside_rules::{Game, Start};

use crate::plain::Layout;
use crate::positions::MAX_LIST_MIB;
use crate::{Fault, FileError, Positions, Records, Warning, text};

/// The unfinished games of a list such as XOT's or Zebra's, of which there is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Openings {
    /// In the list's order.
    pub games: Vec<Game>,
    /// What was passed over. Show these to the user.
    pub warnings: Vec<Warning>,
}

impl Openings {
    /// Reads what [`Positions::open`] does, except that each line of a list is an opening of its own.
    /// It may have a name before or after it.
    ///
    /// # Errors
    /// If the file cannot be read or has no opening, and at the first line below the titles that is
    /// not a legal, unfinished game.
    pub fn open(path: &Path, start: Start) -> Result<Self, FileError> {
        let wanted = "openings: write one a line, such as f5d6c3d3";
        let records = text::read_file(path, MAX_LIST_MIB)
            .and_then(|bytes| Records::new(bytes, start, Layout::List, wanted))
            .map_err(|fault| fault.at(path, None))?;
        let Positions { problems, warnings } =
            Positions::gather(records).map_err(|error| error.at(path))?;
        if let Some(over) = problems.iter().find(|problem| problem.game.is_over()) {
            let fault = Fault::invalid("this opening ends the game; shorten or remove it");
            return Err(fault.at(path, Some(over.line)));
        }
        Ok(Self { games: problems.into_iter().map(|problem| problem.game).collect(), warnings })
    }
}

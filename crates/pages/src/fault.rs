//! Why a call has no answer.

use std::fmt::Display;

use flipside_analysis::CountsNoDiscs;

/// One sentence of plain text for the page to show.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// The request is at fault.
    #[error("{0}")]
    BadRequest(String),
    /// It is not.
    #[error("{0}")]
    Failure(String),
}

impl From<CountsNoDiscs> for CallError {
    fn from(cause: CountsNoDiscs) -> Self {
        Self::bad_request(cause)
    }
}

impl CallError {
    pub(crate) fn bad_request(message: impl Display) -> Self {
        Self::BadRequest(message.to_string())
    }

    pub(crate) fn failure(message: impl Display) -> Self {
        Self::Failure(message.to_string())
    }
}

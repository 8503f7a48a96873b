//! One synchronous function for each call that a page makes, on plain data.
//!
//! It knows no server and no file. A host reads each request from JSON, brings an analyst with the
//! net that the request names, and sends the answer back as JSON. The pages' `api.js` describes the
//! same calls from their side.
//!
//! ```
//! let game = serde_json::from_str(r#"{"start": "standard", "moves": "f5d6"}"#)?;
//! assert_eq!(flipside_pages::replay(&game)?[2]["to_move"], "light");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chart;
mod dashboard;
mod fault;
mod game;
mod insight;
mod recipe;
mod records;
mod review;
mod setup;
mod study;
mod study_files;
mod think;

pub use chart::{Chart, PALETTE};
pub use dashboard::{DashboardRequest, RunView, dashboard};
pub use fault::CallError;
pub use game::{GameSpec, replay};
pub use insight::{NetRequest, insight};
pub use recipe::Recipe;
pub use records::{OpenRequest, SaveRequest, open, save};
pub use review::{GamesToSum, GraphRequest, ReviewRequest, graph, review, summary};
pub use setup::{RECORD_BYTES, STUDY_BYTES, setup};
pub use study::{StudyRequest, grow, study};
pub use study_files::{KeepRequest, StudyFiles};
pub use think::{
    AttemptRequest, DefenceRequest, MoveRequest, OpeningRequest, PositionRequest, analyze, attempt,
    deep, defend, opening, play,
};

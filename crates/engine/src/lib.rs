//! Any evaluator as an engine that a GUI or a referee can use, over GTP or NBoard.
//!
//! A [`Session`] is given the controller's lines one at a time, and writes its replies. An
//! [`OutsideEngine`] is the other end: a program that speaks either protocol, as a player in matches.
//!
//! ```
//! use flipside_engine::{Protocol, Session, Settings};
//! use flipside_evaluator::{Evaluation, Evaluator, Limit};
//! use flipside_player::Thinker;
//! use flipside_rules::Position;
//!
//! struct NoOpinion;
//!
//! impl Evaluator for NoOpinion {
//!     fn evaluate(&mut self, _: &[Position], evaluations: &mut [Evaluation]) {
//!         evaluations.fill(Evaluation::flat(0.0));
//!     }
//! }
//!
//! let mut settings = Settings::default();
//! settings.limit = Some(Limit::Simulations(100));
//! let thinker = Thinker::new(Box::new(NoOpinion) as _, flipside_player::DEFAULT_MEMORY);
//! let (mut session, mut replies) = (Session::with_thinker(Protocol::Gtp, thinker, settings), Vec::new());
//! for line in ["1 play black a1", "2 play black f5", "3 name"] {
//!     session.obey(line, &mut replies)?;
//! }
//! assert!(replies.starts_with(b"?1 illegal move"));
//! assert!(replies.ends_with(b"=2 \n\n=3 Flipside\n\n"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod gtp;
mod nboard;
mod outside;
mod overheard;
mod session;
mod settings;
mod times;

pub use outside::OutsideEngine;
pub use session::{Protocol, Session};
pub use settings::Settings;

type AnyThinker = flipside_player::Thinker<Box<dyn flipside_evaluator::Evaluator + Send>>;

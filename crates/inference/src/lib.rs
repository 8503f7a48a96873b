//! Reading a checkpoint and running its net on the CPU. Training and GPUs are in `flipside-net`,
//! which needs burn; this crate does not.
//!
//! A net gives 64 move logits and a value. The lookahead net adds up a learnt vector for each pattern
//! on the board (edges, corners, blocks, rows and diagonals), and is small enough to judge the position
//! after every plausible move. The pattern net sets such vectors side by side, under larger layers. An
//! 8-bit copy of either runs on a SIMD [`Kernel`]. The third is AlphaZero's residual convolutional net.
//!
//! ```
//! use flipside_inference::Checkpoint;
//! use flipside_evaluator::Evaluator;
//! use flipside_rules::{Game, Start};
//!
//! # let path = std::path::Path::new("../../checkpoints/builtin.flip");
//! let net = Checkpoint::load(path)?.net;
//! // Black has played next to a corner, and White, who is to move, is far ahead.
//! let game = Game::from_transcript(Start::Standard.board(), "f5f6e6f4g7")?;
//! assert!(net.evaluator().evaluate_one(game.position()).value > 0.3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod architectures;
mod checkpoint;
mod config;
mod kernel;
mod lanes;
mod lookups;
mod net;
mod resnet;
mod stored;

// What `flipside-net` needs to train and export a net. It may change in any release.
#[doc(hidden)]
pub mod bytes;
#[doc(hidden)]
pub mod import;
#[doc(hidden)]
pub mod layout;
#[doc(hidden)]
pub mod lookahead;
#[doc(hidden)]
pub mod patterns;
#[doc(hidden)]
pub mod positions;
#[doc(hidden)]
pub mod weights;

pub use architectures::Architecture;
pub use checkpoint::{Checkpoint, Progress};
pub use config::{InvalidNet, NetConfig};
pub use kernel::Kernel;
#[doc(hidden)]
pub use kernel::prefetch;
pub use lookups::{Count, LookupConfig};
pub use net::Net;

//! Self-play in other processes, which meet the trainer in the run's folder `workers`.
//!
//! | Path | Written by | Holds |
//! |---|---|---|
//! | `bulletin.bin` | the trainer | the config, which net to play with, and whether the run has ended |
//! | `champion.flip` | the trainer | with gating, the net that plays while newer ones fail |
//! | `inbox/` | workers | batches of games that wait |
//! | `received/` | the trainer | batches that it has read, until its oldest state includes them |
//! | `set-aside/` | the trainer | files that it could not use |
//!
//! This needs only what NFS promises: a rename is atomic, a closed file is whole for whoever opens
//! it next, and only an empty folder can be removed. It compares no clocks and takes no locks.

mod batch;
mod bulletin;
mod intake;
mod mailbox;
mod shift;
#[cfg(test)]
mod tests;
mod worker;

pub use self::batch::samples_of_batch;
pub(crate) use self::bulletin::Bulletin;
pub(crate) use self::intake::{Intake, Receipts};
pub(crate) use self::mailbox::{FOLDER, Mailbox};
pub use self::worker::{Worker, WorkerEvent};

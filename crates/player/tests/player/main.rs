//! The player against plain minimax, and the faults that searches are known for.

mod budgets;
mod common;
mod graph;
mod lookahead;
mod proofs;
mod surveys;

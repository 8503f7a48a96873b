//! The readers and writers, through the public API.

mod dialects;
mod faults;
mod lists;
mod round_trips;
mod samples;
mod saved_by_people;

//! The readers and writers, through the public API.

mod dialects;
mod faults;
mod forms;
mod lists;
mod properties;
mod round_trips;
mod samples;
mod saved_by_people;
mod spellings;
mod warnings;

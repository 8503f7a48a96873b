//! What must hold of each parser, whatever its input.
//!
//! cargo-fuzz searches for inputs that break a [`Target`]'s check (`.ci/fuzz`), and `cargo test`
//! runs the same checks on seeded mutations and on every input that once broke one.

mod books;
mod payload;
mod protocols;
mod records;
mod stored;
mod text;

/// One parser.
pub struct Target {
    /// What `.ci/fuzz` calls it.
    pub name: &'static str,
    /// Panics if a property fails, and says whether the input was accepted.
    pub check: fn(&[u8]) -> bool,
    /// Inputs that are accepted.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

/// Every parser.
pub const TARGETS: &[Target] = &[
    records::RECORDS,
    records::NOTES,
    records::TABLES,
    records::QUEST,
    records::EGAROUCID,
    records::CHARSETS,
    records::BOARDS,
    records::LISTS,
    text::POSITIONS,
    text::CONFIGS,
    stored::CHECKPOINTS,
    stored::EXPORTS,
    stored::BATCHES,
    stored::RUNS,
    books::BOOKS,
    protocols::GTP,
    protocols::NBOARD,
    #[cfg(unix)]
    protocols::REPLIES,
];

impl Target {
    /// The target of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        TARGETS.iter().find(|target| target.name == name)
    }
}

fn bytes_of(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

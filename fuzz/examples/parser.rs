//! Fuzzes the target that the variable `PARSER` names. It runs in the repository's root.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use flipside_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
    let target = std::env::var("PARSER").ok().and_then(|name| Target::named(&name));
    target.unwrap_or_else(|| panic!("set PARSER to one of {names:?}"))
});

/// libFuzzer reads its corpus after this.
fn sow() {
    let corpus = Path::new("fuzz/corpus").join(TARGET.name);
    std::fs::create_dir_all(&corpus).unwrap();
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        std::fs::write(corpus.join(format!("seed-{index}")), seed).unwrap();
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (TARGET.check)(input);
});

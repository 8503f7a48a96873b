//! Each parser's check on its seeds, on seeded mutations of them, and on what once broke it.

use std::panic::catch_unwind;
use std::path::Path;

use flipside_fuzz::Target;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

fn mutated(original: &[u8], splinters: &[&str], rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let from = rng.random_range(0..=bytes.len());
        let to = bytes.len().min(from + rng.random_range(0..8));
        match rng.random_range(0..10) {
            0 => bytes.truncate(from),
            1 => drop(bytes.drain(from..to)),
            2 => bytes.extend_from_within(from..),
            3 | 4 => bytes[from..to].fill_with(|| rng.random()),
            5 => bytes[from..to].fill(0xff),
            _ => drop(bytes.splice(from..from, splinters.choose(rng).unwrap().bytes())),
        }
    }
    bytes
}

fn check(name: &str, rounds: usize) {
    let target = Target::named(name).unwrap();
    let accepts = |input: &[u8]| {
        catch_unwind(|| (target.check)(input))
            .unwrap_or_else(|_| panic!("{}", input.escape_ascii()))
    };
    let seeds = (target.seeds)();
    for seed in &seeds {
        assert!(accepts(seed), "{}", seed.escape_ascii());
    }

    let findings = Path::new(env!("CARGO_MANIFEST_DIR")).join("findings").join(name);
    for finding in std::fs::read_dir(findings).into_iter().flatten() {
        accepts(&std::fs::read(finding.unwrap().path()).unwrap());
    }

    let words = include_str!("../words.dict").lines().filter_map(|line| line.strip_prefix('"'));
    let mut splinters: Vec<_> = words.map(|word| word.trim_end_matches('"')).collect();
    splinters.extend(["\n", "\r", "\0", "\\", "\"", "é", "½", "\u{feff}"]);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let inputs = seeds.iter().cycle().take(rounds).map(|seed| mutated(seed, &splinters, &mut rng));
    let accepted = inputs.filter(|input| accepts(input)).count();
    assert!((rounds / 50..rounds * 49 / 50).contains(&accepted), "{accepted} of {rounds} accepted");
}

macro_rules! tests {
    ($($(#[$condition:meta])? $name:ident: $rounds:literal,)*) => {$(
        #[test]
        $(#[$condition])?
        fn $name() {
            check(stringify!($name), $rounds);
        }
    )*};
}

tests! {
    records: 40_000,
    notes: 5_000,
    tables: 5_000,
    quest: 5_000,
    egaroucid: 5_000,
    charsets: 5_000,
    boards: 5_000,
    lists: 2_000,
    positions: 40_000,
    configs: 1_000,
    checkpoints: 1_000,
    exports: 1_000,
    batches: 10_000,
    runs: 300,
    books: 5_000,
    gtp: 10_000,
    nboard: 5_000,
    #[cfg(unix)]
    replies: 300,
}

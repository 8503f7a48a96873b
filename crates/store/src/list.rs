//! Lists whose length is checked before they are read.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// For serde's `deserialize_with`: a list of at most `MOST` items.
///
/// Empty items take several times more room in memory than in a file, so the limit on a file's size
/// is not enough for a list of them.
///
/// # Errors
/// If the list claims to be longer, or cannot be read.
pub fn list_of_at_most<'de, const MOST: usize, D: Deserializer<'de>, List: Deserialize<'de>>(
    deserializer: D,
) -> Result<List, D::Error> {
    deserializer.deserialize_seq(Short { most: MOST, list: PhantomData })
}

struct Short<List> {
    most: usize,
    list: PhantomData<List>,
}

impl<'de, List: Deserialize<'de>> Visitor<'de> for Short<List> {
    type Value = List;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a list of at most {} items", self.most)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<List, A::Error> {
        match items.size_hint() {
            Some(length) if length > self.most => Err(A::Error::invalid_length(length, &self)),
            _ => List::deserialize(SeqAccessDeserializer::new(items)),
        }
    }
}

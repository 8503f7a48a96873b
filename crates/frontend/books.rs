//! The opening book inside the binary.

use flipside_book::Book;

/// The book of the built-in net.
pub fn builtin() -> Book {
    Book::from_bytes(include_bytes!("../../checkpoints/builtin.book"))
        .expect("the built-in book is whole")
}

//! `--book`: a file, `builtin` or `none`.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

use anyhow::ensure;
use flipside_arena::Contestant;
use flipside_book::Book;

use crate::nets::BUILTIN;

const NONE: &str = "none";

/// Each command that has it says in its own help who gets the book.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct BookArg {
    /// An opening book: a file from `book build`, builtin or none [default: builtin]
    #[arg(long, value_name = "BOOK")]
    book: Option<OsString>,
}

impl BookArg {
    /// Without the flag, it is the built-in book if `builtin_by_default`, or else none.
    pub(crate) fn open(&self, builtin_by_default: bool) -> anyhow::Result<Option<Arc<Book>>> {
        let default = OsStr::new(if builtin_by_default { BUILTIN } else { NONE });
        let name = self.book.as_deref().unwrap_or(default);
        if name == NONE {
            return Ok(None);
        } else if name == BUILTIN {
            return Ok(Some(Arc::new(flipside::books::builtin())));
        }
        ensure!(
            !Path::new(name).try_exists().is_ok_and(|exists| !exists),
            "{} does not exist: a book is a file from `flipside book build`, {BUILTIN} or {NONE}",
            name.display()
        );
        Ok(Some(Arc::new(Book::load(Path::new(name))?)))
    }
}

/// The help of `--book` in a command where `who` plays from it.
pub(crate) fn help(who: &str, default: &str) -> impl FnOnce(clap::Arg) -> clap::Arg {
    let help = format!(
        "An opening book for {who}: a file from `book build`, builtin or none [default: {default}]"
    );
    |argument| argument.help(help)
}

pub(crate) fn given_to(contestant: Contestant, book: Option<&Arc<Book>>) -> Contestant {
    book.cloned().into_iter().fold(contestant, Contestant::with_book)
}

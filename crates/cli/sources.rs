//! POSITION and FILE arguments: text, a file, or `-` for standard input.

use std::ffi::OsStr;
use std::io;
use std::path::Path;

use anyhow::Context;
use flipside_records::{BadGame, Positions, Problem, Record, Records, TextError, Warning};
use flipside_rules::Game;

use crate::args::StartArg;
use crate::exit::wrong_call;

const STANDARD_INPUT: &str = "standard input";

/// The positions that an argument stands for, of which there is at least one.
pub(crate) struct Source {
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) problems: Vec<Problem>,
    /// Whether the argument is itself the one position, whose line is of no interest.
    pub(crate) is_literal: bool,
}

impl Source {
    pub(crate) fn line_of(&self, problem: &Problem) -> Option<usize> {
        (!self.is_literal).then_some(problem.line)
    }
}

/// The games of a file. What its reader passes over is shown on the way.
pub(crate) struct Games {
    name: String,
    records: Records,
}

impl Games {
    /// For a command that wants a problem's position, and has no use for its scores.
    pub(crate) fn ignoring_scores(self) -> Self {
        Self { records: self.records.ignoring_scores(), ..self }
    }

    pub(crate) fn left_out(&self) -> impl Iterator<Item = &'static str> {
        self.records.left_out()
    }
}

impl Iterator for Games {
    type Item = Result<Record, BadGame>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.records.next();
        warn(&self.name, &self.records.take_warnings());
        game
    }
}

impl StartArg {
    /// Reads the file that the argument names, or else the argument itself. None is the start.
    pub(crate) fn positions(self, argument: Option<&OsStr>) -> anyhow::Result<Source> {
        let path = Path::new(argument.unwrap_or_default());
        let typed = match path.to_str() {
            Some(text) if text != "-" && !path.exists() => self.typed(text)?,
            Some(text) if Game::from_transcript(self.of_bare_moves().board(), text).is_ok() => {
                note!("warning: {text} is read as a file; for the moves, add a space: '{text} '");
                None
            }
            _ => None,
        };
        let is_literal = typed.as_ref().is_some_and(|typed| typed.problems.len() == 1);
        let (name, positions) = match typed {
            Some(typed) => ("the argument".to_owned(), typed),
            None if path == "-" => {
                let read = Positions::from_reader(io::stdin(), self.of_bare_moves());
                (STANDARD_INPUT.to_owned(), read.context(STANDARD_INPUT)?)
            }
            None => (path.display().to_string(), Positions::open(path, self.of_bare_moves())?),
        };
        warn(&name, &positions.warnings);
        Ok(Source { name, problems: positions.problems, is_literal })
    }

    /// As [`positions`](Self::positions), for a command that takes one.
    pub(crate) fn game(self, argument: Option<&OsStr>) -> anyhow::Result<Game> {
        let Source { name, mut problems, .. } = self.positions(argument)?;
        if let Some(Problem { line, .. }) = problems.get(1) {
            note!("warning: {name}: line {line}: passed over each position but the first");
        }
        Ok(problems.swap_remove(0).game)
    }

    /// The games of a FILE argument, and what messages call it.
    pub(crate) fn records(self, file: &Path) -> anyhow::Result<(String, Games)> {
        let (name, records) = if file == "-" {
            let records =
                Records::from_reader(io::stdin(), self.of_bare_moves()).context(STANDARD_INPUT)?;
            (STANDARD_INPUT.to_owned(), records)
        } else {
            (file.display().to_string(), Records::open(file, self.of_bare_moves())?)
        };
        Ok((name.clone(), Games { name, records }))
    }

    /// It is `None` if the text is no position, and was more likely meant as a file.
    fn typed(self, text: &str) -> anyhow::Result<Option<Positions>> {
        let start = if text.trim().is_empty() { self.of_new_game() } else { self.of_bare_moves() };
        let is_one_line = text.lines().count() == 1;
        let cause = match Positions::from_text(text, start) {
            Ok(positions) => return Ok(Some(positions)),
            Err(_) if is_one_line && looks_like_a_path(text) => return Ok(None),
            // A board may begin with hyphens, so a mistyped flag ends up here.
            Err(_) if text.starts_with("--") && text.len() < 32 => {
                return Err(wrong_call(format!("there is no flag {text}; --help lists them")));
            }
            Err(TextError { fault, .. }) if is_one_line => fault.to_string(),
            Err(error) => error.to_string(),
        };
        let first_line = text.lines().next().unwrap_or(text);
        Err(wrong_call(format!("{first_line:?} is no file and no position: {cause}")))
    }
}

fn looks_like_a_path(text: &str) -> bool {
    let (path, is_word) = (Path::new(text), |word: &str| word.chars().all(char::is_alphabetic));
    let has_ending = path.extension().and_then(|ending| ending.to_str()).is_some_and(is_word);
    !text.contains([';', '[']) && (path.components().count() > 1 || has_ending)
}

pub(crate) fn warn(name: &str, warnings: &[Warning]) {
    warnings.iter().for_each(|warning| note!("warning: {name}: {warning}"));
}

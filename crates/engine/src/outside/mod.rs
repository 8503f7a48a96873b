//! Other programs as players.

mod gtp;
mod nboard;
mod process;

use std::env;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use flipside_arena::{Clock, Contestant, ParsePlayerError, Player, PlayerError, parse_effort};
use flipside_rules::{Game, Move, Square, SquareSet};

use gtp::Gtp;
use process::{Failure, Process, printable};

const GRHINO: &str = "gtp-rhino";
/// Where Debian puts GRhino, which is often not on the search path.
const GAMES_FOLDER: &str = "/usr/games";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// An outside program. As text it is `gtp:COMMAND`, `nboard:DEPTH:COMMAND` or `grhino:DEPTH`.
///
/// COMMAND is split into words as a shell would, and is never passed to a shell. Each player starts
/// the program for its first move, and again after a failure. The program and its children end when
/// the player is dropped.
///
/// ```
/// let mut ntest: flipside_engine::OutsideEngine = "nboard:8:./ntest x f8".parse()?;
/// ntest.folder = Some("engines/ntest".into());
/// let opponent = ntest.contestant("NTest 8");
/// # Ok::<(), flipside_arena::ParsePlayerError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutsideEngine {
    protocol: Protocol,
    program: PathBuf,
    arguments: Vec<String>,
    /// Its working folder. A relative program path is looked up there first.
    pub folder: Option<PathBuf>,
    /// How long it may take over one answer where there is no clock: 30 seconds, unless this is changed.
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Protocol {
    Gtp,
    NBoard { depth: u32 },
}

impl OutsideEngine {
    /// The contestant that runs one copy of the program for each thread.
    pub fn contestant(self, name: impl Into<String>) -> Contestant {
        Contestant::new(name, move || EnginePlayer { engine: self.clone(), session: None })
    }

    /// Text that changes whenever its moves might. Only GRhino has one: what any other program
    /// reads or starts cannot be known.
    pub fn identity(&self) -> Option<String> {
        let file =
            self.program_path().metadata().ok().filter(|_| self.program == Path::new(GRHINO))?;
        Some(format!("{:?} {} {:?}", self.arguments, file.len(), file.modified().ok()?))
    }

    fn new(protocol: Protocol, command: &str) -> Result<Self, ParsePlayerError> {
        let malformed = |how: &str| ParsePlayerError::Malformed(how.to_owned());
        let words = split_words(command, std::path::MAIN_SEPARATOR)
            .ok_or(malformed("the command has an open quote"))?;
        let (program, arguments) = words.split_first().ok_or(malformed(
            "the command is missing: write gtp:COMMAND or nboard:DEPTH:COMMAND",
        ))?;
        let (program, arguments) = (program.into(), arguments.to_vec());
        Ok(Self { protocol, program, arguments, folder: None, timeout: DEFAULT_TIMEOUT })
    }

    fn start(&self) -> Result<Process, PlayerError> {
        let mut command = Command::new(self.program_path());
        command.args(&self.arguments);
        if let Some(folder) = &self.folder {
            if !folder.is_dir() {
                let folder = folder.display();
                return Err(PlayerError::new(format!("cannot start: {folder} is not a folder")));
            }
            command.current_dir(folder);
        }
        Process::start(command, self.timeout).map_err(|error| {
            let remedy = match error.kind() {
                io::ErrorKind::NotFound if self.program == Path::new(GRHINO) => {
                    "; install GRhino (Debian's package is grhino)"
                }
                io::ErrorKind::NotFound => "; check the path and the engine's folder",
                _ => "",
            };
            PlayerError::new(format!("cannot start: {}: {error}{remedy}", self.program.display()))
        })
    }

    /// Systems disagree on the folder that a relative program path starts from, so it is made whole.
    fn program_path(&self) -> PathBuf {
        let folders: Vec<PathBuf> = if self.program == Path::new(GRHINO) {
            let search_path = env::var_os("PATH").unwrap_or_default();
            env::split_paths(&search_path).chain([GAMES_FOLDER.into()]).collect()
        } else if self.program.components().count() > 1 {
            self.folder.iter().cloned().chain([PathBuf::new()]).collect()
        } else {
            self.folder.iter().cloned().collect()
        };
        let paths = folders.iter().map(|folder| folder.join(&self.program));
        let mut spellings =
            paths.flat_map(|path| [path.with_added_extension(env::consts::EXE_EXTENSION), path]);
        let found = spellings.find(|path| path.is_file());
        found.and_then(|path| std::path::absolute(path).ok()).unwrap_or(self.program.clone())
    }
}

/// As a shell would, except that a backslash escapes nothing where it is the path `separator`.
fn split_words(command: &str, separator: char) -> Option<Vec<String>> {
    // No argument can hold a NUL, so it is free to stand in.
    let words = shlex::split(&command.replace(separator, "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', &separator.to_string())).collect())
}

impl FromStr for OutsideEngine {
    type Err = ParsePlayerError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once(':').unwrap_or((text, "")) {
            ("gtp", command) => Self::new(Protocol::Gtp, command),
            ("nboard", rest) => {
                let (depth, command) = rest.split_once(':').unwrap_or((rest, ""));
                let depth = parse_effort(depth, "depth", 1..=60, "nboard:8:COMMAND")?;
                Self::new(Protocol::NBoard { depth }, command)
            }
            ("grhino", depth) => {
                let n = parse_effort(depth, "depth", 1..=20, "grhino:4")?;
                Self::new(Protocol::Gtp, &format!("{GRHINO} -b 0 -r 0 -m {n} -e {n} -w {n}"))
            }
            _ => Err(ParsePlayerError::Unknown {
                text: text.to_owned(),
                choices: "gtp:COMMAND, nboard:DEPTH:COMMAND or grhino:DEPTH",
            }),
        }
    }
}

struct EnginePlayer {
    engine: OutsideEngine,
    session: Option<(Process, Dialogue)>,
}

enum Dialogue {
    Gtp(Gtp),
    NBoard { has_fractions: bool },
}

impl EnginePlayer {
    /// The running program, which is started if there is none.
    fn take_session(&mut self, stop: &AtomicBool) -> Result<(Process, Dialogue), PlayerError> {
        if let Some(session) = self.session.take() {
            return Ok(session);
        }
        let mut process = self.engine.start()?;
        let greeted = match self.engine.protocol {
            Protocol::Gtp => Gtp::greet(&mut process, stop).map(Dialogue::Gtp),
            Protocol::NBoard { depth } => nboard::greet(&mut process, depth, stop)
                .map(|has_fractions| Dialogue::NBoard { has_fractions }),
        };
        match greeted {
            Ok(dialogue) => Ok((process, dialogue)),
            Err(failure) => Err(PlayerError::new(process.report(failure))),
        }
    }
}

impl Player for EnginePlayer {
    fn new_game(&mut self, _: u64) {
        if let Some((_, Dialogue::Gtp(gtp))) = &mut self.session {
            gtp.new_game();
        }
    }

    fn prepare(&mut self, stop: &AtomicBool) -> Result<(), PlayerError> {
        self.session = Some(self.take_session(stop)?);
        Ok(())
    }

    fn choose(&mut self, game: &Game, stop: &AtomicBool) -> Result<Square, PlayerError> {
        self.ask(game, None, stop)
    }

    fn choose_on_clock(
        &mut self,
        game: &Game,
        clocks: [Clock; 2],
        stop: &AtomicBool,
    ) -> Result<Square, PlayerError> {
        self.ask(game, Some(clocks), stop)
    }
}

impl EnginePlayer {
    fn ask(
        &mut self,
        game: &Game,
        clocks: Option<[Clock; 2]>,
        stop: &AtomicBool,
    ) -> Result<Square, PlayerError> {
        // Engines do not know the open start, so its centre is filled for them.
        let (position, mut moves) = (game.position(), game.position().legal_moves());
        if moves.is_empty() || (position.empties() > 60 && (moves & !SquareSet::CENTER).is_empty())
        {
            return moves.next().ok_or_else(PlayerError::no_move);
        }
        let (mut process, mut dialogue) = self.take_session(stop)?;
        let own = clocks.map(|[own, _]| own);
        let answer = process.within(own.map(|clock| clock.left), |process| match &mut dialogue {
            Dialogue::Gtp(gtp) => gtp.choose(process, game, own, stop),
            Dialogue::NBoard { has_fractions } => {
                nboard::choose(process, game, clocks, *has_fractions, stop)
            }
        });
        if answer.as_ref().is_ok_and(|answer| answer.eq_ignore_ascii_case("resign")) {
            self.session = Some((process, dialogue));
            return Err(PlayerError::resignation());
        }
        match answer.and_then(|answer| legal_square(game, &answer).map_err(Failure::Misbehaved)) {
            Ok(square) => {
                self.session = Some((process, dialogue));
                Ok(square)
            }
            Err(failure) => Err(PlayerError::new(process.report(failure))),
        }
    }
}

/// The square that an engine's answer names, or else what is wrong with the answer.
fn legal_square(game: &Game, answer: &str) -> Result<Square, String> {
    match answer.parse() {
        Ok(Move::Place(square)) if game.position().legal_moves().contains(square) => Ok(square),
        Ok(illegal) => Err(format!("played the illegal move {illegal} in {}", game.board())),
        Err(_) => Err(format!("answered {:?}, which is not a move", printable(answer))),
    }
}

#[cfg(test)]
mod tests {
    use super::split_words;

    #[test]
    fn a_backslash_is_part_of_a_path_on_windows_and_an_escape_elsewhere() {
        let on_windows = split_words(r#""C:\My engines\x.exe" \\host\book"#, '\\').unwrap();
        assert_eq!(on_windows, [r"C:\My engines\x.exe", r"\\host\book"]);
        assert_eq!(split_words(r"./my\ engine -v", '/').unwrap(), ["./my engine", "-v"]);
    }
}

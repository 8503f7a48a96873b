//! The binary game files of WTHOR, the French federation's database.

use std::fs;
use std::path::Path;

use flipside_rules::{Game, Square, Start};

use crate::entry::{Entry, Scores};
use crate::record::play_written;
use crate::warning::Warnings;
use crate::{Fault, Outcome, Record, text};

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;
const PLAYER_BYTES: usize = 20;
const TOURNAMENT_BYTES: usize = 26;
/// Names are indexed by 16 bits, so no real list is longer.
const MAX_NAME_LIST_MIB: usize = 2;

/// What a file's games share.
pub(crate) struct Database {
    promised_games: usize,
    year: u16,
    pub(crate) players: Vec<u8>,
    pub(crate) tournaments: Vec<u8>,
}

impl Database {
    /// Reads the header, or gives `None` if the bytes are not WTHOR's.
    pub(crate) fn recognize(bytes: &[u8]) -> Option<Result<Self, Fault>> {
        let header = bytes.get(..HEADER_BYTES)?;
        let games = u32::from_le_bytes([header[4], header[5], header[6], header[7]]) as usize;
        // The century is a control character, so no text begins like this.
        let dated = matches!(header, [19..=21, 0..=99, 1..=12, 1..=31, ..]);
        let fits = games > 0 && games.checked_mul(GAME_BYTES) == Some(bytes.len() - HEADER_BYTES);
        (dated || fits).then(|| match (header[12], header[13]) {
            _ if games == 0 => Err(Fault::Empty("games: WTHOR keeps those in .wtb files")),
            (0 | 8, 0) => Ok(Self {
                promised_games: games,
                year: index_at(header, 10),
                players: Vec::new(),
                tournaments: Vec::new(),
            }),
            (0 | 8, _) => Err(Fault::Empty("games: this WTHOR file is one of puzzles")),
            (size, _) => Err(Fault::BoardSize(size.to_string())),
        })
    }

    /// Takes names from the lists beside the games, if they are there.
    pub(crate) fn load_names(&mut self, games: &Path) {
        let folder = games.parent().filter(|folder| !folder.as_os_str().is_empty());
        let list = |name: &str| {
            let mut files = fs::read_dir(folder.unwrap_or(Path::new("."))).ok()?.flatten();
            let path = files.find(|file| file.file_name().eq_ignore_ascii_case(name))?.path();
            path.is_file().then(|| text::read_file(&path, MAX_NAME_LIST_MIB).ok())?
        };
        self.players = list("WTHOR.JOU").or_else(|| list("WTH.JOU")).unwrap_or_default();
        self.tournaments = list("WTHOR.TRN").or_else(|| list("WTH.TRN")).unwrap_or_default();
    }

    pub(crate) fn entry(
        &self,
        bytes: &[u8],
        index: usize,
        warnings: &mut Warnings,
    ) -> Option<Entry> {
        warnings.leave_out("theoretical scores", true);
        if index == 0 && self.players.is_empty() {
            warnings.add("the players have no names without the list WTHOR.JOU beside the games");
        }
        Some(Entry { line: None, record: self.game(bytes, index)?, scores: Scores::default() })
    }

    /// The game with this zero-based index. A file that is cut short ends with one fault.
    fn game(&self, bytes: &[u8], index: usize) -> Option<Result<Record, Fault>> {
        let (games, remainder) = bytes[HEADER_BYTES..].as_chunks::<GAME_BYTES>();
        if let Some(game) = games.get(index) {
            return Some(self.read(game));
        }
        let promised = self.promised_games.max(games.len() + usize::from(!remainder.is_empty()));
        (index == games.len() && index < promised).then(|| {
            let reason = format!("the file is cut short after {index} of its {promised} games");
            Err(Fault::invalid(reason + "; copy or download it again"))
        })
    }

    fn read(&self, bytes: &[u8; GAME_BYTES]) -> Result<Record, Fault> {
        let mut game = Game::new(Start::Tournament.board());
        for (&code, ply) in bytes[8..].iter().take_while(|&&code| code != 0).zip(1..) {
            let from_one = |digit: u8| usize::from(digit.wrapping_sub(1));
            let square = Square::new(from_one(code % 10), from_one(code / 10))
                .ok_or_else(|| Fault::invalid(format!("ply {ply}: {code} is no square's code")))?;
            play_written(&mut game, square.into(), ply)?;
        }
        Ok(Record {
            event: name(&self.tournaments, TOURNAMENT_BYTES, index_at(bytes, 0)),
            dark: name(&self.players, PLAYER_BYTES, index_at(bytes, 2)),
            light: name(&self.players, PLAYER_BYTES, index_at(bytes, 4)),
            date: (self.year != 0).then(|| self.year.to_string()),
            ..Record::stating(game, Outcome::from_lead(2.0 * f64::from(bytes[6]) - 64.0))
        })
    }
}

fn index_at(bytes: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([bytes[offset], bytes[offset + 1]])
}

fn name(list: &[u8], width: usize, index: u16) -> Option<String> {
    let field = list.get(HEADER_BYTES..)?.chunks_exact(width).nth(index.into())?;
    text::known(&text::decode_text(field.split(|&byte| byte == 0).next()?))
}

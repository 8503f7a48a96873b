//! Text as people save it.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flipside_rules::Color;
use unicode_normalization::UnicodeNormalization;

use crate::Fault;

pub(crate) const MAX_GAME_MIB: usize = 4;
/// After this many lines of anything else, a file is taken to be of another kind.
pub(crate) const MAX_TITLE_LINES: usize = 20;
/// A longer title or name is not searched for a result or a side.
pub(crate) const MAX_PROSE_BYTES: usize = 4096;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// A regular expression that ignores letter case, and is compiled once.
macro_rules! pattern {
    ($source:literal) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new(concat!("(?i)", $source)).expect("the pattern is valid")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// The text in a file's bytes, with `\n` at the end of its lines.
///
/// The bytes may be UTF-8 or UTF-16, with or without a byte-order mark. Anything else is taken for
/// Latin-1 as Windows extends it.
///
/// ```
/// use flipside_records::decode_text;
///
/// assert_eq!(decode_text(b"Pr\xe9qualif\r\n"), "Préqualif\n");
/// assert_eq!(decode_text(b"\xff\xfef\x005\x00"), "f5");
/// ```
pub fn decode_text(bytes: &[u8]) -> String {
    let mut text = match (utf_16(bytes), str::from_utf8(bytes)) {
        (Some(encoding), _) => encoding.decode(bytes).0.into_owned(),
        (None, Ok(text)) => text.to_owned(),
        (None, Err(_)) => WINDOWS_1252.decode(bytes).0.into_owned(),
    };
    // Files that were joined have marks in the middle too.
    if text.contains(BYTE_ORDER_MARK) {
        text = text.replace(BYTE_ORDER_MARK, "");
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}

/// The byte order, if the bytes begin as UTF-16 does: with a mark, or with ASCII.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xff, 0xfe, ..] | [1..0x80, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..0x80, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The same text in an encoding whose ASCII characters are single bytes, so that it can be cut
/// into games before it is decoded.
pub(crate) fn narrowed(bytes: Vec<u8>) -> Vec<u8> {
    match utf_16(&bytes) {
        Some(encoding) => encoding.decode(&bytes).0.into_owned().into_bytes(),
        None => bytes,
    }
}

/// The lines of narrow text, each with its ending.
pub(crate) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = match text.iter().position(|byte| matches!(byte, b'\n' | b'\r')) {
            Some(end) if text[end..].starts_with(b"\r\n") => end + 2,
            Some(end) => end + 1,
            None => text.len(),
        };
        text.split_off(..length).filter(|line| !line.is_empty())
    })
}

/// The lines, each with its offset.
pub(crate) fn placed_lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    lines(text)
        .scan(0, |offset, line| Some((std::mem::replace(offset, *offset + line.len()), line)))
}

/// A line without its surrounding white space and byte-order mark.
pub(crate) fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line).trim_ascii()
}

/// Whether a line is empty, a comment, a code fence or a rule such as `=====`.
pub(crate) fn is_blank(line: &[u8]) -> bool {
    match trimmed(line) {
        [b'#', b'0'..=b'9', ..] => false,
        [b'#' | b'%', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => true,
        b"--" => false,
        line => !line.utf8_chunks().any(|chunk| chunk.valid().contains(char::is_alphanumeric)),
    }
}

/// Whether a line is blank although it has words.
pub(crate) fn is_comment(line: &[u8]) -> bool {
    matches!(trimmed(line), [b'#' | b'%' | b'/', _, _, ..]) && is_blank(line)
}

/// Refuses a game or a line that is absurdly long.
pub(crate) fn check_length(bytes: &[u8]) -> Result<(), Fault> {
    if bytes.len() > MAX_GAME_MIB << 20 { Err(Fault::TooLarge(MAX_GAME_MIB)) } else { Ok(()) }
}

pub(crate) fn decode_game(bytes: &[u8]) -> Result<String, Fault> {
    check_length(bytes).map(|()| decode_text(bytes))
}

/// The text with ASCII for full-width forms, and a hyphen for any dash.
pub(crate) fn normalized(text: &str) -> Cow<'_, str> {
    let plain = |symbol| match symbol {
        '\u{2010}'..='\u{2015}' | '−' | 'ー' => '-',
        '⁄' => '/',
        other => other,
    };
    if text.is_ascii() { text.into() } else { text.nfkc().map(plain).collect() }
}

/// The letters and digits of a key or a label, in lower case.
pub(crate) fn folded(name: &str) -> String {
    normalized(name).matches(char::is_alphanumeric).collect::<String>().to_lowercase()
}

/// The side that a word or a disc stands for.
pub(crate) fn side_named(word: &str) -> Option<Color> {
    let is_any = |names: [&str; 4]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    match word {
        _ if word == "*" || is_any(["black", "dark", "b", "x"]) => Some(Color::Dark),
        _ if is_any(["white", "light", "w", "o"]) => Some(Color::Light),
        _ => None,
    }
}

/// A name on one line, with nothing that a terminal would obey.
pub(crate) fn printable(name: &str) -> String {
    name.replace(char::is_control, " ").trim().to_owned()
}

/// A name as read. Writers put question marks for what they do not know.
pub(crate) fn known(name: &str) -> Option<String> {
    let name = printable(name);
    (!name.trim_matches(['?', '.', ' ']).is_empty()).then_some(name)
}

/// The start of a value, for an error message.
pub(crate) fn excerpt(value: &str) -> String {
    printable(&value.chars().take(20).collect::<String>())
}

/// Reads a file or pipe of at most `max_mib` MiB.
pub(crate) fn read_file(path: &Path, max_mib: usize) -> Result<Vec<u8>, Fault> {
    let file = File::open(path).map_err(Fault::Read)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    read_all(file, size, max_mib)
}

/// Reads at most `max_mib` MiB, and nothing if the `expected` size is already more.
pub(crate) fn read_all(reader: impl Read, expected: u64, max_mib: usize) -> Result<Vec<u8>, Fault> {
    let limit = (max_mib as u64) << 20;
    if expected > limit {
        return Err(Fault::TooLarge(max_mib));
    }
    let mut bytes = Vec::with_capacity(expected as usize);
    reader.take(limit + 1).read_to_end(&mut bytes).map_err(Fault::Read)?;
    if bytes.len() as u64 > limit { Err(Fault::TooLarge(max_mib)) } else { Ok(bytes) }
}

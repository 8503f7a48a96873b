//! The envelope around every binary file, and the only code that knows of bincode.
//!
//! | Bytes | Field, little-endian |
//! |---|---|
//! | 8 | magic |
//! | 4 | format version |
//! | 4 | CRC-32 of the payload |
//! | 8 | length of the payload |
//! | … | payload: bincode with fixed-width integers |

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use bincode::config::{Config, legacy};
use bincode::error::DecodeError;
use crc::{CRC_32_ISO_HDLC, Crc, Table};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Fault, FileError, write_atomically};

const HEADER_BYTES: usize = 24;
const PEEKED_BYTES: u64 = 256;
const MAX_PAYLOAD_BYTES: usize = 1 << 30;
static CRC_32: Crc<u32, Table<16>> = Crc::<u32, Table<16>>::new(&CRC_32_ISO_HDLC);

/// One kind of stored file.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    name: &'static str,
    magic: [u8; 8],
    version: u32,
    oldest_version: u32,
    max_payload_bytes: usize,
}

impl Format {
    /// A format that messages call `name`, whose files start with `magic`.
    pub const fn new(name: &'static str, magic: [u8; 8], version: u32) -> Self {
        Self { name, magic, version, oldest_version: version, max_payload_bytes: MAX_PAYLOAD_BYTES }
    }

    /// The same format for payloads of at most so many MiB, in place of 1024. A larger file is
    /// refused by its header alone.
    #[must_use]
    pub const fn with_limit(self, mib: u16) -> Self {
        Self { max_payload_bytes: (if mib < 1024 { mib as usize } else { 1024 }) << 20, ..self }
    }

    /// The same format, which also reads files from `version` on. It suits a change that leaves old
    /// payloads as they are, such as a new variant at the end of an enum.
    #[doc(hidden)]
    #[must_use]
    pub const fn also_reading_from(self, version: u32) -> Self {
        Self { oldest_version: version, ..self }
    }

    /// The version that this build writes.
    pub const fn version(&self) -> u32 {
        self.version
    }

    /// The bytes of a file that holds `value`.
    ///
    /// # Errors
    /// If they would be too many to read back.
    pub fn encode(&self, value: &impl Serialize) -> Result<Vec<u8>, Fault> {
        let mut bytes = vec![0; HEADER_BYTES];
        bincode::serde::encode_into_std_write(value, &mut bytes, encoding())
            .map_err(|error| Fault::Write(std::io::Error::other(error)))?;
        let (header, payload) = bytes.split_at_mut(HEADER_BYTES);
        if payload.len() > self.max_payload_bytes {
            return Err(Fault::TooLarge(self.max_payload_bytes));
        }
        header[..8].copy_from_slice(&self.magic);
        header[8..12].copy_from_slice(&self.version.to_le_bytes());
        header[12..16].copy_from_slice(&CRC_32.checksum(payload).to_le_bytes());
        header[16..].copy_from_slice(&(payload.len() as u64).to_le_bytes());
        Ok(bytes)
    }

    /// The value in a file's bytes.
    ///
    /// # Errors
    /// If they are foreign, too new, truncated or corrupt.
    pub fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, Fault> {
        let Header { checksum, length, .. } = self.header(bytes)?;
        let payload = &bytes[HEADER_BYTES..];
        if payload.len() < length {
            return Err(Fault::Truncated(bytes.len()));
        }
        if payload.len() > length || CRC_32.checksum(payload) != checksum {
            return Err(Fault::Corrupt("its checksum does not match".to_owned()));
        }
        // Borrowing makes a string that claims a huge length fail before it is allocated.
        let decoded = bincode::serde::borrow_decode_from_slice(payload, encoding());
        decoded.map(|(value, _)| value).map_err(|error| {
            Fault::Corrupt(match error {
                DecodeError::OtherString(reason) => reason,
                _ => "its contents do not fit its format".to_owned(),
            })
        })
    }

    /// Writes `value` to a file, atomically.
    ///
    /// # Errors
    /// As [`encode`](Self::encode) and [`write_atomically`].
    pub fn save(&self, path: &Path, value: &impl Serialize) -> Result<(), FileError> {
        write_atomically(path, &self.encode(value).map_err(|fault| fault.at(path))?)
    }

    /// Reads the value in a file.
    ///
    /// # Errors
    /// If the file cannot be read, and as [`decode`](Self::decode).
    pub fn load<T: DeserializeOwned>(&self, path: &Path) -> Result<T, FileError> {
        self.load_with_version(path).map(|(value, _)| value)
    }

    /// As [`load`](Self::load), with the file's version.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_with_version<T: DeserializeOwned>(
        &self,
        path: &Path,
    ) -> Result<(T, u32), FileError> {
        let decode = |bytes: Vec<u8>| Ok((self.decode(&bytes)?, self.header(&bytes)?.version));
        self.read(path).and_then(decode).map_err(|fault| fault.at(path))
    }

    /// Adds `value` to a file of several, each in its own envelope.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn append(&self, path: &Path, value: &impl Serialize) -> Result<(), FileError> {
        let bytes = self.encode(value).map_err(|fault| fault.at(path))?;
        let file = File::options().append(true).open(path);
        file.and_then(|mut file| file.write_all(&bytes))
            .map_err(|error| Fault::Write(error).at(path))
    }

    /// Reads a file that was [saved](Self::save) and then [added to](Self::append). A last addition
    /// that a crash has cut short is left out.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_all<T: DeserializeOwned>(&self, path: &Path) -> Result<Vec<T>, FileError> {
        let read = || {
            let (mut file, mut values) =
                (BufReader::new(File::open(path).map_err(Fault::Read)?), Vec::new());
            loop {
                match self.read_one(&mut file, 0, 0).and_then(|bytes| self.decode(&bytes)) {
                    Ok(value) => values.push(value),
                    Err(Fault::Truncated(_)) if !values.is_empty() => return Ok(values),
                    Err(fault) => return Err(fault),
                }
            }
        };
        read().map_err(|fault| fault.at(path))
    }

    /// Reads the value with which a file's payload begins, and does not check the rest.
    ///
    /// # Errors
    /// If the file cannot be read, or is foreign, too new or too short.
    pub fn peek<T: DeserializeOwned>(&self, path: &Path) -> Result<T, Fault> {
        let (file, mut bytes) = (File::open(path).map_err(Fault::Read)?, Vec::new());
        file.take(PEEKED_BYTES).read_to_end(&mut bytes).map_err(Fault::Read)?;
        self.header(&bytes)?;
        let decoded = bincode::serde::borrow_decode_from_slice(&bytes[HEADER_BYTES..], encoding());
        decoded.map(|(value, _)| value).map_err(|_| Fault::Truncated(bytes.len()))
    }

    /// Checks the header first, so that a large foreign file is refused without being read.
    fn read(&self, path: &Path) -> Result<Vec<u8>, Fault> {
        let file = File::open(path).map_err(Fault::Read)?;
        let size = file.metadata().map_or(0, |file| file.len());
        // One byte more shows whether the file goes on.
        self.read_one(&mut &file, size, 1)
    }

    /// The next envelope, and up to `extra` bytes after it.
    fn read_one(&self, file: &mut impl Read, file_size: u64, extra: u64) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        file.take(HEADER_BYTES as u64).read_to_end(&mut bytes).map_err(Fault::Read)?;
        let length = self.header(&bytes)?.length as u64;
        // Growing by doubling could take twice the room, and the header alone may lie.
        let size = file_size.min(length) + extra;
        bytes.try_reserve_exact(size as usize).map_err(|error| Fault::Read(error.into()))?;
        file.take(length + extra).read_to_end(&mut bytes).map_err(Fault::Read)?;
        Ok(bytes)
    }

    fn header(&self, bytes: &[u8]) -> Result<Header, Fault> {
        if !self.magic.starts_with(&bytes[..bytes.len().min(8)]) {
            return Err(Fault::Foreign(self.name));
        }
        let header = bytes.get(..HEADER_BYTES).ok_or(Fault::Truncated(bytes.len()))?;
        let number = |field: &[u8]| field.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
        let (found, length) = (number(&header[8..12]) as u32, number(&header[16..]));
        if found > self.version {
            return Err(Fault::TooNew { found, known: self.version });
        }
        if found < self.oldest_version {
            return Err(Fault::Older { found, known: self.version });
        }
        if length > self.max_payload_bytes as u64 {
            return Err(Fault::TooLarge(self.max_payload_bytes));
        }
        Ok(Header {
            version: found,
            checksum: number(&header[12..16]) as u32,
            length: length as usize,
        })
    }
}

struct Header {
    version: u32,
    checksum: u32,
    length: usize,
}

fn encoding() -> impl Config {
    legacy().with_limit::<MAX_PAYLOAD_BYTES>()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format::new("test file", *b"TESTFILE", 2);

    fn error(bytes: &[u8]) -> String {
        FORMAT.decode::<String>(bytes).unwrap_err().to_string()
    }

    #[test]
    fn every_truncation_and_every_flipped_bit_is_noticed() {
        let bytes = FORMAT.encode(&"some payload").unwrap();
        for length in 0..bytes.len() {
            assert!(error(&bytes[..length]).contains("cut short"));
        }
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(FORMAT.decode::<String>(&damaged).is_err(), "bit {bit}");
        }
    }

    #[test]
    fn foreign_newer_and_older_files_are_told_apart() {
        assert_eq!(error(b"hello"), "is not a Flipside test file");
        let newer = Format::new("test file", *b"TESTFILE", 3).encode(&"").unwrap();
        assert!(error(&newer).contains("version 3, but this Flipside reads up to 2"));
        let older = Format::new("test file", *b"TESTFILE", 1).encode(&"").unwrap();
        assert!(matches!(FORMAT.decode::<String>(&older), Err(Fault::Older { found: 1, .. })));
    }

    #[test]
    fn a_payload_past_the_limit_is_neither_written_nor_read() {
        let (small, text) = (FORMAT.with_limit(1), "x".repeat(1 << 20));
        assert!(matches!(small.encode(&text), Err(Fault::TooLarge(1_048_576))));
        let header = &FORMAT.encode(&text).unwrap()[..HEADER_BYTES];
        assert!(matches!(small.decode::<String>(header), Err(Fault::TooLarge(1_048_576))));
    }

    #[test]
    fn a_length_beyond_the_file_is_corruption() {
        assert!(error(&FORMAT.encode(&(1_u64 << 29)).unwrap()).contains("corrupt"));
    }

    #[test]
    fn a_failed_save_names_the_file_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("taken");
        std::fs::create_dir(&path).unwrap();
        let message = FORMAT.save(&path, &"text").unwrap_err().to_string();
        assert!(message.contains("taken cannot be written"), "{message}");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

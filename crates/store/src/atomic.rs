//! Replacing a file in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use crate::{Fault, FileError};

const UNFINISHED_PREFIX: &str = ".flipside-unfinished-";
const MAX_COMPARED_BYTES: u64 = 256 << 20;
const RENAME_RETRIES: u32 = 100;
const RENAME_PAUSE: Duration = Duration::from_millis(20);

/// Writes `bytes` beside `path`, flushes them to the disk and renames them into place.
///
/// # Errors
/// If any step fails. A file that was at `path` is then unchanged.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    fill_atomically(path, |file| file.write_all(bytes))
}

/// Checks that writing `path` loses nothing: it is missing or empty, or `is_replaceable` says so of
/// its bytes.
///
/// # Errors
/// If it holds anything else.
pub fn check_replaceable(
    path: &Path,
    is_replaceable: impl FnOnce(&[u8]) -> bool,
) -> Result<(), FileError> {
    match path.metadata() {
        Ok(file) if file.is_file() && file.len() > 0 => {
            let bytes = (file.len() <= MAX_COMPARED_BYTES).then(|| fs::read(path).ok()).flatten();
            bytes
                .filter(|bytes| is_replaceable(bytes))
                .map(drop)
                .ok_or_else(|| Fault::Occupied.at(path))
        }
        _ => Ok(()),
    }
}

/// As [`write_atomically`], for contents that `fill` writes piece by piece.
pub fn fill_atomically(
    path: &Path,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<(), FileError> {
    fill_and_rename(path, fill).map_err(|error| Fault::Write(error).at(path))
}

fn fill_and_rename(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // `create_new` gives the usual permissions, where a plain temporary file would be private.
    let mut file = tempfile::Builder::new()
        .prefix(UNFINISHED_PREFIX)
        .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
    fill(file.as_file_mut())?;
    file.as_file().sync_all()?;
    let mut unfinished = file.into_temp_path();
    rename(&unfinished, path)?;
    unfinished.disable_cleanup(true);
    Ok(())
}

/// Windows refuses while a reader or a virus scanner holds either file, which is seldom for long.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
    };
    for _ in 0..RENAME_RETRIES {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) => std::thread::sleep(RENAME_PAUSE),
            outcome => return outcome,
        }
    }
    fs::rename(from, to)
}

/// Deletes what killed writers left in `folder`. Call it only while nobody writes there.
pub fn remove_unfinished_writes(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED_PREFIX) {
            // A leftover that stays only takes up space.
            let _ = fs::remove_file(entry.path());
        }
    }
}

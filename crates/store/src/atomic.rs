//! Replacing a file in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::{Fault, FileError};

const UNFINISHED_PREFIX: &str = ".flipside-unfinished-";

/// Writes `bytes` beside `path`, flushes them to the disk and renames them into place.
///
/// # Errors
/// If any step fails. A file that was at `path` is then unchanged.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    write_and_rename(path, bytes).map_err(|error| Fault::Write(error).at(path))
}

fn write_and_rename(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    // `create_new` gives the usual permissions, where a plain temporary file would be private.
    let mut file = tempfile::Builder::new()
        .prefix(UNFINISHED_PREFIX)
        .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failed| failed.error)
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

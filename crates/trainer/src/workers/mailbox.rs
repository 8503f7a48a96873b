//! The folders that a batch passes through.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use flipside_store::{Fault, FileError, remove_unfinished_writes};

use super::batch::{Batch, BatchName, FORMAT};
use super::intake::Receipts;

pub(crate) const FOLDER: &str = "workers";

#[derive(Clone)]
pub(crate) struct Mailbox {
    inbox: PathBuf,
    received: PathBuf,
    set_aside: PathBuf,
}

/// What a folder holds.
#[derive(Default)]
pub(super) struct Listing {
    /// Those of the oldest net first.
    pub(super) batches: Vec<BatchName>,
    pub(super) foreign: Vec<PathBuf>,
}

impl Mailbox {
    /// Deletes the trainer's own files, and the folders that this leaves empty.
    pub(crate) fn remove(&self) {
        let folder = self.inbox.parent().unwrap_or(&self.inbox);
        for name in ["bulletin.bin", "champion.flip"] {
            let _ = fs::remove_file(folder.join(name));
        }
        for folder in [&self.inbox, &self.received, &self.set_aside, folder] {
            let _ = fs::remove_dir(folder);
        }
    }
    pub(crate) fn of(run: &Path) -> Self {
        let [inbox, received, set_aside] =
            ["inbox", "received", "set-aside"].map(|name| run.join(FOLDER).join(name));
        Self { inbox, received, set_aside }
    }

    /// Opens the inbox, and puts back in it each received batch that `receipts` does not include.
    pub(crate) fn rewind(&self, receipts: &Receipts) -> Result<(), FileError> {
        self.open()?;
        for name in list(&self.received)?.unwrap_or_default().batches {
            if receipts.settled_in(name).is_none() {
                rename(&self.received.join(name.to_string()), &self.waiting_path(name))?;
            }
        }
        Ok(())
    }

    pub(super) fn open(&self) -> Result<(), FileError> {
        create(&self.inbox)
    }

    /// Removes the inbox if it is empty, after which nothing can be handed in. Says whether it did.
    pub(super) fn close(&self) -> bool {
        remove_unfinished_writes(&self.inbox);
        fs::remove_dir(&self.inbox).is_ok() || !self.inbox.exists()
    }

    /// Says whether the inbox was open.
    pub(super) fn hand_in(&self, batch: &Batch) -> Result<bool, FileError> {
        Ok(unless_gone(FORMAT.save(&self.waiting_path(batch.name), batch))?.is_some())
    }

    /// `None` if the inbox is closed.
    pub(super) fn waiting(&self) -> Result<Option<Listing>, FileError> {
        list(&self.inbox)
    }

    /// Takes a batch out of the inbox, and gives its new path unless it had vanished.
    pub(super) fn receive(&self, name: BatchName) -> Result<Option<PathBuf>, FileError> {
        let path = self.received.join(name.to_string());
        create(&self.received)?;
        // NFS may say that a file is missing after it has renamed it.
        unless_gone(rename(&self.waiting_path(name), &path))?;
        Ok(path.is_file().then_some(path))
    }

    pub(super) fn waiting_path(&self, name: BatchName) -> PathBuf {
        self.inbox.join(name.to_string())
    }

    /// Moves a file aside, and gives its new path unless it had vanished.
    pub(super) fn move_aside(&self, path: &Path) -> Result<Option<PathBuf>, FileError> {
        let place = self.place_aside(path)?;
        Ok(unless_gone(rename(path, &place))?.map(|()| place))
    }

    /// Keeps a copy of a received batch. The batch itself stays, so that a trainer which goes back
    /// to an earlier state counts it again.
    pub(super) fn copy_aside(&self, path: &Path) -> Result<PathBuf, FileError> {
        let place = self.place_aside(path)?;
        // A link also keeps a file that cannot be read.
        let is_kept = fs::hard_link(path, &place).is_ok() || fs::copy(path, &place).is_ok();
        Ok(if is_kept { place } else { path.to_owned() })
    }

    /// A path that replaces nothing.
    fn place_aside(&self, path: &Path) -> Result<PathBuf, FileError> {
        create(&self.set_aside)?;
        let plain = self.set_aside.join(path.file_name().unwrap_or_default());
        let numbered = (2_u64..).map(|number| plain.with_added_extension(number.to_string()));
        let mut places = std::iter::once(plain.clone()).chain(numbered);
        Ok(places.find(|place| place.symlink_metadata().is_err()).expect("numbers do not run out"))
    }

    /// Deletes the batches that the state of generation `oldest` includes.
    pub(crate) fn prune(&self, receipts: &Receipts, oldest: u32) -> Result<(), FileError> {
        for name in list(&self.received)?.unwrap_or_default().batches {
            if receipts.settled_in(name).is_some_and(|generation| generation <= oldest) {
                // The next generation tries again.
                let _ = fs::remove_file(self.received.join(name.to_string()));
            }
        }
        Ok(())
    }
}

/// Hidden files are left out: they are writes under way, or the file system's own.
fn list(folder: &Path) -> Result<Option<Listing>, FileError> {
    let entries = fs::read_dir(folder).map_err(|error| Fault::Read(error).at(folder));
    let Some(entries) = unless_gone(entries)? else { return Ok(None) };
    let mut listing = Listing::default();
    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        match (BatchName::parse(&name), entry.file_type()) {
            (Some(name), Ok(kind)) if kind.is_file() => listing.batches.push(name),
            (_, Ok(_)) if !name.starts_with('.') => listing.foreign.push(entry.path()),
            _ => {}
        }
    }
    listing.batches.sort_unstable();
    Ok(Some(listing))
}

pub(super) fn create(folder: &Path) -> Result<(), FileError> {
    fs::create_dir_all(folder).map_err(|error| Fault::Write(error).at(folder))
}

fn rename(from: &Path, to: &Path) -> Result<(), FileError> {
    fs::rename(from, to).map_err(|error| Fault::Write(error).at(to))
}

/// `None` if a file is not there, or another machine has just removed it.
pub(super) fn unless_gone<T>(result: Result<T, FileError>) -> Result<Option<T>, FileError> {
    match result {
        Err(FileError { fault: Fault::Read(cause) | Fault::Write(cause), .. })
            if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle) =>
        {
            Ok(None)
        }
        result => result.map(Some),
    }
}

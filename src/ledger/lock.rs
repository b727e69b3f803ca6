//! The lock on a ledger.
//!
//! A lock only saves work. Without one, two writers may repeat a chunk or spoil a line, but each
//! line has its own checksum and a chunk counts once, so no total can be wrong.

use super::fail::{Result, bail};
use crate::files::{folder_of, real_path};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The right to write a ledger. It is held on a hidden file beside that, since on Windows and CIFS
/// a lock keeps readers out.
#[derive(Debug)]
pub struct Lock(File, PathBuf);

fn lock_path(ledger: &Path) -> PathBuf {
    let ledger = real_path(ledger);
    folder_of(&ledger).join(format!(".{}.lock", ledger.file_name().unwrap_or_default().display()))
}

impl Lock {
    /// Where the file system has no locks, it adds a warning instead.
    pub fn take(ledger: &Path, warnings: &mut Vec<String>) -> Result<Option<Self>> {
        let path = lock_path(ledger);
        let attempt = || -> std::result::Result<File, TryLockError> {
            let file = File::options().read(true).append(true).create(true).open(&path);
            let file = file.map_err(TryLockError::Error)?;
            file.try_lock().map(|()| file)
        };
        // `is_being_written` holds it for a moment. A run that ends meanwhile deletes the file.
        let later = |_| {
            std::thread::sleep(Duration::from_millis(100));
            attempt()
        };
        match attempt().or_else(later) {
            Ok(file) => return Ok(Some(Self(file, path))),
            Err(TryLockError::WouldBlock) => {
                bail!("another run is writing it: wait for that one, or name another file")
            }
            Err(TryLockError::Error(error)) => warnings.push(format!(
                "{} cannot be locked ({error}): a second run on it would waste work",
                ledger.display()
            )),
        }
        Ok(None)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.1);
        // A forked child may still have the file open.
        let _ = self.0.unlock();
    }
}

/// Whether a run holds this ledger's lock, as far as this machine can see.
pub fn is_being_written(ledger: &Path) -> bool {
    let is_held = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
    File::open(lock_path(ledger)).is_ok_and(is_held)
}

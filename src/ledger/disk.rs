//! What a ledger needs of a file system: locks, syncs, and replacing a file whole.
//!
//! A lock only saves work. Without one, two writers may repeat a chunk or spoil a line, but each
//! line has its own checksum and a chunk counts once, so no total can be wrong.

use super::fail::{Result, bail};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The folder that holds a file.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that a path names, which need not exist yet. A link to it stays a link.
pub fn real_path(path: &Path) -> PathBuf {
    let path = path.read_link().map_or(path.into(), |link| folder_of(path).join(link));
    let in_folder = || Some(folder_of(&path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
}

/// The right to write a ledger. It is held on a hidden file beside that, since on Windows and CIFS
/// a lock keeps readers out.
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

pub fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On macOS that asks the drive to empty its cache, which a network share refuses.
    #[cfg(target_vendor = "apple")]
    let synced = synced.or_else(|_| Ok(nix::unistd::fsync(file)?));
    synced
}

/// The file keeps its permissions, and has either its old content or all of the new.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let target = real_path(path);
    let create = |path: &Path| File::create_new(path);
    let new = tempfile::Builder::new().make_in(folder_of(&target), create)?;
    if let Ok(about) = target.metadata() {
        new.as_file().set_permissions(about.permissions())?;
    }
    let mut out = BufWriter::new(new.as_file());
    write(&mut out)?;
    sync(out.into_inner()?)?;
    Ok(new.persist(target).map(drop)?)
}

//! Writing files so that a kill or a power cut loses nothing, as ledgers and saved timings need.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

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

pub(crate) fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On macOS that asks the drive to empty its cache, which a network share refuses.
    #[cfg(target_vendor = "apple")]
    let synced = synced.or_else(|_| Ok(nix::unistd::fsync(file)?));
    synced
}

/// Writes a file anew. It keeps its permissions, and has either its old content or all of the new.
/// # Errors
/// If the system or `write` fails. The file is then as it was.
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

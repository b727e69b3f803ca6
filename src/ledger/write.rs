//! Appending to a ledger, and keeping the work if its file is taken away.

use super::fail::{Result, Within, bail, ensure};
use super::lock::Lock;
use super::read::Ending;
use super::{Entry, Ledger, Shard, Spec};
use crate::files;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// A line reaches the disk within twice this time.
pub const SYNC_EVERY: Duration = Duration::from_secs(20);

/// An open ledger.
#[derive(Debug)]
pub struct Writer {
    pub ledger: Ledger,
    file: File,
    pub lock: Option<Lock>,
    path: PathBuf,
    /// The file's length, if nothing else has touched it.
    length: u64,
    synced: Instant,
}

impl Writer {
    /// Creates the ledger, or resumes it. Any other file is left as it is.
    pub fn open(path: &Path, spec: &Spec, shard: Shard) -> Result<Self> {
        let locked = || {
            ensure!(
                !path.exists() || path.is_file(),
                "it is not a regular file: name one for the ledger"
            );
            let mut warnings = Vec::new();
            let lock = Lock::take(path, &mut warnings)?;
            let mut writer = Self::open_unlocked(path, spec, shard)?;
            writer.ledger.warnings.extend(warnings);
            Ok(Self { lock, ..writer })
        };
        locked().in_file(path)
    }

    fn open_unlocked(path: &Path, spec: &Spec, shard: Shard) -> Result<Self> {
        // Appending keeps two writers' lines apart, but Windows could then drop no torn line.
        let mut options = File::options();
        let mut file = options.read(true).write(true).append(cfg!(unix)).create(true).open(path)?;
        let (line, mut start) = (spec.line(shard), Vec::new());
        (&file).take(line.len() as u64).read_to_end(&mut start)?;
        let ledger = if start.len() < line.len() && line.as_bytes().starts_with(&start) {
            // A new file, or one whose run was killed while it wrote this same header.
            file.write_all(&line.as_bytes()[start.len()..])?;
            files::sync(&file)?;
            // Some systems cannot sync a folder. They save the new name by themselves.
            let _ = File::open(files::folder_of(path)).and_then(|folder| folder.sync_all());
            Ledger::new(spec.clone(), shard)
        } else {
            file.rewind()?;
            let (ledger, ending) = Ledger::parse(BufReader::new(&file), path)?;
            ledger.check_is(spec, shard)?;
            match ending {
                Ending::Clean => {}
                Ending::NeedsNewline => file.write_all(b"\n")?,
                Ending::Torn(bytes) => {
                    let end = file.stream_position()? - bytes;
                    file.set_len(end)?;
                    file.seek(SeekFrom::End(0))?;
                }
            }
            ledger
        };
        let length = file.metadata()?.len();
        Ok(Self { ledger, length, file, lock: None, path: path.into(), synced: Instant::now() })
    }

    /// Records a chunk, if there is one, and looks after the file.
    pub fn take(&mut self, entry: Option<Entry>) -> Result<()> {
        let is_untouched = self.path.metadata().is_ok_and(|about| about.len() == self.length);
        let line = entry
            .as_ref()
            .filter(|it| !self.ledger.has(it))
            .map(|it| it.line(self.ledger.spec.seed()));
        entry.map_or(Ok(()), |entry| self.ledger.add(entry))?;
        match is_untouched.then(|| self.append(&line.unwrap_or_default())) {
            // NFS says this of a file that another node has deleted, while its name still seems good.
            Some(Err(error)) if error.kind() == io::ErrorKind::StaleNetworkFileHandle => {
                self.restore()
            }
            Some(appended) => Ok(appended?),
            None => self.restore(),
        }
    }

    fn append(&mut self, line: &str) -> io::Result<()> {
        self.length += line.len() as u64;
        self.file.write_all(line.as_bytes())?;
        if self.synced.elapsed() >= SYNC_EVERY {
            files::sync(&self.file)?;
            self.synced = Instant::now();
        }
        Ok(())
    }

    /// Makes sure that the file at the path has every record, whatever became of it.
    pub fn restore(&mut self) -> Result<()> {
        let reopened = Self::open_unlocked(&self.path, &self.ledger.spec, self.ledger.shard);
        let mut reopened = match reopened.in_file(&self.path) {
            Ok(reopened) => reopened,
            Err(error) => {
                let rescued = self.rescue().within(&error)?;
                bail!("{error}; the work so far is saved in {}", rescued.display());
            }
        };
        let lost = Vec::from_iter(self.ledger.entries().filter(|it| !reopened.ledger.has(it)));
        for &entry in &lost {
            reopened.append(&entry.line(self.ledger.spec.seed()))?;
            reopened.ledger.add(entry.clone())?;
        }
        files::sync(&reopened.file)?;
        let warning = format!(
            "{} was changed or deleted during the run; it has all the work again",
            self.path.display()
        );
        if !lost.is_empty() && !self.ledger.warnings.contains(&warning) {
            self.ledger.warnings.push(warning);
        }
        reopened.ledger.warnings = std::mem::take(&mut self.ledger.warnings);
        *self = Self { lock: self.lock.take(), ..reopened };
        Ok(())
    }

    /// Writes every record to a new file beside the path, or else among the temporary files.
    fn rescue(&self) -> io::Result<PathBuf> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("rescued-").suffix(".ledger");
        let file =
            builder.tempfile_in(files::folder_of(&self.path)).or_else(|_| builder.tempfile());
        let (file, path) = file?.keep()?;
        let mut out = BufWriter::new(file);
        self.ledger.write_all(self.ledger.shard, &mut out)?;
        files::sync(&out.into_inner()?)?;
        Ok(path)
    }
}

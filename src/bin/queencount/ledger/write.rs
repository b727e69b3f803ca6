//! Appending to a ledger, and keeping the work if its file is taken away.
//!
//! A lock only saves work. Without one, two writers may repeat a chunk or spoil a line, but each
//! line has its own checksum and a chunk counts once, so no total can be wrong.

use super::read::Ending;
use super::{Entry, Header, Ledger, Origin};
use crate::files;
use anyhow::{Context, Result, bail, ensure};
use cpu_time::ProcessTime;
use queencount::{Control, Finished, Job};
use rayon::ThreadPool;
use std::fs::{File, TryLockError};
use std::io::{BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A line reaches the disk within twice this time.
const SYNC_EVERY: Duration = Duration::from_secs(20);

/// An open ledger. Its lock lasts as long as it does.
pub struct Writer {
    pub ledger: Ledger,
    pub(super) file: File,
    path: PathBuf,
    /// The file's length, if nothing else has touched it.
    length: u64,
}

/// Returns a warning if the file system has no locks.
pub(super) fn lock(file: &File, path: &Path) -> Result<Option<String>> {
    match file.try_lock() {
        Ok(()) => Ok(None),
        Err(TryLockError::WouldBlock) => {
            bail!("another run is writing it: wait for that one, or name another file")
        }
        Err(TryLockError::Error(error)) => Ok(Some(format!(
            "warning: {} cannot be locked ({error}): a second run on it would waste work",
            path.display()
        ))),
    }
}

impl Writer {
    /// Creates the ledger, or resumes it. Any other file is left as it is.
    pub fn open(path: &Path, header: &Header) -> Result<Self> {
        Self::try_open(path, header).with_context(|| path.display().to_string())
    }

    fn try_open(path: &Path, header: &Header) -> Result<Self> {
        ensure!(
            !path.exists() || path.is_file(),
            "it is not a plain file: name one for the ledger"
        );
        // Appending keeps two writers' lines apart, but Windows could then drop no torn line.
        let mut options = File::options();
        let mut file = options.read(true).write(true).append(cfg!(unix)).create(true).open(path)?;
        let warning = lock(&file, path)?;
        let (line, mut start) = (header.line(), Vec::new());
        (&file).take(line.len() as u64).read_to_end(&mut start)?;
        let mut ledger = if start.len() < line.len() && line.as_bytes().starts_with(&start) {
            // A new file, or one whose run was killed while it wrote this same header.
            file.write_all(&line.as_bytes()[start.len()..])?;
            file.sync_all()?;
            // Some systems cannot sync a folder. They save the new name by themselves.
            let _ = File::open(files::folder_of(path)).and_then(|folder| folder.sync_all());
            Ledger::new(header.clone())
        } else {
            Self::resume(&mut file, path, header)?
        };
        ledger.warnings.extend(warning);
        Ok(Self { ledger, length: file.metadata()?.len(), file, path: path.into() })
    }

    /// Reads the file, and leaves it ready for another line.
    fn resume(file: &mut File, path: &Path, header: &Header) -> Result<Ledger> {
        file.rewind()?;
        let (ledger, ending) = Ledger::parse(BufReader::new(&*file), &path.display().to_string())?;
        ledger.header.check_is(header)?;
        match ending {
            Ending::Clean => {}
            Ending::NeedsNewline => file.write_all(b"\n")?,
            Ending::Torn(bytes) => {
                let end = file.stream_position()? - bytes;
                file.set_len(end)?;
                file.seek(SeekFrom::End(0))?;
            }
        }
        Ok(ledger)
    }

    /// Counts the chunks and records each. One thread does all the writing, so lines never mix.
    pub fn record(
        &mut self,
        job: &Job,
        chunks: &[usize],
        pool: &ThreadPool,
        control: &Control,
    ) -> Result<()> {
        let (sender, finished) = mpsc::channel();
        let mut counted = Ok(());
        let origin = Rc::new(Origin::this_run(job));
        pool.in_place_scope(|scope| {
            // A send fails only after a failed write, which has cancelled the count.
            let report = move |chunk: Finished| sender.send(chunk).unwrap_or_default();
            scope.spawn(|_| counted = job.run(chunks.iter().copied(), control, report));
            self.append_all(&finished, &origin).inspect_err(|_| control.cancel())
        })
        .context("cannot write the ledger")?;
        Ok(counted?)
    }

    fn append_all(&mut self, finished: &Receiver<Finished>, origin: &Rc<Origin>) -> Result<()> {
        let mut synced = Instant::now();
        let mut spent = ProcessTime::now();
        loop {
            let received = finished.recv_timeout(SYNC_EVERY);
            let is_touched = self.path.metadata().map_or(true, |about| about.len() != self.length);
            if let Ok(Finished { chunk, subtotal, elapsed, .. }) = received {
                let before = std::mem::replace(&mut spent, ProcessTime::now());
                let entry = Entry {
                    chunk,
                    value: subtotal,
                    seconds: as_recorded(elapsed),
                    cpu_seconds: Some(as_recorded(spent.duration_since(before))),
                    origin: origin.clone(),
                };
                if !is_touched {
                    self.append(&entry)?;
                }
                self.ledger.add(entry)?;
            }
            if matches!(received, Err(RecvTimeoutError::Disconnected)) {
                // A change in place may have kept the length.
                return self.restore();
            }
            if is_touched {
                self.restore()?;
            } else if synced.elapsed() >= SYNC_EVERY {
                self.file.sync_data()?;
                synced = Instant::now();
            }
        }
    }

    fn append(&mut self, entry: &Entry) -> Result<()> {
        let line = entry.line(self.ledger.header.spec.seed());
        self.length += line.len() as u64;
        Ok(self.file.write_all(line.as_bytes())?)
    }

    /// Makes sure that the file at the path has every record, whatever became of it.
    fn restore(&mut self) -> Result<()> {
        // The path may still name this same file.
        let _ = self.file.unlock();
        let mut reopened = match Self::open(&self.path, &self.ledger.header) {
            Ok(reopened) => reopened,
            Err(error) => {
                let rescued = self.rescue().with_context(|| format!("{error:#}"))?;
                bail!("{error:#}; the work so far is saved in {}", rescued.display());
            }
        };
        let lost =
            Vec::from_iter(self.ledger.all_entries().filter(|entry| !reopened.ledger.has(entry)));
        for &entry in &lost {
            reopened.append(entry)?;
            reopened.ledger.add(entry.clone())?;
        }
        reopened.file.sync_data()?;
        let warning = format!(
            "warning: {} was changed or deleted during the run; it has all the work again",
            self.path.display()
        );
        if !lost.is_empty() && !self.ledger.warnings.contains(&warning) {
            self.ledger.warnings.push(warning);
        }
        reopened.ledger.warnings = std::mem::take(&mut self.ledger.warnings);
        *self = reopened;
        Ok(())
    }

    /// Writes every record to a new file beside the path, or else among the temporary files.
    fn rescue(&self) -> Result<PathBuf> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("rescued-").suffix(".ledger");
        let file =
            builder.tempfile_in(files::folder_of(&self.path)).or_else(|_| builder.tempfile());
        let (file, path) = file?.keep()?;
        let mut out = BufWriter::new(file);
        self.ledger.write_all(&self.ledger.header, &mut out)?;
        out.into_inner()?.sync_all()?;
        Ok(path)
    }
}

/// A line keeps whole microseconds, and must read back as the same entry.
fn as_recorded(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

//! Starting a count with a ledger, or resuming it under the ledger's own scheme.

use super::fail::{Result, Within, bail};
use super::read::{first_line, is_unbegun};
use super::write::{SYNC_EVERY, Writer};
use super::{Entry, Ledger, Shard, Spec, Worker};
use crate::{Board, Control, Count, Counter, Finished, Job, Scheme};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};

/// What a run is to count.
#[derive(Clone, Debug)]
#[must_use]
pub struct Request<'a> {
    counter: &'a Counter,
    board: &'a Board,
    shard: Shard,
    done: &'a [PathBuf],
}

impl<'a> Request<'a> {
    /// The whole count. A ledger keeps its own scheme, unless the counter names another.
    pub fn new(counter: &'a Counter, board: &'a Board) -> Self {
        Self { counter, board, shard: Shard::WHOLE, done: &[] }
    }

    /// Counts only this shard.
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Skips the chunks that these ledgers of the same job hold. Shards then deal out what is left.
    pub fn done(self, done: &'a [PathBuf]) -> Self {
        Self { done, ..self }
    }

    /// The job, and the chunks that a run on this ledger would count. Nothing is written.
    /// # Errors
    /// If the job is refused, or a ledger is unreadable or of another job.
    pub fn work_left(&self, path: Option<&Path>) -> Result<(Job, Vec<usize>)> {
        let (worker, mut done) = self.begin(path)?;
        if let Some(path) = path.filter(|path| path.exists() && !is_unbegun(path)) {
            let own = Ledger::read(path)?;
            own.check_is(&worker.spec, self.own_shard()).within(path.display())?;
            done.absorb(own)?;
        }
        let mut chunks = to_record(&worker.job, self.own_shard());
        chunks.retain(|chunk| !done.entries.contains_key(chunk));
        Ok((worker.job, chunks))
    }

    fn own_shard(&self) -> Shard {
        if self.done.is_empty() { self.shard } else { self.shard.of_rest() }
    }

    /// The job, and what the other ledgers hold of it.
    fn begin(&self, path: Option<&Path>) -> Result<(Worker, Ledger)> {
        let mut paths = path.into_iter().chain(self.done.iter().map(PathBuf::as_path));
        let scheme =
            self.counter.scheme.or_else(|| paths.find_map(|path| self.stored_scheme(path)));
        let worker = Worker::new(
            &scheme.into_iter().fold(self.counter.clone(), Counter::scheme),
            self.board,
        )?;
        let mut done = Ledger::new(worker.spec.clone(), Shard::WHOLE);
        if self.done.iter().any(|path| !is_unbegun(path)) {
            for other in Ledger::read_each(self.done)? {
                other.spec.check_is(&worker.spec).within(other.sources[0].path.display())?;
                done.absorb(other)?;
            }
        }
        Ok((worker, done))
    }

    /// The scheme with which the file was begun, if that can serve this request.
    fn stored_scheme(&self, path: &Path) -> Option<Scheme> {
        let line = first_line(path)?;
        let mut usable = self.counter.schemes(self.board).into_iter();
        if let Ok((spec, _)) = Spec::parse(&line) {
            return usable.find(|scheme| scheme.name() == spec.scheme);
        }
        // A run that was killed while it wrote its header left the start of one.
        let began = |counter: &Counter| {
            let header = |job: Job| Spec::new(&job, counter, self.board).line(self.own_shard());
            Job::new(counter, self.board).is_ok_and(|job| header(job).starts_with(&line))
        };
        if began(self.counter) {
            return None;
        }
        usable.find(|&scheme| began(&self.counter.clone().scheme(scheme)))
    }
}

/// The chunks of a shard that a run records. It leaves out those of a count that both proofs show to be 0.
fn to_record(job: &Job, shard: Shard) -> Vec<usize> {
    let is_zero = job.proof_of_zero().is_some() && job.second_proof_of_zero().is_some();
    shard.chunks(if is_zero { 0 } else { job.chunks() }).collect()
}

/// A job with its ledger, which stays locked until the run is dropped.
#[derive(Debug)]
pub struct Run {
    worker: Worker,
    store: Store,
    /// What other ledgers hold.
    done: Ledger,
}

#[derive(Debug)]
enum Store {
    /// It is only read, so it may be read-only.
    Finished(Ledger),
    Open(Writer),
}

impl Run {
    /// Creates the ledger, or resumes it.
    /// # Errors
    /// If the file is in use, cannot be written, or is not this job's ledger. It is left as it is.
    pub fn open(path: &Path, request: &Request) -> Result<Self> {
        let ((worker, done), shard) = (request.begin(Some(path))?, request.own_shard());
        let stored = path.is_file().then(|| Ledger::read(path).ok()).flatten();
        let finished = stored.filter(|ledger| {
            ledger.check_is(&worker.spec, shard).is_ok()
                && ledger.missing(&worker.job, shard).is_empty()
        });
        let store = match finished {
            Some(ledger) => Store::Finished(ledger),
            None => Store::Open(Writer::open(path, &worker.spec, shard)?),
        };
        Ok(Self { worker, store, done })
    }

    /// What it counts.
    pub fn job(&self) -> &Job {
        &self.worker.job
    }

    fn ledger(&self) -> &Ledger {
        let (Store::Finished(ledger) | Store::Open(Writer { ledger, .. })) = &self.store;
        ledger
    }

    /// The warnings so far. Later ones come after them.
    pub fn warnings(&self) -> Vec<String> {
        [&self.done.warnings[..], &self.ledger().warnings].concat()
    }

    /// How many chunks its shard has.
    pub fn chunks(&self) -> usize {
        to_record(self.job(), self.ledger().shard).len()
    }

    /// Those that no ledger holds yet.
    pub fn missing(&self) -> Vec<usize> {
        let Store::Open(Writer { ledger, .. }) = &self.store else { return Vec::new() };
        let mut missing = to_record(self.job(), ledger.shard);
        missing
            .retain(|chunk| ![ledger, &self.done].iter().any(|it| it.entries.contains_key(chunk)));
        missing
    }

    /// Records a line from [`Worker::count`]. It reaches the disk with a later one, or with [`Self::save`].
    /// # Errors
    /// If the line is another job's, contradicts a record, or cannot be written.
    pub fn record(&mut self, line: &str) -> Result<()> {
        let entry = Entry::parse(line.trim(), self.worker.spec.seed(), &mut Vec::new());
        let Some(entry) = entry.filter(|entry| entry.chunk < self.worker.spec.chunks) else {
            bail!(
                "a worker's line is damaged, or is another job's: give each worker the run's scheme and options"
            );
        };
        match &mut self.store {
            Store::Finished(ledger) => ledger.add(entry),
            Store::Open(writer) => writer.take(Some(entry)).within("cannot write the ledger"),
        }
    }

    /// Makes sure that the disk has every record, whatever became of the file.
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&mut self) -> Result<()> {
        let Store::Open(writer) = &mut self.store else { return Ok(()) };
        writer.restore().within("cannot write the ledger")
    }

    /// Counts the missing chunks on the caller's rayon pool, records each, and saves them.
    /// After an error or a cancellation, the ledger has every chunk that was finished.
    /// # Errors
    /// If the count fails or is cancelled, or the file cannot be written.
    pub fn complete(&mut self, control: &Control) -> Result<()> {
        self.count_chunks(&self.missing(), control)
    }

    /// One thread does all the writing, so lines never mix.
    pub(super) fn count_chunks(&mut self, chunks: &[usize], control: &Control) -> Result<()> {
        let (Store::Open(writer), worker) = (&mut self.store, &self.worker) else { return Ok(()) };
        let (sender, finished) = mpsc::channel();
        let write_all = move || loop {
            match finished.recv_timeout(SYNC_EVERY) {
                Ok(Finished { chunk, subtotal, elapsed }) => {
                    writer.take(Some(worker.entry(chunk, subtotal, elapsed)))?
                }
                Err(RecvTimeoutError::Timeout) => writer.take(None)?,
                // A change in place may have kept the length.
                Err(RecvTimeoutError::Disconnected) => return writer.restore(),
            }
        };
        std::thread::scope(|scope| {
            let writing = std::thread::Builder::new().spawn_scoped(scope, write_all)?;
            // A send fails only once the writer has failed.
            let report = move |chunk| sender.send(chunk).unwrap_or_else(|_| control.cancel());
            let counted = worker.job.run(chunks.iter().copied(), control, report);
            let written = writing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            written.within("cannot write the ledger").and(counted)
        })
    }

    /// The count, once this ledger and the others hold the whole job.
    /// # Errors
    /// If a chunk is missing.
    pub fn count(&self) -> Result<Count> {
        let mut all = Ledger::new(self.worker.spec.clone(), Shard::WHOLE);
        self.ledger()
            .entries()
            .chain(self.done.entries())
            .try_for_each(|entry| all.add(entry.clone()))?;
        all.count(self.job())
    }

    #[cfg(test)]
    pub(super) fn unlock(&mut self) {
        if let Store::Open(writer) = &mut self.store {
            writer.lock = None;
        }
    }
}

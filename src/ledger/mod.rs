//! The ledger: an append-only record of a long count's finished chunks.
//!
//! A [`Run`] counts into one and resumes from it. It can also record the lines that [`Worker`]s on
//! other machines send. A [`Ledger`] reads any number of them. `docs/long-runs.md` gives the
//! format, which every later release must still read.
//!
//! ```
//! use queencount::ledger::{Ledger, Request, Run, Worker};
//! use queencount::{Board, Control, Counter};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("run.ledger");
//! let (counter, board) = (Counter::new(), Board::new(14)?);
//! let mut run = Run::open(&path, &Request::new(&counter, &board))?;
//!
//! // One chunk is counted elsewhere, and the rest here.
//! let worker = Worker::new(&counter.scheme(run.job().scheme()), &board)?;
//! run.record(&worker.count(run.missing()[0], &Control::new())?)?;
//! run.complete(&Control::new())?;
//!
//! assert_eq!(Ledger::read(&path)?.count(run.job())?.total(), 365596);
//! # Ok::<(), queencount::Error>(())
//! ```

mod entry;
mod fail;
mod header;
mod line;
mod lock;
mod merge;
mod read;
mod run;
mod shard;
#[cfg(test)]
mod tests;
mod worker;
mod write;

pub use entry::{Entry, Origin};
pub use header::Spec;
pub use lock::is_being_written;
pub use run::{Request, Run};
pub use shard::Shard;
pub use worker::Worker;

use crate::{Count, Error, Job, Subtotal};
use fail::{Result, ensure};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The sound chunks of one or more ledger files.
#[derive(Debug)]
pub struct Ledger {
    spec: Spec,
    /// That of the first file.
    shard: Shard,
    /// By chunk, each time that it was counted. The values agree.
    entries: BTreeMap<usize, Vec<Entry>>,
    /// The files that were read.
    pub sources: Vec<Source>,
    /// What was empty, damaged or torn, and so left out.
    pub warnings: Vec<String>,
    /// The number of each whole line of the first file that was damaged.
    pub damaged: Vec<usize>,
}

/// A file that was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// As it was given.
    pub path: PathBuf,
    /// Of all its bytes, in hexadecimal.
    pub sha256: String,
    /// The chunks that it is meant for.
    pub shard: Shard,
}

impl Ledger {
    fn new(spec: Spec, shard: Shard) -> Self {
        let (entries, sources, warnings, damaged) = Default::default();
        Self { spec, shard, entries, sources, warnings, damaged }
    }

    /// What it counts.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// A chunk that comes again must agree. A mere copy of a line is no new evidence.
    fn add(&mut self, entry: Entry) -> Result<()> {
        let Entry { chunk, value, .. } = entry;
        let known = self.entries.entry(chunk).or_insert_with(|| Vec::with_capacity(1));
        if let Some(earlier) = known.first().filter(|earlier| earlier.value != value) {
            let message = format!(
                "two records of chunk {chunk} disagree: {:#} against {value:#}; delete that chunk's lines, and resume the count",
                earlier.value
            );
            return Err(Error::WrongRecord { message });
        }
        if !known.contains(&entry) {
            known.push(entry);
        }
        Ok(())
    }

    fn has(&self, entry: &Entry) -> bool {
        self.entries.get(&entry.chunk).is_some_and(|entries| entries.contains(entry))
    }

    /// Every record, by chunk. One that was counted twice has two.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().flatten()
    }

    /// Each chunk's first record, in order.
    pub fn recorded(&self) -> impl ExactSizeIterator<Item = &Entry> {
        self.entries.values().map(|entries| &entries[0])
    }

    /// How many chunks have more than one record.
    pub fn counted_twice(&self) -> usize {
        self.entries.values().filter(|entries| entries.len() > 1).count()
    }

    /// Why its job's count is 0 without any chunk, if that is so.
    ///
    /// The job's own proof may change from release to release. So a run leaves out the chunks only
    /// if the second proof holds too, which never changes, and is asked here.
    pub fn proof_of_zero(&self, job: &Job) -> Option<&'static str> {
        job.proof_of_zero()
            .or_else(|| self.entries.is_empty().then(|| job.second_proof_of_zero())?)
    }

    /// The chunks of a shard that it lacks.
    pub fn missing(&self, job: &Job, shard: Shard) -> Vec<usize> {
        let all = if self.proof_of_zero(job).is_some() { 0 } else { job.chunks() };
        shard.chunks(all).filter(|chunk| !self.entries.contains_key(chunk)).collect()
    }

    /// The count that its records add up to.
    /// # Errors
    /// If a chunk is missing, or the job is another.
    pub fn count(&self, job: &Job) -> Result<Count> {
        ensure!(
            job.is_of(&self.spec.counter(), &self.spec.board, &self.spec.scheme),
            "it is another job's ledger: take the job from its spec"
        );
        let Some(proof) = self.proof_of_zero(job) else {
            return job.sum(self.entries().map(|entry| (entry.chunk, entry.value)));
        };
        if let Some(entry) = self.entries().find(|entry| entry.value != Subtotal::ZERO) {
            let message =
                format!("{}, since {proof}: delete that line", entry.contrast(Subtotal::ZERO));
            return Err(Error::WrongRecord { message });
        }
        job.finish(Subtotal::ZERO)
    }
}

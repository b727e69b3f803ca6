//! The ledger: an append-only record of a long count's finished chunks.
//!
//! `docs/long-runs.md` gives the format, which every later release must still read.

mod format;
mod merge;
mod origin;
mod provenance;
mod read;
mod resume;
mod shard;
#[cfg(test)]
mod tests;
mod write;

pub use format::{Entry, Header, Spec};
pub use origin::Origin;
pub use resume::{Request, Run};
pub use shard::Shard;

use crate::failure::fail_check;
use anyhow::Result;
use queencount::{Control, Count, Job};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// The sound chunks of one or more ledger files.
pub struct Ledger {
    pub header: Header,
    /// By chunk, each time that it was counted. The values agree.
    entries: BTreeMap<usize, Vec<Entry>>,
    /// Entries share these.
    origins: BTreeSet<Rc<Origin>>,
    pub sources: Vec<Source>,
    /// What was damaged or torn, and so left out.
    pub warnings: Vec<String>,
    /// The number of each whole line that was damaged.
    pub damaged: Vec<usize>,
}

/// A file that was read.
#[derive(Serialize)]
pub struct Source {
    pub file: String,
    pub sha256: String,
    #[serde(skip)]
    pub shard: Shard,
}

impl Ledger {
    fn new(header: Header) -> Self {
        let (entries, origins, sources, warnings, damaged) = Default::default();
        Self { header, entries, origins, sources, warnings, damaged }
    }

    /// A chunk that comes again must agree. A mere copy of a line is no new evidence.
    fn add(&mut self, mut entry: Entry) -> Result<()> {
        if self.has(&entry) {
            return Ok(());
        }
        let Entry { chunk, value, .. } = entry;
        if let Some(earlier) = self.entry(chunk).filter(|earlier| earlier.value != value) {
            fail_check!(
                "two records of chunk {chunk} disagree: {:#} against {value:#}; delete that chunk's lines, and resume the count",
                earlier.value
            );
        }
        self.origins.insert(entry.origin.clone());
        entry.origin = self.origins.get(&entry.origin).expect("it was just added").clone();
        self.entries.entry(chunk).or_insert_with(|| Vec::with_capacity(1)).push(entry);
        Ok(())
    }

    fn has(&self, entry: &Entry) -> bool {
        self.entries.get(&entry.chunk).is_some_and(|entries| entries.contains(entry))
    }

    fn all_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().flatten()
    }

    /// A chunk's first record.
    pub fn entry(&self, chunk: usize) -> Option<&Entry> {
        self.entries.get(&chunk)?.first()
    }

    /// The chunks that it has, in order.
    pub fn recorded(&self) -> impl ExactSizeIterator<Item = usize> {
        self.entries.keys().copied()
    }

    pub fn counted_twice(&self) -> usize {
        self.entries.values().filter(|entries| entries.len() > 1).count()
    }

    /// The wall time of each chunk's first record, summed.
    pub fn chunk_seconds(&self) -> f64 {
        self.entries.values().map(|entries| entries[0].seconds).sum()
    }

    /// The chunks of a shard that it lacks.
    pub fn missing(&self, job: &Job, shard: Shard) -> Vec<usize> {
        shard.work(job).filter(|chunk| !self.entries.contains_key(chunk)).collect()
    }

    /// The count, if no chunk of the job is missing.
    pub fn count(&self, job: &Job) -> Result<Count> {
        let Some(proof) = job.proof_of_zero() else {
            return Ok(job.sum(self.all_entries().map(|entry| (entry.chunk, entry.value)))?);
        };
        let control = Control::new();
        for entry in self.all_entries() {
            let zero = job.count_chunk(entry.chunk, &control)?;
            if entry.value != zero {
                fail_check!("{}, since {proof}: delete that line", entry.contrast(zero));
            }
        }
        Ok(job.count(&control)?)
    }
}

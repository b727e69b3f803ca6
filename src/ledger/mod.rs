//! The ledger: an append-only record of a long count's finished chunks.
//!
//! `docs/long-runs.md` gives the format, which every later release must still read.

mod format;
mod read;
mod shard;
#[cfg(test)]
mod tests;
mod write;

pub use format::{Entry, Header, Spec};
pub use shard::Shard;
pub use write::Writer;

use crate::failure::fail_check;
use anyhow::{Result, ensure};
use queencount::internal::Subtotal;
use std::collections::HashMap;

/// The sound chunks of one or more ledger files.
pub struct Ledger {
    pub header: Header,
    pub entries: HashMap<usize, Entry>,
    /// What was damaged or torn, and so left out.
    pub warnings: Vec<String>,
}

impl Ledger {
    fn new(header: Header) -> Self {
        Self { header, entries: HashMap::new(), warnings: Vec::new() }
    }

    /// A chunk that comes again counts once, and must agree.
    fn add(&mut self, entry: Entry) -> Result<()> {
        let (chunk, value) = (entry.chunk, entry.value);
        let earlier = self.entries.entry(chunk).or_insert(entry).value;
        if earlier != value {
            fail_check!(
                "two records of chunk {chunk} disagree: {} against {}; delete that chunk's lines, and resume the count",
                format::value_fields(earlier),
                format::value_fields(value)
            );
        }
        Ok(())
    }

    pub fn absorb(&mut self, other: Self) -> Result<()> {
        let (ours, theirs) = (&self.header.spec, &other.header.spec);
        ensure!(ours == theirs, "it is another job's ledger: {}", theirs.differences(ours));
        self.warnings.extend(other.warnings);
        other.entries.into_values().try_for_each(|entry| self.add(entry))
    }

    pub fn missing(&self, shard: Shard) -> Vec<usize> {
        shard
            .chunks(self.header.spec.chunks)
            .filter(|chunk| !self.entries.contains_key(chunk))
            .collect()
    }

    pub fn sum(&self) -> Subtotal {
        self.entries.values().fold(Subtotal::default(), |sum, entry| sum.plus(entry.value))
    }
}

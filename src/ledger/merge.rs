//! Joining the ledgers of one job, and saving the whole.

use super::fail::{Result, Within, bail, ensure};
use super::lock::Lock;
use super::read::{is_unbegun, threads_to_read};
use super::{Ledger, Shard};
use crate::files;
use rayon::prelude::*;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

impl Ledger {
    /// Reads each file by itself. One that its run never began is left out, with a warning.
    /// # Errors
    /// As [`Self::read`].
    pub fn read_each(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let (unbegun, begun): (Vec<&PathBuf>, Vec<_>) = paths.iter().partition(|it| is_unbegun(it));
        let read = |path: &&PathBuf| Self::read_unguarded(path);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = threads_to_read(cores.min(begun.len()).max(1), &begun)?;
        let all: Vec<_> = match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool.install(|| begun.par_iter().map(read).collect()),
            Err(_) => begun.iter().map(read).collect(),
        };
        let mut all = all.into_iter().collect::<Result<Vec<_>>>()?;
        let Some(first) = all.first_mut() else {
            bail!("every ledger is empty: run the count first")
        };
        first
            .warnings
            .extend(unbegun.iter().map(|it| format!("{} is empty, and is left out", it.display())));
        Ok(all)
    }

    /// Joins ledgers of one job, at least one. They may overlap, and be cut into different shards.
    /// # Errors
    /// If they are of different jobs, or two records of one chunk differ.
    pub fn merged(all: Vec<Self>) -> Result<Self> {
        let mut all = all.into_iter();
        let Some(mut merged) = all.next() else { bail!("there is no ledger: name one") };
        all.try_for_each(|other| merged.absorb(other))?;
        Ok(merged)
    }

    pub(super) fn absorb(&mut self, other: Self) -> Result<()> {
        let path = other.sources.first().map(|source| source.path.clone()).unwrap_or_default();
        self.try_absorb(other).within(path.display())
    }

    fn try_absorb(&mut self, other: Self) -> Result<()> {
        let (ours, theirs) = (&self.spec, &other.spec);
        if ours.differs_only_in_scheme(theirs) {
            let (own, other) = (ours.scheme.escape_debug(), theirs.scheme.escape_debug());
            bail!(
                "it is another job's ledger: it has scheme={other}, not scheme={own}; merge the \
                 ledgers of one scheme, and count their missing shards anew with --scheme {own} \
                 or --scheme {other} to match; `queencount confirm` compares two whole counts"
            );
        }
        ensure!(ours == theirs, "it is another job's ledger: {}", theirs.differences(ours));
        self.warnings.extend(other.warnings);
        self.sources.extend(other.sources);
        other.entries.into_values().flatten().try_for_each(|entry| self.add(entry))
    }

    /// Writes all its records as the ledger of the whole job. What `path` held of that job is kept.
    /// # Errors
    /// If the file cannot be written, is in use, or holds something else.
    pub fn save_merged(&mut self, path: &Path) -> Result<()> {
        let name = path.display();
        ensure!(
            !path.exists() || path.is_file(),
            "{name} is not a regular file: name one to write"
        );
        let _lock = Lock::take(path, &mut self.warnings).within(&name)?;
        if path.metadata().is_ok_and(|about| about.len() > 0) {
            let mut old = Self::read(path)?;
            let shard = old.shard;
            ensure!(
                shard == Shard::WHOLE,
                "{name} is the ledger of shard {shard}: name another output"
            );
            if let Some(line) = old.damaged.first() {
                bail!(
                    "{name} would lose line {line}, which is damaged or another job's: name another output"
                );
            }
            old.sources.retain(|own| self.sources.iter().all(|known| known.sha256 != own.sha256));
            self.try_absorb(old).within(&name)?;
        }
        files::replace(path, |out| self.write_all(Shard::WHOLE, out))
            .within("cannot write it")
            .in_file(path)
    }

    pub(super) fn write_all(&self, shard: Shard, out: &mut dyn Write) -> io::Result<()> {
        let seed = self.spec.seed();
        out.write_all(self.spec.line(shard).as_bytes())?;
        self.entries().try_for_each(|entry| out.write_all(entry.line(seed).as_bytes()))
    }

    /// Fails unless it is the ledger that a run wants.
    pub(super) fn check_is(&self, spec: &super::Spec, wanted: Shard) -> Result<()> {
        self.spec.check_is(spec)?;
        let (shard, with) = (self.shard, if self.shard.is_of_rest { "with" } else { "without" });
        ensure!(
            shard.to_string() == wanted.to_string(),
            "it is the ledger of shard {shard}: give --shard {shard}, or name another file"
        );
        ensure!(shard == wanted, "it was begun {with} --done: resume it so, or name another file");
        Ok(())
    }
}

//! Turning finished chunks into a ledger's lines.

use super::fail::Result;
use super::{Entry, Origin, Spec};
use crate::work::lock;
use crate::{Board, Control, Counter, Job, Subtotal};
use cpu_time::ProcessTime;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// Counts chunks for a [`Run`](super::Run) elsewhere. Make one for each process, and keep it.
#[derive(Debug)]
pub struct Worker {
    pub(super) job: Job,
    pub(super) spec: Spec,
    origin: Arc<Origin>,
    /// The processor time at its last entry.
    spent: Mutex<ProcessTime>,
}

impl Worker {
    /// The counter must have the run's scheme and options. Its kernel and device may differ.
    /// # Errors
    /// It refuses what [`Job::new`] does.
    pub fn new(counter: &Counter, board: &Board) -> Result<Self> {
        let job = Job::new(counter, board)?;
        let (spec, origin) = (Spec::new(&job, counter, board), Arc::new(Origin::this_run(&job)));
        Ok(Self { job, spec, origin, spent: Mutex::new(ProcessTime::now()) })
    }

    /// What it counts.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// Counts a chunk on the caller's rayon pool. Returns a line for [`Run::record`](super::Run::record),
    /// which says who counted it, and which no other job accepts.
    /// # Errors
    /// As [`Job::count_chunk`].
    pub fn count(&self, chunk: usize, control: &Control) -> Result<String> {
        let start = Instant::now();
        let value = self.job.count_chunk(chunk, control)?;
        Ok(self.entry(chunk, value, start.elapsed()).line(self.spec.seed()))
    }

    /// Times are cut as a line has them, so that it reads back as the same entry.
    pub(super) fn entry(&self, chunk: usize, value: Subtotal, elapsed: Duration) -> Entry {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let mut spent = lock(&self.spent);
        let before = std::mem::replace(&mut *spent, ProcessTime::now());
        let now = SystemTime::now().duration_since(UNIX_EPOCH).ok();
        Entry {
            chunk,
            value,
            seconds: seconds(elapsed),
            // A forked process starts its clock anew.
            cpu_seconds: Some(seconds(spent.as_duration().saturating_sub(before.as_duration()))),
            ended: now.map(|now| UNIX_EPOCH + Duration::from_secs(now.as_secs())),
            origin: self.origin.clone(),
        }
    }
}

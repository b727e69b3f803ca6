//! Random samples of a job's work, from which its time and its count are estimated.

use super::{Job, Subtotal};
use crate::Control;
use crate::work::{Mode, Sampler, Step, Tracer, Work};
use std::time::Instant;

/// An unbiased guess at a whole job, from one piece of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    /// The time on one thread.
    pub seconds: f64,
    /// All solutions.
    pub solutions: f64,
}

impl Job {
    /// The chunks that [`Self::sample`] can take: all but the searches for symmetric solutions.
    pub fn sampled_chunks(&self) -> usize {
        self.engine_chunks()
    }

    /// Works on a chunk on the calling thread, and scales the outcome to the whole job.
    ///
    /// With a seed it takes one random piece, which is far smaller than a row set. Without one
    /// it takes the whole chunk, which times small chunks more truly.
    pub fn sample(&self, chunk: usize, piece_seed: Option<u64>) -> Sample {
        let (control, sampler) = (Control::new(), piece_seed.map(Sampler::new));
        let mode = sampler.as_ref().map_or(Mode::Serial, Mode::Sampled);
        let start = Instant::now();
        let thirds = self.thirds(chunk, Work::new(&control, 1.0, mode));
        let seconds = start.elapsed().as_secs_f64()
            + sampler.map_or(0.0, |sampler| sampler.skipped_seconds());
        let chunks = self.engine_chunks() as f64;
        Sample { seconds: chunks * seconds, solutions: chunks * thirds as f64 / 3.0 }
    }

    /// Counts a chunk on the calling thread, and times each piece that another could have taken.
    pub fn trace(&self, chunk: usize) -> (Subtotal, Vec<Step>) {
        let tracer = Tracer::new();
        let value = self.value(chunk, Work::new(&Control::new(), 1.0, Mode::Traced(&tracer)));
        (value, tracer.switch(Vec::new()))
    }
}

//! Measuring and checking a job's work without doing all of it.

use super::backend::{AnyPlan, Backend};
use super::{Job, Subtotal};
use crate::work::{Mode, Sampler, Step, Tracer, Work};
use crate::{Control, Error, Random};
use cpu_time::ThreadTime;

/// A guess at a whole job, from a little of it. The mean over random chunks estimates the job.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The processor time of one thread, or the time on one OpenCL device.
    pub seconds: f64,
    /// All solutions.
    pub solutions: f64,
    /// The classes of turned and mirrored solutions, if the job counts them, and otherwise 0.
    pub distinct: f64,
}

impl Job {
    /// Works on a chunk on the calling thread, and scales the outcome to the whole job.
    ///
    /// With a seed it takes one random piece of the chunk, which is far quicker. Without
    /// one it takes the whole chunk, which times small chunks more truly.
    ///
    /// ```
    /// use queencount::{Board, Counter, Job};
    ///
    /// let job = Job::new(&Counter::new(), &Board::new(8)?)?;
    /// let mut mean = 0.0;
    /// for chunk in 0..job.chunks() {
    ///     mean += job.sample(chunk, None)?.solutions / job.chunks() as f64;
    /// }
    /// assert_eq!(mean.round(), 92.0);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    /// # Errors
    /// If there is no such chunk, or a device fails.
    pub fn sample(&self, chunk: usize, piece_seed: Option<u64>) -> Result<Sample, Error> {
        self.check(chunk)?;
        let (chunks, control) = (self.chunks() as f64, Control::new());
        if let (Backend::Gpu(gpus, cpu, _), AnyPlan::Split(plan)) =
            (&self.backend, self.chunks.own())
            && chunk < plan.chunks()
            && self.proof_of_zero().is_none()
        {
            let (thirds, seconds) = gpus.sample(&plan.terms(chunk), cpu, piece_seed)?;
            return Ok(self.scaled(chunks * seconds, chunks * thirds / 3.0, 0.0));
        }
        let (subtotal, seconds) = self.timed(chunk, &self.backend, piece_seed, &control)?;
        // Beside a device, the CPU's searches take none of its time.
        let seconds = if self.devices().is_empty() { seconds } else { 0.0 };
        let fixed = chunks * (subtotal.half_turn as f64 + 2.0 * subtotal.quarter_turn as f64);
        Ok(self.scaled(chunks * seconds, chunks * subtotal.thirds as f64 / 3.0, fixed))
    }

    /// The processor time that [`Self::recount_chunk`] would take, from one random piece of the chunk.
    /// # Errors
    /// If there is no such chunk.
    pub fn recount_seconds(&self, chunk: usize, seed: u64) -> Result<f64, Error> {
        self.check(chunk)?;
        Ok(self.timed(chunk, &Backend::Plain, Some(seed), &Control::new())?.1)
    }

    /// Other programs on a busy machine take none of a thread's own processor time.
    fn timed(
        &self,
        chunk: usize,
        backend: &Backend,
        seed: Option<u64>,
        control: &Control,
    ) -> Result<(Subtotal, f64), Error> {
        let (sampler, start) = (seed.map(Sampler::new), ThreadTime::now());
        let mode = sampler.as_ref().map_or(Mode::Serial, Mode::Sampled);
        let subtotal = self.subtotal(chunk, backend, Work::begin(control, mode))?;
        let skipped = sampler.map_or(0.0, |sampler| sampler.skipped_seconds());
        Ok((subtotal, start.elapsed().as_secs_f64() + skipped))
    }

    /// `fixed` is what the turns add in Burnside's lemma.
    fn scaled(&self, seconds: f64, solutions: f64, fixed: f64) -> Sample {
        let distinct = match (self.chunks.distinct, self.residue.size) {
            (false, _) => 0.0,
            (true, ..2) => solutions,
            (true, _) => (solutions + fixed) / 8.0,
        };
        Sample { seconds, solutions, distinct }
    }

    /// Counts a small random piece of a chunk twice: as the job does, and by plain search. The two
    /// values must be equal. It takes seconds at most, where [`Self::recount_chunk`] can take days.
    /// Only the split engine's chunks of all solutions have such pieces.
    ///
    /// ```
    /// use queencount::{Board, Control, Counter, Job};
    ///
    /// let job = Job::new(&Counter::new(), &Board::new(20)?)?;
    /// let [fast, plain] = job.check_piece(9, 1, &Control::new())?.unwrap();
    /// assert_eq!(fast, plain);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    /// # Errors
    /// As [`Self::count_chunk`].
    pub fn check_piece(
        &self,
        chunk: usize,
        seed: u64,
        control: &Control,
    ) -> Result<Option<[u128; 2]>, Error> {
        self.check(chunk)?;
        let AnyPlan::Split(plan) = self.chunks.own() else { return Ok(None) };
        if chunk >= plan.chunks() {
            return Ok(None);
        }
        let piece = plan.terms(chunk).piece(&mut Random::new(seed), 8, [24, 48]);
        let sum = |backend: &Backend| backend.sum(&piece, Work::begin(control, self.mode()));
        control.unless_cancelled(Some([sum(&self.backend)?, sum(&Backend::Plain)?]))
    }

    /// Counts a chunk on the calling thread, and times each piece that another thread could
    /// have taken. That is enough to simulate a larger machine.
    ///
    /// ```
    /// use queencount::{Board, Counter, Job, Step};
    ///
    /// let steps = Job::new(&Counter::new(), &Board::new(14)?)?.trace(0)?;
    /// assert!(matches!(steps[0], Step::Busy(_)));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    /// # Errors
    /// If there is no such chunk, or a device fails.
    pub fn trace(&self, chunk: usize) -> Result<Vec<Step>, Error> {
        self.check(chunk)?;
        let control = Control::new();
        let tracer = Tracer::new();
        self.subtotal(chunk, &self.backend, Work::begin(&control, Mode::Traced(&tracer)))?;
        Ok(tracer.switch(Vec::new()))
    }
}

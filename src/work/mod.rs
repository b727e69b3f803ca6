//! How the engines divide a count: on rayon, with progress and cancellation, or by sampling.

mod control;
mod pool;
mod sampler;
#[cfg(test)]
mod tests;
mod trace;

pub use control::Control;
pub(crate) use pool::{Loan, Pool};
pub(crate) use sampler::Sampler;
pub use trace::Step;
pub(crate) use trace::Tracer;

use rayon::prelude::*;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A panic elsewhere is already on its way to the caller, so poison tells nothing new.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[derive(Clone, Copy)]
pub(crate) enum Mode<'a> {
    Parallel,
    /// On the calling thread, without waking a pool.
    Serial,
    Sampled(&'a Sampler),
    Traced(&'a Tracer),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Division {
    Parallel,
    Warming,
    InTurn,
}

/// A piece of a count. Dividing it hands its share on; dropping it reports the share as done.
///
/// After a cancellation the sums are meaningless, and the caller must discard them.
pub(crate) struct Work<'a> {
    control: &'a Control,
    /// Its units of progress.
    share: u64,
    mode: Mode<'a>,
}

impl<'a> Work<'a> {
    /// The whole of a count. The control's progress starts again from 0.
    pub fn begin(control: &'a Control, mode: Mode<'a>) -> Self {
        control.restart_progress();
        Self { control, share: control::WHOLE, mode }
    }

    /// Work on the calling thread that can be cancelled, and reports no progress.
    pub fn aside(control: &'a Control) -> Self {
        Self { control, share: 0, mode: Mode::Serial }
    }

    /// Work on the pool that can be cancelled, and reports no progress.
    pub fn unwatched(control: &'a Control) -> Self {
        Self { control, share: 0, mode: Mode::Parallel }
    }

    /// Moves the whole share into a new piece.
    pub fn take(&mut self) -> Self {
        Self { share: std::mem::take(&mut self.share), ..*self }
    }

    /// A piece that divides as this one does, and reports no progress.
    pub fn beside(&self) -> Self {
        Self { share: 0, ..*self }
    }

    pub fn control(&self) -> &'a Control {
        self.control
    }

    /// In a sample, one of so many pieces at random.
    pub fn sampled(&self, pieces: usize) -> Option<usize> {
        if let Mode::Sampled(sampler) = self.mode { Some(sampler.choose(pieces)) } else { None }
    }

    /// Sums the pieces in parallel.
    pub fn sum(self, pieces: usize, piece: impl Fn(usize, Self) -> u128 + Sync) -> u128 {
        self.divide(pieces, Division::Parallel, &piece)
    }

    /// Sums in parallel pieces that hand their buffers on, so that the first costs the most.
    pub fn sum_warming(self, pieces: usize, piece: impl Fn(usize, Self) -> u128 + Sync) -> u128 {
        self.divide(pieces, Division::Warming, &piece)
    }

    /// Sums the pieces one after another, where each takes much memory.
    pub fn sum_in_turn(self, pieces: usize, piece: impl Fn(usize, Self) -> u128 + Sync) -> u128 {
        self.divide(pieces, Division::InTurn, &piece)
    }

    /// Prepares something for each input, in parallel.
    pub fn map<T: Sync, U: Send>(&self, inputs: &[T], make: impl Fn(&T) -> U + Sync) -> Vec<U> {
        match self.mode {
            Mode::Parallel if inputs.len() > 1 => inputs.par_iter().map(&make).collect(),
            Mode::Traced(tracer) => tracer.fork(inputs.len(), |index| make(&inputs[index])),
            _ => inputs.iter().map(make).collect(),
        }
    }

    /// Runs the pieces in order, one at a time on each thread, which bounds the memory.
    /// A thread that finds none left helps with the parts of the others.
    pub fn queue(self, pieces: usize, piece: impl Fn(usize, Self) + Sync) {
        if pieces == 0 {
            return;
        }
        let (control, mode) = (self.control, self.mode);
        let part = self.into_parts(pieces);
        let next = AtomicUsize::new(0);
        let worker = || {
            while let index = next.fetch_add(1, Relaxed)
                && index < pieces
                && !control.is_cancelled()
            {
                piece(index, part(index));
            }
        };
        match mode {
            Mode::Parallel => rayon::scope(|scope| {
                (0..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| worker()))
            }),
            _ => worker(),
        }
    }

    /// Makes the piece of each index. Their shares add up to this one's exactly.
    fn into_parts(mut self, pieces: usize) -> impl Fn(usize) -> Self + Sync {
        let whole = std::mem::take(&mut self.share);
        let (each, left_over) = (whole / pieces as u64, whole % pieces as u64);
        let Self { control, mode, .. } = self;
        move |index| Self { control, share: each + u64::from((index as u64) < left_over), mode }
    }

    fn divide(
        self,
        pieces: usize,
        division: Division,
        piece: &(dyn Fn(usize, Self) -> u128 + Sync),
    ) -> u128 {
        if pieces == 0 {
            return 0;
        }
        let (control, mode) = (self.control, self.mode);
        let part = self.into_parts(pieces);
        let run = |index: usize| if control.is_cancelled() { 0 } else { piece(index, part(index)) };
        let parallel = division != Division::InTurn;
        match mode {
            Mode::Parallel if parallel => {
                (0..pieces).into_par_iter().with_max_len(1).map(run).sum()
            }
            Mode::Traced(tracer) if parallel => tracer.fork(pieces, run).into_iter().sum(),
            Mode::Sampled(sampler) if division == Division::Warming => {
                sampler.sum_warming(pieces, run)
            }
            Mode::Sampled(sampler) => sampler.sum(pieces, run),
            _ => (0..pieces).map(run).sum(),
        }
    }
}

impl Drop for Work<'_> {
    fn drop(&mut self) {
        if self.share > 0 && !self.control.is_cancelled() {
            self.control.add_progress(self.share);
        }
    }
}

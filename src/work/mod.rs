//! How the engines divide a count: on rayon, with progress and cancellation, or by sampling.

mod trace;

pub use trace::Step;
pub(crate) use trace::Tracer;

use rayon::prelude::*;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// Progress is kept in units of 2⁻⁶² of the whole.
const WHOLE: f64 = (1u64 << 62) as f64;

/// Watches and cancels one count from another thread.
///
/// ```
/// use queencount::{Board, Control, Counter, Error};
///
/// let (board, control) = (Board::new(30)?, Control::new());
/// let result = std::thread::scope(|scope| {
///     let count = scope.spawn(|| Counter::new().count_with(&board, &control));
///     assert!(control.progress() < 1.0);
///     control.cancel();
///     count.join().unwrap()
/// });
/// assert_eq!(result, Err(Error::Cancelled));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Control {
    cancelled: AtomicBool,
    done: OwnCacheLine,
}

/// Every thread writes the progress, which must not slow their reading of the flag.
#[derive(Debug, Default)]
#[repr(align(128))]
struct OwnCacheLine(AtomicU64);

impl Control {
    /// A control with no progress that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops the count soon, and any later count that is given this control.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// The share of the work that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        (self.done.0.load(Relaxed) as f64 / WHOLE).min(1.0)
    }

    pub(crate) fn set_progress(&self, share: f64) {
        self.done.0.store((share * WHOLE) as u64, Relaxed);
    }
}

/// Follows one random path down the pieces, and scales what it finds there.
pub(crate) struct Sampler {
    random: Mutex<fastrand::Rng>,
    /// The time that the pieces not taken would have cost.
    skipped_seconds: Mutex<f64>,
}

impl Sampler {
    pub fn new(seed: u64) -> Self {
        let random = Mutex::new(fastrand::Rng::with_seed(seed));
        Self { random, skipped_seconds: Mutex::new(0.0) }
    }

    pub fn skipped_seconds(&self) -> f64 {
        *lock(&self.skipped_seconds)
    }
}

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

/// A piece of a count. Dividing it hands its share on; dropping it reports the share as done.
///
/// After a cancellation the sums are meaningless, and the caller must discard them.
pub(crate) struct Work<'a> {
    control: &'a Control,
    share: f64,
    mode: Mode<'a>,
}

impl<'a> Work<'a> {
    /// A sampled piece must start with a share of 1.
    pub fn new(control: &'a Control, share: f64, mode: Mode<'a>) -> Self {
        Self { control, share, mode }
    }

    pub fn control(&self) -> &'a Control {
        self.control
    }

    /// Sums the pieces in parallel.
    pub fn sum(self, pieces: usize, piece: impl Fn(usize, Self) -> u128 + Sync) -> u128 {
        self.divide(pieces, true, &piece)
    }

    /// Sums the pieces one after another, where each takes much memory.
    pub fn sum_in_turn(self, pieces: usize, piece: impl Fn(usize, Self) -> u128 + Sync) -> u128 {
        self.divide(pieces, false, &piece)
    }

    /// Prepares something for each input, in parallel.
    pub fn map<T: Sync, U: Send>(&self, inputs: &[T], make: impl Fn(&T) -> U + Sync) -> Vec<U> {
        match self.mode {
            Mode::Parallel => inputs.par_iter().map(&make).collect(),
            Mode::Traced(tracer) => tracer.fork(inputs.len(), |index| make(&inputs[index])),
            _ => inputs.iter().map(make).collect(),
        }
    }

    fn divide(
        mut self,
        pieces: usize,
        parallel: bool,
        piece: &(dyn Fn(usize, Self) -> u128 + Sync),
    ) -> u128 {
        if pieces == 0 || self.control.is_cancelled() {
            return 0;
        }
        let whole = std::mem::take(&mut self.share);
        let run = |index: usize| match self.control.is_cancelled() {
            true => 0,
            false => piece(index, Self { share: whole / pieces as f64, ..self }),
        };
        match self.mode {
            Mode::Parallel if parallel => {
                (0..pieces).into_par_iter().with_max_len(1).map(run).sum()
            }
            Mode::Traced(tracer) if parallel => tracer.fork(pieces, run).into_iter().sum(),
            Mode::Sampled(sampler) => {
                let index = lock(&sampler.random).usize(..pieces);
                let start = Instant::now();
                let value = run(index);
                let skipped = (pieces - 1) as f64 / whole;
                *lock(&sampler.skipped_seconds) += skipped * start.elapsed().as_secs_f64();
                value.saturating_mul(pieces as u128)
            }
            _ => (0..pieces).map(run).sum(),
        }
    }
}

impl Drop for Work<'_> {
    fn drop(&mut self) {
        if self.share > 0.0 && !self.control.is_cancelled() {
            self.control.done.0.fetch_add((self.share * WHOLE) as u64, Relaxed);
        }
    }
}

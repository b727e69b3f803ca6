//! Progress and cancellation.

use crate::Error;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::Duration;

/// Progress is kept in whole units, so that the shares of a count add up exactly.
pub(super) const WHOLE: u64 = 1 << 62;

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
        (self.done.0.load(Relaxed) as f64 / WHOLE as f64).min(1.0)
    }

    /// After a cancellation a sum is meaningless, so every result passes through here.
    pub(crate) fn unless_cancelled<T>(&self, value: T) -> Result<T, Error> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(value) }
    }

    /// Does some work, and cancels it once a condition holds, which another thread watches.
    pub(crate) fn cancel_when(&self, holds: impl Fn() -> bool + Send, work: impl FnOnce()) {
        let (working, ended) = mpsc::channel::<()>();
        let watch = move || {
            while ended.recv_timeout(Duration::from_millis(20))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                if holds() {
                    self.cancel();
                }
            }
        };
        std::thread::scope(|scope| {
            match std::thread::Builder::new().spawn_scoped(scope, watch) {
                Ok(_) => work(),
                Err(_) => self.cancel(),
            }
            drop(working);
        });
    }

    pub(super) fn restart_progress(&self) {
        self.done.0.store(0, Relaxed);
    }

    /// For work that is not divided into shares.
    pub(crate) fn set_progress(&self, share: f64) {
        self.done.0.store((share * WHOLE as f64) as u64, Relaxed);
    }

    pub(super) fn add_progress(&self, units: u64) {
        self.done.0.fetch_add(units, Relaxed);
    }

    #[cfg(test)]
    pub(crate) fn progress_is_exactly_whole(&self) -> bool {
        self.done.0.load(Relaxed) == WHOLE
    }
}

//! The progress bar, and the warning before a long count.

use super::note;
use crate::render::units;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use queencount::Control;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(100);
/// The seconds between two lines of progress, where there is no terminal for a bar.
const LINE_EVERY: f64 = 60.0;
const STEPS: u64 = 10_000;

/// What a watcher says about a run.
#[derive(Default)]
pub struct Watch {
    pub label: String,
    /// The share that an earlier run finished.
    pub head_start: f64,
    /// Whether to suggest a ledger if the run looks long.
    pub unsaved: bool,
    /// Cancels the run once it is set, as by a signal.
    pub interrupted: Arc<AtomicBool>,
}

/// Shows on a terminal, until it is dropped, that work of unknown length goes on.
pub fn spinner(message: &'static str) -> ProgressBar {
    let spinner =
        ProgressBar::new_spinner().with_message(message).with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(5 * TICK);
    }
    spinner
}

/// Chunks run in random order, so the rest takes as long for its share as the part done.
fn seconds_left(elapsed: f64, progress: f64) -> Option<f64> {
    (progress > 0.0).then(|| elapsed * (1.0 - progress) / progress)
}

impl Watch {
    /// Runs `work`, while another thread reports on it.
    pub fn run<T>(self, control: &Control, work: impl FnOnce() -> T) -> T {
        self.run_in_steps(control, || control.progress(), work)
    }

    /// The same for work of several counts, whose `progress` as a whole only the caller knows.
    pub fn run_in_steps<T>(
        self,
        control: &Control,
        progress: impl Fn() -> f64 + Send,
        work: impl FnOnce() -> T,
    ) -> T {
        let (running, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || self.report(control, progress, &ended));
            let _running = running;
            work()
        })
    }

    fn report(mut self, control: &Control, progress: impl Fn() -> f64, ended: &mpsc::Receiver<()>) {
        let (start, mut bar, mut next_line) = (Instant::now(), None, LINE_EVERY);
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if self.interrupted.load(Relaxed) {
                control.cancel();
            }
            let (elapsed, progress) = (start.elapsed().as_secs_f64(), progress());
            let left = seconds_left(elapsed, progress);
            if self.unsaved && elapsed >= 2.0 && left.is_none_or(|left| left > 3600.0) {
                self.unsaved = false;
                bar.take().inspect(|bar: &ProgressBar| bar.finish_and_clear());
                note(format_args!(
                    "note: {} looks like taking over an hour. Add --ledger FILE to make it \
                     resumable; `queencount estimate` tells how long.",
                    self.label
                ));
            }
            let done = self.head_start + progress * (1.0 - self.head_start);
            let left =
                left.map_or(String::new(), |it| format!(", about {} left", units::rough_time(it)));
            if elapsed >= 1.0 && io::stderr().is_terminal() {
                let bar = bar.get_or_insert_with(|| self.bar());
                bar.set_position((done * STEPS as f64) as u64);
                bar.set_message(left);
            } else if elapsed >= next_line {
                next_line = elapsed + LINE_EVERY;
                let share = units::share((done * 1e9) as usize, 1_000_000_000);
                note(format_args!(
                    "{}: {share} done in {}{left}",
                    self.label,
                    units::time(elapsed)
                ));
            }
        }
        bar.inspect(ProgressBar::finish_and_clear);
    }

    fn bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template(
            "{prefix} {wide_bar:.cyan} {percent:>3}% in {elapsed}{msg}",
        );
        ProgressBar::new(STEPS)
            .with_style(style.expect("the template is valid"))
            .with_prefix(self.label.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_is_never_nan() {
        assert_eq!(seconds_left(0.0, 0.0), None);
        assert_eq!(seconds_left(0.0, 1.0), Some(0.0));
        assert_eq!(seconds_left(10.0, 0.25), Some(30.0));
    }
}

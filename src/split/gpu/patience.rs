//! Giving up on a driver that hangs. Any of its calls may, so they run on a thread that can be left behind.

use crate::{Control, Error};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// A launch takes a fraction of a second, and a cold build of the kernels some seconds.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// What that thread shares with the one that waits for it.
#[derive(Default)]
pub struct Pulse {
    pub control: Control,
    has_moved: AtomicBool,
}

impl Pulse {
    /// The device has finished something, so the wait starts anew.
    pub fn beat(&self) {
        self.has_moved.store(true, Relaxed);
    }
}

/// What the work gives, unless it goes so long without a beat. All that it owns is then never released,
/// since that would wait for the driver too.
pub fn await_driver<T: Send + 'static>(
    patience: Duration,
    control: &Control,
    work: impl FnOnce(&Pulse) -> T + Send + 'static,
) -> Result<T, Error> {
    let (pulse, (sender, receiver)) = (Arc::new(Pulse::default()), mpsc::channel());
    let own = pulse.clone();
    let thread = std::thread::Builder::new().spawn(move || _ = sender.send(work(&own)));
    let thread = thread
        .map_err(|error| Error::Device { message: format!("cannot start a thread: {error}") })?;
    let mut last_beat = Instant::now();
    while last_beat.elapsed() < patience {
        match receiver.recv_timeout(Duration::from_millis(20)) {
            Ok(outcome) => return Ok(outcome),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(_) => std::panic::resume_unwind(thread.join().expect_err("it sent nothing")),
        }
        if control.is_cancelled() {
            pulse.control.cancel();
        }
        if pulse.has_moved.swap(false, Relaxed) {
            last_beat = Instant::now();
        }
    }
    pulse.control.cancel();
    let seconds = patience.as_secs();
    let message = format!(
        "the driver has not answered for {seconds} s: reset the device, or count on another"
    );
    Err(Error::Device { message })
}

#[test]
fn a_driver_is_awaited_while_it_beats_and_left_when_it_hangs() {
    let (patience, control) = (Duration::from_secs(1), Control::new());
    let slow = move |pulse: &Pulse| {
        let start = Instant::now();
        while start.elapsed() < 2 * patience {
            pulse.beat();
            std::thread::sleep(Duration::from_millis(1));
        }
    };
    assert_eq!(await_driver(patience, &control, slow), Ok(()));
    let (_never_sends, receiver) = mpsc::channel::<()>();
    let hung = await_driver(patience, &control, move |_| receiver.recv());
    assert!(hung.unwrap_err().to_string().contains("has not answered for 1 s"));
}

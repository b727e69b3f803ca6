//! Giving up on a driver that hangs. Any of its calls may, so they run on a thread that can be left behind.

use crate::{Control, Error};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// A launch takes a fraction of a second, and a cold build of the kernels some seconds.
pub const PATIENCE: Duration = Duration::from_secs(120);
const TICK: Duration = Duration::from_millis(20);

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
    thread.map_err(|error| Error::Device { message: format!("cannot start a thread: {error}") })?;
    // Ticks are counted, since the clock would go on while the process is suspended.
    let mut waited = Duration::ZERO;
    while waited < patience {
        match receiver.recv_timeout(TICK) {
            Ok(outcome) => return Ok(outcome),
            Err(mpsc::RecvTimeoutError::Timeout) => waited += TICK,
            Err(_) => return Err(Error::Device { message: "its thread has panicked".into() }),
        }
        if control.is_cancelled() {
            pulse.control.cancel();
        }
        if pulse.has_moved.swap(false, Relaxed) {
            waited = Duration::ZERO;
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
        let start = std::time::Instant::now();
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

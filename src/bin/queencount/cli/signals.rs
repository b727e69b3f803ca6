//! Ctrl-C and SIGTERM, for a count that has something to save first.

use crate::INTERRUPTED;
use signal_hook::consts::SIGTERM;
use signal_hook::{flag, low_level};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

pub struct Signals {
    exits: Arc<AtomicBool>,
    seen: Arc<AtomicBool>,
}

impl Signals {
    /// A signal still ends the program at once. This must come before OpenCL is loaded: a driver's
    /// compiler installs handlers of its own, and hands a signal only to those that it found.
    pub fn catch() -> std::io::Result<Self> {
        let (exits, seen) = (Arc::new(AtomicBool::new(true)), Arc::new(AtomicBool::new(false)));
        flag::register_conditional_shutdown(SIGTERM, INTERRUPTED.into(), exits.clone())?;
        flag::register(SIGTERM, seen.clone())?;
        let signals = Self { exits: exits.clone(), seen: seen.clone() };
        // This refuses if the parent had SIGINT ignored, as a shell does for a job in the background.
        let _ = ctrlc::try_set_handler(move || {
            // A second one waits for nothing, not even for a driver's own work at the exit.
            if exits.load(SeqCst) || seen.swap(true, SeqCst) {
                low_level::exit(INTERRUPTED.into());
            }
        });
        Ok(signals)
    }

    /// From now on a signal only sets this flag, until Ctrl-C comes again.
    pub fn defer(self) -> Arc<AtomicBool> {
        self.exits.store(false, SeqCst);
        self.seen
    }
}

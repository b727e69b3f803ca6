//! Waiting for the library without the GIL, while Ctrl-C still works.

use crate::arguments::{Whole, pool_of, refusal};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use queencount::{Control, Error};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(50);

/// The next message, or `None` if no more can come. `tick` runs between waits, with the GIL.
pub fn receive<T: Send>(
    py: Python,
    receiver: &mut Receiver<T>,
    tick: impl Fn() -> PyResult<()>,
) -> PyResult<Option<T>> {
    loop {
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(TICK)) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => py.check_signals().and_then(|()| tick())?,
        }
    }
}

/// Tells a function the share that is done, or moves a bar such as tqdm's to that percentage.
#[pyfunction]
pub fn report(progress: Option<&Bound<PyAny>>, share: f64) -> PyResult<()> {
    match progress {
        Some(bar) if !bar.is_callable() && bar.hasattr("update")? => {
            bar.setattr("total", 100)?;
            let shown: i64 = bar.getattr("n")?.extract()?;
            bar.call_method1("update", ((100.0 * share) as i64 - shown,)).map(drop)
        }
        Some(function) => function.call1((share,)).map(drop),
        None => Ok(()),
    }
}

/// Runs `work` on other threads. An exception, from a signal or from `progress`, cancels it.
/// `bytes` are what each thread needs, and what they share.
pub fn wait_for<T: Send>(
    py: Python,
    threads: Option<Whole<usize>>,
    bytes: [u64; 2],
    progress: Option<&Bound<PyAny>>,
    work: impl FnOnce(&Control) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let (pool, control) = (pool_of(py, threads, bytes)?, &Control::new());
    let report = |share: f64| report(progress, share);
    let (sender, mut receiver) = mpsc::channel();
    let outcome = pool.in_place_scope(|scope| {
        // After a cancellation nobody needs the result.
        scope.spawn(move |_| _ = sender.send(work(control)));
        receive(py, &mut receiver, || report(control.progress())).inspect_err(|_| control.cancel())
    })?;
    let result = outcome
        .ok_or_else(|| PyRuntimeError::new_err("the work ended with no result"))?
        .map_err(refusal)?;
    report(1.0)?;
    Ok(result)
}

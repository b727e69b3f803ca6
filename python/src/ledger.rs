//! A count's ledger, for `count`.

use crate::arguments::{Whole, refusal, warn};
use crate::job::{Job, answer};
use crate::wait::wait_for;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use queencount::ledger::{self, Request};
use std::path::PathBuf;

/// An open ledger. It stays locked until it is closed.
#[pyclass(module = "queencount")]
pub struct Run {
    run: Option<ledger::Run>,
    warned: usize,
}

impl Run {
    fn open(&mut self) -> PyResult<&mut ledger::Run> {
        self.run.as_mut().ok_or_else(|| PyValueError::new_err("the ledger is closed"))
    }

    fn pass_on_warnings(&mut self, py: Python) -> PyResult<()> {
        let warnings = self.open()?.warnings();
        let warned = std::mem::replace(&mut self.warned, warnings.len());
        warnings[warned..].iter().try_for_each(|warning| warn(py, warning))
    }
}

#[pymethods]
impl Run {
    /// The ledger keeps its own scheme, unless the job was given one.
    #[new]
    fn new(py: Python, path: PathBuf, job: &Job) -> PyResult<Self> {
        let run = py.detach(|| ledger::Run::open(&path, &Request::new(&job.counter, &job.marked)));
        let mut this = Self { run: Some(run.map_err(refusal)?), warned: 0 };
        this.pass_on_warnings(py).map(|()| this)
    }

    fn scheme(&mut self) -> PyResult<&'static str> {
        Ok(self.open()?.job().scheme().name())
    }

    fn chunks(&mut self) -> PyResult<usize> {
        Ok(self.open()?.chunks())
    }

    fn missing(&mut self) -> PyResult<Vec<usize>> {
        Ok(self.open()?.missing())
    }

    fn record(&mut self, line: &str) -> PyResult<()> {
        self.open()?.record(line).map_err(refusal)
    }

    fn complete(
        &mut self,
        py: Python,
        threads: Option<Whole<usize>>,
        progress: Option<&Bound<PyAny>>,
    ) -> PyResult<()> {
        let run = self.open()?;
        let bytes = [run.job().memory_per_thread(), 0];
        wait_for(py, threads, bytes, progress, |control| run.complete(control))
    }

    fn count(&mut self) -> PyResult<u128> {
        self.open()?.count().map(answer).map_err(refusal)
    }

    fn close(&mut self, py: Python) -> PyResult<()> {
        let saved = self.open()?.save().map_err(refusal).and_then(|()| self.pass_on_warnings(py));
        self.run = None;
        saved
    }
}

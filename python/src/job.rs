//! A count as chunks, for a scheduler of one's own.

use crate::arguments::{DeviceName, Squares, Whole, board_of, claim_opencl, counter_of, refusal};
use crate::wait::wait_for;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use queencount::ledger::Worker;
use queencount::{Board, Count, Counter};

/// A count, cut into chunks that can run anywhere and in any order.
///
/// It takes the arguments of `count`. It pickles with its scheme, and its chunks and subtotals are
/// just numbers and strings.
#[pyclass(module = "queencount", frozen)]
pub struct Job {
    worker: Worker,
    pub counter: Counter,
    pub marked: Board,
    has_device: bool,
    keywords: Py<PyDict>,
}

#[pymethods]
impl Job {
    #[new]
    #[pyo3(signature = (board, *, place=Squares::default(), block=Squares::default(), rules="queens", distinct=false, fixed_by=None, engine="auto", scheme=None, kernel="auto", symmetry=true, device=DeviceName("cpu".into())))]
    fn new(
        board: Bound<PyAny>,
        place: Squares,
        block: Squares,
        rules: &str,
        distinct: bool,
        fixed_by: Option<&str>,
        engine: &str,
        scheme: Option<&str>,
        kernel: &str,
        symmetry: bool,
        device: DeviceName,
    ) -> PyResult<Self> {
        let py = board.py();
        let marked = board_of(&board, &place, &block, rules)?;
        let counter = counter_of([engine, kernel], fixed_by, scheme, &device.0)?;
        let counter = counter.distinct(distinct).symmetry(symmetry);
        let worker = py.detach(|| Worker::new(&counter, &marked)).map_err(refusal)?;
        let has_device = device.0.parse().is_ok_and(|it: queencount::Device| !it.is_cpu());
        let keywords = PyDict::new(py);
        keywords.set_item("rules", rules)?;
        keywords.set_item("distinct", distinct)?;
        keywords.set_item("fixed_by", fixed_by)?;
        keywords.set_item("scheme", worker.job().scheme().name())?;
        keywords.set_item("kernel", kernel)?;
        keywords.set_item("symmetry", symmetry)?;
        keywords.set_item("device", device.0)?;
        Ok(Self { worker, counter, marked, has_device, keywords: keywords.unbind() })
    }

    /// Its board as a size or a grid, and keywords that JSON can hold.
    fn __getnewargs_ex__(&self, py: Python) -> PyResult<((Py<PyAny>,), Py<PyDict>)> {
        let board = match self.marked.is_empty() {
            true => self.marked.size().into_py_any(py)?,
            false => self.marked.to_string().into_py_any(py)?,
        };
        Ok(((board,), self.keywords.bind(py).copy()?.unbind()))
    }

    /// The name of the rule that numbers its chunks.
    #[getter]
    fn scheme(&self) -> &'static str {
        self.worker.job().scheme().name()
    }

    /// The numbers of its chunks, as a range.
    #[getter]
    fn chunks<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, pyo3::types::PyRange>> {
        pyo3::types::PyRange::new(py, 0, self.worker.job().chunks() as isize)
    }

    /// Counts one chunk, and returns its number and its subtotal. One thread suits a process pool.
    #[pyo3(signature = (chunk, *, threads=Some(Whole(1))))]
    fn count_chunk(
        &self,
        py: Python,
        chunk: Whole<usize>,
        threads: Option<Whole<usize>>,
    ) -> PyResult<(usize, String)> {
        let subtotal =
            wait_for(py, threads, self.bytes_to_count(self.worker.job())?, None, |control| {
                self.worker.job().count_chunk(chunk.0, control)
            })?;
        Ok((chunk.0, subtotal.to_string()))
    }

    /// The count, from what `count_chunk` returned. A missing chunk is a ValueError, and so is a
    /// subtotal of another job or chunk.
    fn sum(&self, subtotals: &Bound<PyAny>) -> PyResult<u128> {
        let read = |item: PyResult<Bound<PyAny>>| {
            // JSON turns a tuple into a list, and a key into a string.
            let [chunk, text]: [Bound<PyAny>; 2] = item?.extract()?;
            let key = chunk.extract::<String>().ok().and_then(|key| key.parse().ok());
            let Whole(chunk) = key.map_or_else(|| chunk.extract(), |key| Ok(Whole(key)))?;
            Ok((chunk, text.extract::<String>()?.parse().map_err(refusal)?))
        };
        let subtotals: Vec<_> = subtotals.try_iter()?.map(read).collect::<PyResult<_>>()?;
        self.worker.job().sum(subtotals).map(answer).map_err(refusal)
    }

    fn _count(
        &self,
        py: Python,
        threads: Option<Whole<usize>>,
        progress: Option<&Bound<PyAny>>,
    ) -> PyResult<u128> {
        // A plan can take seconds, and only a device that was left idle calls for another.
        let is_idle = self.has_device && self.worker.job().devices().is_empty();
        let other = is_idle.then(|| py.detach(|| self.counter.whole_job(&self.marked)));
        let other = other.transpose().map_err(refusal)?;
        let job = other.as_ref().unwrap_or(self.worker.job());
        wait_for(py, threads, self.bytes_to_count(job)?, progress, |control| job.count(control))
            .map(answer)
    }

    /// Counts one chunk, and returns its line for a ledger.
    fn _line(&self, py: Python, chunk: usize, threads: Option<Whole<usize>>) -> PyResult<String> {
        wait_for(py, threads, self.bytes_to_count(self.worker.job())?, None, |control| {
            self.worker.count(chunk, control)
        })
    }
}

impl Job {
    /// It fails where the job came through a fork with its device.
    fn bytes_to_count(&self, job: &queencount::Job) -> PyResult<[u64; 2]> {
        if self.has_device {
            claim_opencl()?;
        }
        Ok([job.memory_per_thread(), 0])
    }
}

pub fn answer(count: Count) -> u128 {
    count.distinct().unwrap_or(count.total())
}

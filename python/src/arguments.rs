//! Python's arguments as the library's types, and its errors as Python's.

use pyo3::exceptions::{
    PyMemoryError, PyOSError, PyOverflowError, PyRuntimeError, PyRuntimeWarning, PyTypeError,
    PyValueError,
};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyString};
use queencount::{Board, Counter, Device, Error, Job, Rules, memory};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Mutex, OnceLock, PoisonError};

const MAX_THREADS: usize = 4096;

/// A device is tuned once in a process, however many counts it makes.
static KNOWN: Mutex<Vec<Device>> = Mutex::new(Vec::new());

pub fn refusal(error: Error) -> PyErr {
    match error {
        Error::Device { .. } => {
            // A device keeps its failure, so the next call must open it anew.
            KNOWN.lock().unwrap_or_else(PoisonError::into_inner).clear();
            PyRuntimeError::new_err(error.to_string())
        }
        Error::DeviceMiscounted { .. } | Error::WrongRecord { .. } => {
            PyRuntimeError::new_err(error.to_string())
        }
        Error::Ledger { source: Some(cause), path, .. } => {
            let text = cause.to_string();
            let text = text.split(" (os error").next().unwrap_or_default().to_owned();
            PyOSError::new_err((cause.raw_os_error(), text, path.map(|it| it.into_os_string())))
        }
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// A driver's threads do not survive a fork, so a child would wait for them for ever.
pub fn claim_opencl() -> PyResult<()> {
    static USER: OnceLock<u32> = OnceLock::new();
    if *USER.get_or_init(std::process::id) == std::process::id() {
        return Ok(());
    }
    Err(PyRuntimeError::new_err(
        "this process was forked from one that uses OpenCL: start it by multiprocessing's \"spawn\" method",
    ))
}

/// A number from 0 up. One out of range is a ValueError, where PyO3 has an OverflowError.
#[derive(Clone, Copy)]
pub struct Whole<T>(pub T);

impl<'a, 'py, T: FromPyObject<'a, 'py>> FromPyObject<'a, 'py> for Whole<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        object.extract().map(Self).map_err(|error: T::Error| {
            let error: PyErr = error.into();
            if !error.is_instance_of::<PyOverflowError>(object.py()) {
                return error;
            }
            PyValueError::new_err("a number is negative or far too large: give one from 0 up")
        })
    }
}

/// The names of squares: one, several with commas between, or a list.
#[derive(Default)]
pub struct Squares(pub Vec<String>);

impl<'a, 'py> FromPyObject<'a, 'py> for Squares {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        let Ok(names) = object.extract::<String>() else {
            return object
                .try_iter()?
                .map(|name| name?.extract())
                .collect::<PyResult<_>>()
                .map(Self);
        };
        Ok(Self(
            names.split([',', ' ']).filter(|name| !name.is_empty()).map(String::from).collect(),
        ))
    }
}

/// A device's name, its number, or a list of numbers, as a name.
pub struct DeviceName(pub String);

impl<'a, 'py> FromPyObject<'a, 'py> for DeviceName {
    type Error = PyErr;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(name) = object.extract() {
            return Ok(Self(name));
        }
        let numbers = object
            .extract::<Vec<Whole<usize>>>()
            .or_else(|_| object.extract().map(|it| vec![it]))?;
        Ok(Self(Vec::from_iter(numbers.iter().map(|number| number.0.to_string())).join(",")))
    }
}

/// A row of a board, or one square of it. A square is a mark, or 1 for a queen and 0 for none.
fn marks(item: &Bound<PyAny>, is_row: bool) -> PyResult<String> {
    match (item.extract::<String>(), item.try_iter(), item.extract::<f64>()) {
        (Ok(text), ..) => Ok(text),
        (_, Ok(squares), _) if is_row => {
            squares.take(Board::MAX_SIZE + 1).map(|it| marks(&it?, false)).collect()
        }
        (.., Ok(0.0)) if !is_row => Ok(".".into()),
        (.., Ok(1.0)) if !is_row => Ok("Q".into()),
        _ => Err(PyTypeError::new_err(format!(
            "{item} is no {}: give each row as a string of . Q and x, or as a list of those or of 0 and 1",
            if is_row { "row" } else { "square" }
        ))),
    }
}

fn board_of_rows(rows: Bound<PyIterator>, rules: Rules) -> PyResult<Result<Board, Error>> {
    let rows: Vec<String> =
        rows.take(Board::MAX_SIZE + 1).map(|row| marks(&row?, true)).collect::<PyResult<_>>()?;
    match Board::from_grid(&rows.join("\n"), rules) {
        // A file may have a title or a blank line, but each of these is a row.
        Ok(board) if board.size() != rows.len() => Err(PyValueError::new_err(format!(
            "there are {} rows, and {} of them make a board: give just those",
            rows.len(),
            board.size()
        ))),
        other => Ok(other),
    }
}

/// Takes a size, a grid, or its rows.
pub fn board_of(
    board: &Bound<PyAny>,
    Squares(place): &Squares,
    Squares(block): &Squares,
    rules: &str,
) -> PyResult<Board> {
    let rules = rules.parse().map_err(refusal)?;
    let board = match (board.cast::<PyString>(), board.try_iter()) {
        (Ok(grid), _) => Board::from_grid(grid.to_str()?, rules),
        (_, Ok(rows)) => board_of_rows(rows, rules)?,
        _ => Board::with_rules(board.extract::<Whole<usize>>()?.0, rules),
    };
    let marked = |mut board: Board| {
        place.iter().try_for_each(|square| board.place(square.parse()?))?;
        block.iter().try_for_each(|square| board.block(square.parse()?))?;
        Ok(board)
    };
    board.and_then(marked).map_err(refusal)
}

pub fn counter_of(
    [engine, kernel]: [&str; 2],
    fixed_by: Option<&str>,
    scheme: Option<&str>,
    device: &str,
) -> PyResult<Counter> {
    let turn = fixed_by.map(str::parse).transpose().map_err(refusal)?;
    let scheme = scheme.map(str::parse).transpose().map_err(refusal)?;
    let (engine, kernel) = (engine.parse().map_err(refusal)?, kernel.parse().map_err(refusal)?);
    let counter = Counter::new().engine(engine).kernel(kernel).device(device_of(device)?);
    Ok(scheme.into_iter().fold(turn.into_iter().fold(counter, Counter::fixed_by), Counter::scheme))
}

fn device_of(name: &str) -> PyResult<Device> {
    let device: Device = name.parse().map_err(refusal)?;
    if device.is_cpu() {
        return Ok(device);
    }
    claim_opencl()?;
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let first = known.iter().find(|known| **known == device).cloned();
    known.extend(first.is_none().then(|| device.clone()));
    Ok(first.unwrap_or(device))
}

/// What a thread needs for a search that counts nothing.
pub const SEARCH_BYTES: u64 = 2_000_000;

/// What a thread needs to count the board. A board that cannot be counted is refused later.
pub fn count_bytes(board: &Board) -> u64 {
    Job::new(&Counter::new(), board).map_or(SEARCH_BYTES, |job| job.memory_per_thread())
}

/// As many of the threads as have room, if each needs so many bytes and they share so many more.
/// Each call has its own, since rayon's global ones would not survive a fork.
pub fn pool_of(
    py: Python,
    threads: Option<Whole<usize>>,
    [each, shared]: [u64; 2],
) -> PyResult<ThreadPool> {
    if threads.is_some_and(|threads| !(1..=MAX_THREADS).contains(&threads.0)) {
        return Err(PyValueError::new_err(format!(
            "give from 1 to {MAX_THREADS} threads, or None for all"
        )));
    }
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
    let all = || std::thread::available_parallelism().map_or(1, usize::from);
    let wanted = threads.map(|it| it.0).or(asked.filter(|&it| it > 0)).unwrap_or_else(all);
    let (threads, shortage) = memory::threads_that_fit(wanted, each, shared).map_err(shortage)?;
    shortage.map_or(Ok(()), |shortage| warn(py, &shortage))?;
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| PyValueError::new_err(format!("cannot start the threads: {error}")))
}

pub fn shortage(error: Error) -> PyErr {
    PyMemoryError::new_err(error.to_string())
}

pub fn warn(py: Python, warning: &str) -> PyResult<()> {
    py.import("warnings")?
        .call_method1("warn", (warning, py.get_type::<PyRuntimeWarning>()))
        .map(drop)
}

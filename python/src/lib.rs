//! The Python module: arguments in, one call of the library, and the result out.

// Each function takes the board's keywords one by one, so that Python can show them.
#![allow(clippy::too_many_arguments)]

mod arguments;
mod job;
mod ledger;
mod list;
mod wait;

use arguments::{SEARCH_BYTES, Whole, board_of, count_bytes, refusal, shortage};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use queencount::{Effort, Error, Rules, Solution, memory};
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;
use wait::wait_for;

fn rows_of(solution: Solution) -> Vec<u32> {
    solution.rows().into()
}

/// The OpenCL devices, each a dict of its number, name, driver, memory_bytes and whether it is a gpu.
#[pyfunction]
fn devices(py: Python) -> PyResult<Vec<Bound<PyDict>>> {
    arguments::claim_opencl()?;
    let describe = |device: queencount::DeviceInfo| {
        let fields = PyDict::new(py);
        fields.set_item("number", device.number)?;
        fields.set_item("name", device.name)?;
        fields.set_item("driver", device.driver)?;
        fields.set_item("memory_bytes", device.memory_bytes)?;
        fields.set_item("gpu", device.is_gpu)?;
        Ok(fields)
    };
    py.detach(queencount::devices).map_err(refusal)?.into_iter().map(describe).collect()
}

/// For each square, the solutions with a queen on it: a list of rows, the top one first.
#[pyfunction]
#[pyo3(signature = (board, *, place=vec![], block=vec![], rules="queens", threads=None, progress=None))]
fn squares(
    board: &Bound<PyAny>,
    place: Vec<String>,
    block: Vec<String>,
    rules: &str,
    threads: Option<Whole<usize>>,
    progress: Option<&Bound<PyAny>>,
) -> PyResult<Vec<Vec<u128>>> {
    let (py, board) = (board.py(), board_of(board, &place, &block, rules)?);
    let counter = queencount::Counter::new();
    Ok(wait_for(py, threads, [count_bytes(&board), 0], progress, |control| {
        counter.squares_with(&board, control)
    })?
    .rows())
}

/// The solutions in lexicographic order, lazily, from the one numbered `skip`.
///
/// Each is a list of the row of each column's queen, from 0.
#[pyfunction]
#[pyo3(signature = (board, *, place=vec![], block=vec![], rules="queens", skip=Whole(0), threads=None))]
fn solutions(
    board: &Bound<PyAny>,
    place: Vec<String>,
    block: Vec<String>,
    rules: &str,
    skip: Whole<u128>,
    threads: Option<Whole<usize>>,
) -> PyResult<list::Solutions> {
    list::Solutions::start(board.py(), board_of(board, &place, &block, rules)?, skip.0, threads)
}

/// `k` solutions, drawn uniformly and with replacement. One seed always gives the same ones.
#[pyfunction]
#[pyo3(signature = (board, k, *, seed, place=vec![], block=vec![], rules="queens", threads=None, progress=None))]
fn sample(
    board: &Bound<PyAny>,
    k: Whole<usize>,
    seed: Whole<u64>,
    place: Vec<String>,
    block: Vec<String>,
    rules: &str,
    threads: Option<Whole<usize>>,
    progress: Option<&Bound<PyAny>>,
) -> PyResult<Vec<Vec<u32>>> {
    let (py, board) = (board.py(), board_of(board, &place, &block, rules)?);
    // Each solution is also made again as a list.
    let shared = 3 * memory::for_sample(board.size(), k.0);
    let drawn = wait_for(py, threads, [count_bytes(&board), shared], progress, |control| {
        queencount::random_solutions(&board, k.0, seed.0, control)
    })?;
    Ok(drawn.into_iter().map(rows_of).collect())
}

/// An unbiased estimate of the count, after `budget` seconds or so many `probes`.
///
/// It is a dict of the estimate, the low and high end of its 95% interval, the probes and their
/// successes. With too few of those the interval is None, and with none the estimate too.
#[pyfunction]
#[pyo3(signature = (board, *, budget=10.0, probes=None, seed=None, place=vec![], block=vec![], rules="queens", threads=None, progress=None))]
fn approx<'py>(
    board: &Bound<'py, PyAny>,
    budget: f64,
    probes: Option<Whole<u64>>,
    seed: Option<Whole<u64>>,
    place: Vec<String>,
    block: Vec<String>,
    rules: &str,
    threads: Option<Whole<usize>>,
    progress: Option<&Bound<PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, board) = (board.py(), board_of(board, &place, &block, rules)?);
    let budget = Duration::try_from_secs_f64(budget)
        .map_err(|_| PyValueError::new_err("give the budget as seconds from 0 up"))?;
    let effort = probes.map_or(Effort::Time(budget), |probes| Effort::Probes(probes.0));
    let seed = seed.map_or_else(|| RandomState::new().hash_one(()), |seed| seed.0);
    let found = wait_for(py, threads, [SEARCH_BYTES, 0], progress, |control| {
        queencount::approximate(&board, effort, seed, control)
    })?;
    let fields = PyDict::new(py);
    fields.set_item("estimate", found.estimate())?;
    fields.set_item("low", found.interval().map(|[low, _]| low))?;
    fields.set_item("high", found.interval().map(|[_, high]| high))?;
    fields.set_item("probes", found.probes())?;
    fields.set_item("successes", found.successes())?;
    Ok(fields)
}

/// One solution, or None. It varies with `seed`, though not uniformly.
///
/// An empty board of queens may have n up to 10,000,000, and any other up to 64.
#[pyfunction]
#[pyo3(signature = (board, *, place=vec![], block=vec![], rules="queens", seed=None, threads=None))]
fn solve(
    board: &Bound<PyAny>,
    place: Vec<String>,
    block: Vec<String>,
    rules: &str,
    seed: Option<Whole<u64>>,
    threads: Option<Whole<usize>>,
) -> PyResult<Option<Vec<u32>>> {
    let py = board.py();
    let is_classic = place.is_empty() && block.is_empty() && rules.parse() == Ok(Rules::Queens);
    let solution = if is_classic && let Ok(Whole(size)) = board.extract() {
        if size <= Solution::MAX_SIZE {
            memory::threads_that_fit(1, 0, 2 * memory::for_solution(size)).map_err(shortage)?;
        }
        let solution = || {
            seed.map_or_else(|| Solution::construct(size), |seed| Solution::from_seed(size, seed.0))
        };
        py.detach(solution).map_err(refusal)?
    } else {
        let board = board_of(board, &place, &block, rules)?;
        wait_for(py, threads, [SEARCH_BYTES, 0], None, |control| match seed {
            Some(seed) => queencount::solve_from_seed(&board, seed.0, control),
            None => queencount::solve_with(&board, control),
        })?
    };
    Ok(solution.map(rows_of))
}

fn checked(rows: Vec<Whole<u32>>, rules: &str) -> PyResult<Result<Solution, Error>> {
    let rules = rules.parse().map_err(refusal)?;
    Ok(Solution::with_rules(rows.into_iter().map(|row| row.0).collect(), rules))
}

/// Raises ValueError, naming the fault, unless these rows from 0 are a solution.
#[pyfunction]
#[pyo3(signature = (rows, *, rules="queens"))]
fn check(rows: Vec<Whole<u32>>, rules: &str) -> PyResult<()> {
    checked(rows, rules)?.map(drop).map_err(refusal)
}

/// Whether these rows from 0 are a solution.
#[pyfunction]
#[pyo3(signature = (rows, *, rules="queens"))]
fn is_solution(rows: Vec<Whole<u32>>, rules: &str) -> PyResult<bool> {
    match checked(rows, rules)? {
        Err(Error::Attack(..) | Error::OffBoard { .. }) => Ok(false),
        other => other.map(|_| true).map_err(refusal),
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        approx, check, devices, is_solution, job::Job, ledger::Run, sample, solutions, solve,
        squares,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

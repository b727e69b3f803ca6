//! The Python module: arguments in, one call of the library, and the result out.

// Each function takes the board's keywords one by one, so that Python can show them.
#![allow(clippy::too_many_arguments)]

mod arguments;
mod job;
mod ledger;
mod list;
mod wait;

use arguments::{SEARCH_BYTES, Squares, Whole, board_of, count_bytes, refusal, shortage};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use queencount::{Board, Effort, Error, Rules, Solution, memory};
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;
use wait::wait_for;

fn rows_of(solution: Solution) -> Vec<u32> {
    solution.rows().into()
}

fn seed_or_any(seed: Option<Whole<u64>>) -> u64 {
    seed.map_or_else(|| RandomState::new().hash_one(()), |seed| seed.0)
}

/// The OpenCL devices, each a dict of its number, name, platform, driver, memory_bytes and whether it is a gpu.
#[pyfunction]
fn devices(py: Python) -> PyResult<Vec<Bound<PyDict>>> {
    arguments::claim_opencl()?;
    let describe = |device: queencount::DeviceInfo| {
        let fields = PyDict::new(py);
        fields.set_item("number", device.number)?;
        fields.set_item("name", device.name)?;
        fields.set_item("platform", device.platform)?;
        fields.set_item("driver", device.driver)?;
        fields.set_item("memory_bytes", device.memory_bytes)?;
        fields.set_item("gpu", device.is_gpu)?;
        Ok(fields)
    };
    py.detach(queencount::devices).map_err(refusal)?.into_iter().map(describe).collect()
}

/// For each square, the solutions with a queen on it: a list of rows, the top one first.
#[pyfunction]
#[pyo3(signature = (board, *, place=Squares::default(), block=Squares::default(), rules="queens", threads=None, progress=None))]
fn squares(
    board: &Bound<PyAny>,
    place: Squares,
    block: Squares,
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
/// Each is a list of the row of each column's queen, from 0. With `distinct` it gives only the least
/// of each solution's turned and mirrored images.
#[pyfunction]
#[pyo3(signature = (board, *, place=Squares::default(), block=Squares::default(), rules="queens", distinct=false, skip=Whole(0), threads=None))]
fn solutions(
    board: &Bound<PyAny>,
    place: Squares,
    block: Squares,
    rules: &str,
    distinct: bool,
    skip: Whole<u128>,
    threads: Option<Whole<usize>>,
) -> PyResult<list::Solutions> {
    let (py, board) = (board.py(), board_of(board, &place, &block, rules)?);
    if distinct && !board.is_empty() {
        return Err(refusal(Error::DistinctNeedsEmptyBoard));
    } else if distinct && !board.rules().has_distinct_solutions() {
        return Err(PyValueError::new_err(
            "these rules lack the board's eight symmetries: leave distinct out",
        ));
    }
    list::Solutions::start(py, board, distinct, skip.0, threads)
}

/// `k` solutions, drawn uniformly and with replacement. One seed always gives the same ones.
#[pyfunction]
#[pyo3(signature = (board, k, *, seed=None, place=Squares::default(), block=Squares::default(), rules="queens", threads=None, progress=None))]
fn sample(
    board: &Bound<PyAny>,
    k: Whole<usize>,
    seed: Option<Whole<u64>>,
    place: Squares,
    block: Squares,
    rules: &str,
    threads: Option<Whole<usize>>,
    progress: Option<&Bound<PyAny>>,
) -> PyResult<Vec<Vec<u32>>> {
    let (py, board) = (board.py(), board_of(board, &place, &block, rules)?);
    // Each solution is also made again as a list.
    let shared = 3 * memory::for_sample(board.size(), k.0);
    let drawn = wait_for(py, threads, [count_bytes(&board), shared], progress, |control| {
        queencount::random_solutions(&board, k.0, seed_or_any(seed), control)
    })?;
    Ok(drawn.into_iter().map(rows_of).collect())
}

/// An unbiased estimate of the count, after `budget` seconds or so many `probes`.
///
/// It is a dict of the estimate, the low and high end of its 95% interval, the probes and their
/// successes. With too few of those the interval is None, and with none the estimate too.
#[pyfunction]
#[pyo3(signature = (board, *, budget=10.0, probes=None, seed=None, place=Squares::default(), block=Squares::default(), rules="queens", threads=None, progress=None))]
fn approx<'py>(
    board: &Bound<'py, PyAny>,
    budget: f64,
    probes: Option<Whole<u64>>,
    seed: Option<Whole<u64>>,
    place: Squares,
    block: Squares,
    rules: &str,
    threads: Option<Whole<usize>>,
    progress: Option<&Bound<PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, board) = (board.py(), board_of(board, &place, &block, rules)?);
    let budget = Duration::try_from_secs_f64(budget)
        .map_err(|_| PyValueError::new_err("give the budget as seconds from 0 up"))?;
    let effort = probes.map_or(Effort::Time(budget), |probes| Effort::Probes(probes.0));
    let seed = seed_or_any(seed);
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
#[pyo3(signature = (board, *, place=Squares::default(), block=Squares::default(), rules="queens", seed=None, threads=None))]
fn solve(
    board: &Bound<PyAny>,
    place: Squares,
    block: Squares,
    rules: &str,
    seed: Option<Whole<u64>>,
    threads: Option<Whole<usize>>,
) -> PyResult<Option<Vec<u32>>> {
    let py = board.py();
    let is_classic = place.0.is_empty() && block.0.is_empty() && rules.parse() == Ok(Rules::Queens);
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
    // A solution has every row, so one without row 0 counts from 1.
    let first = u32::from(rows.iter().all(|row| row.0 > 0));
    Ok(Solution::with_rules(rows.into_iter().map(|row| row.0 - first).collect(), rules))
}

/// Raises ValueError, naming the fault, unless these rows, from 0 or from 1, are a solution.
#[pyfunction]
#[pyo3(signature = (rows, *, rules="queens"))]
fn check(rows: Vec<Whole<u32>>, rules: &str) -> PyResult<()> {
    checked(rows, rules)?.map(drop).map_err(refusal)
}

/// Whether these rows, from 0 or from 1, are a solution.
#[pyfunction]
#[pyo3(signature = (rows, *, rules="queens"))]
fn is_solution(rows: Vec<Whole<u32>>, rules: &str) -> PyResult<bool> {
    match checked(rows, rules)? {
        Err(Error::Attack(..) | Error::OffBoard { .. }) => Ok(false),
        other => other.map(|_| true).map_err(refusal),
    }
}

/// A solution as a grid of . and Q with the top row first, to print or to use as a board.
#[pyfunction]
#[pyo3(signature = (rows, *, rules="queens"))]
fn grid(rows: Vec<Whole<u32>>, rules: &str) -> PyResult<String> {
    let solution = checked(rows, rules)?.map_err(refusal)?;
    let mut board = Board::with_rules(solution.rows().len(), rules.parse().map_err(refusal)?)
        .map_err(refusal)?;
    solution.queens().try_for_each(|queen| board.place(queen)).map_err(refusal)?;
    Ok(board.to_string())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        approx, check, devices, grid, is_solution, job::Job, ledger::Run, sample, solutions, solve,
        squares, wait::report,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

//! The iterator over solutions.

use crate::arguments::{SEARCH_BYTES, Whole, count_bytes, pool_of, refusal};
use crate::wait::receive;
use pyo3::prelude::*;
use queencount::{Board, Control, Error, Solution, solutions_from};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};

/// How far the search runs ahead of its reader.
const AHEAD: usize = 1024;

/// An iterator over a board's solutions.
#[pyclass(module = "queencount")]
pub struct Solutions {
    /// Python's classes must be `Sync`. It is never locked.
    found: Mutex<Receiver<Result<Solution, Error>>>,
    control: Arc<Control>,
    /// A forked child has no searching thread, and starts its own from the next solution.
    process: u32,
    board: Board,
    distinct: bool,
    next: u128,
    threads: Option<Whole<usize>>,
}

impl Solutions {
    pub fn start(
        py: Python,
        board: Board,
        distinct: bool,
        first: u128,
        threads: Option<Whole<usize>>,
    ) -> PyResult<Self> {
        let (sender, found) = mpsc::sync_channel(AHEAD);
        let control = Arc::new(Control::new());
        let (own, kept) = (control.clone(), board.clone());
        // No count tells where a distinct solution lies, so those are skipped one by one.
        let (start, mut unwanted) = if distinct { (0, first) } else { (first, 0) };
        let bytes = if start > 0 { count_bytes(&board) } else { SEARCH_BYTES };
        pool_of(py, threads, [bytes, 0])?.spawn(move || {
            let mut list = solutions_from(&board, start, &own);
            // It ends with the list, or when the iterator is dropped.
            while let Some(next) = list
                .as_mut()
                .map_err(|error| error.clone())
                .and_then(|list| list.next_with(&own))
                .transpose()
            {
                if distinct && next.as_ref().is_ok_and(|solution| !solution.is_canonical()) {
                    continue;
                } else if unwanted > 0 && next.is_ok() {
                    unwanted -= 1;
                    continue;
                }
                let is_last = next.is_err();
                if sender.send(next).is_err() || is_last {
                    break;
                }
            }
        });
        Ok(Self {
            found: Mutex::new(found),
            control,
            process: std::process::id(),
            board: kept,
            distinct,
            next: first,
            threads,
        })
    }
}

#[pymethods]
impl Solutions {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Vec<u32>>> {
        if self.process != std::process::id() {
            *self = Self::start(py, self.board.clone(), self.distinct, self.next, self.threads)?;
        }
        let found = self.found.get_mut().unwrap_or_else(PoisonError::into_inner);
        py.check_signals()?;
        let next = receive(py, found, || Ok(()))?.transpose().map_err(refusal)?;
        self.next = self.next.saturating_add(next.is_some().into());
        Ok(next.map(crate::rows_of))
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.control.cancel();
        if self.process != std::process::id() {
            // The parent's thread may have been in the middle of the channel.
            std::mem::forget(std::mem::replace(&mut self.found, Mutex::new(mpsc::channel().1)));
        }
    }
}

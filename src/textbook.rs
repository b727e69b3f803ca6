//! The textbook search, twice: on three boolean arrays, and on three bitmasks. Read this file first.
//!
//! Both go from column to column, try each row there, and go back when no row is left. A square is safe
//! if no queen has its row, its rising diagonal or its falling one. `queencount trace` shows the second
//! step by step, `queencount bench --ladder` times both, and the self-test checks the engines by them.
//!
//! ```
//! use queencount::textbook::{by_arrays, by_masks};
//! use std::ops::ControlFlow::Continue;
//!
//! assert_eq!((by_arrays(8)?, by_masks(8, |_| Continue(()))?), (92, 92));
//! # Ok::<(), queencount::Error>(())
//! ```

use crate::error::check_size;
use crate::{Board, Error, Square};
use std::ops::ControlFlow::{self, Continue};

/// Counts the solutions with a boolean for each row and each diagonal.
/// # Errors
/// If n is past 64.
pub fn by_arrays(n: usize) -> Result<u128, Error> {
    check_size(n, Board::MAX_SIZE, "the textbook search")?;
    Ok(arrays(n, 0, &mut vec![false; n], &mut vec![false; 2 * n], &mut vec![false; 2 * n]))
}

fn arrays(
    n: usize,
    column: usize,
    rows: &mut [bool],
    rising: &mut [bool],
    falling: &mut [bool],
) -> u128 {
    if column == n {
        return 1;
    }
    let mut solutions = 0;
    for row in 0..n {
        // Along a rising diagonal row − column stays the same, and along a falling one row + column.
        let (up, down) = (n + row - column, row + column);
        if !rows[row] && !rising[up] && !falling[down] {
            (rows[row], rising[up], falling[down]) = (true, true, true);
            solutions += arrays(n, column + 1, rows, rising, falling);
            (rows[row], rising[up], falling[down]) = (false, false, false);
        }
    }
    solutions
}

/// Counts them with a bit for each row of the column at hand. `watch` hears each step, and may end
/// the search there. The count is then of the solutions so far.
/// # Errors
/// If n is past 64.
pub fn by_masks(n: usize, mut watch: impl FnMut(Event) -> ControlFlow<()>) -> Result<u128, Error> {
    check_size(n, Board::MAX_SIZE, "the textbook search")?;
    let (all_rows, mut solutions) = (!u64::MAX.unbounded_shl(n as u32), 0);
    _ = masks(all_rows, 0, Masks::default(), &mut solutions, &mut watch);
    Ok(solutions)
}

fn masks(
    all_rows: u64,
    column: usize,
    here @ Masks { rows, rising, falling }: Masks,
    solutions: &mut u128,
    watch: &mut impl FnMut(Event) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if rows == all_rows {
        *solutions += 1;
        return watch(Event::Solution);
    }
    // One expression tests every square of the column.
    let mut safe = all_rows & !(rows | rising | falling);
    while safe != 0 {
        let row = safe.trailing_zeros() as usize;
        let queen = 1 << row;
        safe ^= queen;
        // In the next column a rising diagonal is one row higher, and a falling one a row lower.
        let next = Masks {
            rows: rows | queen,
            rising: (rising | queen) << 1,
            falling: (falling | queen) >> 1,
        };
        watch(Event::Place(Square::new(column, row), next))?;
        masks(all_rows, column + 1, next, solutions, watch)?;
        // Masks are passed by value, so there is nothing to undo.
        watch(Event::Remove(Square::new(column, row), here))?;
    }
    Continue(())
}

/// The rows of one column that the queens so far attack. Bit 0 is row 0, and bits past the board mean nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Masks {
    /// Along their rows.
    pub rows: u64,
    /// Along their rising diagonals.
    pub rising: u64,
    /// Along their falling diagonals.
    pub falling: u64,
}

/// A step of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A queen is placed, with the masks of the next column.
    Place(Square, Masks),
    /// She is taken back, with the masks of her own column.
    Remove(Square, Masks),
    /// Every column has a queen.
    Solution,
}

//! The library's one error type.

use crate::{Kernel, Square};

/// Why a request was refused or did not finish.
///
/// ```
/// use queencount::{Board, Error};
///
/// assert!(matches!(Board::new(65), Err(Error::TooLarge { limit: 64, .. })));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than the operation takes.
    #[error("n = {size} is too large: {operation} takes n up to {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The size that was asked for.
        size: usize,
        /// The largest size that works.
        limit: usize,
        /// What has that limit.
        operation: &'static str,
    },
    /// A square lies outside the board.
    #[error("{square} is off the {size} by {size} board: name a square on it, or raise n")]
    #[non_exhaustive]
    OffBoard {
        /// The square.
        square: Square,
        /// The board's size.
        size: usize,
    },
    /// Two queens attack each other.
    #[error("the queens on {0} and {1} attack each other")]
    Attack(Square, Square),
    /// A square was given a queen and was blocked too.
    #[error("{0} is both blocked and given a queen: choose one")]
    BlockedQueen(Square),
    /// Distinct solutions were asked for on a board with queens or blocked squares.
    #[error("distinct solutions are defined for the empty board only: ask for all solutions")]
    DistinctNeedsEmptyBoard,
    /// The processor cannot run the chosen kernel.
    #[error("this processor cannot run the {0} kernel: choose auto or portable")]
    KernelUnavailable(Kernel),
    /// Text could not be read.
    #[error("{message}")]
    #[non_exhaustive]
    Parse {
        /// The place and the cause.
        message: String,
    },
    /// The parts of a count do not add up to a possible total.
    #[error("the parts of the count fail a divisibility check, so one of them is wrong")]
    Inconsistent,
    /// The count was cancelled through its [`Control`](crate::Control).
    #[error("the count was cancelled")]
    Cancelled,
}

pub(crate) fn check_size(size: usize, limit: usize, operation: &'static str) -> Result<(), Error> {
    if size > limit { Err(Error::TooLarge { size, limit, operation }) } else { Ok(()) }
}

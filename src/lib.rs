//! Counts the solutions of the n-queens problem, exactly and fast.
//!
//! ```
//! use queencount::{Board, Counter};
//!
//! let mut board = Board::new(8)?;
//! assert_eq!(Counter::new().count(&board)?.total(), 92);
//!
//! board.place("b4".parse()?)?;
//! board.place("d5".parse()?)?;
//! assert_eq!(Counter::new().count(&board)?.total(), 2);
//! # Ok::<(), queencount::Error>(())
//! ```
//!
//! A [`Counter`] counts, and a [`Control`] watches or cancels it. [`solutions`] lists, [`solve`]
//! finds one, and [`Solution::new`] checks one. Work runs on the caller's rayon pool, so
//! `ThreadPool::install` chooses the threads.
//!
//! With `default-features = false` the crate leaves out the command line and its dependencies.

mod backtrack;
mod board;
mod count;
mod error;
mod simd;
mod split;
mod work;

pub use backtrack::{Solutions, solutions, solve};
pub use board::{Board, Solution, Square};
pub use count::{Count, Counter, Engine};
pub use error::Error;
pub use simd::Kernel;
pub use work::Control;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

/// What the `queencount` program needs beyond the API. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::backtrack::nodes_by_depth;
    pub use crate::count::{Finished, Job, Sample, Subtotal, Turn, symmetric_solutions};
    pub use crate::simd::KERNELS;
    pub use crate::work::Step;

    pub const MAX_BOARD_SIZE: usize = crate::Board::MAX_SIZE;
    pub const MAX_EMPTY_SIZE: usize = crate::backtrack::MAX_EMPTY_SIZE;
    pub const MAX_SOLUTION_SIZE: usize = crate::Solution::MAX_SIZE;
}

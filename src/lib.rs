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
//! `ThreadPool::install` chooses the threads. A [`Job`] cuts a count into chunks, for a scheduler
//! of your own. [`Counter::device`] moves a count to GPUs.
//!
//! [`Counter::squares`], [`solutions_from`] and [`random_solutions`] explore the solutions at the
//! cost of some counts. [`approximate`] estimates what is too large to count. [`Board::with_rules`]
//! takes other pieces. [`textbook`] has the search that all this grew from.
//!
//! With `default-features = false` the crate leaves out the command line and its dependencies.
//! The feature `ledger` then adds the record of a long count, and the limits on memory.

mod backtrack;
mod bits;
mod board;
mod count;
mod device;
mod error;
mod explore;
#[cfg(feature = "ledger")]
pub mod files;
mod frozen;
mod kernel;
#[cfg(feature = "ledger")]
pub mod ledger;
#[cfg(feature = "ledger")]
pub mod memory;
#[cfg(test)]
mod pins;
mod plan;
mod rules;
mod simd;
mod split;
mod square;
pub mod textbook;
mod turn;
mod work;

pub use backtrack::nodes_by_depth;
pub use board::{Board, Solution};
pub use count::symmetric_solutions;
pub use count::{Count, Counter, Engine, Finished, Job, Sample, Scheme, Subtotal};
pub use device::{Device, devices};
pub use error::{Error, IoError};
pub use explore::{
    Approximation, Effort, SquareCounts, approximate, random_solutions, solutions_from,
};
pub use explore::{Solutions, solutions, solve, solve_from_seed, solve_with};
pub use frozen::Random;
pub use kernel::Kernel;
pub use rules::Rules;
pub use split::gpu::DeviceInfo;
pub use square::Square;
pub use turn::Turn;
pub use work::{Control, Step};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

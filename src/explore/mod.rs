//! Every question about the solutions but their number. Each takes whichever engine suits it.

mod approximate;
mod list;
pub(crate) mod random;
mod skip;
mod solve;
mod squares;

pub use approximate::{Approximation, Effort, approximate};
pub use list::{Solutions, solutions};
pub use random::random_solutions;
pub use skip::solutions_from;
pub use solve::{solve, solve_from_seed, solve_with};
pub use squares::SquareCounts;

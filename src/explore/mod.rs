//! Every question about the solutions but their number. Each takes whichever engine suits it.

mod approximate;
mod frozen {
    pub mod samples;
}
mod list;
mod skip;
mod solve;
mod squares;

pub use approximate::{Approximation, Effort, approximate};
pub use frozen::samples::random_solutions;
pub use list::{Solutions, solutions};
pub use skip::solutions_from;
pub use solve::{solve, solve_from_seed, solve_with};
pub use squares::SquareCounts;

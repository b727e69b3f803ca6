//! Questions about the solutions that are answered without visiting them.

mod approximate;
pub(crate) mod random;
mod skip;
mod squares;

pub use approximate::{Approximation, Effort, approximate};
pub use random::random_solutions;
pub use skip::solutions_from;
pub use squares::SquareCounts;

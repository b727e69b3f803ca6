//! Questions about the solutions that counting answers without visiting them.

pub(crate) mod random;
mod skip;
mod squares;

pub use random::random_solutions;
pub use skip::solutions_from;
pub use squares::SquareCounts;

//! Finding one solution, or showing that there is none.

mod hopeless;
pub(crate) mod prover;
mod restarts;

pub(crate) use hopeless::{MOST_STEPS, examine, why_hopeless};

/// What a search came to.
pub(crate) enum Seen {
    Solution(super::Rows),
    /// With the reason.
    NoSolution(&'static str),
    Nothing,
}

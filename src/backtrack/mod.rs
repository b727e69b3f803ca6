//! The bitmask search: counting, listing and finding solutions.

mod batched;
mod cost;
mod ending;
mod frame;
mod hopeless;
mod list;
mod look;
pub(crate) mod pairing;
#[cfg(test)]
mod pins;
mod plain;
mod prefix;
mod probe;
mod prover;
mod route;
mod scaling;
mod schemes;
mod skip;
mod solve;
mod stack;
pub(crate) mod symmetric;
mod tightest;
mod tree;
mod turns;

pub(crate) use cost::guess_cost;
pub(crate) use ending::Lister;
pub(crate) use hopeless::{LONGEST_LOOK, why_hopeless};
pub use list::{Solutions, solutions};
pub use plain::nodes_by_depth;
pub(crate) use prefix::Prefix;
pub(crate) use probe::Prober;
pub(crate) use schemes::{Frames, Openings, Search};
pub use solve::{solve, solve_from_seed, solve_with};
pub(crate) use tree::{Census, completions};
pub(crate) use turns::{HalfTurnParts, QuarterTurn, WholeHalfTurn};

/// The row of each column's queen.
pub(crate) type Rows = [u8; 64];

/// No count of a larger empty board could finish.
pub(crate) const MAX_EMPTY_SIZE: usize = 32;

//! The bitmask search: counting, listing and finding solutions.

mod batched;
mod cost;
mod divide;
mod ending;
mod frame;
mod hopeless;
mod look;
pub(crate) mod pairing;
#[cfg(test)]
mod pins;
mod plain;
mod prefix;
mod probe;
pub(crate) mod prover;
mod recheck;
mod route;
mod scaling;
mod schemes;
mod stack;
pub(crate) mod symmetric;
mod tightest;
mod tree;
mod turns;

pub(crate) use cost::guess_cost;
pub(crate) use ending::Lister;
pub(crate) use hopeless::{LONGEST_LOOK, examine, why_hopeless};
pub(crate) use look::Seen;
pub use plain::nodes_by_depth;
pub(crate) use prefix::Prefix;
pub(crate) use probe::Prober;
pub(crate) use recheck::recheck;
pub(crate) use schemes::{Frames, Openings, Search};
pub(crate) use tree::{Census, completions};
pub(crate) use turns::{HalfTurnParts, QuarterTurn, WholeHalfTurn};

/// The row of each column's queen.
pub(crate) type Rows = [u8; 64];

/// No count of a larger empty board could finish.
pub(crate) const MAX_EMPTY_SIZE: usize = 32;

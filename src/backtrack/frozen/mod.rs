//! What stored ledgers and seeded samples rest on. Nothing here may give another result.

mod cost;
mod frame;
#[cfg(test)]
mod pins;
mod recheck;
pub(super) mod scaling;
pub(crate) mod tightest;
mod trees;
mod turns;

pub(crate) use cost::guess_cost;
pub(crate) use recheck::recheck;
pub(super) use trees::Tree;
pub(crate) use trees::{Frames, Openings};
pub(crate) use turns::{HalfTurnParts, QuarterTurn};
pub(super) use turns::{Pair, Pairing};

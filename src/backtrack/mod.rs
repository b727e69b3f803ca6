//! The searches that place queens one by one, by the question that each answers.
//!
//! | Question | Where | Search |
//! | --- | --- | --- |
//! | How many solutions? | `count/` | by the tightest line, and then from the left: on vectors, or on scalars |
//! | Is there one? | `find/` | a short one with restarts, and a thorough one |
//! | How many does a turn fix? | `turns/` | by pairs of queens, and by fours |
//! | About how many? | `probe.rs` | a random one |
//!
//! `frozen/` has what ledgers and seeds rest on: the chunks, the order of samples, and the second
//! proof that a count is 0. `partial.rs` is a board with some queens on it, for listing solutions.

mod count;
mod find;
mod frozen;
mod partial;
mod probe;
mod turns;

pub(crate) use count::completions;
pub use count::masks::nodes_by_depth;
pub(crate) use find::{MOST_STEPS, Seen, examine, prover, why_hopeless};
pub(crate) use frozen::{
    Frames, HalfTurnParts, Openings, QuarterTurn, guess_cost, recheck, tightest,
};
pub(crate) use partial::Partial;
pub(crate) use probe::Prober;
pub(crate) use turns::{MAX_QUARTER_TURN, WholeTurn, quarter_turn};

use crate::Kernel;
use crate::plan::Plan;
use crate::work::Work;

/// The row of each column's queen.
pub(crate) type Rows = [u8; 64];

/// No count of a larger empty board could finish.
pub(crate) const MAX_EMPTY_SIZE: usize = 32;
/// The bytes that a thread needs for any search.
pub(crate) const MEMORY_PER_THREAD: u64 = 2_000_000;

/// A chunk's solutions, and how many of them a half turn and a quarter turn fix.
pub(crate) type Census = [u128; 3];

/// A scheme whose chunks are searches.
pub(crate) trait Search: Plan {
    /// A chunk's weighted solutions. Without a kernel it goes by plain search, for audits.
    fn count(&self, chunk: usize, kernel: Option<Kernel>, work: Work) -> u128;

    /// The same for a distinct count, in which a scheme may find the symmetric solutions itself.
    fn census(&self, chunk: usize, kernel: Option<Kernel>, work: Work) -> Census {
        [self.count(chunk, kernel, work), 0, 0]
    }
}

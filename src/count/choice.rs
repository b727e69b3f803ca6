//! Which engine suits a board.
//!
//! The choice depends on the board alone, never on a clock or a processor, so that shards on
//! different machines agree.

use super::Engine;
use crate::backtrack;
use crate::board::Residue;
use crate::split::{self, Split};

/// With this few queens to place, backtracking is done in about a millisecond.
const FEW_QUEENS: usize = 12;

pub(super) fn best_engine(residue: &Residue) -> Engine {
    let by_split = residue.size <= split::MAX_SIZE
        && residue.queens_left() > FEW_QUEENS
        && (residue.is_empty_board()
            || Split::new(residue, false).guess_cost() < backtrack::guess_cost(residue));
    if by_split { Engine::Split } else { Engine::Backtrack }
}

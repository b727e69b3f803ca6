//! Counting the solutions that a turn leaves unchanged.

mod half;
mod plain;
mod quarter;

pub(crate) use quarter::{MAX_QUARTER_TURN, quarter_turn};

use super::Search;
use crate::Kernel;
use crate::board::Residue;
use crate::plan::Plan;
use crate::work::Work;

/// All the chunks of a scheme as one, which is how the ledger of a distinct count has some turns.
pub(crate) struct WholeTurn<P>(P);

impl<P: Plan> Plan for WholeTurn<P> {
    fn suits(residue: &Residue, symmetry: bool) -> bool {
        P::suits(residue, symmetry)
    }

    fn new(residue: &Residue, symmetry: bool) -> Self {
        Self(P::new(residue, symmetry))
    }

    fn chunks(&self) -> usize {
        1
    }
}

impl<P: Search> Search for WholeTurn<P> {
    fn count(&self, _chunk: usize, kernel: Option<Kernel>, work: Work) -> u128 {
        work.sum(self.0.chunks(), |chunk, work| self.0.count(chunk, kernel, work))
    }
}

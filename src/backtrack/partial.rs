//! A board part way through a search, with the queens that it has so far.

use super::Rows;
use super::count::{divide, ending};
use crate::board::Residue;
use crate::work::Work;
use crate::{Board, Kernel, Solution, Square};

#[derive(Clone, Debug)]
pub(crate) struct Partial {
    pub residue: Residue,
    /// The row of each placed queen, and anything in the free columns.
    pub rows: Rows,
}

impl Partial {
    /// The most free columns of a small one.
    pub const SMALL: usize = ending::MAX_COLUMNS;

    pub fn of(board: &Board) -> Self {
        let mut rows = [0; 64];
        board.queens().for_each(|queen| rows[queen.column] = queen.row as u8);
        Self { residue: Residue::of(board), rows }
    }

    /// One whose queens so far are of no interest.
    pub fn bare(residue: &Residue) -> Self {
        Self { residue: residue.clone(), rows: [0; 64] }
    }

    pub fn with(&self, queen: Square) -> Self {
        let mut rows = self.rows;
        rows[queen.column] = queen.row as u8;
        Self { residue: self.residue.with(queen), rows }
    }

    /// A child for each square of the first free column. Their solutions come in lexicographic order.
    pub fn children_in_order(&self) -> Vec<Self> {
        let column = self.residue.columns.trailing_zeros() as usize;
        self.residue.column_squares(column).map(|queen| self.with(queen)).collect()
    }

    /// Whether so few columns are free that its solutions fit in memory.
    pub fn is_small(&self) -> bool {
        self.residue.queens_left() <= ending::MAX_COLUMNS
    }

    /// Those of a small one, in lexicographic order.
    pub fn solutions(&self) -> Vec<Rows> {
        ending::list(&self.residue, self.rows, Some(Kernel::Auto))
    }

    /// Calls `visit` on small partial boards that share out its solutions, in parallel and in no order.
    pub fn divide(&self, work: Work, visit: impl Fn(&Self) + Sync) {
        divide(&self.residue, self.rows, ending::MAX_COLUMNS, work, &|residue, rows| {
            visit(&Self { residue: residue.clone(), rows });
            0
        });
    }

    pub fn solution(&self, rows: &Rows) -> Solution {
        Solution::from_search(&rows[..self.residue.size])
    }
}

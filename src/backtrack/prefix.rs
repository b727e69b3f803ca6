//! A board part way through a search, with the queens that it has so far.

use super::divide::divide;
use super::tightest::{self, tightest_line};
use super::{Rows, ending};
use crate::board::Residue;
use crate::work::Work;
use crate::{Board, Kernel, Solution, Square};

#[derive(Clone, Debug)]
pub(crate) struct Prefix {
    pub residue: Residue,
    /// The row of each placed queen, and anything in the free columns.
    pub rows: Rows,
}

impl Prefix {
    /// The most free columns of a small one.
    pub const SMALL: usize = ending::MAX_COLUMNS;

    pub fn of(board: &Board) -> Self {
        let mut rows = [0; 64];
        board.queens().for_each(|queen| rows[queen.column] = queen.row as u8);
        Self { residue: Residue::of(board), rows }
    }

    pub fn with(&self, queen: Square) -> Self {
        let mut rows = self.rows;
        rows[queen.column] = queen.row as u8;
        Self { residue: self.residue.with(queen), rows }
    }

    /// A child for each square of a tight line. They share out its solutions.
    pub fn children(&self) -> Vec<Self> {
        tightest_line(&self.residue).into_iter().map(|queen| self.with(queen)).collect()
    }

    /// The same for the first free column, so that their solutions come in lexicographic order.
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
        ending::list(&self.residue, self.rows, ending::Lister::Batched(Kernel::Auto))
    }

    /// Calls `visit` on small prefixes that share out its solutions, in parallel and in no order.
    pub fn divide(&self, work: Work, visit: impl Fn(&Self) + Sync) {
        divide(&self.residue, self.rows, ending::MAX_COLUMNS, work, &|residue, rows| {
            visit(&Self { residue: residue.clone(), rows });
            0
        });
    }

    /// Visits those of any, in an order that is the same on every machine.
    pub fn visit(&self, found: impl FnMut(&Rows)) {
        tightest::visit(&self.residue, self.rows, found);
    }

    pub fn solution(&self, rows: &Rows) -> Solution {
        Solution::from_search(&rows[..self.residue.size])
    }
}

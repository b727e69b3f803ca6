//! The empty board on three masks, from left to right: its solutions, and the size of its tree.
//!
//! A mask has a bit for each row of the column at hand, so diagonals shift by one at each column.

use super::stack::backtrack;
use crate::bits::{bits, low_bits};
use crate::error::check_size;
use crate::work::{Mode, Work, lock};
use crate::{Control, Error};
use std::sync::Mutex;

/// A search of this many columns takes milliseconds, and need not be divided or interrupted.
const PIECE_COLUMNS: u32 = 13;

#[derive(Clone, Copy)]
struct Masks {
    free_rows: u64,
    rising: u64,
    falling: u64,
}

impl Masks {
    fn empty(size: usize) -> Self {
        Self { free_rows: low_bits(size), rising: 0, falling: 0 }
    }

    /// Places a queen, and moves on to the next column.
    fn place(self, queen: u64) -> Self {
        Self {
            free_rows: self.free_rows ^ queen,
            rising: (self.rising | queen) << 1,
            falling: (self.falling | queen) >> 1,
        }
    }

    fn open(self) -> u64 {
        self.free_rows & !(self.rising | self.falling)
    }

    fn children(self) -> Vec<Self> {
        bits(self.open()).map(|row| self.place(1 << row)).collect()
    }

    fn count(self, work: Work) -> u128 {
        if self.open() == 0 || self.free_rows.count_ones() >= PIECE_COLUMNS {
            let children = self.children();
            let below = work.sum(children.len(), |child, work| children[child].count(work));
            return below + u128::from(self.free_rows == 0);
        }
        let mut solutions = 0;
        backtrack((self, self.open()), |(board, untried), stack| {
            let queen = untried & untried.wrapping_neg();
            let child = board.place(queen);
            stack.push_if(untried != queen, (board, untried ^ queen));
            stack.push_if(child.open() != 0, (child, child.open()));
            solutions += u64::from(child.free_rows == 0);
        });
        solutions.into()
    }
}

/// The solutions whose first columns have queens in these rows.
pub(super) fn count(size: usize, opening: &[u8], work: Work) -> u128 {
    opening.iter().fold(Masks::empty(size), |masks, row| masks.place(1 << row)).count(work)
}

/// The nodes of the textbook search tree at each depth from 0 to `size`, for n up to 32.
///
/// ```
/// let nodes = queencount::nodes_by_depth(4, &queencount::Control::new())?;
/// assert_eq!(nodes, [1, 4, 6, 4, 2]);
/// # Ok::<(), queencount::Error>(())
/// ```
/// # Errors
/// If n is past 32, or the search is cancelled.
pub fn nodes_by_depth(size: usize, control: &Control) -> Result<Vec<u128>, Error> {
    check_size(size, crate::backtrack::MAX_EMPTY_SIZE, "counting nodes")?;
    let nodes = Mutex::new(vec![0; size + 1]);
    add_nodes(Masks::empty(size), 0, &nodes, Work::begin(control, Mode::Parallel));
    control.unless_cancelled(lock(&nodes).clone())
}

fn add_nodes(masks: Masks, depth: usize, totals: &Mutex<Vec<u128>>, work: Work) {
    fn visit(masks: Masks, nodes: &mut [u128]) {
        nodes[0] += 1;
        bits(masks.open()).for_each(|row| visit(masks.place(1 << row), &mut nodes[1..]));
    }

    if masks.free_rows.count_ones() < PIECE_COLUMNS {
        let mut nodes = [0; PIECE_COLUMNS as usize];
        visit(masks, &mut nodes);
        return lock(totals)[depth..].iter_mut().zip(nodes).for_each(|(sum, more)| *sum += more);
    }
    lock(totals)[depth] += 1;
    let children = masks.children();
    work.sum(children.len(), |child, work| {
        add_nodes(children[child], depth + 1, totals, work);
        0
    });
}

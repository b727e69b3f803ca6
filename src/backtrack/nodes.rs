//! The size of the textbook search on bitmasks: one queen a column, from left to right.
//!
//! Each mask has a bit for each row of the column at hand. A queen's rising diagonal crosses
//! the next column one row higher, and her falling diagonal one row lower.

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

    fn children(self) -> impl Iterator<Item = Self> {
        bits(self.free_rows & !(self.rising | self.falling)).map(move |row| self.place(1 << row))
    }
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
    check_size(size, super::MAX_EMPTY_SIZE, "counting nodes")?;
    let nodes = Mutex::new(vec![0; size + 1]);
    add_nodes(Masks::empty(size), 0, &nodes, Work::begin(control, Mode::Parallel));
    control.unless_cancelled(lock(&nodes).clone())
}

fn add_nodes(masks: Masks, depth: usize, totals: &Mutex<Vec<u128>>, work: Work) {
    fn visit(masks: Masks, nodes: &mut [u128]) {
        nodes[0] += 1;
        masks.children().for_each(|child| visit(child, &mut nodes[1..]));
    }

    if masks.free_rows.count_ones() < PIECE_COLUMNS {
        let mut nodes = [0; PIECE_COLUMNS as usize];
        visit(masks, &mut nodes);
        return lock(totals)[depth..]
            .iter_mut()
            .zip(nodes)
            .for_each(|(total, part)| *total += part);
    }
    lock(totals)[depth] += 1;
    let children: Vec<Masks> = masks.children().collect();
    work.sum(children.len(), |child, work| {
        add_nodes(children[child], depth + 1, totals, work);
        0
    });
}

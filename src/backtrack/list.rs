//! Every solution, in lexicographic order.

use super::route;
use super::solve::{Outcome, Search, has_matching, placed_rows};
use crate::board::{Residue, Square};
use crate::{Board, Solution};
use rayon::prelude::*;
use std::collections::VecDeque;

/// A piece has this many free columns, which bounds the solutions that wait in memory.
const PIECE_COLUMNS: usize = route::MAX_LISTED;
/// Pieces are searched in batches that double up to this many for each thread.
const PIECES_PER_THREAD: usize = 512;
/// No batch is larger, however many threads there are.
const MAX_BATCH: usize = 8192;

/// The iterator that [`solutions`] returns.
#[derive(Debug)]
pub struct Solutions {
    /// The prefixes still to visit, the next one last.
    pending: Vec<Prefix>,
    ready: VecDeque<Solution>,
    batch: usize,
}

#[derive(Debug)]
struct Prefix {
    residue: Residue,
    rows: [u8; 64],
}

/// The board's solutions in lexicographic order, found as they are asked for.
///
/// It searches a little ahead on the caller's rayon pool, in bounded memory. Past about n = 35
/// the first solution of an empty board can take very long: see [`Solution::construct`].
///
/// ```
/// let board = queencount::Board::new(8)?;
/// assert_eq!(queencount::solutions(&board).next().unwrap().to_string(), "0 4 7 5 2 6 1 3");
/// assert_eq!(queencount::solutions(&board).filter(|s| s.is_canonical()).count(), 12);
/// # Ok::<(), queencount::Error>(())
/// ```
pub fn solutions(board: &Board) -> Solutions {
    let root = Prefix { residue: Residue::of(board), rows: placed_rows(board) };
    let pending = has_matching(&root.residue).then_some(root).into_iter().collect();
    Solutions { pending, ready: VecDeque::new(), batch: 1 }
}

impl Prefix {
    /// The most constrained line shows a dead end far sooner than the next column does.
    fn is_hopeless(&self) -> bool {
        let mut search = Search { rows: self.rows, nodes_left: u64::MAX, random: None };
        matches!(search.run(&self.residue), Outcome::Hopeless)
    }

    fn with(&self, queen: Square) -> Self {
        let mut rows = self.rows;
        rows[queen.column] = queen.row as u8;
        Self { residue: self.residue.with(queen), rows }
    }

    fn solutions(&self) -> Vec<Solution> {
        let mut found = Vec::new();
        route::list(&self.residue, self.rows, |rows| found.push(Solution::from_search(rows)));
        found
    }
}

impl Solutions {
    /// Stops short of a large subtree if `hurry`, so that found solutions are not held up.
    fn next_piece(&mut self, hurry: bool) -> Option<Prefix> {
        loop {
            let is_small = |prefix: &mut Prefix| prefix.residue.queens_left() <= PIECE_COLUMNS + 5;
            let prefix = self.pending.pop_if(|prefix| !hurry || is_small(prefix))?;
            let left = prefix.residue.queens_left();
            if left <= PIECE_COLUMNS {
                return Some(prefix);
            }
            if left > PIECE_COLUMNS + 2 && prefix.is_hopeless() {
                continue;
            }
            let first = self.pending.len();
            let column = prefix.residue.columns.trailing_zeros() as usize;
            self.pending
                .extend(prefix.residue.column_squares(column).map(|queen| prefix.with(queen)));
            self.pending[first..].reverse();
        }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        while self.ready.is_empty() {
            let mut pieces = vec![self.next_piece(false)?];
            let more = self.batch - 1;
            pieces.extend(std::iter::from_fn(|| self.next_piece(true)).take(more));
            if let [piece] = &pieces[..] {
                self.ready.extend(piece.solutions());
            } else {
                let found: Vec<Vec<Solution>> = pieces.par_iter().map(Prefix::solutions).collect();
                self.ready.extend(found.into_iter().flatten());
            }
            if !self.pending.is_empty() {
                self.batch = (2 * self.batch)
                    .min(PIECES_PER_THREAD * rayon::current_num_threads())
                    .min(MAX_BATCH);
            }
        }
        self.ready.pop_front()
    }
}

impl std::iter::FusedIterator for Solutions {}

//! Every solution, in lexicographic order.

use super::prefix::Prefix;
use super::{LONGEST_LOOK, Rows, ending, solve};
use crate::{Board, Control, Error, Solution};
use rayon::prelude::*;

/// A piece has this many free columns, which bounds the solutions that wait in memory.
const PIECE_COLUMNS: usize = ending::MAX_COLUMNS;
/// Pieces are searched in batches that double until they find this many for each thread.
const SOLUTIONS_PER_THREAD: usize = 8192;
const MAX_PIECES_PER_THREAD: usize = 64;

/// The iterator that [`solutions`] returns.
#[derive(Debug)]
pub struct Solutions {
    /// The prefixes still to visit, the next one last.
    pub(super) pending: Vec<Prefix>,
    /// The latest solution that showed a prefix to be alive. It does so for its children too.
    witness: Option<Rows>,
    pub(super) ready: std::iter::Flatten<std::vec::IntoIter<Vec<Rows>>>,
    size: usize,
    batch: usize,
}

/// The board's solutions in lexicographic order, found as they are asked for.
///
/// It searches a little ahead on the caller's rayon pool, in bounded memory. Past about n = 40
/// the first solution of an empty board can take very long: see [`Solution::construct`].
/// [`Solutions::next_with`] can be cancelled.
///
/// ```
/// let board = queencount::Board::new(8)?;
/// assert_eq!(queencount::solutions(&board).next().unwrap().to_string(), "0 4 7 5 2 6 1 3");
/// assert_eq!(queencount::solutions(&board).filter(|s| s.is_canonical()).count(), 12);
/// # Ok::<(), queencount::Error>(())
/// ```
pub fn solutions(board: &Board) -> Solutions {
    let pending = vec![Prefix::of(board)];
    Solutions { pending, witness: None, ready: Default::default(), size: board.size(), batch: 1 }
}

impl Solutions {
    /// A search for any solution shows a dead end far sooner than going by columns does.
    pub(super) fn is_alive(&mut self, prefix: &Prefix, control: &Control) -> Result<bool, Error> {
        let is_free = |column: usize| prefix.residue.columns >> column & 1 == 1;
        let fits =
            |witness: &Rows| (0..self.size).all(|at| is_free(at) || witness[at] == prefix.rows[at]);
        if self.witness.as_ref().is_some_and(fits) {
            return Ok(true);
        }
        // Only the board itself has no witness yet, and is worth a long look.
        let steps = if self.witness.is_none() { LONGEST_LOOK } else { 0 };
        let found = solve::complete(prefix, 0, steps, control)?;
        self.witness = found.or(self.witness);
        Ok(found.is_some())
    }

    /// Puts the next prefix's children in its place, unless it is dead. Cancelled, it leaves it.
    fn expand(&mut self, control: &Control) -> Result<(), Error> {
        let Some(prefix) = self.pending.last().cloned() else { return Ok(()) };
        let is_alive = self.is_alive(&prefix, control)?;
        self.pending.pop();
        self.pending.extend(prefix.children_in_order().into_iter().rev().filter(|_| is_alive));
        Ok(())
    }

    /// Stops short of a large subtree if `hurry`, so that found solutions are not held up.
    /// It also stops when cancelled, with every prefix that is left still pending.
    fn next_piece(&mut self, hurry: bool, control: &Control) -> Option<Prefix> {
        loop {
            match self.pending.last()?.residue.queens_left() {
                ..=PIECE_COLUMNS => return self.pending.pop(),
                left if hurry && left > PIECE_COLUMNS + 3 => return None,
                _ => self.expand(control).ok()?,
            }
        }
    }

    /// The next solution, while another thread may cancel the search through `control`.
    /// A cancelled call loses nothing: with another control, the list goes on where it was.
    ///
    /// ```
    /// use queencount::{Board, Control, Error, solutions};
    ///
    /// let (mut list, control) = (solutions(&Board::new(4)?), Control::new());
    /// assert_eq!(list.next_with(&control)?.unwrap().rows(), [1, 3, 0, 2]);
    /// control.cancel();
    /// assert_eq!(list.next_with(&control), Err(Error::Cancelled));
    /// assert_eq!(list.next().unwrap().rows(), [2, 0, 3, 1]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn next_with(&mut self, control: &Control) -> Result<Option<Solution>, Error> {
        loop {
            control.unless_cancelled(())?;
            if let Some(rows) = self.ready.next() {
                return Ok(Some(Solution::from_search(&rows[..self.size])));
            }
            let Some(first) = self.next_piece(false, control) else {
                return control.unless_cancelled(None);
            };
            let mut pieces = vec![first];
            let more = self.batch - 1;
            pieces.extend(std::iter::from_fn(|| self.next_piece(true, control)).take(more));
            let found: Vec<Vec<Rows>> = match &pieces[..] {
                [piece] => vec![piece.solutions()],
                _ => pieces.par_iter().with_max_len(1).map(Prefix::solutions).collect(),
            };
            // Asking for the number of threads would start a pool, which a small board never needs.
            if !self.pending.is_empty() {
                let (threads, solutions) =
                    (rayon::current_num_threads(), found.iter().map(Vec::len).sum::<usize>());
                self.batch = match solutions < SOLUTIONS_PER_THREAD * threads {
                    true => (2 * self.batch).min(MAX_PIECES_PER_THREAD * threads),
                    false => self.batch - self.batch / 4,
                };
            }
            self.ready = found.into_iter().flatten();
        }
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.next_with(&Control::new()).expect("nothing else holds the control")
    }
}

impl std::iter::FusedIterator for Solutions {}

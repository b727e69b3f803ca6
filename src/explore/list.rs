//! Every solution, in lexicographic order.
//!
//! It places queens from the left, drops each partial board that has no solution, and lists the last few
//! columns as one piece. Where the board is tight elsewhere, most partial boards are dead, and showing
//! that takes all the time. It then lists a shorter partial board *whole*, by its tightest lines, and sorts.

use super::solve;
use crate::backtrack::{self, MOST_STEPS, Partial, Rows};
use crate::bits::bits;
use crate::work::{Work, lock};
use crate::{Board, Control, Error, Solution, Square};
use rayon::prelude::*;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A piece has this many free columns, which bounds the solutions that wait in memory.
const PIECE_COLUMNS: usize = Partial::SMALL;
/// A partial board is listed whole if that should take at most so many times what dead ones have cost.
const PATIENCE: u32 = 4;
/// The most solutions of such a partial board: 64 MB.
const MAX_WHOLE: usize = 1_000_000;
/// Pieces are searched in batches that double until they find this many for each thread.
const SOLUTIONS_PER_THREAD: usize = 8192;
const MAX_PIECES_PER_THREAD: usize = 64;

/// The iterator that [`solutions`] returns.
#[derive(Debug)]
pub struct Solutions {
    /// The partial boards still to visit, the next one last.
    pub(super) pending: Vec<Partial>,
    /// The latest solution that showed a partial board to be alive. It does so for its children too.
    witness: Option<Rows>,
    pub(super) ready: std::iter::Flatten<std::vec::IntoIter<Vec<Rows>>>,
    root: Partial,
    batch: usize,
    /// The time that dead partial boards and whole ones have taken, and when to weigh it next.
    wasted: [Duration; 2],
    /// A partial board with at most so many free columns is listed whole.
    whole_columns: usize,
    /// One with more has proved too large for that.
    most_columns: usize,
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
    let root = Partial::of(board);
    Solutions {
        pending: vec![root.clone()],
        witness: None,
        ready: Default::default(),
        root,
        batch: 1,
        wasted: [Duration::ZERO, Duration::from_millis(20)],
        whole_columns: 0,
        most_columns: usize::MAX,
    }
}

impl Solutions {
    /// A search for any solution shows a dead end far sooner than going by columns does.
    pub(super) fn is_alive(&mut self, partial: &Partial, control: &Control) -> Result<bool, Error> {
        let is_free = |column: usize| partial.residue.columns >> column & 1 == 1;
        let fits = |witness: &Rows| {
            (0..partial.residue.size).all(|at| is_free(at) || witness[at] == partial.rows[at])
        };
        if self.witness.as_ref().is_some_and(fits) {
            return Ok(true);
        }
        // Only the board itself has no witness yet, and is worth a long look.
        let steps = if self.witness.is_none() { MOST_STEPS } else { 0 };
        let start = Instant::now();
        let found = solve::complete(partial, 0, steps, control)?;
        self.wasted[0] += found.map_or(start.elapsed(), |_| Duration::ZERO);
        self.witness = found.or(self.witness);
        Ok(found.is_some())
    }

    /// Puts the next partial board's children in its place, unless it is dead. Cancelled, it leaves it.
    fn expand(&mut self, control: &Control) -> Result<(), Error> {
        let Some(partial) = self.pending.last().cloned() else { return Ok(()) };
        let is_alive = self.is_alive(&partial, control)?;
        self.pending.pop();
        self.pending.extend(partial.children_in_order().into_iter().rev().filter(|_| is_alive));
        Ok(())
    }

    /// One more piece, unless a large subtree comes first, which must not hold up what is found.
    /// It also stops when cancelled, with every partial board that is left still pending.
    fn next_piece(&mut self, control: &Control) -> Option<Partial> {
        loop {
            match self.pending.last()?.residue.queens_left() {
                ..=PIECE_COLUMNS => return self.pending.pop(),
                left if left > PIECE_COLUMNS + 3 || left <= self.whole_columns => return None,
                _ => self.expand(control).ok()?,
            }
        }
    }

    /// The partial boards that lead from the board to this one, both included.
    fn path_to(&self, partial: &Partial) -> Vec<Partial> {
        let mut path = vec![self.root.clone()];
        for column in bits(self.root.residue.columns ^ partial.residue.columns) {
            path.push(path[path.len() - 1].with(Square::new(column, partial.rows[column].into())));
        }
        path
    }

    /// Lists what is left of a partial board that leads to the next one, if that is due and succeeds.
    fn list_whole(&mut self, next: &Partial, control: &Control) -> Result<bool, Error> {
        let columns = |partial: &Partial| partial.residue.queens_left();
        let ([wasted, due], start) = (self.wasted, Instant::now());
        let budget = PATIENCE * wasted;
        // An empty board is as tight on its left as anywhere.
        if wasted > due && !self.root.residue.is_empty_board() {
            let most = budget.as_nanos() as f64;
            let fits = |it: &&Partial| {
                (self.whole_columns..self.most_columns).contains(&(columns(it) - 1))
                    && backtrack::guess_cost(&it.residue, most) <= most
            };
            self.whole_columns =
                self.path_to(next).iter().find(fits).map_or(self.whole_columns, columns);
            self.wasted[1] = 2 * wasted;
        }
        if columns(next) > self.whole_columns {
            return Ok(false);
        }
        let path = self.path_to(next);
        let whole = path.iter().find(|it| columns(it) <= self.whole_columns).unwrap_or(next);
        // A guess may be far too low.
        let found = all_solutions(whole, start + 8 * budget, control);
        let Some(mut found) = control.unless_cancelled(found)? else {
            // The next try waits for more dead ends. Paid for by this one, it would be ever longer.
            self.whole_columns = 0;
            if start.elapsed() < 8 * budget {
                self.most_columns = columns(whole) - 1;
            }
            return Ok(false);
        };
        self.wasted[0] += start.elapsed();
        let placed = next.residue.columns.trailing_zeros() as usize;
        found.retain(|rows| rows[..placed] >= next.rows[..placed]);
        found.par_sort_unstable();
        self.ready = vec![found].into_iter().flatten();
        self.pending.pop();
        self.pending.retain(|later| columns(later) >= columns(whole));
        Ok(true)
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
    /// # Errors
    /// If it is cancelled.
    pub fn next_with(&mut self, control: &Control) -> Result<Option<Solution>, Error> {
        loop {
            control.unless_cancelled(())?;
            if let Some(rows) = self.ready.next() {
                return Ok(Some(Solution::from_search(&rows[..self.root.residue.size])));
            }
            let Some(next) = self.pending.last().cloned() else { return Ok(None) };
            if !next.is_small() {
                if !self.list_whole(&next, control)? {
                    self.expand(control)?;
                }
                continue;
            }
            let batch = self.batch;
            let pieces =
                Vec::from_iter(std::iter::from_fn(|| self.next_piece(control)).take(batch));
            let found: Vec<Vec<Rows>> = match &pieces[..] {
                [piece] => vec![piece.solutions()],
                _ => pieces.par_iter().with_max_len(1).map(Partial::solutions).collect(),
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

/// A partial board's solutions in no order, unless they are too many, or take past the deadline.
fn all_solutions(partial: &Partial, deadline: Instant, control: &Control) -> Option<Vec<Rows>> {
    let (found, own) = (Mutex::new(Vec::new()), Control::new());
    let is_over = || control.is_cancelled() || Instant::now() > deadline;
    own.cancel_when(is_over, || {
        partial.divide(Work::unwatched(&own), |piece| {
            let (more, mut found) = (piece.solutions(), lock(&found));
            match found.len() + more.len() <= MAX_WHOLE && found.try_reserve(more.len()).is_ok() {
                true => found.extend(more),
                false => own.cancel(),
            }
        })
    });
    own.unless_cancelled(std::mem::take(&mut *lock(&found))).ok()
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.next_with(&Control::new()).expect("nothing else holds the control")
    }
}

impl std::iter::FusedIterator for Solutions {}

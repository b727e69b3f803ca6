//! The number of solutions with a queen on each square.

use crate::backtrack::Partial;
use crate::board::Residue;
use crate::error::unsupported;
use crate::plan::Plan;
use crate::split::{Cpu, RowSets};
use crate::work::{Mode, Work, lock};
use crate::{Board, Control, Counter, Engine, Error, Job, Rules, Square};
use std::sync::Mutex;

/// So few solutions are sooner visited than counted once for each column.
const FEW_SOLUTIONS: u128 = 1_000_000;

/// For each square, the solutions that have a queen on it. Each row and column sums to the total.
///
/// ```
/// use queencount::{Board, Counter};
///
/// let counts = Counter::new().squares(&Board::new(8)?)?;
/// assert_eq!((counts.total(), counts.get("a1".parse()?)), (92, Some(4)));
/// assert_eq!(counts.rows()[0], [4, 8, 16, 18, 18, 16, 8, 4]);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SquareCounts {
    size: usize,
    total: u128,
    /// Column by column.
    counts: Vec<u128>,
}

impl SquareCounts {
    /// The number of solutions.
    pub fn total(&self) -> u128 {
        self.total
    }

    /// The count for a square, if it is on the board.
    pub fn get(&self, square: Square) -> Option<u128> {
        (square.column.max(square.row) < self.size)
            .then(|| self.counts[square.column * self.size + square.row])
    }

    /// The counts as a picture has them: the top row first, each from left to right.
    pub fn rows(&self) -> Vec<Vec<u128>> {
        let row = |row: usize| self.counts[row..].iter().step_by(self.size).copied().collect();
        (0..self.size).rev().map(row).collect()
    }

    /// Takes the counts of the free squares.
    fn checked(board: &Board, total: u128, mut counts: Vec<u128>) -> Result<Self, Error> {
        let size = board.size();
        board.queens().for_each(|queen| counts[queen.column * size + queen.row] = total);
        let table = Self { size, total, counts };
        let rows = table.rows();
        let mut lines = table.counts.chunks(size.max(1)).chain(rows.iter().map(Vec::as_slice));
        let adds_up = lines.all(|line| line.iter().sum::<u128>() == total);
        if adds_up { Ok(table) } else { Err(Error::Inconsistent) }
    }
}

impl Counter {
    /// Counts the solutions with a queen on each square. It costs some ten counts.
    /// # Errors
    /// It refuses what [`Self::count`] does, and distinct solutions.
    pub fn squares(&self, board: &Board) -> Result<SquareCounts, Error> {
        self.squares_with(board, &Control::new())
    }

    /// Counts by square, while another thread may watch or cancel through `control`.
    /// # Errors
    /// As [`Self::squares`], or if it is cancelled.
    pub fn squares_with(&self, board: &Board, control: &Control) -> Result<SquareCounts, Error> {
        if !self.counts_all() {
            return unsupported(
                "counts by square take in every solution: leave out classes and turns",
            );
        }
        if !self.is_on_cpu() {
            return unsupported("counts by square run on the CPU only: leave out the device");
        }
        let residue = Residue::of(board);
        let job = Job::of_residue(self, &residue)?;
        let work = || Work::begin(control, Mode::Parallel);
        // A semiqueen's one diagonal does not tell the split which square she is on.
        if job.engine() == Engine::Split
            && residue.rules == Rules::Queens
            && job.proof_of_zero().is_none()
            && let Some(column) = crate::bits::bits(residue.columns).next()
            && let Some(counts) =
                RowSets::new(&residue, self.symmetry).squares(&Cpu::new(job.kernel()), work())?
        {
            let total = counts[column * residue.size..][..residue.size].iter().sum();
            return SquareCounts::checked(board, total, counts);
        }
        let total = job.count(control)?.total();
        let counts = Mutex::new(vec![0; residue.size * residue.size]);
        match total {
            0 => {}
            1..=FEW_SOLUTIONS => by_visiting(&Partial::of(board), &counts, work()),
            _ => self.by_placing(&residue, &counts, work())?,
        }
        let counts = control.unless_cancelled(std::mem::take(&mut *lock(&counts)))?;
        SquareCounts::checked(board, total, counts)
    }

    /// Counts with a queen on each square in turn, but for images of an earlier one.
    fn by_placing(
        &self,
        residue: &Residue,
        counts: &Mutex<Vec<u128>>,
        work: Work,
    ) -> Result<(), Error> {
        let size = residue.size;
        let is_symmetric = self.symmetry && residue.is_empty_board();
        let images = |square: Square| match residue.rules {
            _ if !is_symmetric => vec![square],
            Rules::Torus => residue.open_squares().collect(),
            Rules::Semiqueens => square.images(size).into_iter().step_by(2).collect(),
            Rules::Queens | Rules::Superqueens => square.images(size).into(),
        };
        let is_first = |square: &Square| images(*square).iter().all(|image| square <= image);
        let squares = Vec::from_iter(residue.open_squares().filter(is_first));
        let (counter, failure) = (self.without_scheme(), Mutex::new(Ok(())));
        work.sum_in_turn(squares.len(), |place, work| {
            let job = Job::of_residue(&counter, &residue.with(squares[place]));
            match job.and_then(|job| job.count_within(work)) {
                Ok(count) => images(squares[place])
                    .iter()
                    .for_each(|at| lock(counts)[at.column * size + at.row] = count.total()),
                Err(error) => *lock(&failure) = Err(error),
            }
            0
        });
        lock(&failure).clone()
    }
}

fn by_visiting(root: &Partial, counts: &Mutex<Vec<u128>>, work: Work) {
    let size = root.residue.size;
    root.divide(work, |piece| {
        for rows in piece.solutions() {
            let mut counts = lock(counts);
            (0..size).for_each(|column| counts[column * size + usize::from(rows[column])] += 1);
        }
    });
}

//! Whole solutions: checking one, constructing one, and canonical forms.

use crate::error::{Error, check_size};
use crate::frozen::local_search;
use crate::{Rules, Square};
use std::fmt;

/// A queen in every column, with no two attacking. It prints as each column's row, from 0.
///
/// ```
/// use queencount::Solution;
///
/// assert_eq!(Solution::new(vec![1, 3, 0, 2])?.to_string(), "1 3 0 2");
/// assert!(Solution::new(vec![0, 1]).is_err());
/// assert_eq!(Solution::construct(1000)?.unwrap().rows().len(), 1000);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution(Vec<u32>);

impl Solution {
    /// The most queens that a solution may have.
    pub const MAX_SIZE: usize = 10_000_000;

    /// Checks the row of each column's queen, in linear time, for n up to 10⁷.
    /// # Errors
    /// If there are more, a row is off the board, or two queens attack each other.
    pub fn new(rows: Vec<u32>) -> Result<Self, Error> {
        Self::with_rules(rows, Rules::Queens)
    }

    /// Checks the rows under other rules.
    /// # Errors
    /// As [`Self::new`].
    pub fn with_rules(rows: Vec<u32>, rules: Rules) -> Result<Self, Error> {
        let size = rows.len();
        check_size(size, Self::MAX_SIZE, "a solution")?;
        let unchecked = Self(rows);
        // The diagonals, then the rows.
        let mut taken = vec![false; 5 * size];
        for square in unchecked.queens() {
            let Square { column, row } = square;
            if row >= size {
                return Err(Error::OffBoard { square, size });
            }
            let earlier = |column: usize| Square::new(column, unchecked.0[column] as usize);
            let mut lines = rules.diagonals(square, size).chain([4 * size + row]);
            let is_attacked = lines.any(|line| std::mem::replace(&mut taken[line], true))
                || (column.saturating_sub(2)..column).any(|near| rules.leap(earlier(near), square));
            if is_attacked
                && let Some(other) =
                    (0..column).map(earlier).find(|&other| rules.attack(other, square, size))
            {
                return Err(Error::Attack(other, square));
            }
        }
        Ok(unchecked)
    }

    pub(crate) fn from_search(rows: &[u8]) -> Self {
        Self(rows.iter().map(|&row| row.into()).collect())
    }

    /// One solution of the empty board, in linear time, for n up to 10⁷.
    /// There is none for n = 2 and 3.
    /// # Errors
    /// If n is larger.
    pub fn construct(size: usize) -> Result<Option<Self>, Error> {
        check_size(size, Self::MAX_SIZE, "a solution")?;
        if matches!(size, 2 | 3) {
            return Ok(None);
        }
        // Two staircases of knight's moves. For two residues modulo 6 they share a diagonal,
        // which moving a few queens to the ends clears.
        let mut rows: Vec<u32> = (1..size as u32).step_by(2).collect();
        rows.extend((0..size as u32).step_by(2));
        let (odd, even) = rows.split_at_mut(size / 2);
        match size % 6 {
            2 => {
                even.swap(0, 1);
                even[2..].rotate_left(1);
            }
            3 => {
                odd.rotate_left(1);
                even.rotate_left(2);
            }
            _ => {}
        }
        Self::new(rows).map(Some)
    }

    /// A solution of the empty board that varies with the seed, by local search, for n up to 10⁷.
    /// It is not uniform, as [`random_solutions`](crate::random_solutions) are.
    ///
    /// ```
    /// use queencount::Solution;
    ///
    /// assert_ne!(Solution::from_seed(1000, 1)?, Solution::from_seed(1000, 2)?);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    /// # Errors
    /// If n is past 10⁷.
    pub fn from_seed(size: usize, seed: u64) -> Result<Option<Self>, Error> {
        check_size(size, Self::MAX_SIZE, "a solution")?;
        let rows = (!matches!(size, 2 | 3)).then(|| local_search::solve(size, seed));
        rows.map(Self::new).transpose()
    }

    /// The row of each column's queen.
    pub fn rows(&self) -> &[u32] {
        &self.0
    }

    /// The queens, from left to right.
    pub fn queens(&self) -> impl Iterator<Item = Square> + '_ {
        self.0.iter().enumerate().map(|(column, &row)| Square::new(column, row as usize))
    }

    /// Whether it is the lexicographically least of its turned and mirrored images.
    pub fn is_canonical(&self) -> bool {
        let size = self.0.len();
        let mut image = vec![0; size];
        (1..8).all(|symmetry| {
            for queen in self.queens() {
                let Square { column, row } = queen.images(size)[symmetry];
                image[column] = row as u32;
            }
            image >= self.0
        })
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (column, row) in self.0.iter().enumerate() {
            f.write_str(if column == 0 { "" } else { " " })?;
            row.fmt(f)?;
        }
        Ok(())
    }
}

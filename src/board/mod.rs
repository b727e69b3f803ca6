//! Boards, squares and solutions. Each is valid once built.

mod residue;
mod solution;
mod text;

pub(crate) use residue::Residue;
pub use solution::Solution;

use crate::error::{Error, check_size};
use crate::{Rules, Square};

/// The most solutions in one random sample.
pub(crate) const MAX_DRAWS: usize = 10_000_000;

/// A square board with placed queens and blocked squares. No two placed queens attack.
///
/// As text it is a grid, top row first, of `.` (open), `Q` (a queen) and `x` (blocked).
///
/// ```
/// use queencount::Board;
///
/// let mut board = Board::new(4)?;
/// board.place("a2".parse()?)?;
/// board.block("d4".parse()?)?;
/// assert_eq!(board.to_string(), "...x\n....\nQ...\n....\n");
/// assert_eq!(board, board.to_string().parse()?);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// For each column, a bit for each blocked row.
    blocked: Vec<u64>,
    /// For each column, the row of its queen.
    queens: Vec<Option<usize>>,
    rules: Rules,
}

impl Board {
    /// The most columns that a board may have. A column's rows fit one `u64`.
    pub const MAX_SIZE: usize = 64;

    /// An empty board of up to 64 columns.
    /// # Errors
    /// If it is larger.
    pub fn new(size: usize) -> Result<Self, Error> {
        Self::with_rules(size, Rules::Queens)
    }

    /// An empty board for other pieces. Whatever counts, lists or solves it follows its rules.
    /// # Errors
    /// If it has more than 64 columns.
    pub fn with_rules(size: usize, rules: Rules) -> Result<Self, Error> {
        check_size(size, Self::MAX_SIZE, "a board")?;
        Ok(Self { blocked: vec![0; size], queens: vec![None; size], rules })
    }

    /// How its pieces attack.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of columns, and of rows.
    pub fn size(&self) -> usize {
        self.queens.len()
    }

    /// Whether it has no queen and no blocked square.
    pub fn is_empty(&self) -> bool {
        self.queens().next().is_none() && self.blocked.iter().all(|&rows| rows == 0)
    }

    /// The placed queens, from left to right.
    pub fn queens(&self) -> impl Iterator<Item = Square> + '_ {
        self.queens.iter().enumerate().filter_map(|(column, &row)| Some(Square::new(column, row?)))
    }

    /// Whether the square is on the board and blocked.
    pub fn is_blocked(&self, square: Square) -> bool {
        self.check(square).is_ok() && self.blocked[square.column] >> square.row & 1 == 1
    }

    /// Places a queen.
    /// # Errors
    /// If the square is off the board, blocked or attacked.
    pub fn place(&mut self, square: Square) -> Result<(), Error> {
        self.check(square)?;
        if self.is_blocked(square) {
            return Err(Error::BlockedQueen(square));
        }
        if let Some(other) =
            self.queens().find(|&queen| self.rules.attack(queen, square, self.size()))
        {
            return Err(Error::Attack(other, square));
        }
        self.queens[square.column] = Some(square.row);
        Ok(())
    }

    /// Forbids a queen on the square. Attacks still pass through it.
    /// # Errors
    /// If the square is off the board, or has a queen.
    pub fn block(&mut self, square: Square) -> Result<(), Error> {
        self.check(square)?;
        if self.queens[square.column] == Some(square.row) {
            return Err(Error::BlockedQueen(square));
        }
        self.blocked[square.column] |= 1 << square.row;
        Ok(())
    }

    fn check(&self, square: Square) -> Result<(), Error> {
        let size = self.size();
        if square.column.max(square.row) < size {
            Ok(())
        } else {
            Err(Error::OffBoard { square, size })
        }
    }
}

//! A lattice as the join sees it: rows of squares, each square two bits of a key.

use crate::Square;
use crate::bits::bits;
use crate::split::checkerboard::{Checkerboard, Color, Set};

/// A square's falling and rising diagonal, as bits of a key of its color.
pub fn diagonals(size: usize, row: usize, column: usize) -> [u8; 2] {
    [(row + column) / 2, size + (row + size - column) / 2].map(|bit| bit as u8)
}

/// The square of a color that has these [`diagonals`].
pub fn square(size: usize, color: Color, [falling, rising]: [u8; 2]) -> Square {
    let odd = usize::from(color == Color::Black);
    let sum = 2 * usize::from(falling) + odd;
    let row = (sum + 2 * usize::from(rising) + (odd + size) % 2 - 3 * size) / 2;
    Square::new(sum - row, row)
}

#[derive(Clone)]
pub struct Row {
    pub open: Set,
    /// For each column, the square's two diagonals, as bits of a key.
    pub diagonals: [[u8; 2]; 16],
}

impl Row {
    /// A key has a bit for each diagonal of one color: n falling ones, then n rising ones.
    #[inline(always)]
    pub fn key(&self, column: usize) -> u64 {
        let [falling, rising] = self.diagonals[column];
        1 << falling | 1 << rising
    }

    /// The open squares among `columns` that `taken` does not attack: a column and a key each.
    #[inline(always)]
    pub fn safe(&self, columns: Set, taken: u64) -> impl Iterator<Item = (Set, u64)> {
        let squares =
            bits((columns & self.open).into()).map(|column| (1 << column, self.key(column)));
        squares.filter(move |&(_, key)| key & taken == 0)
    }
}

/// Rows that each take one queen, from the center outward.
#[derive(Clone)]
pub struct Lattice {
    pub width: usize,
    pub rows: Vec<Row>,
}

impl Lattice {
    /// Takes the color's own rows in the columns of this parity.
    pub fn new(board: &Checkerboard, color: Color, parity: usize, own: Set) -> Self {
        let (size, families) = (board.residue.size, board.residue.rules.families());
        let columns = &board.columns[parity];
        let rows = board.lattice_rows(color, parity, own).into_iter().map(|(row, open)| {
            let mut pairs = [[0; 2]; 16];
            for (pair, &column) in pairs.iter_mut().zip(&columns.positions) {
                let [falling, rising] = diagonals(size, row, column);
                // A family that does not attack is left out by naming the other twice.
                *pair = [if families == 2 { falling } else { rising }, rising];
            }
            Row { open, diagonals: pairs }
        });
        Self { width: columns.len(), rows: rows.collect() }
    }
}

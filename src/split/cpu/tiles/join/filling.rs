//! The ways to fill a band of outer rows, and which of them fit together.

use crate::split::checkerboard::Set;
use crate::split::cpu::lattice::Row;
use std::array::from_fn;

/// Two diagonals, or two of a leaf's open squares by their numbers from 1.
pub type Pair = [u8; 2];

/// A suffix has up to 5 rows of 16 squares.
pub const SQUARES: usize = 80;

/// One way to fill a band.
#[derive(Clone, Copy, Default)]
pub struct Filling {
    pub key: u64,
    pub columns: Set,
    pub mask: u8,
    /// Each is 16 times its row in the suffix plus its column, or [`SQUARES`] for none.
    squares: [u8; 2],
}

pub type Entries = [u8; SQUARES + 1];

impl Filling {
    pub fn pair(&self, entries: &Entries) -> Pair {
        let [first, second] = self.squares;
        [entries[usize::from(first)], entries[usize::from(second)]]
    }

    fn fits(&self, key: u64, columns: Set) -> bool {
        self.key & key | u64::from(self.columns & columns) == 0
    }

    pub fn all(suffix: &[Row], band: &[usize]) -> Vec<Self> {
        let none = Self { squares: [SQUARES as u8; 2], ..Self::default() };
        band.iter().fold(vec![none], |shorter, &row| {
            let longer = |filling: Self| {
                suffix[row].safe(!filling.columns, filling.key).map(move |(column, key)| Self {
                    key: filling.key | key,
                    columns: filling.columns | column,
                    mask: 0,
                    squares: [filling.squares[1], 16 * row as u8 + column.ilog2() as u8],
                })
            };
            let mut all =
                Vec::with_capacity(shorter.len() * suffix[row].open.count_ones() as usize);
            shorter.into_iter().for_each(|filling| all.extend(longer(filling)));
            all
        })
    }
}

/// Copies the fillings that fit, without a branch on each.
pub fn keep_fitting(from: &[Filling], key: u64, columns: Set, to: &mut Vec<Filling>) {
    to.resize(from.len(), Filling::default());
    let mut size = 0;
    for filling in from {
        to[size] = *filling;
        size += usize::from(filling.fits(key, columns));
    }
    to.truncate(size);
}

/// A bit for each filling of one band.
pub type Fillings = [u64; 4];

/// A key's 64 diagonals, then the 16 columns.
const LINES: usize = 64 + 16;

/// The fillings of one band that use each line, so that few steps find all that fit another.
pub struct Users {
    /// Each square's diagonals and column. The missing square of a short band has line [`LINES`].
    lines: [[u8; 3]; SQUARES + 1],
    /// A byte indexes it without a bounds check.
    by_line: [Fillings; 256],
}

impl Users {
    pub fn new(suffix: &[Row]) -> Self {
        let mut lines = [[LINES as u8; 3]; SQUARES + 1];
        for (row, squares) in suffix.iter().zip(lines.chunks_mut(16)) {
            for ((square, [falling, rising]), column) in
                squares.iter_mut().zip(row.diagonals).zip(64..)
            {
                *square = [falling, rising, column];
            }
        }
        Self { lines, by_line: [Fillings::default(); 256] }
    }

    #[inline(always)]
    fn lines(&self, filling: &Filling) -> [[u8; 3]; 2] {
        let [first, second] = filling.squares;
        [self.lines[usize::from(first)], self.lines[usize::from(second)]]
    }

    /// Takes these fillings in the place of the last, and returns the set of them all.
    pub fn index(&mut self, fillings: &[Filling]) -> Fillings {
        let mut all = Fillings::default();
        self.by_line[..LINES].fill(all);
        for (place, filling) in fillings.iter().enumerate() {
            let (word, bit) = (place / 64, 1 << (place % 64));
            all[word] |= bit;
            for &line in self.lines(filling).as_flattened() {
                self.by_line[usize::from(line)][word] |= bit;
            }
        }
        self.by_line[LINES] = Fillings::default();
        all
    }

    /// Those `among` some fillings that share no line with a filling of another band.
    #[inline(always)]
    pub fn fitting(&self, other: &Filling, among: Fillings) -> Fillings {
        self.lines(other).as_flattened().iter().fold(among, |left, &line| {
            from_fn(|word| left[word] & !self.by_line[usize::from(line)][word])
        })
    }
}

//! A board's lines by parity, and the two lattices that each color lies on.

use crate::Square;
use crate::bits::{bits, low_bits};
use crate::board::Residue;

/// Some of the [`Lines`] of one parity, a bit for each.
pub type Set = u16;

/// A set of even lines, and a set of odd ones.
pub type Pattern = [Set; 2];

/// The free rows or the free columns of one parity. A [`Set`] numbers them in order.
#[derive(Clone)]
pub struct Lines {
    pub positions: Vec<usize>,
}

impl Lines {
    fn both(free: u64) -> [Self; 2] {
        [0, 1].map(|parity| Self { positions: bits(free).filter(|at| at % 2 == parity).collect() })
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn all(&self) -> Set {
        low_bits(self.len()) as Set
    }

    pub fn members(&self, set: Set) -> impl Iterator<Item = usize> + Clone {
        bits(set.into()).map(|line| self.positions[line])
    }

    /// The lines whose position passes the test.
    pub fn select(&self, test: impl Fn(usize) -> bool) -> Set {
        self.positions.iter().rfold(0, |set, &at| 2 * set + Set::from(test(at)))
    }

    /// The lines that a color has, given those that white has.
    pub fn own(&self, color: Color, white: Set) -> Set {
        if color == Color::White { white } else { self.all() ^ white }
    }
}

/// A square is white when its row and column have the same parity.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Color {
    White,
    Black,
}

impl Color {
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    pub fn other(self) -> Self {
        if self == Self::White { Self::Black } else { Self::White }
    }

    /// The parity of the rows in which it meets the columns of `column_parity`.
    pub fn row_parity(self, column_parity: usize) -> usize {
        column_parity ^ usize::from(self == Self::Black)
    }
}

/// The parity of the inner lattice's columns, and of the outer one's.
pub const INNER: usize = 0;
pub const OUTER: usize = 1;

/// A board of up to 32 columns, sorted by parity: index 0 is even, and 1 is odd.
#[derive(Clone)]
pub struct Checkerboard {
    pub residue: Residue,
    pub rows: [Lines; 2],
    pub columns: [Lines; 2],
}

impl Checkerboard {
    pub fn new(residue: Residue) -> Self {
        Self { rows: Lines::both(residue.rows), columns: Lines::both(residue.columns), residue }
    }

    /// Twice a line's signed distance from the center.
    pub fn offset(&self, position: usize) -> i64 {
        2 * position as i64 + 1 - self.residue.size as i64
    }

    /// The sum of the lines' squared offsets.
    pub fn spread(&self, lines: &Lines, set: Set) -> i64 {
        lines.members(set).map(|at| self.offset(at).pow(2)).sum()
    }

    /// A color's own rows on its lattice in the columns of one parity, from the center outward.
    /// Each comes with its open columns.
    pub fn lattice_rows(&self, color: Color, parity: usize, own: Set) -> Vec<(usize, Set)> {
        let open = |row: usize| {
            self.columns[parity].select(|column| self.residue.is_open(Square::new(column, row)))
        };
        let rows = self.rows[color.row_parity(parity)].members(own);
        let mut rows = Vec::from_iter(rows.map(|row| (row, open(row))));
        rows.sort_by_key(|&(row, _)| self.offset(row).abs());
        rows
    }

    /// A rough guess of that lattice's placements on one column set. Back ends plan by it.
    pub fn typical_placements(&self, color: Color, parity: usize, own: Set) -> f64 {
        let (rows, width) = (self.lattice_rows(color, parity, own), self.columns[parity].len());
        let pairs = rows.len() * rows.len().saturating_sub(1) / 2;
        let choices = (1..).zip(rows).map(|(free, (_, open))| f64::from(free * open.count_ones()));
        choices.map(|choices| choices / width as f64).product::<f64>() * self.peace(1.6, pairs)
    }

    /// About the chance that none of so many pairs of one color's queens share a diagonal.
    /// The `factor` is larger where they stand nearer the center.
    pub fn peace(&self, factor: f64, pairs: usize) -> f64 {
        let attacks = self.residue.rules.families() * pairs;
        (-factor * attacks as f64 / self.residue.size.max(1) as f64).exp()
    }
}

//! The scheme `half-turn-1`: the solutions that a half turn fixes, by the color split.
//!
//! Such a solution matches *pairs* of rows to pairs of columns, each pair as far from the center
//! on either side. So a row set names the row pairs whose queens are white, and the term for a
//! set of column pairs is again a product. `docs/symmetry-and-samples.md` has the weights.

use crate::bits::{EVEN, bits, low_bits};
use crate::board::Residue;
use crate::plan::Plan;

/// A key has a bit for each pair of columns, and two for the diagonals, in 64.
const MAX_SIZE: usize = 43;

/// For each row pair that takes queens, the key of each way to place them.
type Rows<'a> = Vec<&'a [u64]>;

pub(crate) struct HalfTurn {
    pairs: usize,
    is_odd: bool,
    /// By color and row pair.
    ways: [Vec<Vec<u64>>; 2],
}

impl Plan for HalfTurn {
    fn suits(residue: &Residue, _symmetry: bool) -> bool {
        residue.is_classic() && (2..=MAX_SIZE).contains(&residue.size)
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        let (pairs, is_odd) = (residue.size / 2, residue.size % 2 == 1);
        // Queens as far out in both directions would stand on one long diagonal.
        let columns = |row: usize| (0..pairs).filter(move |&column| column != row);
        let even_ways = |row: usize| {
            let key = |column: usize| {
                1 << column | (1 << (row + column + 1) | 1 << row.abs_diff(column)) << pairs
            };
            columns(row).map(key).collect()
        };
        // Each match can be filled in two ways of one color, which swap the families of diagonals.
        let odd_ways = |color: usize, row: usize| {
            let columns = columns(row).filter(|column| (row + column) % 2 == color);
            let key = |column: usize, [first, second]: [usize; 2]| {
                1 << column
                    | 1 << (first + (row + column).div_ceil(2))
                    | 1 << (second + (row.abs_diff(column) - 1) / 2)
            };
            let families = [[pairs, 2 * pairs], [2 * pairs, pairs]];
            families
                .iter()
                .flat_map(|&family| columns.clone().map(move |column| key(column, family)))
                .collect()
        };
        let ways = [0, 1].map(|color| {
            (0..pairs)
                .map(|row| if is_odd { odd_ways(color, row) } else { even_ways(row) })
                .collect()
        });
        Self { pairs, is_odd, ways }
    }

    fn chunks(&self) -> usize {
        self.row_sets().div_ceil(self.row_sets_per_chunk())
    }
}

/// The solutions with white queens in some row pairs.
pub(crate) struct HalfTurnTerm<'a> {
    pub pairs: usize,
    /// By color.
    rows: [Rows<'a>; 2],
    /// In thirds.
    weight: u128,
}

impl HalfTurnTerm<'_> {
    /// `list` hands over the keys of all placements on some rows, a slice at a time.
    pub fn value(
        &self,
        table: &mut Vec<u64>,
        mut list: impl FnMut(&[&[u64]], &mut dyn FnMut(&[u64])),
    ) -> u128 {
        let (all, [white, black]) = (low_bits(self.pairs), &self.rows);
        // Cells grow by one at a time, so none overflows.
        table.clear();
        table.resize(1 << self.pairs, 0);
        list(white, &mut |keys| keys.iter().for_each(|key| table[(key & all) as usize] += 1));
        let mut sum = 0;
        list(black, &mut |keys| {
            sum += keys.iter().map(|key| u128::from(table[(!key & all) as usize])).sum::<u128>()
        });
        self.weight * sum
    }
}

impl HalfTurn {
    /// On an even board a mirror swaps the colors, so the last row pair is taken to be black.
    fn row_sets(&self) -> usize {
        1 << (self.pairs - usize::from(!self.is_odd))
    }

    fn row_sets_per_chunk(&self) -> usize {
        (self.row_sets() >> 14).max(16)
    }

    /// A color's rows, and how many placements each of theirs stands for.
    fn rows(&self, color: usize, set: u64) -> (Rows<'_>, u128) {
        let mut rows = Vec::from_iter(bits(set).map(|row| &self.ways[color][row][..]));
        match rows.first_mut().filter(|_| self.is_odd) {
            // A mirror of one color alone swaps the two ways of each of its matches.
            Some(first) => *first = &first[..first.len() / 2],
            None => return (rows, 1),
        }
        (rows, 2)
    }

    /// On an odd board white's even rows and black's odd ones take the even columns.
    fn is_balanced(&self, white: u64) -> bool {
        let takers = (white ^ !EVEN) & low_bits(self.pairs);
        !self.is_odd || takers.count_ones() as usize == self.pairs.div_ceil(2)
    }

    pub fn terms(&self, chunk: usize) -> Vec<HalfTurnTerm<'_>> {
        let first = chunk * self.row_sets_per_chunk();
        let sets = first as u64..self.row_sets().min(first + self.row_sets_per_chunk()) as u64;
        let term = |set: u64| {
            let (white, white_weight) = self.rows(0, set);
            let (black, black_weight) = self.rows(1, low_bits(self.pairs) ^ set);
            let weight = white_weight * black_weight * if self.is_odd { 3 } else { 6 };
            HalfTurnTerm { pairs: self.pairs, rows: [white, black], weight }
        };
        sets.filter(|&white| self.is_balanced(white)).map(term).collect()
    }
}

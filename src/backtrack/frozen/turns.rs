//! The chunks of the schemes `half-turn-parts-1` and `quarter-turn-1`.

use crate::bits::{bits, low_bits};
use crate::board::Residue;
use crate::plan::Plan;
use std::cmp::Ordering;

fn has_eight_symmetries(residue: &Residue) -> bool {
    residue.is_empty_board() && residue.rules.has_distinct_solutions()
}

/// A chunk fixes how far out the queens of the innermost column and row stand.
pub(crate) struct HalfTurnParts(pub Residue);

impl Plan for HalfTurnParts {
    fn suits(residue: &Residue, _symmetry: bool) -> bool {
        has_eight_symmetries(residue)
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        Self(residue.clone())
    }

    fn chunks(&self) -> usize {
        (self.0.size / 2).pow(2).max(1)
    }
}

impl HalfTurnParts {
    /// The row of the innermost column's queen, the column of the innermost row's, and how many
    /// images each such solution stands for.
    ///
    /// Take the innermost column right of the center, and the innermost row above it. A mirror
    /// puts that column's queen above the center, and a transposition puts her no further out than
    /// that row's queen.
    pub fn lines(&self, chunk: usize) -> (usize, usize, u128) {
        let (half, first) = (self.0.size / 2, self.0.size.div_ceil(2));
        let (row, column) = (first + chunk / half, first + chunk % half);
        let images = match column.cmp(&row) {
            Ordering::Less => 0,
            Ordering::Equal => 2,
            Ordering::Greater => 4,
        };
        (row, column, images)
    }
}

/// A chunk fixes the partners of the outermost lines.
pub(crate) struct QuarterTurn {
    pub empty: Residue,
    pub openings: Vec<(Vec<Pair>, Pairing)>,
}

impl Plan for QuarterTurn {
    fn suits(residue: &Residue, _symmetry: bool) -> bool {
        has_eight_symmetries(residue)
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        let size = residue.size;
        let mut openings = Vec::from_iter(Pairing::new(size).map(|start| (Vec::new(), start)));
        // One pair from n = 36, two from 44 and three from 52.
        for _ in 0..((size + 4) / 8).saturating_sub(4).min(3) {
            let longer = |(pairs, rest): (Vec<Pair>, Pairing)| {
                rest.children().map(move |(pair, rest)| ([&pairs[..], &[pair]].concat(), rest))
            };
            openings = openings.into_iter().flat_map(longer).collect();
        }
        Self { empty: residue.clone(), openings }
    }

    fn chunks(&self) -> usize {
        self.openings.len()
    }
}

/// An outer line, and an inner one.
pub(crate) type Pair = [usize; 2];

/// Four queens at (±x, ±y) and (±y, ±x) use the lines x and y from the center, and the diagonals
/// x + y and x − y. Their mirror image uses the same ones. So a solution that a quarter turn fixes
/// pairs up the lines with no sum or difference repeated, in two ways for each pair.
#[derive(Clone, Copy)]
pub(crate) struct Pairing {
    pub lines: u64,
    diagonals: u64,
    /// Line i lies i + 1 from the center of an odd board, and i + ½ from that of an even one.
    pub excess: usize,
}

impl Pairing {
    /// `None` if the lines cannot pair up.
    pub fn new(size: usize) -> Option<Self> {
        (size % 4 <= 1).then(|| Self {
            lines: low_bits(size / 2),
            diagonals: 0,
            excess: 1 + size % 2,
        })
    }

    /// Each way to pair the outermost line, by rising partner: the two lines, and what is left.
    pub fn children(self) -> impl Iterator<Item = (Pair, Self)> {
        let outer = self.lines.checked_ilog2().unwrap_or(0) as usize;
        let rest = self.lines & !(1 << outer);
        let by_sum = self.diagonals >> (outer + self.excess);
        let by_difference = self.diagonals.reverse_bits() >> (63 - outer);
        bits(rest & !(by_sum | by_difference)).map(move |inner| {
            let used = 1 << (outer + inner + self.excess) | 1 << (outer - inner);
            (
                [outer, inner],
                Self { lines: rest ^ 1 << inner, diagonals: self.diagonals | used, ..self },
            )
        })
    }
}

//! The color split by its definition: scalar, with wide cells and no pruning.
//!
//! It shares the ranks and weights with the fast path and nothing else, so it audits that path.
//! It also takes over any tile whose 16-bit cells fill up.

use super::class::overlap;
use super::lattice::{Checkerboard, Color, Set};
use super::patch::Patch;
use crate::board::Square;
use crate::work::Work;

/// A color's queens on one lattice, placed square by square.
struct Placer<'a> {
    board: &'a Checkerboard,
    parity: usize,
    rows: Vec<usize>,
}

impl<'a> Placer<'a> {
    fn new(patch: &Patch<'a>, color: Color, parity: usize, ranks: [usize; 2]) -> Self {
        let row_parity = Checkerboard::row_parity(color, parity);
        let family = &patch.board.rows[row_parity];
        let set =
            Checkerboard::share(family, color, patch.class.rows[row_parity][ranks[row_parity]]);
        Self { board: patch.board, parity, rows: family.members(set).collect() }
    }

    /// The diagonals used by each placement on exactly these columns.
    fn placements(&self, columns: Set) -> Vec<u64> {
        let mut found = Vec::new();
        let mut columns: Vec<usize> = self.board.columns[self.parity].members(columns).collect();
        self.permute(&self.rows, &mut columns, 0, &mut found);
        found
    }

    fn permute(&self, rows: &[usize], columns: &mut [usize], used: u64, found: &mut Vec<u64>) {
        let Some((&row, later_rows)) = rows.split_first() else { return found.push(used) };
        for choice in 0..columns.len() {
            columns.swap(0, choice);
            let column = columns[0];
            let diagonals = 1 << ((row + column) / 2) | 1 << (32 + (31 + row - column) / 2);
            if diagonals & used == 0 && self.board.residue.is_open(Square::new(column, row)) {
                self.permute(later_rows, &mut columns[1..], used | diagonals, found);
            }
            columns.swap(0, choice);
        }
    }
}

fn disjoint_pairs(inner: &[u64], outer: &[u64]) -> u128 {
    // A difference's sign bit, unlike a comparison, vectorizes on every processor.
    let is_zero = |common: u64| (!common & common.wrapping_sub(1)) >> 63;
    let partners = |key: &u64| outer.iter().map(|other| is_zero(key & other)).sum::<u64>();
    inner.iter().map(|key| u128::from(partners(key))).sum()
}

/// The weighted sum of the patch's terms.
pub(super) fn count(patch: &Patch, work: Work) -> u128 {
    let [a, b] = &patch.rows;
    work.sum_in_turn(a.len() * b.len(), |index, work| {
        count_row_set(patch, [a.start + index / b.len(), b.start + index % b.len()], work)
    })
}

fn count_row_set(patch: &Patch, [a, b]: [usize; 2], work: Work) -> u128 {
    /// The sets of `d` whose placements are held at once.
    const STRIPE: usize = 512;
    let (class, span) = (patch.class, patch.class.span(a));
    if !span.b.contains(&b) {
        return 0;
    }
    let (c, d) = (overlap(&span.c, &patch.columns[0]), overlap(&span.d, &patch.columns[1]));
    let colors = [class.heavy.other(), class.heavy];
    let placements = |parity: usize, rank: usize| {
        colors.map(|color| {
            let columns = patch.column_sets(color, parity, rank..rank + 1)[0];
            Placer::new(patch, color, parity, [a, b]).placements(columns)
        })
    };
    let stripes: Vec<Vec<usize>> = d.collect::<Vec<_>>().chunks(STRIPE).map(Vec::from).collect();
    work.sum_in_turn(stripes.len(), |stripe, work| {
        let outer = work.map(&stripes[stripe], |&d| (d, placements(1, d)));
        work.sum(c.len(), |index, work| {
            let c = c.start + index;
            let inner = placements(0, c);
            let term =
                |(d, outer): &(usize, [Vec<u64>; 2])| match disjoint_pairs(&inner[0], &outer[0]) {
                    0 => 0,
                    light => {
                        let weight = class.weight([a, b, c], class.ties(a, *d));
                        u128::from(weight) * light * disjoint_pairs(&inner[1], &outer[1])
                    }
                };
            outer.iter().take_while(|_| !work.control().is_cancelled()).map(term).sum()
        })
    })
}

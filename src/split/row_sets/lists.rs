//! A patch's lists of placements, and the budget that bounds them.

use super::patch::{Patch, RowSet};
use crate::Control;
use crate::simd::Simd;
use crate::split::join::{Inner, Outer, Places, Purpose, Renaming, Side, Stage, Tile, suffix_rows};
use crate::split::lattice::{Checkerboard, Color};
use crate::work::Work;
use std::ops::Range;

/// The outer placements, 4 bytes each, that several row sets may hold together.
const SHARED_BUDGET: f64 = 4e6;
/// Those that one row set may hold. Past this, each part of `d` filters the inner keys anew.
const SINGLE_BUDGET: f64 = 20e6;

/// Inner placements of more rows than this are too many to keep for every column set.
const MAX_KEPT_ROWS: usize = 6;

type Part<'a> = dyn Fn(&Patch, Vec<RowSet>, Work) -> u128 + Sync + 'a;

/// Sums over parts of the patch whose lists fit in memory. Each comes with its row sets.
pub(super) fn sum_within_budget(patch: &Patch, work: Work, part: &Part) -> u128 {
    let row_sets = patch.row_sets();
    let Some(patch) = patch.shrunk_to(&row_sets) else { return 0 };
    match patch.halves_if_over(SHARED_BUDGET, SINGLE_BUDGET) {
        Some(halves) => {
            work.sum_in_turn(2, |half, work| sum_within_budget(&halves[half], work, part))
        }
        None => part(&patch, row_sets, work),
    }
}

/// Where a row set finds its list among a color's lattices.
pub(super) fn list_of(
    patch: &Patch,
    row_set: &RowSet,
    color: Color,
    column_parity: usize,
) -> usize {
    let parity = Checkerboard::row_parity(color, column_parity);
    row_set.ranks[parity] - patch.rows[parity].start
}

/// One color's half of a patch. Each list belongs to one rank of `a` or of `b`.
pub(super) struct Lists {
    color: Color,
    /// The parity of the outer lattice's columns. A count has 1.
    outer_parity: usize,
    /// The first bit of the tag, if the inner keys carry their column set.
    tag: Option<u32>,
    inner: Vec<Inner>,
    outer: Vec<Outer>,
}

impl Lists {
    pub fn new<S: Simd>(
        simd: S,
        patch: &Patch,
        color: Color,
        outer_parity: usize,
        purpose: Purpose,
        work: &Work,
    ) -> Self {
        let sets = patch.column_sets(color, outer_parity, patch.columns[outer_parity].clone());
        let tag = purpose.tag();
        let places = Places::new(patch.board.columns[outer_parity].len(), &sets, purpose);
        let inner_lattices = patch.lattices(color, 1 - outer_parity);
        let outer = work.map(&patch.lattices(color, outer_parity), |outer| {
            let suffix = suffix_rows::<S>(&inner_lattices[0], outer, tag.is_some());
            Outer::new(outer, suffix, &places, work.control())
        });
        let inner =
            work.map(&inner_lattices, |lattice| Inner::new(simd, lattice.clone(), MAX_KEPT_ROWS));
        Self { color, outer_parity, tag, inner, outer }
    }

    /// Each inner list's keys on the column sets of these ranks.
    pub fn tiles<S: Simd>(
        &self,
        simd: S,
        patch: &Patch,
        ranks: &Range<usize>,
        work: &Work,
    ) -> Vec<Tile> {
        let sets = patch.column_sets(self.color, 1 - self.outer_parity, ranks.clone());
        work.map(&self.inner, |inner| inner.tile(simd, &sets, self.tag))
    }

    pub fn side<'a>(
        &'a self,
        patch: &Patch,
        row_set: &RowSet,
        tiles: &'a [Tile],
        control: &'a Control,
    ) -> Side<'a> {
        let inner = &tiles[list_of(patch, row_set, self.color, 1 - self.outer_parity)];
        let outer = &self.outer[list_of(patch, row_set, self.color, self.outer_parity)];
        Side { inner, outer, stage: Stage::ALL, renaming: &Renaming::NONE, control }
    }
}

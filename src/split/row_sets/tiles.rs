//! Counting a patch with the vector kernels, one tile of inner column sets at a time.

use super::class::overlap;
use super::lists::{self, Lists, list_of};
use super::patch::{Patch, RowSet};
use super::reference;
use super::tally::{Cells, Tally};
use crate::Control;
use crate::simd::Simd;
use crate::split::join::{MAX_TILE, Purpose, Tile, tag, tile_width};
use crate::work::{Pool, Work};
use std::cmp::Reverse;
use std::ops::Range;

/// Hears each part of a sum, with the ranks of its row set.
pub(super) type Listener<'a> = &'a (dyn Fn([usize; 2], u128) + Sync);

/// The weighted sum of the patch's terms.
pub(super) fn count<S: Simd>(simd: S, patch: &Patch, work: Work) -> u128 {
    count_aloud(simd, patch, &|_, _| {}, work)
}

pub(super) fn count_aloud<S: Simd>(simd: S, patch: &Patch, listener: Listener, work: Work) -> u128 {
    lists::sum_within_budget(patch, work, &|patch, row_sets, work| {
        count_tiles(simd, patch, row_sets, listener, work)
    })
}

fn count_tiles<S: Simd>(
    simd: S,
    patch: &Patch,
    mut row_sets: Vec<RowSet>,
    listener: Listener,
    work: Work,
) -> u128 {
    let size = patch.board.residue.size;
    let heavy = patch.class.heavy;
    let all_c = &patch.columns[0];
    // With one family of diagonals, matches are never rare.
    let tag =
        tag::<S>(size, patch.class.crowding).filter(|_| patch.board.residue.rules.families() == 2);
    let width = tile_width::<S>(size, tag, all_c.len()).next_multiple_of(S::LANES);
    let sides = [(heavy.other(), Purpose::FillOrCredit), (heavy, Purpose::Dot { tag })];
    let lists =
        work.map(&sides, |&(color, purpose)| Lists::new(simd, patch, color, 1, purpose, &work));

    // A run shares the heavy color's inner keys, and its widest row set goes first.
    let inner = |set: &RowSet| list_of(patch, set, heavy, 0);
    row_sets.sort_by_key(|set| (inner(set), Reverse(set.columns[0].len())));
    let runs: Vec<&[RowSet]> = row_sets.chunk_by(|one, next| inner(one) == inner(next)).collect();

    let spare_tallies = Pool::new();
    work.sum(all_c.len().div_ceil(width), |index, work| {
        let first = all_c.start + index * width;
        let ranks = first..all_c.end.min(first + width);
        let tiles = work.map(&lists, |lists| lists.tiles(simd, patch, &ranks, &work));
        work.sum_warming(runs.len(), |run, work| {
            spare_tallies.lend(
                || Tally::new(simd, size),
                |tally| {
                    tally.start_run(runs[run].len());
                    let count = |set: &RowSet| {
                        let sum =
                            count_tile(patch, set, &ranks, &lists, &tiles, tally, work.control());
                        listener(set.ranks, sum);
                        sum
                    };
                    runs[run].iter().map(count).sum()
                },
            )
        })
    })
}

/// The terms of one row set whose `c` lies in `ranks`. The light color comes first in the lists.
fn count_tile<S: Simd>(
    patch: &Patch,
    row_set: &RowSet,
    ranks: &Range<usize>,
    lists: &[Lists],
    tiles: &[Vec<Tile>],
    tally: &mut Tally<S>,
    control: &Control,
) -> u128 {
    let [a, b] = row_set.ranks;
    let c = overlap(&row_set.columns[0], ranks);
    let d = &row_set.columns[1];
    let [light, heavy] = [0, 1].map(|side| lists[side].side(patch, row_set, &tiles[side], control));
    if c.is_empty() || light.outer.leaves.is_empty() || heavy.outer.leaves.is_empty() {
        return 0;
    }

    // A `d` has no weight if it is out of range, and otherwise it ties with `a` or does not.
    let wanted = c.start - ranks.start..c.end - ranks.start;
    let mut patterns = [[0; MAX_TILE]; 3];
    for (pattern, d_ties) in [(1, false), (2, true)] {
        patch.class.weights([a, b], c.clone(), d_ties, &mut patterns[pattern][wanted.clone()]);
    }
    let pattern = |rank: usize| match d.contains(&rank) {
        true => 1 + u8::from(patch.class.ties(a, rank)),
        false => 0,
    };
    let rows: Vec<u8> = patch.columns[1].clone().map(pattern).collect();

    let cells = Cells { light, heavy, wanted, patterns, rows: &rows };
    tally.dot(&cells).unwrap_or_else(|| {
        let tile = Patch { rows: [a..a + 1, b..b + 1], columns: [c, d.clone()], ..*patch };
        reference::count(&tile, Work::aside(control))
    })
}

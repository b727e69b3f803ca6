//! A patch is a box of terms whose row sets share their lists of placements.

use super::bound::{Spreads, needed_spread};
use super::class::{Class, overlap};
use super::inner::{Inner, Tile};
use super::lattice::{Checkerboard, Color, Lattice, Set};
use super::outer::{Outer, Places};
use super::reference;
use super::tally::{Cells, Side, Tally};
use super::tuning::{MAX_TILE, sparse_width, suffix_rows};
use crate::Control;
use crate::simd::Simd;
use crate::work::{Mode, Work, lock};
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Mutex;

/// The outer placements, 4 bytes each, that several row sets may hold together.
const SHARED_BUDGET: f64 = 4e6;
/// Those that one row set may hold. Past this, each part of `d` filters the inner keys anew.
const SINGLE_BUDGET: f64 = 20e6;

#[derive(Clone)]
pub(super) struct Patch<'a> {
    pub board: &'a Checkerboard,
    pub class: &'a Class,
    pub spreads: &'a Spreads,
    /// Ranks of `a` and `b`.
    pub rows: [Range<usize>; 2],
    /// Ranks of `c` and `d`.
    pub columns: [Range<usize>; 2],
}

/// A row set, with the ranks of `c` and `d` that symmetry and the moment bound leave it.
struct RowSet {
    ranks: [usize; 2],
    columns: [Range<usize>; 2],
}

/// One color's half of a patch. Each list belongs to one rank of `a` or of `b`.
struct Lists {
    color: Color,
    /// The first bit of the tag, if the inner keys carry their column set.
    tag: Option<u32>,
    inner: Vec<Inner>,
    outer: Vec<Outer>,
}

fn hull(ranges: impl Iterator<Item = Range<usize>>) -> Option<Range<usize>> {
    ranges.reduce(|all, range| all.start.min(range.start)..all.end.max(range.end))
}

fn halves(range: &Range<usize>) -> [Range<usize>; 2] {
    let middle = range.start.midpoint(range.end);
    [range.start..middle, middle..range.end]
}

impl Patch<'_> {
    /// The weighted sum of its terms.
    pub fn count<S: Simd>(&self, simd: S, work: Work) -> u128 {
        let row_sets = self.row_sets();
        let Some(patch) = self.shrunk_to(&row_sets) else { return 0 };
        match patch.halves_if_over(SHARED_BUDGET, SINGLE_BUDGET) {
            Some(halves) => work.sum_in_turn(2, |half, work| halves[half].count(simd, work)),
            None => patch.count_tiles(simd, row_sets, work),
        }
    }

    fn row_sets(&self) -> Vec<RowSet> {
        let mut row_sets = Vec::new();
        for a in self.rows[0].clone() {
            let span = self.class.span(a);
            let columns = [overlap(&span.c, &self.columns[0]), overlap(&span.d, &self.columns[1])];
            if columns.iter().all(|range| !range.is_empty()) {
                row_sets.extend(overlap(&span.b, &self.rows[1]).filter_map(|b| {
                    let needed = needed_spread(self.board, self.class, [a, b]);
                    Some(RowSet {
                        ranks: [a, b],
                        columns: self.spreads.trim(needed, columns.clone())?,
                    })
                }));
            }
        }
        row_sets
    }

    fn shrunk_to(&self, row_sets: &[RowSet]) -> Option<Self> {
        let rows = |p: usize| hull(row_sets.iter().map(|set| set.ranks[p]..set.ranks[p] + 1));
        let columns = |p: usize| hull(row_sets.iter().map(|set| set.columns[p].clone()));
        Some(Self { rows: [rows(0)?, rows(1)?], columns: [columns(0)?, columns(1)?], ..*self })
    }

    pub fn halves_if_over(&self, shared_budget: f64, single_budget: f64) -> Option<[Self; 2]> {
        let lattices = [Color::White, Color::Black].map(|color| self.lattices(color, 1));
        let per_set: f64 = lattices.iter().flatten().map(Lattice::typical_group).sum();
        let placements = per_set * self.columns[1].len() as f64;
        let longer = usize::from(self.rows[1].len() > self.rows[0].len());
        let mut parts = [self.clone(), self.clone()];
        if placements > shared_budget && self.rows[longer].len() > 1 {
            [parts[0].rows[longer], parts[1].rows[longer]] = halves(&self.rows[longer]);
        } else if placements > single_budget && self.columns[1].len() > 1 {
            [parts[0].columns[1], parts[1].columns[1]] = halves(&self.columns[1]);
        } else {
            return None;
        }
        Some(parts)
    }

    fn lattices(&self, color: Color, column_parity: usize) -> Vec<Lattice> {
        let parity = Checkerboard::row_parity(color, column_parity);
        let sets = &self.class.rows[parity][self.rows[parity].clone()];
        sets.iter().map(|&set| self.board.lattice(color, column_parity, set)).collect()
    }

    pub fn column_sets(&self, color: Color, parity: usize, ranks: Range<usize>) -> Vec<Set> {
        let share = |&set: &Set| Checkerboard::share(&self.board.columns[parity], color, set);
        self.class.columns[parity][ranks].iter().map(share).collect()
    }

    /// Where a row set finds its list among a color's lattices.
    fn list_of(&self, row_set: &RowSet, color: Color, column_parity: usize) -> usize {
        let parity = Checkerboard::row_parity(color, column_parity);
        row_set.ranks[parity] - self.rows[parity].start
    }

    fn lists<S: Simd>(&self, simd: S, color: Color, tag: Option<u32>, work: &Work) -> Lists {
        let sets = self.column_sets(color, 1, self.columns[1].clone());
        let places = Places::new(self.board.columns[1].len(), &sets);
        let lattices = self.lattices(color, 0);
        let outer = work.map(&self.lattices(color, 1), |outer| {
            let suffix = suffix_rows::<S>(&lattices[0], outer, tag.is_some());
            Outer::new(outer, suffix, &places, work.control())
        });
        let inner = work.map(&lattices, |lattice| Inner::new(simd, lattice.clone()));
        Lists { color, tag, inner, outer }
    }

    fn count_tiles<S: Simd>(&self, simd: S, mut row_sets: Vec<RowSet>, work: Work) -> u128 {
        let (heavy, all) = (self.class.heavy, &self.columns[0]);
        let sparse_width =
            sparse_width::<S>(self.board.residue.size, self.class.crowding, all.len());
        let tag = sparse_width.map(|_| 2 * self.board.residue.size as u32);
        let sides = [(heavy.other(), None), (heavy, tag)];
        let lists = work.map(&sides, |&(color, tag)| self.lists(simd, color, tag, &work));
        let (width, tallies) = (sparse_width.unwrap_or(S::LANES), Mutex::new(Vec::new()));
        // A run shares the heavy color's inner keys, and its widest row set goes first.
        let inner = |set: &RowSet| self.list_of(set, heavy, 0);
        row_sets.sort_by_key(|set| (inner(set), Reverse(set.columns[0].len())));
        let runs: Vec<&[RowSet]> =
            row_sets.chunk_by(|one, next| inner(one) == inner(next)).collect();
        work.sum(all.len().div_ceil(width), |index, work| {
            let first = all.start + index * width;
            let ranks = first..all.end.min(first + width);
            let tiles = work.map(&lists, |lists| {
                let sets = self.column_sets(lists.color, 0, ranks.clone());
                work.map(&lists.inner, |inner| inner.tile(simd, &sets, lists.tag))
            });
            work.sum(runs.len(), |run, work| {
                let spare = lock(&tallies).pop();
                let mut tally = spare.unwrap_or_else(|| Tally::new(simd, self.board.residue.size));
                tally.start_run(runs[run].len());
                let count = |set: &RowSet| {
                    self.count_tile(set, &ranks, &lists, &tiles, &mut tally, work.control())
                };
                let sum = runs[run].iter().map(count).sum();
                lock(&tallies).push(tally);
                sum
            })
        })
    }

    fn count_tile<S: Simd>(
        &self,
        row_set: &RowSet,
        ranks: &Range<usize>,
        lists: &[Lists],
        tiles: &[Vec<Tile>],
        tally: &mut Tally<S>,
        control: &Control,
    ) -> u128 {
        let ([a, b], [c, d]) = (row_set.ranks, &row_set.columns);
        let c = overlap(c, ranks);
        let [light, heavy] = [0, 1].map(|side| {
            let Lists { color, outer, .. } = &lists[side];
            let inner = &tiles[side][self.list_of(row_set, *color, 0)];
            Side { inner, outer: &outer[self.list_of(row_set, *color, 1)] }
        });
        if c.is_empty() || light.outer.leaves.is_empty() || heavy.outer.leaves.is_empty() {
            return 0;
        }
        let wanted = c.start - ranks.start..c.end - ranks.start;
        let mut patterns = [[0; MAX_TILE]; 3];
        for (pattern, d_ties) in [(1, false), (2, true)] {
            self.class.weights([a, b], c.clone(), d_ties, &mut patterns[pattern][wanted.clone()]);
        }
        let pattern =
            |rank: usize| u8::from(d.contains(&rank)) << u8::from(self.class.ties(a, rank));
        let rows: Vec<u8> = self.columns[1].clone().map(pattern).collect();
        let cells = Cells { light, heavy, wanted, patterns, rows: &rows, control };
        let sum = match lists[1].tag {
            Some(tag) => tally.sparse_dot(&cells, tag),
            None => tally.dense_dot(&cells),
        };
        sum.unwrap_or_else(|| {
            let tile = Self { rows: [a..a + 1, b..b + 1], columns: [c, d.clone()], ..*self };
            reference::count(&tile, Work::new(control, 0.0, Mode::Serial))
        })
    }
}

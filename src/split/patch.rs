//! A patch is a box of terms whose row sets share their lists of placements.

use super::bound::{Spreads, needed_spread};
use super::class::{Class, overlap};
use super::inner::{Inner, Tile};
use super::lattice::{Checkerboard, Color, Lattice, Set};
use super::outer::{Outer, Places};
use super::reference;
use super::tally::{Side, Tally, Weights};
use crate::simd::{MAX_LANES, Simd};
use crate::work::{Work, lock};
use std::ops::Range;
use std::sync::Mutex;

/// The outer placements, 6 bytes each, that several row sets may hold together.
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
        match patch.halves_if_too_large() {
            Some(halves) => work.sum_in_turn(2, |half, work| halves[half].count(simd, work)),
            None => patch.count_tiles(simd, &row_sets, work),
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

    fn halves_if_too_large(&self) -> Option<[Self; 2]> {
        let lattices = [Color::White, Color::Black].map(|color| self.lattices(color, 1));
        let per_set: f64 = lattices.iter().flatten().map(Lattice::typical_group).sum();
        let placements = per_set * self.columns[1].len() as f64;
        let longer = usize::from(self.rows[1].len() > self.rows[0].len());
        let mut parts = [self.clone(), self.clone()];
        if placements > SHARED_BUDGET && self.rows[longer].len() > 1 {
            [parts[0].rows[longer], parts[1].rows[longer]] = halves(&self.rows[longer]);
        } else if placements > SINGLE_BUDGET && self.columns[1].len() > 1 {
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

    fn lists<S: Simd>(&self, simd: S, color: Color, work: &Work) -> Lists {
        let sets = self.column_sets(color, 1, self.columns[1].clone());
        let places = Places::new(self.board.columns[1].len(), &sets);
        let outer = work.map(&self.lattices(color, 1), |lattice| {
            Outer::new(lattice, suffix_rows::<S>(lattice, sets.len()), &places, work.control())
        });
        let inner = work.map(&self.lattices(color, 0), |lattice| Inner::new(simd, lattice.clone()));
        Lists { color, inner, outer }
    }

    fn count_tiles<S: Simd>(&self, simd: S, row_sets: &[RowSet], work: Work) -> u128 {
        let colors = [self.class.heavy.other(), self.class.heavy];
        let lists = work.map(&colors, |&color| self.lists(simd, color, &work));
        let tallies = Mutex::new(Vec::new());
        let all = &self.columns[0];
        work.sum(all.len().div_ceil(S::LANES), |index, work| {
            let first = all.start + index * S::LANES;
            let lanes = first..all.end.min(first + S::LANES);
            let tiles = work.map(&lists, |lists| {
                let sets = self.column_sets(lists.color, 0, lanes.clone());
                work.map(&lists.inner, |inner| inner.tile(simd, &sets))
            });
            work.sum(row_sets.len(), |index, work| {
                let spare = lock(&tallies).pop();
                let mut tally = spare.unwrap_or_else(|| Tally::new(simd));
                let sum =
                    self.count_tile(&row_sets[index], &lanes, &lists, &tiles, &mut tally, work);
                lock(&tallies).push(tally);
                sum
            })
        })
    }

    fn count_tile<S: Simd>(
        &self,
        row_set: &RowSet,
        lanes: &Range<usize>,
        lists: &[Lists],
        tiles: &[Vec<Tile>],
        tally: &mut Tally<S>,
        work: Work,
    ) -> u128 {
        let ([a, b], [c, d]) = (row_set.ranks, &row_set.columns);
        let c = overlap(c, lanes);
        if c.is_empty() {
            return 0;
        }
        let [light, heavy] = [0, 1].map(|side| {
            let Lists { color, outer, .. } = &lists[side];
            let tile = &tiles[side][self.list_of(row_set, *color, 0)];
            let inner = tile.lanes(&(c.start - lanes.start..c.end - lanes.start));
            Side { inner, outer: &outer[self.list_of(row_set, *color, 1)] }
        });
        let mut patterns = [[0; MAX_LANES]; 3];
        for (pattern, d_ties) in [(1, false), (2, true)] {
            for rank in c.clone() {
                patterns[pattern][rank - lanes.start] = self.class.weight([a, b, rank], d_ties);
            }
        }
        let pattern =
            |rank: usize| u8::from(d.contains(&rank)) << u8::from(self.class.ties(a, rank));
        let rows: Vec<u8> = self.columns[1].clone().map(pattern).collect();
        tally
            .dot(&light, &heavy, &Weights { patterns, rows: &rows }, work.control())
            .unwrap_or_else(|| {
                let cells = Self { rows: [a..a + 1, b..b + 1], columns: [c, d.clone()], ..*self };
                reference::count(&cells, work.serial())
            })
    }
}

/// The outer rows that bitsets count. A longer suffix filters and transposes less often, but
/// sweeps more keys.
fn suffix_rows<S: Simd>(lattice: &Lattice, _sets: usize) -> usize {
    static T: std::sync::OnceLock<Vec<u8>> = std::sync::OnceLock::new();
    let t =
        T.get_or_init(|| std::env::var("SUF").unwrap_or("44444444444444444".into()).into_bytes());
    (t[lattice.rows.len()] - b'0') as usize
}

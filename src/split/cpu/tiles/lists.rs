//! One color's lists. On the empty board, one outer list serves every move and mirror image of its rows.

use super::join::{Outer, Places, Purpose};
use super::tuning;
use crate::simd::Simd;
use crate::split::checkerboard::{Color, INNER, OUTER, Set};
use crate::split::cpu::{inner::Inner, lattice::Lattice, renaming::Renaming};
use crate::split::panels::{PANELS, Sets};
use crate::split::schemes::pattern::{mirrored_shape, shape};
use crate::split::tables::Rows;
use crate::split::terms::Terms;
use crate::work::Work;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The rows whose list serves these: their shape read forward, in the middle of the board.
/// A move would change which rows are central, so tables that share those keep their own rows.
pub fn listed_rows(terms: &Terms, color: Color, outer_rows: Set) -> Set {
    if !terms.shares_cells() || tuning::shares_prefixes(terms, color) {
        return outer_rows;
    }
    let width = terms.board.rows[color.row_parity(OUTER)].len() as u32;
    let forward = shape(outer_rows).min(mirrored_shape(outer_rows));
    forward << ((width + forward.leading_zeros() - Set::BITS) / 2)
}

/// How a table's outer placements come from a list.
pub struct Source {
    list: usize,
    pub renaming: Renaming,
    /// The rows of its prefixes, a bit each. Tables that have the same ones can share a sieve's work.
    pub prefix_rows: u32,
}

pub struct Lists {
    pub color: Color,
    /// The first bit of the tag, if the inner keys are to carry their column sets.
    pub tag: Option<u32>,
    /// Each panel's outer column sets.
    pub sets: Sets,
    outers: Vec<Outer>,
    /// By the rows of the outer lattice.
    sources: BTreeMap<Set, Source>,
    /// Unshared tables have few different inner rows, so their lists are made once, and kept here.
    inners: BTreeMap<Set, Arc<Inner>>,
}

impl Lists {
    /// For these tables, which must not be none.
    pub fn new<S: Simd>(
        simd: S,
        terms: &Terms,
        color: Color,
        tables: &BTreeSet<Rows>,
        sets: Sets,
        purpose: Purpose,
        work: &Work,
    ) -> Self {
        let (board, tag) = (terms.board, purpose.tag());
        let columns = &board.columns[OUTER];
        let places = sets.each_ref().map(|sets| Places::new(columns.len(), sets, purpose));
        let outer_rows = BTreeSet::from_iter(tables.iter().map(|rows| rows.outer));
        let listed = outer_rows.iter().map(|&rows| listed_rows(terms, color, rows));
        let listed = Vec::from_iter(BTreeSet::from_iter(listed));

        let first = *tables.first().expect("there are tables");
        let suffix = tuning::suffix_rows::<S>(board, color, first, tag.is_some());
        let wanted = Vec::from_iter(listed.iter().flat_map(|&rows| [(rows, 0), (rows, 1)]));
        let outers = work.map(&wanted, |&(rows, panel)| {
            if sets[panel].is_empty() {
                return Outer::default();
            }
            let lattice = Lattice::new(board, color, OUTER, rows);
            Outer::new(&lattice, suffix, &places[panel], work.control())
        });

        let lines = &board.rows[color.row_parity(OUTER)];
        let source = |rows: Set| {
            let old_rows = listed_rows(terms, color, rows);
            let mirrored = shape(old_rows) != shape(rows);
            let mut new_rows: Vec<usize> = lines.members(rows).collect();
            if mirrored {
                new_rows.reverse();
            }
            let mut moves: Vec<(usize, usize)> = lines.members(old_rows).zip(new_rows).collect();
            moves.sort_by_key(|&(old, _)| board.offset(old).abs());
            let prefix = moves.iter().rev().skip(suffix);
            let prefix_rows = prefix.fold(0, |rows, (_, new)| rows | 1 << new);
            let renaming = Renaming::new(board.residue.size, &moves, &columns.positions, mirrored);
            Source { list: listed.partition_point(|&it| it < old_rows), renaming, prefix_rows }
        };
        let sources = outer_rows.into_iter().map(|rows| (rows, source(rows))).collect();
        let mut lists = Self { color, tag, sets, outers, sources, inners: BTreeMap::new() };
        let kept = tables.iter().map(|rows| rows.inner).filter(|_| !terms.shares_cells());
        let kept = Vec::from_iter(BTreeSet::from_iter(kept));
        let inners = work.map(&kept, |&rows| (rows, lists.inner(simd, terms, rows)));
        lists.inners.extend(inners);
        lists
    }

    pub fn inner<S: Simd>(&self, simd: S, terms: &Terms, rows: Set) -> Arc<Inner> {
        self.inners.get(&rows).cloned().unwrap_or_else(|| {
            let lattice = Lattice::new(terms.board, self.color, INNER, rows);
            let typical = terms.board.typical_placements(self.color, INNER, rows);
            Arc::new(Inner::new(simd, lattice, typical, tuning::kept_rows(terms)))
        })
    }

    pub fn source(&self, rows: Rows) -> &Source {
        &self.sources[&rows.outer]
    }

    pub fn outer(&self, source: &Source, panel: usize) -> &Outer {
        &self.outers[PANELS * source.list + panel]
    }
}

//! Cuts terms into slabs whose outer lists fit in memory.

use super::lists::listed_rows;
use super::tuning::{self, Limits};
use crate::split::checkerboard::{Color, OUTER, Set};
use crate::split::schemes::pattern::from_center;
use crate::split::tables::{Rows, Weighed};
use crate::split::terms::Terms;
use std::collections::BTreeSet;
use std::ops::Range;

/// Some places of `c` and `d`, by some tables of each group of row sets.
pub type Slab<'a> = ([Range<usize>; 2], Vec<Vec<&'a Weighed>>);

/// The rows of the lists for some tables of one color, each with the placements expected there.
fn list_sizes<'a>(
    terms: &Terms,
    color: Color,
    tables: impl Iterator<Item = &'a Rows>,
    needed: i64,
    limits: &Limits,
) -> Vec<(Set, f64)> {
    let sets: usize = tuning::outer_sets(terms, color, needed, limits).iter().map(Vec::len).sum();
    let listed = BTreeSet::from_iter(tables.map(|rows| listed_rows(terms, color, rows.outer)));
    let size = |rows: Set| terms.board.typical_placements(color, OUTER, rows) * sets as f64;
    // Lists with the same central rows then fall in the same slab.
    let width = terms.board.rows[color.row_parity(OUTER)].len();
    let mut listed = Vec::from_iter(listed);
    listed.sort_by_cached_key(|&rows| from_center(rows, width));
    listed.into_iter().map(|rows| (rows, size(rows))).collect()
}

/// Each part of `d` filters the inner keys anew, and each part of the heavy lists fills some light
/// tables anew. So where those are much cheaper, the lists are parted first.
pub fn slabs<'a>(
    terms: &Terms,
    color: Color,
    tables: &'a [Vec<Weighed>],
    needed: i64,
    limits: &Limits,
) -> Vec<Slab<'a>> {
    let budget = limits.slab_placements;
    let all_tables = || tables.iter().flatten();
    let heavy = list_sizes(terms, color, all_tables().map(|table| &table.rows), needed, limits);
    let light =
        list_sizes(terms, color.other(), all_tables().flat_map(|table| &table.lights), 0, limits);
    let total = |lists: &[(Set, f64)]| lists.iter().map(|(_, size)| size).sum::<f64>();
    let fitting = match 2.0 * total(&light) < total(&heavy) {
        true => ((budget - total(&light)) / total(&heavy) * heavy.len() as f64) as usize,
        false => heavy.len(),
    };
    let mut slabs = Vec::new();
    for lists in heavy.chunks(fitting.max(1)) {
        let belongs = |table: &&Weighed| {
            let own = listed_rows(terms, color, table.rows.outer);
            lists.iter().any(|&(rows, _)| rows == own)
        };
        let own = tables.iter().map(|tables| Vec::from_iter(tables.iter().filter(belongs)));
        let own = Vec::from_iter(own.filter(|tables| !tables.is_empty()));
        let parts = 1 + ((total(lists) + total(&light)) / budget) as usize;
        slabs.extend(terms.cut(OUTER, parts).into_iter().map(|places| (places, own.clone())));
    }
    slabs
}

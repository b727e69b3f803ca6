//! Cuts a block into slabs whose outer lists fit in memory.

use super::block::Block;
use super::columns::outer_sets;
use super::limits::Limits;
use super::pattern::from_center;
use super::rows::{Heavy, Rows, lattice, model};
use crate::split::lattice::{Checkerboard, Color, Set};
use std::collections::BTreeSet;

/// The models of some tables of one color, each with the placements expected in its lists.
fn list_sizes<'a>(
    block: &Block,
    color: Color,
    tables: impl Iterator<Item = &'a Rows>,
    needed: i64,
    limits: &Limits,
) -> Vec<(Set, f64)> {
    let sets: usize =
        outer_sets(block, color, needed, limits.panel_saving).iter().map(Vec::len).sum();
    let models = BTreeSet::from_iter(tables.map(|rows| model(block, color, rows.outer)));
    let size = |rows: Set| lattice(block.board, color, 1, rows).typical_group() * sets as f64;
    // Models with the same central rows then fall in the same slab.
    let width = block.class.axis.widths[Checkerboard::row_parity(color, 1)];
    let mut models = Vec::from_iter(models);
    models.sort_by_cached_key(|&rows| from_center(rows, width));
    models.into_iter().map(|rows| (rows, size(rows))).collect()
}

/// Cuts a block into slabs whose lists fit the budget, each with its heavy tables.
///
/// Each part of `d` filters the inner keys anew, and each part of the models fills some light
/// tables anew. So where those are much cheaper, the models are parted first.
pub fn slabs<'a>(
    block: &Block<'a>,
    tables: &'a [Vec<Heavy>],
    needed: i64,
    limits: &Limits,
) -> Vec<(Block<'a>, Vec<Vec<&'a Heavy>>)> {
    let budget = limits.slab_placements;
    let color = block.class.heavy;
    let all_tables = || tables.iter().flatten();
    let heavy = list_sizes(block, color, all_tables().map(|table| &table.rows), needed, limits);
    let light =
        list_sizes(block, color.other(), all_tables().flat_map(|table| &table.lights), 0, limits);
    let total = |lists: &[(Set, f64)]| lists.iter().map(|(_, size)| size).sum::<f64>();
    let fitting = match 2.0 * total(&light) < total(&heavy) {
        true => ((budget - total(&light)) / total(&heavy) * heavy.len() as f64) as usize,
        false => heavy.len(),
    };
    let mut slabs = Vec::new();
    for models in heavy.chunks(fitting.max(1)) {
        let belongs = |table: &&Heavy| {
            let own = model(block, color, table.rows.outer);
            models.iter().any(|&(model, _)| model == own)
        };
        let own = tables.iter().map(|tables| Vec::from_iter(tables.iter().filter(belongs)));
        let own = Vec::from_iter(own.filter(|tables| !tables.is_empty()));
        let parts = 1 + ((total(models) + total(&light)) / budget) as usize;
        slabs.extend(block.cut_columns(1, parts).into_iter().map(|slab| (slab, own.clone())));
    }
    slabs
}

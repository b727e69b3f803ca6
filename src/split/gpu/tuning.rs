//! Guesses and limits that change the speed and never the count.

use crate::split::checkerboard::{Checkerboard, Color, INNER, OUTER};
use crate::split::panels::Sets;
use crate::split::tables::{Rows, Weighed, lights_of};
use crate::split::terms::Terms;
use std::collections::BTreeSet;

/// The nodes that listing visits for each key, in its two walks.
pub const NODES_PER_KEY: f64 = 12.0;
/// How many more keys than guessed an upload has room for.
pub const KEY_MARGIN: f64 = 8.0;

/// What the devices can take. Tests lower them, to take small boards down every path.
#[derive(Clone, Copy)]
pub struct Limits {
    /// For an upload's light tables, and again for its keys. An upload may take twice that.
    pub bytes: usize,
    pub local_bytes: usize,
    pub window_cells: usize,
    /// The items of a work-group that were quickest on a small board, and the most that it may have.
    pub items: usize,
    pub most_items: usize,
    /// The nodes in an upload, and for one item.
    pub upload_nodes: f64,
    pub item_nodes: f64,
}

/// Each turn of the search waits for local memory, so a multiprocessor needs others to go on with.
pub const ENOUGH_WARPS: usize = 24;

/// The warps, of 32 items, that such work-groups keep on one multiprocessor of an H100. That has room for
/// 64 of them in 32 groups, and 228 kB of local memory, of which each group takes 1 kB more than it asks.
pub fn warps(items: usize, local_bytes: usize) -> usize {
    let (each, groups) =
        (items.div_ceil(32), (228 << 10) / (local_bytes + 1024).next_multiple_of(128));
    groups.min(32).min(64 / each) * each
}

/// A table's keys on one inner column set, and the nodes that its search visits for all of those.
/// It takes the most of a few tables, which differ only where squares are blocked.
pub fn guess(board: &Checkerboard, color: Color, tables: &[Rows]) -> (f64, f64) {
    let few =
        tables.iter().step_by(tables.len().div_ceil(4)).map(|&it| guess_one(board, color, it));
    few.fold((1.0, 1.0), |most, own| (own.0.max(most.0), own.1.max(most.1)))
}

fn guess_one(board: &Checkerboard, color: Color, rows: Rows) -> (f64, f64) {
    let keys = board.typical_placements(color, INNER, rows.inner);
    let (width, spared) =
        (board.columns[OUTER].len(), board.peace(2.05, rows.inner.count_ones() as usize));
    let (mut level, mut nodes) = (keys, keys);
    for (earlier, (_, open)) in board.lattice_rows(color, OUTER, rows.outer).into_iter().enumerate()
    {
        let free = f64::from(open.count_ones()) * (width - earlier) as f64 / width as f64;
        level *= free * spared * board.peace(1.6, earlier);
        nodes += level;
    }
    (keys, nodes)
}

/// Items end at different times, so each should have had many tasks by then.
pub fn stripes(keys: f64, rows: usize, limits: &Limits) -> usize {
    const TASKS_PER_ITEM: usize = 24;
    let wanted = ((TASKS_PER_ITEM * limits.items) as f64 / keys).ceil() as usize;
    if rows == 0 { 1 } else { wanted.clamp(1, 16) }
}

/// The work-groups for a strip of so many nodes.
pub fn shares(nodes: f64, limits: &Limits) -> usize {
    ((nodes / (limits.item_nodes * limits.items as f64)).ceil() as usize).clamp(1, 1 << 12)
}

/// A second panel's search takes a start for each row, which pays if it saves a quarter of the cells.
pub fn outer_sets(terms: &Terms, color: Color, needed: i64) -> Sets {
    let mut sets = terms.outer_sets(color, needed);
    if 4 * sets[1].len() > 3 * sets[0].len() {
        sets[1].clear();
    }
    sets
}

/// How many uploads the terms would fill, by memory or by time.
pub fn load(terms: &Terms, tables: &[&Weighed], limits: &Limits) -> f64 {
    let (board, color, sets) = (terms.board, terms.heavy(), terms.columns[INNER].len() as f64);
    let heavy = Vec::from_iter(tables.iter().map(|table| table.rows));
    let lights = lights_of(tables);
    // A strip has a cell for every set of its size. Direct ones may have more, up to local memory.
    let (width, size) = (board.columns[OUTER].len(), lights[0].outer.count_ones() as usize);
    let strip_length = (0..size).fold(1, |ways, taken| ways * (width - taken) / (taken + 1));
    let strip_length =
        strip_length.max((limits.local_bytes / 4).min(1 << (board.residue.size / 2)) / 2);
    let (mut bytes, mut nodes) = ((lights.len() * strip_length * size_of::<u32>()) as f64, 0.0);
    // The links get a quarter as much.
    bytes = bytes.max((terms.columns[OUTER].len() * size_of::<[u32; 2]>()) as f64 * 4.0);
    for (color, all) in [(color, &heavy), (color.other(), &lights)] {
        let (keys, each) = guess(board, color, all);
        let series = BTreeSet::from_iter(all.iter().map(|rows| rows.inner)).len();
        bytes = bytes.max(KEY_MARGIN * keys * (series * size_of::<u64>()) as f64);
        nodes += each * all.len() as f64;
    }
    sets * (bytes / limits.bytes as f64).max(nodes / limits.upload_nodes)
}

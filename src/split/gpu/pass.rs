//! A *pass* joins one panel of some tables of one color. This is all that its kernels are told.

use super::cells::{Cells, SPARE_CELLS};
use super::script::{self, Starts, Step};
use super::tuning::{self, Limits};
use crate::split::checkerboard::{Color, INNER, OUTER, Set};
use crate::split::tables::Rows;
use crate::split::terms::Terms;
use bytemuck::{Pod, Zeroable};
use std::collections::BTreeSet;

/// What all the work-groups of a launch have in common.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    /// The number of the launch's first work-group, among those of its pass.
    pub first_group: u32,
    /// The inner column sets, and the work-groups for each of those in one table.
    pub sets: u32,
    pub shares: u32,
    pub script_length: u32,
    /// The tasks of one key, and 2³¹ over that, rounded up.
    pub starts: u32,
    pub reciprocal: u32,
    pub stack_depth: u32,
    /// Whether the [`Cells`] have direct places.
    pub is_direct: u32,
    /// The window: its place in a strip, and its length.
    pub first_cell: u32,
    pub cells: u32,
    /// A light cell lies by table, then by panel, then by strip.
    pub strip_length: u32,
    pub first_address: u32,
    pub table_size: u32,
    /// The keys that their buffer holds.
    pub keys_room: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Table {
    /// The number of its inner script. Each table has an outer one of its own.
    pub series: u32,
    /// A heavy table's strips that can weigh anything.
    pub first_set: u32,
    pub end_set: u32,
    /// Its part of the list of light tables, and where its weights for each kind of link start.
    pub first_light: u32,
    pub end_light: u32,
    pub weights: u32,
}

#[derive(Clone)]
pub struct Pass {
    pub tables: Vec<Table>,
    /// The inner column sets, as the kernels number columns.
    pub sets: Vec<u32>,
    pub cells: Cells,
    /// For `list_keys`, and for the join.
    pub shapes: [Shape; 2],
    pub scripts: [Vec<Step>; 2],
    /// The items of a work-group.
    pub items: usize,
    /// Guesses: the keys of all series, and the nodes that one work-group of each kernel visits.
    pub keys: f64,
    pub nodes: [f64; 2],
}

impl Pass {
    /// Takes the tables, and the panel's number and own sets. None of the three lists is empty.
    pub fn new(
        terms: &Terms,
        color: Color,
        tables: &[Rows],
        panel: usize,
        sets: [&[Set]; 2],
        limits: &Limits,
    ) -> Self {
        let board = terms.board;
        let [inner, outer] = [INNER, OUTER].map(|parity| {
            Vec::from_iter(sets[parity].iter().map(|&set| script::columns(board, parity, set)))
        });
        let series = Vec::from_iter(BTreeSet::from_iter(tables.iter().map(|rows| rows.inner)));
        let depths = [tables[0].inner, tables[0].outer].map(|rows| rows.count_ones() as usize);
        let (keys, nodes) = tuning::guess(board, color, tables);
        let starts = match panel {
            0 => Starts::Stripes(tuning::stripes(keys, depths[OUTER], limits)),
            _ => Starts::Column(1 << (board.columns[OUTER].len() - 1)),
        };
        let allowed = outer.iter().fold(0, |all, set| all | set);
        let scripts: [Vec<Step>; 2] = [
            series.iter().flat_map(|&rows| script::inner(board, color, rows)).collect(),
            tables
                .iter()
                .flat_map(|&rows| script::outer(board, color, rows, allowed, starts))
                .collect(),
        ];
        let (shares, starts) = (tuning::shares(nodes, limits), starts.count(depths[OUTER]) as u32);
        let mut shapes = [INNER, OUTER].map(|parity| Shape {
            sets: inner.len() as u32,
            shares: shares as u32,
            script_length: (scripts[parity].len() / [series.len(), tables.len()][parity]) as u32,
            starts,
            reciprocal: (1u32 << 31).div_ceil(starts),
            // Each row may leave a node there, above the idle one.
            stack_depth: depths[parity] as u32 + 1,
            ..Shape::default()
        });

        // All sets have one size, so their other columns tell whether they have the last allowed one.
        // In panel 1 all have that, and the same goes for the one before.
        let told = if panel == 0 { allowed } else { allowed & !(1 << allowed.ilog2()) };
        let (cells, items) = fit(&shapes, &outer, (1 << told.max(2).ilog2()) - 1, limits);
        (shapes[OUTER].strip_length, shapes[OUTER].is_direct) =
            (cells.len() as u32, (cells.direct_mask > 0).into());

        let place = |rows: &Rows| series.partition_point(|&it| it < rows.inner) as u32;
        let table = |rows: &Rows| Table { series: place(rows), ..Table::default() };
        Self {
            tables: tables.iter().map(table).collect(),
            keys: keys * (series.len() * inner.len()) as f64,
            nodes: [tuning::NODES_PER_KEY * keys, nodes / shares as f64],
            sets: inner,
            cells,
            shapes,
            scripts,
            items,
        }
    }

    /// The work-groups of `list_keys`, and of the join for each window.
    pub fn groups(&self) -> [usize; 2] {
        let series = self.scripts[INNER].len() / self.shapes[INNER].script_length as usize;
        [series, self.tables.len() * self.shapes[OUTER].shares as usize]
            .map(|it| it * self.sets.len())
    }
}

/// Divides local memory between the strip and the items' stacks. Returns the cells and the items.
///
/// A work-group gets more items than the device was tuned to, if that is what it takes to keep a
/// multiprocessor busy. Direct places save a quarter of the instructions, but not at the price of that.
fn fit(shapes: &[Shape; 2], sets: &[u32], direct_mask: u32, limits: &Limits) -> (Cells, usize) {
    let free = limits.local_bytes - STATIC_LOCAL_BYTES;
    let bytes = |items: usize, cells: usize| {
        let with_cells = Shape { cells: cells as u32, ..shapes[OUTER] };
        with_cells.local_bytes(items).max(shapes[INNER].local_bytes(items))
    };
    let sizes =
        || (1..=limits.most_items).filter(|items| items.is_power_of_two() || items % 32 == 0);
    let busy = |cells: usize| {
        let mut fitting =
            sizes().filter(|&items| items >= limits.items && bytes(items, cells) <= free);
        fitting.find(|&items| tuning::warps(items, bytes(items, cells)) >= tuning::ENOUGH_WARPS)
    };
    let direct_cells = direct_mask as usize + 1;
    if let Some(items) = busy(direct_cells).filter(|_| direct_cells <= limits.window_cells) {
        return (Cells::direct(direct_mask), items);
    }
    let in_half = || sizes().rfind(|&items| bytes(items, 0) <= free / 2).unwrap_or(1);
    let items = busy(Cells::looked_up(sets, usize::MAX).len()).unwrap_or_else(in_half);
    let room = free.saturating_sub(shapes[OUTER].local_bytes(items)) / size_of::<u32>();
    (Cells::looked_up(sets, room.min(limits.window_cells).max(SPARE_CELLS)), items)
}

/// What the kernels declare themselves, and some for the driver.
const STATIC_LOCAL_BYTES: usize = 256;

impl Shape {
    /// For the places, the script, the stacks and the window.
    pub fn local_bytes(&self, items: usize) -> usize {
        let steps = self.script_length as usize + self.stack_depth as usize * items;
        3 * 256 + steps * size_of::<Step>() + (self.cells as usize + SPARE_CELLS) * size_of::<u32>()
    }
}

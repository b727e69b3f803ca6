//! Anchored columns: which cells of a row set are joined, and which terms name each.
//!
//! A kernel joins a product of inner and outer column sets. Two such *panels* hold an image of
//! every pattern of columns:
//!
//! ```text
//! panel   c                                  d
//! 0       reads forward, and has column 0    any
//! 1       reads backward                     has its last column
//! ```
//!
//! Where panel 1 would save little, it has no `d`, and its lanes join panel 0.

use super::block::Block;
use super::class::Class;
use super::pattern::{Axis, Pattern, lowest, mirrored_shape, shape};
use crate::split::lattice::{Color, Set};
use std::ops::Range;

pub const PANELS: usize = 2;

/// A color this crowded has the last column in most of its sets, and spares so few keys that
/// wide tiles matter more than extra cells.
const ONE_PANEL_CROWDING: usize = 5;

/// The panel that has a lane for this set of even columns, if any does.
#[inline]
fn panel_of(axis: Axis, c: Set) -> Option<usize> {
    if c == shape(c) && c <= mirrored_shape(c) {
        return Some(0);
    }
    // On an odd board, the mirror image of a set that has the last column has column 0.
    let is_needed = axis.is_even() || !axis.has_last(0, c);
    (is_needed && shape(c) >= mirrored_shape(c)).then_some(1)
}

/// The sum of squared offsets, which the moment bound speaks of.
fn spread(block: &Block, parity: usize, set: Set) -> i64 {
    block.board.spread(block.board.columns[parity].members(set))
}

/// A color's own sets of one parity, by rising spread.
fn own_sets(block: &Block, color: Color, parity: usize) -> Vec<Set> {
    let own = |(set, _): (Set, usize)| block.class.axis.share(color, [set; 2])[parity];
    let mut sets: Vec<Set> = block.column_sets(parity).map(own).collect();
    sets.sort_by_cached_key(|&set| spread(block, parity, set));
    sets
}

/// The greatest spread of a color's sets of one parity.
pub fn widest(block: &Block, color: Color, parity: usize) -> i64 {
    own_sets(block, color, parity).last().map_or(0, |&set| spread(block, parity, set))
}

/// Each panel's outer column sets, but for those that cannot reach the `needed` spread.
/// Panel 1 gets some only if the color is not crowded, and it saves so many lanes' worth of cells.
pub fn outer_sets(
    block: &Block,
    color: Color,
    needed: i64,
    panel_saving: usize,
) -> [Vec<Set>; PANELS] {
    let Class { axis, heavy, crowding, .. } = *block.class;
    let all_c = own_sets(block, color, 0);
    let widest_c = all_c.last().map_or(0, |&c| spread(block, 0, c));
    let mut all = own_sets(block, color, 1);
    all.retain(|&d| widest_c + spread(block, 1, d) >= needed);
    let at_the_end = Vec::from_iter(all.iter().copied().filter(|&d| axis.has_last(1, d)));
    let lanes = all_c.iter().filter(|&&c| panel_of(axis, c) == Some(1)).count();
    let is_crowded = color == heavy && crowding >= ONE_PANEL_CROWDING;
    let pays = !is_crowded && lanes * (all.len() - at_the_end.len()) >= panel_saving * all.len();
    [all, if pays { at_the_end } else { Vec::new() }]
}

pub struct Panel {
    /// Its inner column sets, a lane each.
    pub lanes: Vec<Set>,
    /// The greatest spread of each lane's cells. It never falls.
    reach: Vec<i64>,
    /// The number of its outer column sets.
    pub rows: usize,
    /// The lanes of a tile. Each tile's cells lie together, row by row.
    pub width: usize,
    /// Where its cells start in the layout.
    start: usize,
}

impl Panel {
    /// The first lane that can reach a spread.
    pub fn first_to_reach(&self, needed: i64) -> usize {
        self.reach.partition_point(|&reach| reach < needed)
    }

    pub fn tiles(&self) -> usize {
        self.lanes.len().div_ceil(self.width)
    }

    pub fn cells(&self, tile: usize) -> Range<usize> {
        let size = self.rows * self.width;
        self.start + tile * size..self.start + (tile + 1) * size
    }
}

/// Where one color's anchored cells lie in memory, for any one row set.
pub struct Layout {
    axis: Axis,
    pub panels: [Panel; PANELS],
    pub cells: usize,
    /// By `c`: its panel, and the place of its cell in that panel's first row.
    lanes: Vec<Option<(u8, u32)>>,
    /// By `d`: how far its row lies from the first, in each panel that has it.
    rows: Vec<[Option<u32>; PANELS]>,
}

impl Layout {
    /// `width` chooses the width of a panel's tiles from its number of lanes.
    pub fn new(
        block: &Block,
        color: Color,
        outer_sets: &[Vec<Set>; PANELS],
        width: impl Fn(usize) -> usize,
    ) -> Self {
        let axis = block.class.axis;
        let all_c = own_sets(block, color, 0);
        let mut lanes = vec![None; 1 << axis.widths[0]];
        let mut rows = vec![[None; PANELS]; 1 << axis.widths[1]];
        let mut cells = 0;
        let panels = [0, 1].map(|number| {
            let all_d = &outer_sets[number];
            let widest_d = all_d.last().map(|&d| spread(block, 1, d));
            let takes = |panel: usize| panel == number || outer_sets[panel].is_empty();
            let belongs = |&c: &Set| widest_d.is_some() && panel_of(axis, c).is_some_and(takes);
            let sets: Vec<Set> = all_c.iter().copied().filter(belongs).collect();
            let reach = sets.iter().map(|&c| spread(block, 0, c) + widest_d.unwrap_or(0)).collect();
            let width = width(sets.len());
            let panel = Panel { lanes: sets, reach, rows: all_d.len(), width, start: cells };
            for (lane, &c) in panel.lanes.iter().enumerate() {
                let cell = panel.cells(lane / width).start + lane % width;
                lanes[usize::from(c)] = Some((number as u8, cell as u32));
            }
            for (row, &d) in all_d.iter().enumerate() {
                rows[usize::from(d)][number] = Some((row * width) as u32);
            }
            cells = panel.cells(panel.tiles()).start;
            panel
        });
        Self { axis, panels, cells, lanes, rows }
    }

    /// The place of the cell that equals this pattern's. Only the moment bound leaves it none.
    #[inline]
    pub fn cell(&self, columns: Pattern) -> Option<u32> {
        let find = |[c, d]: Pattern| {
            let (panel, cell) = self.lanes[usize::from(c)]?;
            Some(cell + self.rows[usize::from(d)][usize::from(panel)]?)
        };
        let [c, _] = columns;
        let forward = shape(c) <= mirrored_shape(c);
        let mirrored = || self.axis.mirrored(columns);
        if forward {
            find(lowest(columns)).or_else(|| find(self.axis.highest(mirrored()?)))
        } else {
            find(self.axis.highest(columns)).or_else(|| find(mirrored()?))
        }
    }
}

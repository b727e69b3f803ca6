//! Which of a table's cells are joined, and which light ones weigh each heavy one.
//!
//! A back end joins a product of inner and outer column sets. Two such *panels* hold an image of
//! every pattern of columns:
//!
//! ```text
//! panel   c                                  d
//! 0       reads forward, and has column 0    any
//! 1       reads backward                     has its last column
//! ```
//!
//! A back end may leave panel 1 without any `d`. Its sets of `c` then join panel 0.

use super::checkerboard::{Color, Pattern, Set};
use super::schemes::pattern::{Axis, lowest, mirrored_shape, reversed, shape};
use super::tables::Weighed;
use super::terms::{Terms, hull, overlap};
use std::ops::Range;

pub const PANELS: usize = 2;

/// A color's own sets of one parity, for each panel.
pub type Sets = [Vec<Set>; PANELS];

/// The panel that takes this set of even columns, if any does.
#[inline]
fn panel_of(axis: Axis, c: Set) -> Option<usize> {
    if c == shape(c) && c <= mirrored_shape(c) {
        return Some(0);
    }
    // On an odd board, the mirror image of a set that has the last column has column 0.
    let is_needed = axis.is_even() || !axis.has_last(0, c);
    (is_needed && shape(c) >= mirrored_shape(c)).then_some(1)
}

impl Terms<'_> {
    fn axis(&self) -> Axis {
        Axis::new(self.board.residue.size)
    }

    fn spread(&self, parity: usize, set: Set) -> i64 {
        self.board.spread(&self.board.columns[parity], set)
    }

    /// Each panel's sets of `d`, but for those that cannot reach the `needed` spread.
    /// Unshared cells lie in one panel, in the order of the terms.
    pub fn outer_sets(&self, color: Color, needed: i64) -> Sets {
        let mut all = self.own_sets(color, 1);
        if !self.shares_cells() {
            return [all, Vec::new()];
        }
        let widest_c = self.own_sets(color, 0).into_iter().map(|c| self.spread(0, c)).max();
        all.sort_by_cached_key(|&d| self.spread(1, d));
        all.retain(|&d| widest_c.unwrap_or(0) + self.spread(1, d) >= needed);
        let at_the_end = all.iter().copied().filter(|&d| self.axis().has_last(1, d)).collect();
        [all, at_the_end]
    }

    /// Each panel's sets of `c`, given those of `d`. Shared ones come by rising spread.
    pub fn inner_sets(&self, color: Color, outer: &Sets) -> Sets {
        let mut all = self.own_sets(color, 0);
        if !self.shares_cells() {
            return [all, Vec::new()];
        }
        all.sort_by_cached_key(|&c| self.spread(0, c));
        [0, 1].map(|number| {
            let takes = |panel: usize| panel == number || outer[panel].is_empty();
            let belongs = |&c: &Set| panel_of(self.axis(), c).is_some_and(takes);
            all.iter().copied().filter(|_| !outer[number].is_empty()).filter(belongs).collect()
        })
    }

    /// For each of a panel's own sets of `c`, the greatest spread of the heavy color's columns.
    pub fn reach(&self, color: Color, inner: &[Set], outer: &[Set]) -> Vec<i64> {
        let spread = |parity: usize, &own: &Set| {
            let lines = &self.board.columns[parity];
            self.spread(parity, lines.own(self.heavy(), lines.own(color, own)))
        };
        let widest_d = outer.iter().map(|d| spread(1, d)).max().unwrap_or(0);
        inner.iter().map(|c| spread(0, c) + widest_d).collect()
    }

    /// The places of those sets, less any at either end where the table is 0 or weighs nothing.
    pub fn wanted(&self, table: &Weighed, reach: &[i64]) -> Range<usize> {
        let reaching = hull(reach.len(), |place| reach[place] >= table.needed);
        let [c, _] = &self.column_weights[table.column_weights].support;
        if self.shares_cells() { reaching } else { overlap(&reaching, c) }
    }

    /// Visits each pattern of columns as a *link*: the addresses of its heavy cell and its light one,
    /// the places of its `c` and `d`, and the 1 or 2 patterns that it stands for.
    pub fn links(
        &self,
        heavy: &Addresses,
        light: &Addresses,
        mut visit: impl FnMut([u32; 2], [usize; 2], u16),
    ) {
        let (axis, color) = (self.axis(), self.heavy());
        let [all_c, all_d] = [0, 1].map(|parity| {
            let own =
                self.own_sets(color, parity).into_iter().zip(self.own_sets(color.other(), parity));
            Vec::from_iter(own.enumerate())
        });
        // On an odd board a mirror keeps both shared cells, so one of two images does for both.
        let all_c = Vec::from_iter(all_c.into_iter().filter_map(|(place, (c, light_c))| {
            let is_kept = axis.is_even() || !self.shares_cells();
            let mirrored = if is_kept { c } else { reversed(c, axis.widths[0]) };
            (c <= mirrored).then_some((place, c, light_c, 1 + u16::from(c < mirrored)))
        }));
        for (place_of_d, (d, light_d)) in all_d {
            for &(place_of_c, c, light_c, images) in &all_c {
                let Some(heavy_cell) = heavy.find([c, d]) else { continue };
                let light_cell = light.find([light_c, light_d]);
                let light_cell = light_cell.expect("the panels hold an image of every pattern");
                visit([heavy_cell, light_cell], [place_of_c, place_of_d], images);
            }
        }
    }
}

/// Where a back end keeps one color's cells, in any one table.
pub struct Addresses {
    axis: Axis,
    shares_cells: bool,
    /// By `c`: its panel, and its part of a cell's address.
    by_c: Vec<Option<(u8, u32)>>,
    /// By `d`: its part of the address, in each panel that has it.
    by_d: Vec<[Option<u32>; PANELS]>,
}

impl Addresses {
    /// `part` takes a parity, a panel and a set's place there. A cell lies at the sum of its two.
    pub fn new(
        terms: &Terms,
        [inner, outer]: [&Sets; 2],
        part: impl Fn(usize, usize, usize) -> usize,
    ) -> Self {
        let axis = terms.axis();
        let mut by_c = vec![None; 1 << axis.widths[0]];
        let mut by_d = vec![[None; PANELS]; 1 << axis.widths[1]];
        for panel in 0..PANELS {
            for (place, &c) in inner[panel].iter().enumerate() {
                by_c[usize::from(c)] = Some((panel as u8, part(0, panel, place) as u32));
            }
            for (place, &d) in outer[panel].iter().enumerate() {
                by_d[usize::from(d)][panel] = Some(part(1, panel, place) as u32);
            }
        }
        Self { axis, shares_cells: terms.shares_cells(), by_c, by_d }
    }

    /// The cell that equals this pattern's. Only the moment bound leaves it none.
    #[inline(always)]
    fn find(&self, columns: Pattern) -> Option<u32> {
        let find = |[c, d]: Pattern| {
            let (panel, cell) = self.by_c[usize::from(c)]?;
            Some(cell + self.by_d[usize::from(d)][usize::from(panel)]?)
        };
        if !self.shares_cells {
            return find(columns);
        }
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

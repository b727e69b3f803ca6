//! Where one color's cells lie in memory: by panel, then by tile, then by outer column set.

use super::lists::Lists;
use crate::split::checkerboard::Set;
use crate::split::panels::{Addresses, PANELS};
use crate::split::tables::Weighed;
use crate::split::terms::Terms;
use std::ops::Range;

pub struct Panel {
    pub inner_sets: Vec<Set>,
    /// The greatest spread of the heavy color's columns with each of those.
    reach: Vec<i64>,
    pub outer_sets: usize,
    /// The inner sets of a tile.
    pub width: usize,
    /// Where its cells start among all.
    start: usize,
}

impl Panel {
    pub fn tiles(&self) -> usize {
        self.inner_sets.len().div_ceil(self.width)
    }

    pub fn places_of(&self, tile: usize) -> Range<usize> {
        tile * self.width..self.inner_sets.len().min((tile + 1) * self.width)
    }

    pub fn cells(&self, tile: usize) -> Range<usize> {
        let size = self.outer_sets * self.width;
        self.start + tile * size..self.start + (tile + 1) * size
    }
}

/// One color's half of some terms.
pub struct Half<'a> {
    pub lists: &'a Lists,
    pub panels: [Panel; PANELS],
    pub cells: usize,
}

impl<'a> Half<'a> {
    /// `width` chooses the width of a panel's tiles from its number of inner sets.
    pub fn new(terms: &Terms, lists: &'a Lists, width: impl Fn(usize) -> usize) -> Self {
        let mut inner = terms.inner_sets(lists.color, &lists.sets);
        let mut cells = 0;
        let panels = [0, 1].map(|number| {
            let (inner_sets, all_d) = (std::mem::take(&mut inner[number]), &lists.sets[number]);
            let reach = terms.reach(lists.color, &inner_sets, all_d);
            let width = width(inner_sets.len());
            let panel = Panel { inner_sets, reach, outer_sets: all_d.len(), width, start: cells };
            cells = panel.cells(panel.tiles()).start;
            panel
        });
        Self { lists, panels, cells }
    }

    /// Each tile's panel and its number there, in the order of their cells.
    pub fn tiles(&self) -> Vec<(usize, usize)> {
        let of_panel =
            |panel: usize| (0..self.panels[panel].tiles()).map(move |tile| (panel, tile));
        (0..PANELS).flat_map(of_panel).collect()
    }

    pub fn addresses(&self, terms: &Terms) -> Addresses {
        let inner = self.panels.each_ref().map(|panel| panel.inner_sets.clone());
        Addresses::new(terms, [&inner, &self.lists.sets], |parity, panel, place| {
            let panel = &self.panels[panel];
            match parity {
                0 => panel.cells(place / panel.width).start + place % panel.width,
                _ => place * panel.width,
            }
        })
    }

    pub fn wanted(&self, terms: &Terms, table: &Weighed) -> [Range<usize>; PANELS] {
        self.panels.each_ref().map(|panel| terms.wanted(table, &panel.reach))
    }
}

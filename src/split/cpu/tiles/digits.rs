//! Weights as a kernel takes them: one digit at a time.

use super::join::{SPARE_WEIGHTS, Weights};
use crate::split::terms::overlap;
use smallvec::SmallVec;
use std::ops::Range;

/// The digits that some cells need, each with its shift.
pub type Needed<'a> = SmallVec<[(Weights<'a>, u32); 2]>;

/// A weight for each cell. `docs/overflow.md` shows that two digits hold every weight.
#[derive(Default)]
pub struct Digits {
    /// Weights of one digit may be written straight to it.
    pub low: Vec<u16>,
    /// Empty if it would be all zeros, as it nearly always is below n = 28.
    high: Vec<u16>,
    /// The cells that may have a high digit.
    wide: Vec<Range<usize>>,
    bits: u32,
}

impl Digits {
    /// Makes room for so many cells, with so many bits in the low digit.
    pub fn reset(&mut self, cells: usize, bits: u32) {
        self.low.resize(self.low.len().max(cells + SPARE_WEIGHTS), 0);
        self.high.clear();
        self.wide.clear();
        self.bits = bits;
    }

    /// Writes both digits of the weights from this cell on.
    #[cold]
    pub fn write_wide(&mut self, first: usize, weights: &[u32]) {
        self.high.resize(self.low.len(), 0);
        self.wide.push(first..first + weights.len());
        for (cell, weight) in (first..).zip(weights) {
            self.low[cell] = (weight & ((1 << self.bits) - 1)) as u16;
            self.high[cell] = (weight >> self.bits) as u16;
        }
    }

    /// Those of some cells, in strips of this width.
    pub fn of(&self, cells: Range<usize>, width: usize) -> Needed<'_> {
        let is_wide = self.wide.iter().any(|wide| !overlap(wide, &cells).is_empty());
        let needed =
            [(&self.low, 0), (&self.high, self.bits)].into_iter().take(1 + usize::from(is_wide));
        needed.map(|(all, shift)| (Weights { cells: &all[cells.start..], width }, shift)).collect()
    }
}

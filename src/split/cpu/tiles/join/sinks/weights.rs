//! A table of weights, and fetching its cells to the lanes of a slice.

use crate::simd::{MAX_LANES, MAX_WINDOWS, Simd};
use crate::split::cpu::tiles::join::MAX_TILE;
use crate::split::cpu::tiles::join::deal::Slice;
use crate::split::cpu::tiles::join::sweep::Mask;

/// The widest weight that a sink takes, since some processors multiply only signed lanes.
pub const WEIGHT_BITS: u32 = 15;

/// The cells that must follow a table of weights, since strips are read past their ends.
pub const SPARE_WEIGHTS: usize = MAX_TILE + MAX_LANES;

/// A strip for each outer column set, with a weight for each of a tile's sets.
#[derive(Clone, Copy)]
pub struct Weights<'a> {
    pub cells: &'a [u16],
    pub width: usize,
}

/// The digits of some weights, each with its shift. One sweep serves them all.
pub type ByDigit<'a> = &'a [(Weights<'a>, u32)];

impl Weights<'_> {
    /// One length for every width spares a bounds check on each window.
    #[inline(always)]
    fn strip(&self, set: u16) -> &[u16] {
        let start = usize::from(set) * usize::from(self.width as u8);
        &self.cells[start..start + SPARE_WEIGHTS]
    }
}

/// Each slice's windows on a strip of weights, and its route from them to its lanes.
pub struct Fetch<'a, S: Simd, const SLICES: usize> {
    simd: S,
    weights: Weights<'a>,
    windows: [[usize; MAX_WINDOWS]; SLICES],
    routes: [S::Vector; SLICES],
}

impl<'a, S: Simd, const SLICES: usize> Fetch<'a, S, SLICES> {
    #[inline(always)]
    pub fn new(simd: S, weights: Weights<'a>, slices: &[Slice; SLICES]) -> Self {
        let windows =
            slices.each_ref().map(|slice| slice.windows.map(|first| usize::from(first) % MAX_TILE));
        Self {
            simd,
            weights,
            windows,
            routes: slices.each_ref().map(|slice| simd.load(&slice.route)),
        }
    }

    /// The weight of each lane, beside this outer column set.
    #[inline(always)]
    pub fn cells(&self, set: u16) -> [S::Vector; SLICES] {
        let strip = self.weights.strip(set);
        let mut cells = self.routes;
        for (cells, &windows) in cells.iter_mut().zip(&self.windows) {
            *cells = self.simd.gather16(strip, windows, *cells);
        }
        cells
    }
}

/// Adds a finish's matches to `sums`, each times its lane's cell.
#[inline(always)]
pub fn add_matches<S: Simd, const SLICES: usize>(
    simd: S,
    sums: &mut [S::Vector; SLICES],
    matches: Mask<S, SLICES>,
    cells: &[S::Vector; SLICES],
) {
    for slice in 0..SLICES {
        let count = simd.finish_count16(simd.start_count(matches[slice]));
        sums[slice] = simd.dot_add(sums[slice], count, cells[slice]);
    }
}

//! Choices that change the speed and never the count, as measured on Zen 4, Zen 5 and Skylake.

use super::lattice::Lattice;
use crate::simd::Simd;

/// The most column sets in a tile.
pub(super) const MAX_TILE: usize = 128;

/// The outer rows that bitsets count, given an inner lattice of the same color.
///
/// With 5 the keys are filtered and transposed far less often, but about three times as many
/// are swept. That pays when few would survive a longer prefix.
pub(super) fn suffix_rows<S: Simd>(inner: &Lattice, outer: &Lattice, sparse: bool) -> usize {
    let filtering = (inner.rows.len() * outer.rows.len().saturating_sub(4)) as f64;
    let survivors = inner.typical_group() * (-4.1 * filtering / inner.size as f64).exp();
    let enough = if S::COUNTS_FAST || sparse { 11.0 } else { 6.0 };
    if survivors < enough { 5 } else { 4 }
}

/// The width of the tiles, if the heavy color's matches are rare enough to pick one by one.
///
/// `crowding` is how many more queens it has than the light color. Its keys need spare bits
/// for their column set, which rules out the largest boards.
pub(super) fn sparse_width<S: Simd>(size: usize, crowding: usize, sets: usize) -> Option<usize> {
    let percent = if S::COUNTS_FAST { 35 } else { 25 };
    let widest = 1 << (64 - 2 * size as u32).min(MAX_TILE.ilog2());
    let pays = 100 * crowding >= percent * size && widest >= S::LANES;
    pays.then(|| sets.div_ceil(sets.div_ceil(widest)).next_multiple_of(S::LANES))
}

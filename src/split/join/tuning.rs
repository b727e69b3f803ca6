//! Choices that change the speed and never the count, as measured on Zen 3 to 5 and Skylake.

use crate::simd::{MAX_LANES, Simd};
use crate::split::lattice::{Lattice, decay};

/// The most column sets in a tile.
pub const MAX_TILE: usize = 128;
const _: () = assert!(DENSE_VECTORS * MAX_LANES <= MAX_TILE && MAX_TILE <= u8::MAX as usize);

/// The vectors of column sets in a dense tile. With fewer, more of its last slice is idle.
const DENSE_VECTORS: usize = 4;

/// The outer rows that bitsets count, given an inner lattice of the same color.
///
/// With 5 the keys are filtered and transposed far less often, but about three times as many
/// are swept. That pays when few would survive a longer prefix.
pub fn suffix_rows<S: Simd>(inner: &Lattice, outer: &Lattice, sparse: bool) -> usize {
    let filtering = (inner.rows.len() * outer.rows.len().saturating_sub(4)) as f64;
    let survivors = inner.typical_group()
        * decay(2.05 * inner.families as f64 * filtering / inner.size.max(1) as f64);
    let enough = match (S::COUNTS_FAST || sparse, S::LANES) {
        (true, _) => 11.0,
        (false, 16..) => 8.5,
        (false, _) => 6.0,
    };
    if survivors < enough { 5 } else { 4 }
}

/// The first bit of the tag, if the heavy color's matches are rare enough to pick one by one.
///
/// `crowding` is how many more queens it has than the light color. Its keys need spare bits
/// for their column set, which rules out the largest boards.
pub fn tag<S: Simd>(size: usize, crowding: usize) -> Option<u32> {
    let percent = if S::COUNTS_FAST { 35 } else { 25 };
    let pays = 100 * crowding >= percent * size && widest_tile(size) >= S::LANES;
    pays.then_some(2 * size as u32)
}

/// The most column sets that a key's spare bits can name.
fn widest_tile(size: usize) -> usize {
    1 << (64 - 2 * size as u32).min(MAX_TILE.ilog2())
}

/// The width that cuts so many of the heavy color's column sets into even tiles.
pub fn tile_width<S: Simd>(size: usize, tag: Option<u32>, sets: usize) -> usize {
    let widest = if tag.is_some() { widest_tile(size) } else { DENSE_VECTORS * S::LANES };
    sets.div_ceil(sets.div_ceil(widest).max(1)).max(1).next_multiple_of(8)
}

/// Learns whether to test each finish for a match before weighing it.
///
/// Where bits are slow to count, that pays if few finishes have one. Only a screened sweep shows
/// how many do, so the others slowly earn the credit for another look.
#[derive(Default)]
pub struct Screening {
    credit: isize,
}

impl Screening {
    const BREAK_EVEN_PERCENT: isize = 30;
    /// A long run of good sweeps must not pay for a long run of bad ones.
    const MAX_CREDIT: isize = 1 << 20;

    pub fn pays(&mut self, finishes: usize) -> bool {
        self.credit = Self::MAX_CREDIT.min(self.credit + finishes as isize);
        self.credit >= 0
    }

    pub fn observe(&mut self, finishes: usize, hits: usize) {
        self.credit += Self::BREAK_EVEN_PERCENT * finishes as isize - 100 * hits as isize;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn screening_follows_the_share_of_hits() {
        let mut screening = Screening::default();
        let mut screened_of_1000 = |hits| {
            let sweep =
                |_: &usize| screening.pays(1000).then(|| screening.observe(1000, hits)).is_some();
            (0..1000).filter(sweep).count()
        };
        assert_eq!(screened_of_1000(200), 1000);
        // The credit that is saved up lasts for 18 sweeps, and then one in 60 is screened.
        assert!(screened_of_1000(900) < 40);
        assert!(screened_of_1000(200) > 930);
    }
}

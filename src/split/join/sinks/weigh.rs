//! A sink that sums the matches, each times its cell of a table.

use super::{Weights, adder, fetches};
use crate::simd::{MAX_LANES, Simd};
use crate::split::join::deal::Packing;
use crate::split::join::outer::{Head, MAX_FINISHES};
use crate::split::join::sweep::{Sink, Sweep};
use crate::split::join::tuning::Screening;

/// A finish adds under 2 · 16 · 2¹⁵ to a 32-bit lane, so this many cannot overflow it.
const MAX_UNFLUSHED: usize = MAX_FINISHES;
const _: () = assert!((MAX_UNFLUSHED as u64) << 20 <= 1 << 32);

/// The cells must be below 2¹⁵.
pub struct Weigh<'a> {
    pub weights: Weights<'a>,
    pub screening: &'a mut Screening,
    pub total: u128,
}

#[inline(always)]
fn flush<S: Simd, const SLICES: usize>(simd: S, sums: &mut [S::Vector; SLICES]) -> u128 {
    let mut total = 0;
    let mut lanes = [0u32; MAX_LANES / 2];
    for sum in sums {
        simd.store(std::mem::replace(sum, simd.zero()), &mut lanes);
        total += lanes[..S::LANES / 2].iter().map(|&lane| u64::from(lane)).sum::<u64>();
    }
    total.into()
}

impl<S: Simd> Sink<S> for Weigh<'_> {
    const PACKING: Packing = Packing::Sliding;

    fn sweep<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        let finishes = sweep.heads.iter().map(Head::finishes).sum();
        if !S::COUNTS_FAST && self.screening.pays(finishes) {
            let hits = self.weigh::<S, SLICES, HEAD, true>(simd, sweep);
            self.screening.observe(finishes, hits);
        } else {
            self.weigh::<S, SLICES, HEAD, false>(simd, sweep);
        }
    }
}

impl Weigh<'_> {
    /// With `SCREEN`, it weighs only the finishes that have a match, and returns their number.
    fn weigh<S: Simd, const SLICES: usize, const HEAD: bool, const SCREEN: bool>(
        &mut self,
        simd: S,
        sweep: Sweep<S, SLICES>,
    ) -> usize {
        let weights = self.weights;
        let (total, hit_count) = simd.enter(
            #[inline(always)]
            move || {
                let mut total = 0;
                let mut sums = [simd.zero(); SLICES];
                let mut unflushed = 0;
                let (windows, routes) = fetches(simd, sweep.slices);
                let mut hit_count = 0;
                for head in sweep.heads {
                    if unflushed + head.finishes() > MAX_UNFLUSHED {
                        total += flush(simd, &mut sums);
                        unflushed = 0;
                    }
                    unflushed += head.finishes();
                    let add = adder(simd, weights, &windows, &routes, &mut sums);
                    match SCREEN {
                        true => hit_count += sweep.each_hit::<HEAD>(simd, head, add),
                        false => sweep.each::<HEAD>(simd, head, add),
                    }
                }
                (total + flush(simd, &mut sums), hit_count)
            },
        );
        self.total += total;
        hit_count
    }
}

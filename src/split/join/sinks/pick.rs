//! A sink that sums a weight for each match, one by one.
//!
//! Where matches are rare that beats counting them: a finish costs only a test for zero, and the
//! keys need no padding to keep their lanes.

use super::Weights;
use crate::bits::bits;
use crate::simd::{KEYS_PER_LANE, Simd};
use crate::split::join::deal::Packing;
use crate::split::join::sweep::{Sink, Sweep};

pub struct Pick<'a> {
    pub weights: Weights<'a>,
    /// From this bit up, a key has the place of its column set.
    pub tag: u32,
    pub total: u128,
}

impl<S: Simd> Sink<S> for Pick<'_> {
    const PACKING: Packing = Packing::Merged;

    fn sweep<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        let Self { weights, tag, .. } = *self;
        let weight = move |key: u64, row: usize| {
            u32::from(weights.cells[row * weights.width + (key >> tag) as usize])
        };
        self.total += simd.enter(
            #[inline(always)]
            move || {
                let mut total = 0;
                let keys = &sweep.keys[sweep.slices[0].starts[0] as usize..];
                for head in sweep.heads {
                    sweep.each_hit::<HEAD>(
                        simd,
                        head,
                        #[inline(always)]
                        |finish, matches| {
                            let weight = |key: usize| weight(keys[key], finish.set.into());
                            total += sum_matches(simd, &matches, weight);
                        },
                    );
                }
                total
            },
        );
    }
}

/// Sums the weight of each key whose bit is set, given the key's place.
#[inline(always)]
fn sum_matches<S: Simd>(simd: S, matches: &[S::Vector], weight: impl Fn(usize) -> u32) -> u128 {
    let lanes = S::lanes16(matches);
    let mut nonzero = 0;
    let mut total = 0;
    for (slice, &bits) in matches.iter().enumerate() {
        nonzero |= u64::from(simd.nonzero32(bits)) << (slice * S::LANES / 2);
    }
    for lane in bits(nonzero).map(|pair| 2 * pair) {
        for bit in bits(u64::from(lanes[lane]) | u64::from(lanes[lane + 1]) << 16) {
            total += u64::from(weight((lane + bit / 16) * KEYS_PER_LANE + S::key_of_bit(bit % 16)));
        }
    }
    total.into()
}

//! A sink that adds the matches to a table.

use crate::simd::Simd;
use crate::split::join::deal::Packing;
use crate::split::join::sweep::{Sink, Sweep};

/// The table has a row for each outer column set. Its cells saturate.
pub struct Fill<'a, S: Simd>(pub &'a mut [S::Vector]);

impl<S: Simd> Sink<S> for Fill<'_, S> {
    const PACKING: Packing = Packing::InPlace;

    fn sweep<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        let table = &mut *self.0;
        simd.enter(
            #[inline(always)]
            move || {
                for head in sweep.heads {
                    sweep.each::<HEAD>(
                        simd,
                        head,
                        #[inline(always)]
                        |finish, matches| {
                            let mut count = simd.zero();
                            for bits in matches {
                                count = simd.add32(count, simd.start_count(bits));
                            }
                            let row = &mut table[usize::from(finish.set)];
                            *row = simd.saturating_add16(*row, simd.finish_count16(count));
                        },
                    );
                }
            },
        );
    }
}

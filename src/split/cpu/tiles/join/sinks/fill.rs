//! A sink that adds the matches to a table.

use crate::simd::{Simd, hot_loop};
use crate::split::cpu::tiles::join::sweep::{Sink, Sweep};

/// The table has a strip for each outer column set. Its cells saturate.
pub struct Fill<'a, S: Simd>(pub &'a mut [S::Vector]);

impl<S: Simd> Sink<S> for Fill<'_, S> {
    fn sweep<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        let table = &mut *self.0;
        hot_loop!(sweep_to_fill, simd, {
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
                        let strip = &mut table[usize::from(finish.set)];
                        *strip = simd.saturating_add16(*strip, simd.finish_count16(count));
                    },
                );
            }
        });
    }
}

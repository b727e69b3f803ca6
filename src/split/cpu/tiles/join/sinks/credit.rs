//! A sink that credits each weighted match to the queens of its outer placement.

use super::weights::{Fetch, Weights, add_matches};
use crate::simd::{MAX_LANES, Simd, hot_loop};
use crate::split::cpu::tiles::join::filling::Pair;
use crate::split::cpu::tiles::join::outer::{Leaf, NO_SQUARE, Outer};
use crate::split::cpu::tiles::join::sweep::{Sink, Sweep};

/// A leaf has under 2²⁰ finishes, and each adds under 2¹⁵ for each key. A tile has far fewer than
/// 2²⁹ keys, so no sum passes 64 bits.
pub struct Credit<'a> {
    weights: Weights<'a>,
    credit: &'a mut dyn FnMut(Pair, u64),
    /// The leaf's sums for each filling of its two bands, and for each of its squares.
    by_filling: [[u64; 256]; 2],
    by_square: [u64; 256],
}

impl<'a> Credit<'a> {
    pub fn new(weights: Weights<'a>, credit: &'a mut dyn FnMut(Pair, u64)) -> Self {
        Self { weights, credit, by_filling: [[0; 256]; 2], by_square: [0; 256] }
    }

    /// Heads that attack nothing cost little here, so one copy serves both kinds of list.
    fn add<S: Simd, const SLICES: usize>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        let Self { weights, ref mut by_filling, ref mut by_square, .. } = *self;
        hot_loop!(sweep_to_credit, simd, {
            let fetch = Fetch::new(simd, weights, sweep.slices);
            for head in sweep.heads {
                let mut by_head = 0;
                sweep.each_hit::<true>(
                    simd,
                    head,
                    #[inline(always)]
                    |finish, matches| {
                        let mut sums = [simd.zero(); SLICES];
                        add_matches(simd, &mut sums, matches, &fetch.cells(finish.set));
                        let mut all = simd.zero();
                        for sum in sums {
                            all = simd.add32(all, sum);
                        }
                        let mut lanes = [0u32; MAX_LANES / 2];
                        simd.store(all, &mut lanes);
                        let sum = u64::from(lanes[..S::LANES / 2].iter().sum::<u32>());
                        by_filling[0][usize::from(finish.masks[0])] += sum;
                        by_filling[1][usize::from(finish.masks[1])] += sum;
                        by_head += sum;
                    },
                );
                head.squares.iter().for_each(|&square| by_square[usize::from(square)] += by_head);
            }
        });
    }
}

impl<S: Simd> Sink<S> for Credit<'_> {
    fn sweep<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        self.add(simd, sweep);
    }

    fn end_leaf(&mut self, outer: &Outer, leaf: &Leaf) {
        let [squares, bands @ ..] = leaf.pairs.each_ref().map(|part| &outer.pairs[part.clone()]);
        let total: u64 = self.by_filling[0][..bands[0].len()].iter().sum();
        for (band, sums) in bands.into_iter().zip(&mut self.by_filling) {
            for (filling, sum) in band.iter().zip(sums) {
                let sum = std::mem::take(sum);
                filling.iter().for_each(|&square| self.by_square[usize::from(square)] += sum);
            }
        }
        self.by_square[usize::from(NO_SQUARE)] = 0;
        for (&diagonals, sum) in
            squares.iter().zip(&mut self.by_square[usize::from(NO_SQUARE) + 1..])
        {
            (self.credit)(diagonals, std::mem::take(sum));
        }
        for key in &outer.queens[leaf.queens.clone()] {
            (self.credit)([key.trailing_zeros() as u8, key.ilog2() as u8], total);
        }
    }
}

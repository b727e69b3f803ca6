//! A sink that sums a weight for each match, one by one.
//!
//! Where matches are rare that beats counting them: a finish costs only a test for zero, and the
//! keys need no padding to keep their lanes.

use super::weights::{ByDigit, Weights};
use crate::simd::{KEYS_PER_LANE, Simd, hot_loop};
use crate::split::cpu::tiles::join::sweep::{MAX_SLICES, Mask, Sink, Sweep};

pub struct Pick<'a, S: Simd> {
    pub digits: ByDigit<'a>,
    /// From this bit up, a key has the place of its column set.
    pub tag: u32,
    pub hits: &'a mut Hits<S>,
    pub total: u128,
}

/// The most hits that wait.
const ROOM: usize = 128;

/// Finishes whose matches wait to be picked. A loop over each one's would end in a mispredicted
/// branch, so they are picked in rounds, a match from each.
pub struct Hits<S: Simd> {
    matches: [Mask<S, MAX_SLICES>; ROOM],
    /// A bit for each 32-bit word of those that has a match left.
    nonzero: [u64; ROOM],
    sets: [u16; ROOM],
}

impl<S: Simd> Hits<S> {
    pub fn new(simd: S) -> Self {
        Self { matches: [[simd.zero(); _]; _], nonzero: [0; _], sets: [0; _] }
    }

    #[inline(always)]
    fn put(&mut self, simd: S, hit: usize, set: u16, matches: &[S::Vector]) {
        let mut nonzero = 0;
        for (slice, &bits) in matches.iter().enumerate() {
            nonzero |= u64::from(simd.nonzero32(bits)) << (slice * S::LANES / 2);
            self.matches[hit][slice] = bits;
        }
        self.nonzero[hit] = nonzero;
        self.sets[hit] = set;
    }

    /// Removes one of a hit's matches, and returns the place of its key.
    #[inline(always)]
    fn take_match(&mut self, hit: usize) -> usize {
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut self.matches[hit]);
        let nonzero = &mut self.nonzero[hit];
        let word = nonzero.trailing_zeros() as usize % words.len();
        let bit = words[word].trailing_zeros() as usize;
        words[word] &= words[word].wrapping_sub(1);
        *nonzero &= nonzero.wrapping_sub(u64::from(words[word] == 0));
        (2 * word + bit / 16) * KEYS_PER_LANE + S::key_of_bit(bit % 16)
    }

    /// Sums the weights of all matches of the first hits, given each one's key and column set.
    #[inline(always)]
    fn drain(&mut self, mut waiting: usize, weight: impl Fn(usize, u16) -> u16) -> u128 {
        let mut queue: [u8; ROOM] = std::array::from_fn(|hit| hit as u8);
        let mut total: u64 = 0;
        while waiting > 0 {
            for place in 0..std::mem::take(&mut waiting) {
                let hit = usize::from(queue[place]) % ROOM;
                total += u64::from(weight(self.take_match(hit), self.sets[hit]));
                queue[waiting % ROOM] = hit as u8;
                waiting += usize::from(self.nonzero[hit] != 0);
            }
        }
        total.into()
    }
}

impl<S: Simd> Sink<S> for Pick<'_, S> {
    fn sweep<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        for &(weights, shift) in self.digits {
            self.total += self.sum::<SLICES, HEAD>(simd, sweep, weights) << shift;
        }
    }
}

impl<S: Simd> Pick<'_, S> {
    fn sum<const SLICES: usize, const HEAD: bool>(
        &mut self,
        simd: S,
        sweep: Sweep<S, SLICES>,
        weights: Weights,
    ) -> u128 {
        let Self { tag, ref mut hits, .. } = *self;
        let keys = &sweep.keys[sweep.slices[0].starts[0] as usize..];
        let weight = move |key: usize, set: u16| {
            weights.cells[usize::from(set) * weights.width + (keys[key] >> tag) as usize]
        };
        hot_loop!(sweep_to_pick, simd, {
            let mut total = 0;
            let mut waiting = 0;
            for head in sweep.heads {
                sweep.each_hit::<HEAD>(
                    simd,
                    head,
                    #[inline(always)]
                    |finish, matches| {
                        hits.put(simd, waiting % ROOM, finish.set, &matches);
                        waiting += 1;
                        if waiting == ROOM {
                            total += hits.drain(std::mem::take(&mut waiting), weight);
                        }
                    },
                );
            }
            total + hits.drain(waiting, weight)
        })
    }
}

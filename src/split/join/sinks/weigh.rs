//! A sink that sums the matches, each times its cell of a table.

use super::weights::{Weights, adder, fetches};
use crate::simd::{MAX_LANES, MAX_PARTIAL_COUNTS, Simd};
use crate::split::join::deal::Packing;
use crate::split::join::outer::{Head, MAX_FINISHES};
use crate::split::join::sweep::{Mask, Sink, Sweep};
use crate::split::join::tuning::Screening;

/// A finish adds under 2 · 16 · 2¹⁵ to a 32-bit lane, so this many cannot overflow it.
const MAX_UNFLUSHED: usize = MAX_FINISHES;
const _: () = assert!((MAX_UNFLUSHED as u64) << 20 <= 1 << 32);

/// The most finishes of one leaf on one column set: the orders of 5 rows, or of 4 without a head.
const fn finishes_per_set(has_head: bool) -> usize {
    if has_head { 120 } else { 24 }
}

/// The cells must be below 2¹⁵.
pub struct Weigh<'a, S: Simd> {
    pub weights: Weights<'a>,
    pub screening: &'a mut Screening,
    /// Room to gather each column set's matches. It is all zeros between sweeps.
    pub counts: &'a mut Vec<S::Vector>,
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

impl<S: Simd> Sink<S> for Weigh<'_, S> {
    const PACKING: Packing = Packing::Sliding;

    fn sweep<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        let finishes = sweep.heads.iter().map(Head::finishes).sum();
        if S::COUNTS_FAST || sweep.sets.is_empty() {
            self.by_finish::<SLICES, HEAD>(simd, sweep);
        } else if self.screening.pays(finishes) {
            let hits = self.by_finish::<SLICES, HEAD>(simd, sweep);
            self.screening.observe(finishes, hits);
        } else {
            self.by_set::<SLICES, HEAD>(simd, sweep);
        }
    }
}

impl<S: Simd> Weigh<'_, S> {
    /// Gathers each column set's matches first, so that its cells are fetched and multiplied once.
    fn by_set<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        let needed = sweep.sets.last().map_or(0, |&set| SLICES * (usize::from(set) + 1));
        self.counts.resize(needed.max(self.counts.len()), simd.zero());
        let counts = self.counts.as_chunks_mut::<SLICES>().0;
        let weights = self.weights;
        // Without a head, a set's finishes are so few that their counts can wait in bytes.
        const { assert!(finishes_per_set(false) <= MAX_PARTIAL_COUNTS) };
        self.total += simd.enter(
            #[inline(always)]
            move || {
                for head in sweep.heads {
                    sweep.each::<HEAD>(
                        simd,
                        head,
                        #[inline(always)]
                        |finish, matches| {
                            let counts = &mut counts[usize::from(finish.set)];
                            for (count, bits) in counts.iter_mut().zip(matches) {
                                let partial = simd.start_count(bits);
                                let more =
                                    if HEAD { simd.finish_count16(partial) } else { partial };
                                *count = simd.add32(*count, more);
                            }
                        },
                    );
                }
                weigh_counts::<S, SLICES, HEAD>(simd, &sweep, weights, counts)
            },
        );
    }

    /// Where bits are slow to count, it weighs only the finishes that have a match, and returns
    /// their number.
    fn by_finish<const SLICES: usize, const HEAD: bool>(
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
                    match S::COUNTS_FAST {
                        true => sweep.each::<HEAD>(simd, head, add),
                        false => hit_count += sweep.each_hit::<HEAD>(simd, head, add),
                    }
                }
                (total + flush(simd, &mut sums), hit_count)
            },
        );
        self.total += total;
        hit_count
    }
}

/// Multiplies the counts that [`Weigh::by_set`] gathered by their cells, and clears them.
#[inline(always)]
fn weigh_counts<S: Simd, const SLICES: usize, const HEAD: bool>(
    simd: S,
    sweep: &Sweep<S, SLICES>,
    weights: Weights,
    counts: &mut [Mask<S, SLICES>],
) -> u128 {
    let (windows, routes) = fetches(simd, sweep.slices);
    let mut total = 0;
    for sets in sweep.sets.chunks(MAX_UNFLUSHED / finishes_per_set(HEAD)) {
        let mut sums = [simd.zero(); SLICES];
        for &set in sets {
            let row = weights.row(set);
            let counts = std::mem::replace(&mut counts[usize::from(set)], [simd.zero(); SLICES]);
            for slice in 0..SLICES {
                let count = if HEAD { counts[slice] } else { simd.finish_count16(counts[slice]) };
                let cells = simd.gather16(row, windows[slice], routes[slice]);
                sums[slice] = simd.dot_add(sums[slice], count, cells);
            }
        }
        total += flush(simd, &mut sums);
    }
    total
}

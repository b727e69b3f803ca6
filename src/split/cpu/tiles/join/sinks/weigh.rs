//! A sink that sums the matches, each times its cell of a table.

use super::Screening;
use super::weights::{ByDigit, Fetch, Weights, add_matches};
use crate::simd::{MAX_LANES, MAX_PARTIAL_COUNTS, Simd, hot_loop};
use crate::split::cpu::tiles::join::outer::{Head, MAX_FINISHES};
use crate::split::cpu::tiles::join::sweep::{Sink, Sweep};

/// A finish adds under 2 · 16 · 2¹⁵ to a 32-bit lane, so this many cannot overflow it.
const MAX_UNFLUSHED: usize = MAX_FINISHES;
const _: () = assert!((MAX_UNFLUSHED as u64) << 20 <= 1 << 32);

/// The most finishes of one leaf on one column set: the orders of 5 rows, or of 4 without a head.
const fn finishes_per_set(has_head: bool) -> usize {
    if has_head { 120 } else { 24 }
}

/// The cells must be below 2¹⁵.
///
/// Fetching a column set's cells to their lanes is slow, so it is done once for all the finishes
/// of a leaf, or only for those that have a match.
pub struct Weigh<'a, S: Simd> {
    pub digits: ByDigit<'a>,
    pub screening: &'a mut Screening,
    /// Room for the counts or cells of each column set. A kernel that gathers counts there leaves it all zeros.
    pub per_set: &'a mut Vec<S::Vector>,
    pub total: u128,
}

/// A sum of products, whose lanes move to a wide total before they can overflow.
struct Sum<S: Simd, const SLICES: usize> {
    lanes: [S::Vector; SLICES],
    unflushed: usize,
    total: u128,
}

impl<S: Simd, const SLICES: usize> Sum<S, SLICES> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { lanes: [simd.zero(); SLICES], unflushed: 0, total: 0 }
    }

    /// The lanes, with room for so many more finishes.
    #[inline(always)]
    fn lanes_for(&mut self, simd: S, finishes: usize) -> &mut [S::Vector; SLICES] {
        if self.unflushed + finishes > MAX_UNFLUSHED {
            self.flush(simd);
        }
        self.unflushed += finishes;
        &mut self.lanes
    }

    /// Returns the total so far.
    #[inline(always)]
    fn flush(&mut self, simd: S) -> u128 {
        let mut total = 0;
        let mut words = [0u32; MAX_LANES / 2];
        for lanes in &mut self.lanes {
            simd.store(std::mem::replace(lanes, simd.zero()), &mut words);
            total += words[..S::LANES / 2].iter().map(|&word| u64::from(word)).sum::<u64>();
        }
        self.unflushed = 0;
        self.total += u128::from(total);
        self.total
    }
}

impl<S: Simd> Sink<S> for Weigh<'_, S> {
    const BY_LEAF: bool = true;

    fn sweep<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>) {
        let finishes = sweep.heads.iter().map(Head::finishes).sum();
        for &(weights, shift) in self.digits {
            let sum = if self.screening.pays(finishes) {
                let (sum, hits) = screen::<S, SLICES, HEAD>(simd, sweep, weights);
                self.screening.observe(finishes, hits);
                sum
            } else if S::COUNTS_FAST {
                self.fetch_first::<SLICES, HEAD>(simd, sweep, weights)
            } else {
                self.gather_first::<SLICES, HEAD>(simd, sweep, weights)
            };
            self.total += sum << shift;
        }
    }
}

impl<S: Simd> Weigh<'_, S> {
    /// A vector in each slice, for each of a leaf's column sets.
    fn room<const SLICES: usize>(&mut self, simd: S, sets: &[u16]) -> &mut [[S::Vector; SLICES]] {
        self.per_set.resize(self.per_set.len().max(SLICES * sets.len()), simd.zero());
        &mut self.per_set.as_chunks_mut().0[..sets.len()]
    }

    /// Fetches each column set's cells first, so that a finish only counts and multiplies.
    fn fetch_first<const SLICES: usize, const HEAD: bool>(
        &mut self,
        simd: S,
        sweep: Sweep<S, SLICES>,
        weights: Weights,
    ) -> u128 {
        let cells = self.room::<SLICES>(simd, sweep.sets);
        hot_loop!(sweep_fetching_first, simd, {
            let fetch = Fetch::new(simd, weights, sweep.slices);
            for (cells, &set) in cells.iter_mut().zip(sweep.sets) {
                *cells = fetch.cells(set);
            }
            let mut sum = Sum::<S, SLICES>::new(simd);
            for head in sweep.heads {
                let lanes = sum.lanes_for(simd, head.finishes());
                sweep.each::<HEAD>(
                    simd,
                    head,
                    #[inline(always)]
                    |finish, matches| {
                        add_matches(simd, lanes, matches, &cells[usize::from(finish.set)]);
                    },
                );
            }
            sum.flush(simd)
        })
    }

    /// Gathers each column set's matches first, so that they are multiplied only once.
    fn gather_first<const SLICES: usize, const HEAD: bool>(
        &mut self,
        simd: S,
        sweep: Sweep<S, SLICES>,
        weights: Weights,
    ) -> u128 {
        let counts = self.room::<SLICES>(simd, sweep.sets);
        // Without a head, a set's finishes are so few that their counts can wait in bytes.
        const { assert!(finishes_per_set(false) <= MAX_PARTIAL_COUNTS) };
        hot_loop!(sweep_gathering_first, simd, {
            for head in sweep.heads {
                sweep.each::<HEAD>(
                    simd,
                    head,
                    #[inline(always)]
                    |finish, matches| {
                        let counts = &mut counts[usize::from(finish.set)];
                        for (count, bits) in counts.iter_mut().zip(matches) {
                            let partial = simd.start_count(bits);
                            let more = if HEAD { simd.finish_count16(partial) } else { partial };
                            *count = simd.add32(*count, more);
                        }
                    },
                );
            }
            weigh_counts::<S, SLICES, HEAD>(simd, &sweep, weights, counts)
        })
    }
}

/// Weighs only the finishes that have a match, and also returns their number.
fn screen<S: Simd, const SLICES: usize, const HEAD: bool>(
    simd: S,
    sweep: Sweep<S, SLICES>,
    weights: Weights,
) -> (u128, usize) {
    hot_loop!(sweep_screening, simd, {
        let fetch = Fetch::new(simd, weights, sweep.slices);
        let mut sum = Sum::<S, SLICES>::new(simd);
        let mut hits = 0;
        for head in sweep.heads {
            let lanes = sum.lanes_for(simd, head.finishes());
            hits += sweep.each_hit::<HEAD>(
                simd,
                head,
                #[inline(always)]
                |finish, matches| {
                    let cells = fetch.cells(sweep.sets[usize::from(finish.set)]);
                    add_matches(simd, lanes, matches, &cells)
                },
            );
        }
        (sum.flush(simd), hits)
    })
}

/// Multiplies the counts that [`Weigh::gather_first`] gathered by their cells, and clears them.
#[inline(always)]
fn weigh_counts<S: Simd, const SLICES: usize, const HEAD: bool>(
    simd: S,
    sweep: &Sweep<S, SLICES>,
    weights: Weights,
    counts: &mut [[S::Vector; SLICES]],
) -> u128 {
    let fetch = Fetch::new(simd, weights, sweep.slices);
    let mut sum = Sum::<S, SLICES>::new(simd);
    let at_once = MAX_UNFLUSHED / finishes_per_set(HEAD);
    for (sets, counts) in sweep.sets.chunks(at_once).zip(counts.chunks_mut(at_once)) {
        let lanes = sum.lanes_for(simd, sets.len() * finishes_per_set(HEAD));
        for (&set, counts) in sets.iter().zip(counts) {
            let cells = fetch.cells(set);
            let counts = std::mem::replace(counts, [simd.zero(); SLICES]);
            for slice in 0..SLICES {
                let count = if HEAD { counts[slice] } else { simd.finish_count16(counts[slice]) };
                lanes[slice] = simd.dot_add(lanes[slice], count, cells[slice]);
            }
        }
    }
    sum.flush(simd)
}

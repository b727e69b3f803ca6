//! The hot loops: slices of inner keys become bitset masks, and every finish is run over them.
//!
//! ```text
//! a vector:   | lane 0           | lane 1           | ...     a lane for each inner column set
//! a lane:       16 bits, one for each inner placement
//! a finish:     popcount(first band's mask & !second's & !third's)
//! ```

use super::lanes::Slice;
use super::outer::{Finish, MAX_BANDS, Outer, Prefix};
use crate::simd::{KEYS_PER_LANE, MAX_LANES, Simd};

/// The slices swept at once. More would push their masks out of the first-level cache.
pub(super) const MAX_SLICES: usize = 4;
/// A byte indexes a table without a bounds check. The odd excess keeps the tables' used
/// fronts from falling on the same cache sets.
const TABLE: usize = 256 + 21;
/// A finish adds under 2 · 16 · 2¹⁵ to a 32-bit lane, so this many cannot overflow it.
const FINISHES_PER_FLUSH: usize = 4096;

type Table<S> = [<S as Simd>::Vector; TABLE];

pub(super) struct Masks<S: Simd> {
    /// For each diagonal, the placements that use it. Zero past the 64th.
    used: Box<Table<S>>,
    /// For each slice: the placements that the first band spares, and those that others attack.
    bands: Box<[[Table<S>; MAX_BANDS]; MAX_SLICES]>,
    routes: [S::Vector; MAX_SLICES],
}

/// What a sweep does with the matches of each finish.
pub(super) trait Sink<S: Simd> {
    /// Whether a slice's keys may sit in another lane than their own.
    const FOLLOWS_ROUTES: bool;

    fn sweep<const SLICES: usize, const BANDS: usize>(
        &mut self,
        simd: S,
        masks: &Masks<S>,
        finishes: &[Finish],
    );
}

impl<S: Simd> Masks<S> {
    pub fn new(simd: S) -> Self {
        let zeros = [simd.zero(); TABLE];
        let bands = vec![[zeros; MAX_BANDS]; MAX_SLICES].into_boxed_slice().try_into();
        let bands = bands.unwrap_or_else(|_| unreachable!("the vector has that length"));
        Self { used: Box::new(zeros), bands, routes: [simd.zero(); MAX_SLICES] }
    }

    /// Sweeps a leaf's finishes over 1 to [`MAX_SLICES`] slices.
    pub fn run(
        &mut self,
        simd: S,
        outer: &Outer,
        leaf: &Prefix,
        keys: &[u64],
        slices: &[Slice],
        sink: &mut impl Sink<S>,
    ) {
        self.build(simd, outer, leaf, keys, slices);
        let finishes = &outer.finishes[leaf.finishes.clone()];
        match (slices.len(), outer.bands) {
            (1, 2) => sink.sweep::<1, 2>(simd, self, finishes),
            (2, 2) => sink.sweep::<2, 2>(simd, self, finishes),
            (3, 2) => sink.sweep::<3, 2>(simd, self, finishes),
            (_, 2) => sink.sweep::<4, 2>(simd, self, finishes),
            (1, _) => sink.sweep::<1, 3>(simd, self, finishes),
            (2, _) => sink.sweep::<2, 3>(simd, self, finishes),
            (3, _) => sink.sweep::<3, 3>(simd, self, finishes),
            (_, _) => sink.sweep::<4, 3>(simd, self, finishes),
        }
    }

    fn build(&mut self, simd: S, outer: &Outer, leaf: &Prefix, keys: &[u64], slices: &[Slice]) {
        let used = &mut *self.used;
        for ((slice, tables), route) in slices.iter().zip(&mut *self.bands).zip(&mut self.routes) {
            let diagonals = used.first_chunk_mut().expect("the table is longer");
            simd.enter(
                #[inline(always)]
                move || simd.transpose(keys, &slice.starts, outer.key_bytes, diagonals),
            );
            let used = &*used;
            simd.enter(
                #[inline(always)]
                move || {
                    *route = simd.load(&slice.route);
                    let mut present = [0; MAX_LANES];
                    for (bits, left) in present.iter_mut().zip(&slice.left[..S::LANES]) {
                        *bits = S::first_keys((*left).min(KEYS_PER_LANE as u32));
                    }
                    let present = simd.load(&present);
                    for (band, table) in tables.iter_mut().enumerate().take(outer.bands) {
                        let range = &leaf.bands[band];
                        let masks = &outer.masks[range.start as usize..range.end as usize];
                        for (mask, &[p, q, r, s]) in table.iter_mut().zip(masks) {
                            let first = simd.or(used[usize::from(p)], used[usize::from(q)]);
                            let second = simd.or(used[usize::from(r)], used[usize::from(s)]);
                            let attacked = simd.or(first, second);
                            *mask =
                                if band == 0 { simd.and_not(present, attacked) } else { attacked };
                        }
                    }
                },
            );
        }
    }
}

#[inline(always)]
fn count_matches<S: Simd, const BANDS: usize>(
    simd: S,
    tables: &[Table<S>; MAX_BANDS],
    finish: Finish,
) -> S::Vector {
    let mut attacked = tables[1][usize::from(finish.masks[1])];
    if BANDS > 2 {
        attacked = simd.or(attacked, tables[2][usize::from(finish.masks[2])]);
    }
    simd.start_count(simd.and_not(tables[0][usize::from(finish.masks[0])], attacked))
}

/// Adds the matches to a table with a row for each outer column set. Cells saturate.
pub(super) struct Fill<'a, S: Simd>(pub &'a mut [S::Vector]);

impl<S: Simd> Sink<S> for Fill<'_, S> {
    const FOLLOWS_ROUTES: bool = false;

    fn sweep<const SLICES: usize, const BANDS: usize>(
        &mut self,
        simd: S,
        masks: &Masks<S>,
        finishes: &[Finish],
    ) {
        let (table, bands) = (&mut *self.0, &*masks.bands);
        simd.enter(
            #[inline(always)]
            move || {
                for &finish in finishes {
                    let mut matches = simd.zero();
                    for tables in &bands[..SLICES] {
                        matches =
                            simd.add32(matches, count_matches::<S, BANDS>(simd, tables, finish));
                    }
                    let row = &mut table[usize::from(finish.set)];
                    *row = simd.saturating_add16(*row, simd.finish_count16(matches));
                }
            },
        );
    }
}

/// Sums the matches, each times its cell of a table. The cells must be below 2¹⁵.
pub(super) struct Weigh<'a, S: Simd> {
    pub table: &'a [S::Vector],
    pub total: u128,
}

impl<S: Simd> Sink<S> for Weigh<'_, S> {
    const FOLLOWS_ROUTES: bool = true;

    fn sweep<const SLICES: usize, const BANDS: usize>(
        &mut self,
        simd: S,
        masks: &Masks<S>,
        finishes: &[Finish],
    ) {
        let (table, bands) = (self.table, &*masks.bands);
        for finishes in finishes.chunks(FINISHES_PER_FLUSH) {
            self.total += u128::from(simd.enter(
                #[inline(always)]
                move || {
                    let (routes, mut sums) = (masks.routes, [simd.zero(); SLICES]);
                    for &finish in finishes {
                        let row = table[usize::from(finish.set)];
                        for slice in 0..SLICES {
                            let matches = simd.finish_count16(count_matches::<S, BANDS>(
                                simd,
                                &bands[slice],
                                finish,
                            ));
                            sums[slice] = simd.dot_add(
                                sums[slice],
                                matches,
                                simd.shuffle16(row, routes[slice]),
                            );
                        }
                    }
                    let (mut total, mut lanes) = (0, [0u32; MAX_LANES / 2]);
                    for sum in sums {
                        simd.store(sum, &mut lanes);
                        total += lanes.iter().map(|&lane| u64::from(lane)).sum::<u64>();
                    }
                    total
                },
            ));
        }
    }
}

//! The last two queens, in all of a search's tables at once.
//!
//! ```text
//! for each finish (x, y), for each table with the last rows (r, s), for each state:
//!     cell += spares(r, x) && spares(s, y)  +  spares(s, x) && spares(r, y)
//! ```
//!
//! 1. Eight states, an *octet*, are transposed into a byte for each diagonal.
//! 2. A column's squares lie on consecutive diagonals. So two loads and a shuffle give its mask: for
//!    each table a lane, with a byte for each of its two rows.
//! 3. With the bytes of one mask swapped, an AND and a population count serve both orders in every table.
//! 4. Where bits are counted by a shuffle, a mask is split into nibbles once, and not for each finish.
//!
//! ```text
//!              table 0           table 1
//! column x     row s | row r     row s | row r     swapped
//! column y     row r | row s     row r | row s     each byte has a bit for each state of the octet
//! ```

use super::panel::{BUNDLE, Bundle};
use super::places::diagonals;
use super::rows::{Search, WINDOW};
use crate::bits::bits;
use crate::simd::{MAX_LANES, MAX_PARTIAL_COUNTS, Simd, hot_loop, swap_bits};
use std::array::from_fn;

/// The states that a byte stands for.
const OCTET: usize = 8;
/// The octets that are swept at once.
const MAX_OCTETS: usize = 24;
const _: () = assert!(MAX_OCTETS <= MAX_PARTIAL_COUNTS);

/// For each family and diagonal, the states of an octet that use it. The first 16 come again at the
/// end, so that a window never wraps around.
type Used = [[u8; 32 + WINDOW]; 2];

/// For each octet, the states that leave a column open in each table's two rows.
type Masks<S> = [[<S as Simd>::Vector; 2]; MAX_OCTETS];

/// What is fixed for one vector of tables.
struct Lanes<S: Simd> {
    /// For each column, where the window of its rows starts among each family's diagonals.
    windows: [[u8; 2]; 32],
    /// Each table's two rows in that window, a byte each.
    route: S::Vector,
    /// By the distance of two columns: ones in the tables whose rows are not as far apart.
    peaceful: [S::Vector; 16],
}

pub struct Sweeper<S: Simd> {
    simd: S,
    lanes: Vec<Lanes<S>>,
    used: [Used; MAX_OCTETS],
    masks: Box<[Masks<S>; 32]>,
}

impl<S: Simd> Sweeper<S> {
    pub fn new(simd: S) -> Self {
        let masks = Box::new([[[simd.zero(); 2]; MAX_OCTETS]; 32]);
        Self { simd, lanes: Vec::new(), used: [[[0; 32 + WINDOW]; 2]; MAX_OCTETS], masks }
    }

    pub fn start(&mut self, search: &Search) {
        let lanes = |tables: &Vec<[usize; 2]>| {
            let (first, rows) = (tables[0][0], |lane: usize| tables[lane % tables.len()]);
            let route: [_; MAX_LANES] =
                from_fn(|lane| rows(lane).map(|row| ((row - first) / 2) as u8));
            let peaceful = |distance: usize| -> [u16; MAX_LANES] {
                let is_safe = |[low, high]: [usize; 2]| distance > 0 && high - low != 2 * distance;
                from_fn(|lane| u16::MAX * u16::from(is_safe(rows(lane))))
            };
            Lanes {
                windows: from_fn(|column| diagonals(first, 2 * column + 1).map(|it| it as u8)),
                route: self.simd.load(&route),
                peaceful: from_fn(|distance| self.simd.load(&peaceful(distance))),
            }
        };
        self.lanes = search.vectors.iter().map(lanes).collect();
    }

    /// Adds the matches of so many states to their cells. Padding must follow them.
    pub fn sweep(
        &mut self,
        states: &[Vec<u32>; 2],
        size: usize,
        columns: u32,
        bundles: &[Bundle],
        cells: &mut [S::Vector],
    ) {
        let Self { simd, lanes, used, masks } = self;
        let simd = *simd;
        let all = size.div_ceil(OCTET);
        let mut first = 0;
        for batches_left in (1..=all.div_ceil(MAX_OCTETS)).rev() {
            let octets = (all - first).div_ceil(batches_left);
            let (states, out) =
                (states.each_ref().map(|it| &it[OCTET * first..]), &mut used[..octets]);
            hot_loop!(transpose_states, simd, transpose(simd, states, out));
            for (number, own) in lanes.iter().enumerate() {
                let (used, out) = (&used[..octets], &mut **masks);
                hot_loop!(build_masks, simd, build(simd, used, own, columns, out));
                let (masks, cells, stride) = (&**masks, &mut cells[number..], lanes.len());
                hot_loop!(count_finishes, simd, {
                    for bundle in bundles {
                        let counts = count(simd, masks, octets, bundle);
                        for place in 0..BUNDLE {
                            let peaceful = own.peaceful[usize::from(bundle.distances[place]) % 16];
                            let matches = simd.and(simd.finish_count16(counts[place]), peaceful);
                            let cell = &mut cells[bundle.cells[place] as usize * stride];
                            *cell = simd.saturating_add16(*cell, matches);
                        }
                    }
                });
            }
            first += octets;
        }
    }
}

/// Turns each octet of states into a byte for each diagonal.
#[inline(always)]
fn transpose<S: Simd>(simd: S, states: [&[u32]; 2], out: &mut [Used]) {
    let words = S::LANES / 2;
    for (number, out) in out.chunks_mut(words).enumerate() {
        for (family, states) in states.into_iter().enumerate() {
            // Each octet is one word of eight vectors. With fewer octets than words, the loads overlap.
            let states = &states[number * words * OCTET..][..(OCTET - 1) * out.len() + words];
            let mut vectors = [simd.zero(); OCTET];
            for (place, vector) in vectors.iter_mut().enumerate() {
                *vector = simd.load(&states[place * out.len()..]);
            }
            swap_bits(simd, &mut vectors);
            // By half of the diagonals, then by word of a segment, then by segment.
            let mut zipped = [[[[0; WINDOW]; MAX_LANES / 8]; 4]; 2];
            for (zipped, &[a, b, c, d]) in zipped.iter_mut().zip(vectors.as_chunks().0) {
                let (low, high) = (simd.zip_bytes(a, b), simd.zip_bytes(c, d));
                for side in 0..2 {
                    let [even, odd] = simd.zip16(low[side], high[side]);
                    simd.store(even, &mut zipped[2 * side]);
                    simd.store(odd, &mut zipped[2 * side + 1]);
                }
            }
            for word in 0..words {
                let Some(used) = out.get_mut(word) else { break };
                for (place, used) in used[family].as_chunks_mut().0.iter_mut().enumerate() {
                    *used = zipped[place % 2][word % 4][word / 4];
                }
            }
        }
    }
}

/// Makes the masks of some columns.
#[inline(always)]
fn build<S: Simd>(
    simd: S,
    used: &[Used],
    lanes: &Lanes<S>,
    columns: u32,
    out: &mut [Masks<S>; 32],
) {
    let (route, nibbles, ones) = (lanes.route, simd.splat32(0x0f0f_0f0f), simd.splat32(u32::MAX));
    for column in bits(columns.into()) {
        let [falling, rising] = lanes.windows[column % 32].map(|start| usize::from(start % 32));
        for (out, used) in out[column % 32].iter_mut().zip(used) {
            let attacked =
                simd.or(simd.repeat(&used[0][falling..]), simd.repeat(&used[1][rising..]));
            let attacked = simd.shuffle_bytes(attacked, route);
            if S::COUNTS_NIBBLES {
                out[0] = simd.and_not(nibbles, attacked);
                out[1] = simd.and_not(nibbles, simd.shift_right32(attacked, 4));
            } else {
                out[0] = simd.xor(attacked, ones);
            }
        }
    }
}

/// For each finish of a bundle, its matches in each table and in either order, a byte each.
#[inline(always)]
fn count<S: Simd>(
    simd: S,
    masks: &[Masks<S>; 32],
    octets: usize,
    bundle: &Bundle,
) -> [S::Vector; BUNDLE] {
    let firsts = &masks[usize::from(bundle.first % 32)];
    let seconds = bundle.seconds.map(|column| &masks[usize::from(column % 32)]);
    let mut counts = [simd.zero(); BUNDLE];
    for octet in 0..octets.min(MAX_OCTETS) {
        for half in 0..1 + usize::from(S::COUNTS_NIBBLES) {
            let first = simd.swap_bytes16(firsts[octet][half]);
            for place in 0..BUNDLE {
                let both = simd.and(first, seconds[place][octet][half]);
                let more = if S::COUNTS_NIBBLES {
                    simd.count_nibbles(both)
                } else {
                    simd.start_count(both)
                };
                counts[place] = simd.add32(counts[place], more);
            }
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::tests::kernel_test;

    // States without a diagonal match in both orders, so each byte gains the most that it can.
    kernel_test! { fn full_bytes_carry_nothing_and_a_full_cell_stays_full(simd: S) {
        let search = Search { rows: Vec::new(), vectors: vec![vec![[31, 61]]], moment: 0 };
        let bundles = [Bundle { cells: [0, 1], seconds: [1, 15], distances: [1, 15], first: 0 }];
        let mut sweeper = Sweeper::new(simd);
        sweeper.start(&search);
        for size in [1, 9, OCTET * MAX_OCTETS, OCTET * MAX_OCTETS + 1, 32767, 32768, 40000] {
            let states = [(); 2].map(|()| [vec![0; size], vec![u32::MAX; 32]].concat());
            let mut cells = [simd.zero(); 2];
            sweeper.sweep(&states, size, 0x8003, &bundles, &mut cells);
            // In the second finish the two queens attack each other.
            assert_eq!([0, S::LANES].map(|lane| usize::from(S::lanes16(&cells)[lane])), [(2 * size).min(65535), 0]);
        }
    }}
}

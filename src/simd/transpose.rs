//! Transposing keys into bitsets, for instruction sets that shuffle within 128-bit segments.
//!
//! A segment has 8 lanes, and a load fills it with 2 keys of one lane. Four rounds of zipping
//! sort 8 such vectors by byte of the key. Three rounds of swaps then sort each byte by bit:
//!
//! ```text
//!            vector           byte of segment      bit of byte
//! loaded     pair, lane       key of pair, byte    bit
//! zipped     pair, byte       lane, key of pair    bit
//! swapped    byte, bit        lane, key of pair    pair
//! ```

use super::{KEYS_PER_LANE, Simd, Starts};

/// Even keys land in a lane's first byte, and odd keys in its second.
#[inline(always)]
pub(super) fn key_of_bit(bit: usize) -> usize {
    bit % 8 * 2 + ((bit / 8) ^ usize::from(cfg!(target_endian = "big")))
}

#[inline(always)]
pub(super) fn first_keys(count: u32) -> u16 {
    u16::from_ne_bytes([count.div_ceil(2), count / 2].map(|bits| ((1u32 << bits) - 1) as u8))
}

#[inline(always)]
pub(super) fn lane_keys(keys: &[u64], start: u32) -> &[u64; KEYS_PER_LANE] {
    let lane = &keys[start as usize..start as usize + KEYS_PER_LANE];
    lane.first_chunk().expect("the slice has that length")
}

#[inline(always)]
pub(super) fn by_zipping<S: Simd>(
    simd: S,
    keys: &[u64],
    starts: &Starts,
    bytes: usize,
    out: &mut [S::Vector; 64],
) {
    let mut lanes = [[lane_keys(keys, 0); 4]; 8];
    for lane in 0..S::LANES {
        lanes[lane % 8][lane / 8] = lane_keys(keys, starts[lane]);
    }
    let planes = out.as_chunks_mut::<8>().0;
    for pair in 0..8 {
        let mut vectors = [simd.zero(); 8];
        for (vector, lanes) in vectors.iter_mut().zip(lanes) {
            *vector = simd.load_pairs(lanes, pair);
        }
        let zipped = zip_all(simd, zip_all(simd, zip_all(simd, zip_all(simd, vectors))));
        for (byte, plane) in planes.iter_mut().enumerate() {
            plane[pair] = zipped[if cfg!(target_endian = "big") { 7 - byte } else { byte }];
        }
    }
    for plane in &mut planes[..bytes] {
        let mut vectors = *plane;
        swap_bits(simd, &mut vectors);
        *plane = vectors;
    }
}

#[inline(always)]
fn zip_all<S: Simd>(simd: S, vectors: [S::Vector; 8]) -> [S::Vector; 8] {
    let mut zipped = vectors;
    for i in 0..4 {
        [zipped[2 * i], zipped[2 * i + 1]] = simd.zip_bytes(vectors[i], vectors[i + 4]);
    }
    zipped
}

/// Bit `j` of each byte of vector `i` becomes bit `i` of that byte of vector `j`.
#[inline(always)]
pub(crate) fn swap_bits<S: Simd>(simd: S, vectors: &mut [S::Vector; 8]) {
    swap_round(simd, vectors, 4, 0x0f0f_0f0f);
    swap_round(simd, vectors, 2, 0x3333_3333);
    swap_round(simd, vectors, 1, 0x5555_5555);
}

#[inline(always)]
fn swap_round<S: Simd>(simd: S, vectors: &mut [S::Vector; 8], distance: usize, low: u32) {
    for i in 0..8 {
        if i & distance == 0 {
            let (a, b) = (vectors[i], vectors[i + distance]);
            let moved = simd.shift_right32(a, distance as u32);
            let differing = simd.and(simd.xor(moved, b), simd.splat32(low));
            vectors[i] = simd.xor(a, simd.shift_left32(differing, distance as u32));
            vectors[i + distance] = simd.xor(b, differing);
        }
    }
}

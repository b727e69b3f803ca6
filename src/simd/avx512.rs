//! Primitives for AVX-512.

use super::transpose::{by_zipping, first_keys, key_of_bit, lane_keys};
use super::{Features, KEYS_PER_LANE, Simd, Starts, Windows};
use bytemuck::pod_read_unaligned;
use std::arch::x86_64::*;

type Vector = __m512i;

/// `EXTENDED` adds BITALG, VBMI, VNNI and GFNI, which Skylake and Cascade Lake lack.
#[derive(Clone, Copy)]
pub(super) struct Avx512<const EXTENDED: bool>(());

/// For two vectors of 8 words: byte 0 of all 16 words, then byte 1, and so on.
static BY_BYTE: [u16; 64] = {
    let mut order = [0; 64];
    let mut i = 0;
    while i < 64 {
        let first = (i % 8 * 16 + i / 8) as u16;
        order[i] = first | (first + 8) << 8;
        i += 1;
    }
    order
};

impl<const EXTENDED: bool> Avx512<EXTENDED> {
    pub(super) fn detect() -> Option<Self> {
        let basic = super::avx2::Avx2::detect().is_some()
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c")
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        let extended = is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("gfni");
        (basic && (extended || !EXTENDED)).then_some(Self(()))
    }
}

impl Avx512<true> {
    #[inline(always)]
    fn by_gfni(self, keys: &[u64], starts: &Starts, bytes: usize, out: &mut [Vector; 64]) {
        let planes = out.as_chunks_mut::<8>().0;
        for (quad, starts) in starts.as_chunks::<4>().0.iter().enumerate() {
            let mut words = [self.zero(); 8];
            for (i, &start) in starts.iter().enumerate() {
                let lane = lane_keys(keys, start);
                [words[2 * i], words[2 * i + 1]] = [self.load(lane), self.load(&lane[8..])];
            }
            for (plane, vector) in planes.iter_mut().zip(self.byte_planes(words)) {
                plane[quad] = vector;
            }
        }
        for plane in &mut planes[..bytes] {
            let mut words = *plane;
            for word in &mut words {
                *word = self.transpose_words(*word);
            }
            *plane = self.byte_planes(words);
        }
    }

    /// Takes 64 words, and leaves byte `j` of every word in vector `j`.
    #[inline(always)]
    fn byte_planes(self, words: [Vector; 8]) -> [Vector; 8] {
        let mut planes = words;
        for half in 0..2 {
            let order = self.load(&BY_BYTE[32 * half..]);
            let p = self.select_bytes(words[0], order, words[1]);
            let q = self.select_bytes(words[2], order, words[3]);
            let r = self.select_bytes(words[4], order, words[5]);
            let s = self.select_bytes(words[6], order, words[7]);
            let ([pq_even, pq_odd], [rs_even, rs_odd]) = (self.unzip(p, q), self.unzip(r, s));
            [planes[4 * half], planes[4 * half + 2]] = self.unzip(pq_even, rs_even);
            [planes[4 * half + 1], planes[4 * half + 3]] = self.unzip(pq_odd, rs_odd);
        }
        planes
    }

    register_primitives! {
        fn select_bytes(self, a: Vector, order: Vector, b: Vector) -> Vector =
            _mm512_permutex2var_epi8(a, order, b);
        fn unzip(self, a: Vector, b: Vector) -> [Vector; 2] =
            [_mm512_shuffle_i64x2::<0x88>(a, b), _mm512_shuffle_i64x2::<0xdd>(a, b)];
        fn transpose_words(self, a: Vector) -> Vector = _mm512_gf2p8affine_epi64_epi8::<0>(
            _mm512_set1_epi64(0x8040_2010_0804_0201_u64 as i64),
            a,
        );
    }
}

impl<const EXTENDED: bool> Simd for Avx512<EXTENDED> {
    type Vector = Vector;
    const REACH: usize = 32;
    const COUNTS_FAST: bool = EXTENDED;
    const FEATURES: Features = if EXTENDED { Features::Avx512Extended } else { Features::Avx512 };

    // Packing is done in a register, since a compressing store is slow on Zen 4. It merges
    // into its own source, since the zeroing form waits for its destination there.
    register_primitives! {
        fn and(self, a: Vector, b: Vector) -> Vector = _mm512_and_si512(a, b);
        fn or(self, a: Vector, b: Vector) -> Vector = _mm512_or_si512(a, b);
        fn xor(self, a: Vector, b: Vector) -> Vector = _mm512_xor_si512(a, b);
        fn and_not(self, a: Vector, b: Vector) -> Vector = _mm512_andnot_si512(b, a);
        fn add32(self, a: Vector, b: Vector) -> Vector = _mm512_add_epi32(a, b);
        fn min32(self, a: Vector, b: Vector) -> Vector = _mm512_min_epu32(a, b);
        fn shift_left32(self, a: Vector, count: u32) -> Vector =
            _mm512_sllv_epi32(a, _mm512_set1_epi32(count as i32));
        fn shift_right32(self, a: Vector, count: u32) -> Vector =
            _mm512_srlv_epi32(a, _mm512_set1_epi32(count as i32));
        fn nonzero32(self, a: Vector) -> u32 = _mm512_test_epi32_mask(a, a).into();
        fn pack32(self, a: Vector, keep: u32) -> Vector = _mm512_mask_compress_epi32(a, keep as u16, a);
        fn start_count(self, a: Vector) -> Vector = if EXTENDED {
            _mm512_popcnt_epi16(a)
        } else {
            let nibble = _mm512_set1_epi8(0x0f);
            let high = self.and(_mm512_srli_epi16::<4>(a), nibble);
            self.add32(self.count_nibbles(self.and(a, nibble)), self.count_nibbles(high))
        };
        fn finish_count16(self, partial: Vector) -> Vector =
            if EXTENDED { partial } else { _mm512_maddubs_epi16(partial, _mm512_set1_epi8(1)) };
        fn saturating_add16(self, a: Vector, b: Vector) -> Vector = _mm512_adds_epu16(a, b);
        fn zip16(self, a: Vector, b: Vector) -> [Vector; 2] =
            [_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)];
        fn zip_bytes(self, a: Vector, b: Vector) -> [Vector; 2] =
            [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)];
        fn repeat(self, bytes: &[u8]) -> Vector = _mm512_broadcast_i32x4(pod_read_unaligned(&bytes[..16]));
        fn shuffle_bytes(self, a: Vector, route: Vector) -> Vector = _mm512_shuffle_epi8(a, route);
        fn multiply16(self, a: Vector, b: Vector) -> Vector = _mm512_mullo_epi16(a, b);
        fn dot_add(self, sum: Vector, a: Vector, b: Vector) -> Vector =
            if EXTENDED { _mm512_dpwssd_epi32(sum, a, b) } else { self.add32(sum, _mm512_madd_epi16(a, b)) };
        fn gather16(self, cells: &[u16], windows: Windows, route: Vector) -> Vector =
            _mm512_permutexvar_epi16(route, self.load(&cells[windows[0]..]));
    }

    #[inline(always)]
    fn keep_disjoint(self, keys: &[u64; 8], queen: u64, extra: u64, out: &mut [u64; 8]) -> u8 {
        let keys = self.load(keys);
        // SAFETY: `self` proves that the instructions exist, and they touch no memory.
        let (kept, packed) = unsafe {
            let kept = _mm512_testn_epi64_mask(keys, _mm512_set1_epi64(queen as i64));
            (kept, _mm512_mask_compress_epi64(keys, kept, keys))
        };
        self.store(self.or(packed, self.load(&[extra; 8])), out);
        kept
    }

    #[inline(always)]
    fn transpose(self, keys: &[u64], starts: &Starts, bytes: usize, out: &mut [Vector; 64]) {
        match EXTENDED {
            true => Avx512::<true>(()).by_gfni(keys, starts, bytes, out),
            false => by_zipping(self, keys, starts, bytes, out),
        }
    }

    primitives! {
        fn route(source: u16) -> u16 = source;
        // GFNI reverses the keys within each byte.
        fn key_of_bit(bit: usize) -> usize = if EXTENDED { bit ^ 7 } else { key_of_bit(bit) };
        fn first_keys(count: u32) -> u16 =
            if EXTENDED { ((0xffff_0000_u32 >> count) as u16).swap_bytes() } else { first_keys(count) };
    }

    #[inline(always)]
    fn load_pairs(self, lanes: [&[u64; KEYS_PER_LANE]; 4], pair: usize) -> Vector {
        let [a, b, c, d] = lanes.map(|lane| lane[2 * pair..][..2].as_ptr().cast());
        // SAFETY: `self` proves that the instructions exist, and each slice has 16 bytes.
        unsafe {
            let low = _mm512_castsi256_si512(_mm256_loadu2_m128i(b, a));
            _mm512_inserti64x4::<1>(low, _mm256_loadu2_m128i(d, c))
        }
    }
}

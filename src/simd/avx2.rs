//! Primitives for AVX2.

use super::{Features, KEYS_PER_LANE, Simd, Windows};
use bytemuck::pod_read_unaligned;
use std::arch::x86_64::*;

type Vector = __m256i;

#[derive(Clone, Copy)]
pub(super) struct Avx2(());

#[repr(align(32))]
struct Orders<const MASKS: usize>([[u32; 8]; MASKS]);

/// For each mask, the permutation that packs its elements of `width` 32-bit lanes.
const fn packing_orders<const MASKS: usize>(width: usize) -> Orders<MASKS> {
    let mut orders = [[0; 8]; MASKS];
    let mut keep = 0;
    while keep < MASKS {
        let (mut lane, mut size) = (0, 0);
        while lane < 8 {
            orders[keep][size] = lane as u32;
            size += keep >> (lane / width) & 1;
            lane += 1;
        }
        keep += 1;
    }
    Orders(orders)
}

static PACK32: Orders<256> = packing_orders(1);
static PACK64: Orders<16> = packing_orders(2);

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    register_primitives! {
        fn permute32(self, a: Vector, order: Vector) -> Vector = _mm256_permutevar8x32_epi32(a, order);
        fn zero_lanes64(self, a: Vector) -> u8 =
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(a, self.zero()))) as u8;
    }
}

impl Simd for Avx2 {
    type Vector = Vector;
    const REACH: usize = 8;
    const FEATURES: Features = Features::Avx2;

    register_primitives! {
        fn and(self, a: Vector, b: Vector) -> Vector = _mm256_and_si256(a, b);
        fn or(self, a: Vector, b: Vector) -> Vector = _mm256_or_si256(a, b);
        fn xor(self, a: Vector, b: Vector) -> Vector = _mm256_xor_si256(a, b);
        fn and_not(self, a: Vector, b: Vector) -> Vector = _mm256_andnot_si256(b, a);
        fn add32(self, a: Vector, b: Vector) -> Vector = _mm256_add_epi32(a, b);
        fn min32(self, a: Vector, b: Vector) -> Vector = _mm256_min_epu32(a, b);
        fn shift_left32(self, a: Vector, count: u32) -> Vector = _mm256_sllv_epi32(a, self.splat32(count));
        fn shift_right32(self, a: Vector, count: u32) -> Vector = _mm256_srlv_epi32(a, self.splat32(count));
        fn nonzero32(self, a: Vector) -> u32 =
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, self.zero()))) as u32 ^ 0xff;
        fn is_zero(self, a: Vector) -> bool = _mm256_testz_si256(a, a) != 0;
        fn start_count(self, a: Vector) -> Vector = {
            let nibble = _mm256_set1_epi8(0x0f);
            let high = self.and(_mm256_srli_epi16::<4>(a), nibble);
            self.add32(self.count_nibbles(self.and(a, nibble)), self.count_nibbles(high))
        };
        fn finish_count16(self, partial: Vector) -> Vector =
            _mm256_maddubs_epi16(partial, _mm256_set1_epi8(1));
        fn saturating_add16(self, a: Vector, b: Vector) -> Vector = _mm256_adds_epu16(a, b);
        fn zip16(self, a: Vector, b: Vector) -> [Vector; 2] =
            [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)];
        fn zip_bytes(self, a: Vector, b: Vector) -> [Vector; 2] =
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)];
        fn repeat(self, bytes: &[u8]) -> Vector = _mm256_broadcastsi128_si256(pod_read_unaligned(&bytes[..16]));
        fn shuffle_bytes(self, a: Vector, route: Vector) -> Vector = _mm256_shuffle_epi8(a, route);
        fn multiply16(self, a: Vector, b: Vector) -> Vector = _mm256_mullo_epi16(a, b);
        fn dot_add(self, sum: Vector, a: Vector, b: Vector) -> Vector =
            self.add32(sum, _mm256_madd_epi16(a, b));
    }

    primitives! {
        fn pack32(self, a: Vector, keep: u32) -> Vector =
            self.permute32(a, self.load(&PACK32.0[keep as usize % 256]));
        fn route(source: u16) -> u16 = source * 0x0202 + 0x0100;
    }

    #[inline(always)]
    fn gather16(self, cells: &[u16], windows: Windows, route: Vector) -> Vector {
        let low = cells[windows[0]..][..Self::REACH].as_ptr().cast();
        let high = cells[windows[1]..][..Self::REACH].as_ptr().cast();
        // SAFETY: `self` proves that the instructions exist, and each slice has 16 bytes.
        unsafe { _mm256_shuffle_epi8(_mm256_loadu2_m128i(high, low), route) }
    }

    #[inline(always)]
    fn keep_disjoint(self, keys: &[u64; 8], queen: u64, extra: u64, out: &mut [u64; 8]) -> u8 {
        let mut kept: u8 = 0;
        for half in [0, 4] {
            let keys = self.load(&keys[half..]);
            let keep = self.zero_lanes64(self.and(keys, self.load(&[queen; 4]))) % 16;
            let packed = self.permute32(keys, self.load(&PACK64.0[usize::from(keep)]));
            let packed = self.or(packed, self.load(&[extra; 4]));
            self.store(packed, &mut out[kept.count_ones() as usize..]);
            kept |= keep << half;
        }
        kept
    }

    #[inline(always)]
    fn load_pairs(self, lanes: [&[u64; KEYS_PER_LANE]; 4], pair: usize) -> Vector {
        let (low, high) = (&lanes[0][2 * pair..][..2], &lanes[1][2 * pair..][..2]);
        // SAFETY: `self` proves that the instruction exists, and each slice has 16 bytes.
        unsafe { _mm256_loadu2_m128i(high.as_ptr().cast(), low.as_ptr().cast()) }
    }
}

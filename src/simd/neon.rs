//! Primitives for NEON.

use super::{KEYS_PER_LANE, Simd, Windows};
use std::arch::aarch64::*;

type Vector = uint32x4_t;

#[derive(Clone, Copy)]
pub(super) struct Neon(());

/// For each mask, the byte indices that pack its 32-bit lanes.
static PACK32: [[u32; 4]; 16] = {
    let mut orders = [[0; 4]; 16];
    let mut step = 0;
    while step < 64 {
        let (keep, lane) = (step / 4, step % 4);
        let place = (keep as u32 % (1 << lane)).count_ones() as usize;
        orders[keep][place] = 0x0302_0100 + 0x0404_0404 * lane as u32;
        step += 1;
    }
    orders
};

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    register_primitives! {
        fn bytes(self, a: Vector) -> uint8x16_t = vreinterpretq_u8_u32(a);
        fn halves(self, a: Vector) -> uint16x8_t = vreinterpretq_u16_u32(a);
    }
}

impl Simd for Neon {
    type Vector = Vector;
    const REACH: usize = 8;
    const COUNTS_FAST: bool = true;

    register_primitives! {
        fn and(self, a: Vector, b: Vector) -> Vector = vandq_u32(a, b);
        fn or(self, a: Vector, b: Vector) -> Vector = vorrq_u32(a, b);
        fn xor(self, a: Vector, b: Vector) -> Vector = veorq_u32(a, b);
        fn and_not(self, a: Vector, b: Vector) -> Vector = vbicq_u32(a, b);
        fn add32(self, a: Vector, b: Vector) -> Vector = vaddq_u32(a, b);
        fn min32(self, a: Vector, b: Vector) -> Vector = vminq_u32(a, b);
        fn shift_left32(self, a: Vector, count: u32) -> Vector = vshlq_u32(a, vdupq_n_s32(count as i32));
        fn shift_right32(self, a: Vector, count: u32) -> Vector = vshlq_u32(a, vdupq_n_s32(-(count as i32)));
        fn nonzero32(self, a: Vector) -> u32 =
            vaddvq_u32(vandq_u32(vtstq_u32(a, a), self.load(&[1u32, 2, 4, 8])));
        fn start_count(self, a: Vector) -> Vector = vreinterpretq_u32_u8(vcntq_u8(self.bytes(a)));
        fn finish_count16(self, partial: Vector) -> Vector =
            vreinterpretq_u32_u16(vpaddlq_u8(self.bytes(partial)));
        fn saturating_add16(self, a: Vector, b: Vector) -> Vector =
            vreinterpretq_u32_u16(vqaddq_u16(self.halves(a), self.halves(b)));
        fn zip16(self, a: Vector, b: Vector) -> [Vector; 2] = {
            let zipped = vzipq_u16(self.halves(a), self.halves(b));
            [vreinterpretq_u32_u16(zipped.0), vreinterpretq_u32_u16(zipped.1)]
        };
        fn zip_bytes(self, a: Vector, b: Vector) -> [Vector; 2] = {
            let zipped = vzipq_u8(self.bytes(a), self.bytes(b));
            [vreinterpretq_u32_u8(zipped.0), vreinterpretq_u32_u8(zipped.1)]
        };
        fn shuffle_bytes(self, a: Vector, route: Vector) -> Vector =
            vreinterpretq_u32_u8(vqtbl1q_u8(self.bytes(a), self.bytes(route)));
        fn multiply16(self, a: Vector, b: Vector) -> Vector =
            vreinterpretq_u32_u16(vmulq_u16(self.halves(a), self.halves(b)));
        fn dot_add(self, sum: Vector, a: Vector, b: Vector) -> Vector = {
            let (a, b) = (self.halves(a), self.halves(b));
            vmlal_high_u16(vmlal_u16(sum, vget_low_u16(a), vget_low_u16(b)), a, b)
        };
    }

    primitives! {
        fn pack32(self, a: Vector, keep: u32) -> Vector =
            self.shuffle_bytes(a, self.load(&PACK32[keep as usize % 16]));
        fn repeat(self, bytes: &[u8]) -> Vector = self.load(bytes);
        fn route(source: u16) -> u16 = u16::from_le_bytes([2 * source as u8, 2 * source as u8 + 1]);
        fn gather16(self, cells: &[u16], windows: Windows, route: Vector) -> Vector =
            self.shuffle_bytes(self.load(&cells[windows[0]..]), route);
        fn load_pairs(self, lanes: [&[u64; KEYS_PER_LANE]; 4], pair: usize) -> Vector =
            self.load(&lanes[0][2 * pair..]);
    }
}

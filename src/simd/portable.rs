//! Primitives in portable Rust, shaped so that the compiler can vectorize them.

use super::{KEYS_PER_LANE, Simd, Windows};
use bytemuck::must_cast as cast;
use std::array::from_fn;

/// Vectors of `N` times 128 bits. The product uses one; tests use every width.
#[derive(Clone, Copy)]
pub(crate) struct Portable<const N: usize>;

type Vector<const N: usize> = [[u32; 4]; N];

#[inline(always)]
fn each32<const N: usize>(a: Vector<N>, b: Vector<N>, f: impl Fn(u32, u32) -> u32) -> Vector<N> {
    from_fn(|s| from_fn(|i| f(a[s][i], b[s][i])))
}

#[inline(always)]
fn each16<const N: usize>(a: Vector<N>, b: Vector<N>, f: impl Fn(u16, u16) -> u16) -> Vector<N> {
    from_fn(|s| {
        let (a, b): ([u16; 8], [u16; 8]) = (cast(a[s]), cast(b[s]));
        cast::<[u16; 8], _>(from_fn(|i| f(a[i], b[i])))
    })
}

impl<const N: usize> Simd for Portable<N> {
    type Vector = Vector<N>;
    /// Portable Rust has no fast shuffle, so every lane stays where it is.
    const REACH: usize = 1;
    const PACKS_FAST: bool = false;
    const COUNTS_NIBBLES: bool = false;

    primitives! {
        fn and(self, a: Vector<N>, b: Vector<N>) -> Vector<N> = each32(a, b, |a, b| a & b);
        fn or(self, a: Vector<N>, b: Vector<N>) -> Vector<N> = each32(a, b, |a, b| a | b);
        fn xor(self, a: Vector<N>, b: Vector<N>) -> Vector<N> = each32(a, b, |a, b| a ^ b);
        fn and_not(self, a: Vector<N>, b: Vector<N>) -> Vector<N> = each32(a, b, |a, b| a & !b);
        fn add32(self, a: Vector<N>, b: Vector<N>) -> Vector<N> = each32(a, b, u32::wrapping_add);
        fn min32(self, a: Vector<N>, b: Vector<N>) -> Vector<N> = each32(a, b, u32::min);
        fn shift_left32(self, a: Vector<N>, count: u32) -> Vector<N> = each32(a, a, |a, _| a << count);
        fn shift_right32(self, a: Vector<N>, count: u32) -> Vector<N> = each32(a, a, |a, _| a >> count);
        fn nonzero32(self, a: Vector<N>) -> u32 =
            a.as_flattened().iter().rfold(0, |mask, &lane| 2 * mask + u32::from(lane != 0));
        fn is_zero(self, a: Vector<N>) -> bool = a.iter().all(|&segment| cast::<_, u128>(segment) == 0);
        fn pack32(self, a: Vector<N>, keep: u32) -> Vector<N> = {
            let mut packed = a;
            for (place, lane) in crate::bits::bits(keep.into()).enumerate() {
                packed.as_flattened_mut()[place] = a.as_flattened()[lane];
            }
            packed
        };
        fn start_count(self, a: Vector<N>) -> Vector<N> = each32(a, a, |a, _| {
            let pairs = a - (a >> 1 & 0x5555_5555);
            let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
            (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f
        });
        fn finish_count16(self, partial: Vector<N>) -> Vector<N> =
            each32(partial, partial, |bytes, _| (bytes & 0x00ff_00ff) + (bytes >> 8 & 0x00ff_00ff));
        fn saturating_add16(self, a: Vector<N>, b: Vector<N>) -> Vector<N> = each16(a, b, u16::saturating_add);
        fn zip16(self, a: Vector<N>, b: Vector<N>) -> [Vector<N>; 2] = from_fn(|half| from_fn(|s| {
            let both: [[u16; 8]; 2] = cast([a[s], b[s]]);
            cast::<[u16; 8], _>(from_fn(|i| both[i % 2][4 * half + i / 2]))
        }));
        fn zip_bytes(self, a: Vector<N>, b: Vector<N>) -> [Vector<N>; 2] = from_fn(|half| from_fn(|s| {
            let both: [[u8; 16]; 2] = cast([a[s], b[s]]);
            cast::<[u8; 16], _>(from_fn(|i| both[i % 2][8 * half + i / 2]))
        }));
        fn repeat(self, bytes: &[u8]) -> Vector<N> = [bytemuck::pod_read_unaligned(&bytes[..16]); N];
        fn shuffle_bytes(self, a: Vector<N>, route: Vector<N>) -> Vector<N> = from_fn(|s| {
            let [bytes, route]: [[u8; 16]; 2] = cast([a[s], route[s]]);
            cast(route.map(|source| bytes[usize::from(source % 16)]))
        });
        fn swap_bytes16(self, a: Vector<N>) -> Vector<N> = each16(a, a, |a, _| a.swap_bytes());
        fn multiply16(self, a: Vector<N>, b: Vector<N>) -> Vector<N> = each16(a, b, u16::wrapping_mul);
        fn dot_add(self, sum: Vector<N>, a: Vector<N>, b: Vector<N>) -> Vector<N> = self.add32(sum, from_fn(|s| {
            let (a, b): ([i16; 8], [i16; 8]) = (cast(a[s]), cast(b[s]));
            let products: [i32; 8] = from_fn(|i| i32::from(a[i]) * i32::from(b[i]));
            from_fn(|i| (products[2 * i] + products[2 * i + 1]) as u32)
        }));
        fn route(source: u16) -> u16 = source;
        fn gather16(self, cells: &[u16], windows: Windows, _: Vector<N>) -> Vector<N> =
            self.load(&cells[windows[0]..]);
        fn load_pairs(self, lanes: [&[u64; KEYS_PER_LANE]; 4], pair: usize) -> Vector<N> =
            from_fn(|s| cast(lanes[s].as_chunks::<2>().0[pair]));
    }
}

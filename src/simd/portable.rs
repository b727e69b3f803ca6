//! Primitives in plain Rust, shaped so that the compiler can vectorize them.

use super::transpose::{Zip, by_zipping};
use super::{KEYS_PER_LANE, MAX_LANES, MAX_WINDOWS, Simd};
use bytemuck::must_cast as cast;
use std::array::from_fn;

/// Vectors of `SEGMENTS` times 128 bits. The product uses one; tests use every width.
#[derive(Clone, Copy)]
pub(crate) struct Portable<const SEGMENTS: usize>;

type Segment = [u32; 4];

#[inline(always)]
fn each32<const N: usize>(
    a: [Segment; N],
    b: [Segment; N],
    f: impl Fn(u32, u32) -> u32,
) -> [Segment; N] {
    from_fn(|s| from_fn(|i| f(a[s][i], b[s][i])))
}

#[inline(always)]
fn each16<const N: usize>(
    a: [Segment; N],
    b: [Segment; N],
    f: impl Fn(u16, u16) -> u16,
) -> [Segment; N] {
    from_fn(|s| {
        let (a, b): ([u16; 8], [u16; 8]) = (cast(a[s]), cast(b[s]));
        cast::<[u16; 8], _>(from_fn(|i| f(a[i], b[i])))
    })
}

impl<const SEGMENTS: usize> Simd for Portable<SEGMENTS> {
    type Vector = [Segment; SEGMENTS];
    /// Plain Rust has no fast shuffle, so every lane stays where it is.
    const REACH: usize = 1;
    const PACKS_FAST: bool = false;

    #[inline(always)]
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        each32(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        each32(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        each32(a, b, |a, b| a ^ b)
    }

    #[inline(always)]
    fn and_not(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        each32(a, b, |a, b| a & !b)
    }

    #[inline(always)]
    fn add32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        each32(a, b, u32::wrapping_add)
    }

    #[inline(always)]
    fn min32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        each32(a, b, u32::min)
    }

    #[inline(always)]
    fn shift_left32(self, a: Self::Vector, count: u32) -> Self::Vector {
        each32(a, a, |a, _| a << count)
    }

    #[inline(always)]
    fn shift_right32(self, a: Self::Vector, count: u32) -> Self::Vector {
        each32(a, a, |a, _| a >> count)
    }

    #[inline(always)]
    fn nonzero32(self, a: Self::Vector) -> u32 {
        a.as_flattened().iter().rfold(0, |mask, &lane| 2 * mask + u32::from(lane != 0))
    }

    #[inline(always)]
    fn is_zero(self, a: Self::Vector) -> bool {
        a.iter().all(|&segment| cast::<_, u128>(segment) == 0)
    }

    #[inline(always)]
    fn pack32(self, a: Self::Vector, keep: u32) -> Self::Vector {
        let mut packed = a;
        for (place, lane) in crate::bits::bits(keep.into()).enumerate() {
            packed.as_flattened_mut()[place] = a.as_flattened()[lane];
        }
        packed
    }

    #[inline(always)]
    fn start_count(self, a: Self::Vector) -> Self::Vector {
        each32(a, a, |a, _| {
            let pairs = a - (a >> 1 & 0x5555_5555);
            let nibbles = (pairs & 0x3333_3333) + (pairs >> 2 & 0x3333_3333);
            (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f
        })
    }

    #[inline(always)]
    fn finish_count16(self, partial: Self::Vector) -> Self::Vector {
        each32(partial, partial, |bytes, _| (bytes & 0x00ff_00ff) + (bytes >> 8 & 0x00ff_00ff))
    }

    #[inline(always)]
    fn saturating_add16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        each16(a, b, u16::saturating_add)
    }

    #[inline(always)]
    fn zip16(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2] {
        from_fn(|half| {
            from_fn(|s| {
                let both: [[u16; 8]; 2] = cast([a[s], b[s]]);
                cast::<[u16; 8], _>(from_fn(|i| both[i % 2][4 * half + i / 2]))
            })
        })
    }

    #[inline(always)]
    fn multiply16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        each16(a, b, u16::wrapping_mul)
    }

    #[inline(always)]
    fn dot_add(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        let products = from_fn(|s| {
            let (a, b): ([i16; 8], [i16; 8]) = (cast(a[s]), cast(b[s]));
            let products: [i32; 8] = from_fn(|i| i32::from(a[i]) * i32::from(b[i]));
            from_fn(|i| (products[2 * i] + products[2 * i + 1]) as u32)
        });
        self.add32(sum, products)
    }

    #[inline(always)]
    fn route(source: u16) -> u16 {
        source
    }

    #[inline(always)]
    fn gather16(
        self,
        cells: &[u16],
        [first, _]: [usize; MAX_WINDOWS],
        _: Self::Vector,
    ) -> Self::Vector {
        self.load(&cells[first..])
    }

    #[inline(always)]
    fn transpose(
        self,
        keys: &[u64],
        starts: &[u32; MAX_LANES],
        bytes: usize,
        out: &mut [Self::Vector; 64],
    ) {
        by_zipping(self, keys, starts, bytes, out);
    }
}

impl<const SEGMENTS: usize> Zip for Portable<SEGMENTS> {
    #[inline(always)]
    fn load_pairs(self, lanes: [&[u64; KEYS_PER_LANE]; 4], pair: usize) -> Self::Vector {
        from_fn(|s| cast(lanes[s].as_chunks::<2>().0[pair]))
    }

    #[inline(always)]
    fn zip_bytes(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2] {
        from_fn(|half| {
            from_fn(|s| {
                let both: [[u8; 16]; 2] = cast([a[s], b[s]]);
                cast::<[u8; 16], _>(from_fn(|i| both[i % 2][8 * half + i / 2]))
            })
        })
    }
}

//! The vector layer: a few primitives for each instruction set.
//!
//! Holding a [`Simd`] value proves that the processor runs its instructions. Algorithms are
//! generic over it, always inlined, and entered through [`hot_loop`].

#![allow(unsafe_code)]

/// Defines primitives that are one expression each.
macro_rules! primitives {
    ($(fn $name:ident($($signature:tt)*) -> $output:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($($signature)*) -> $output { $body }
    )*};
}

/// The same for intrinsics on registers alone.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! register_primitives {
    ($(fn $name:ident($self:ident, $($argument:ident: $type:ty),*) -> $output:ty = $body:expr;)*) => {
        // SAFETY: `self` proves that the instructions exist, and they touch no memory.
        primitives! { $(fn $name($self, $($argument: $type),*) -> $output = unsafe { $body };)* }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod dispatch;
mod entry;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
pub(crate) mod portable;
#[cfg(test)]
pub(crate) mod tests;
mod transpose;

pub(crate) use dispatch::Task;
pub(crate) use entry::{Features, hot_loop, once};
pub(crate) use transpose::swap_bits;

use bytemuck::Pod;

/// The most 16-bit lanes that any kernel has.
pub(crate) const MAX_LANES: usize = 32;
/// The most spans of lanes that any kernel shuffles apart.
pub(crate) const MAX_WINDOWS: usize = 2;
/// Each counts up to 8 bits, and a byte holds their sum.
pub(crate) const MAX_PARTIAL_COUNTS: usize = 31;
/// The keys that one 16-bit lane of a bitset stands for.
pub(crate) const KEYS_PER_LANE: usize = 16;

/// Where each lane's keys start, and each span's cells.
type Starts = [u32; MAX_LANES];
type Windows = [usize; MAX_WINDOWS];

/// Hints that the memory `bytes` past `place` will soon be read.
#[inline(always)]
pub(crate) fn prefetch<T>(place: &T, bytes: usize) {
    let address = std::ptr::from_ref(place).cast::<i8>().wrapping_add(bytes);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address);
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// One instruction set. A suffix of 16 or 32 gives the width of the lanes that a primitive sees.
pub(crate) trait Simd: Copy + Send + Sync + 'static {
    type Vector: Pod + Send + Sync;
    /// The 16-bit lanes of a vector: 8, 16 or 32.
    const LANES: usize = size_of::<Self::Vector>() / 2;
    /// [`Simd::gather16`] moves lanes within aligned spans of this many.
    const REACH: usize;
    /// Whether packing lanes is fast enough for a batched search to beat a scalar one.
    const PACKS_FAST: bool = true;
    /// Whether one instruction counts bits.
    const COUNTS_FAST: bool = false;
    /// Whether [`Simd::count_nibbles`] is much quicker than counting whole bytes.
    const COUNTS_NIBBLES: bool = !Self::COUNTS_FAST;
    /// What holding a value proves that the processor has.
    const FEATURES: Features = Features::Baseline;

    /// Reads a vector from the front of `from`.
    #[inline(always)]
    fn load<T: Pod>(self, from: &[T]) -> Self::Vector {
        let bytes: &[u8] = bytemuck::must_cast_slice(from);
        bytemuck::pod_read_unaligned(&bytes[..size_of::<Self::Vector>()])
    }

    /// Writes a vector to the front of `to`.
    #[inline(always)]
    fn store<T: Pod>(self, vector: Self::Vector, to: &mut [T]) {
        let bytes: &mut [u8] = bytemuck::must_cast_slice_mut(to);
        bytes[..size_of::<Self::Vector>()].copy_from_slice(bytemuck::bytes_of(&vector));
    }

    /// The 16-bit lanes of some vectors, one after another.
    #[inline(always)]
    fn lanes16(vectors: &[Self::Vector]) -> &[u16] {
        bytemuck::must_cast_slice(vectors)
    }

    #[inline(always)]
    fn splat32(self, value: u32) -> Self::Vector {
        self.load(&[value; MAX_LANES / 2])
    }

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.splat32(0)
    }

    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a & !b`.
    fn and_not(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Wraps.
    fn add32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// For `count` below 32.
    fn shift_left32(self, a: Self::Vector, count: u32) -> Self::Vector;
    /// For `count` below 32.
    fn shift_right32(self, a: Self::Vector, count: u32) -> Self::Vector;
    /// A bit for each lane that is not zero.
    fn nonzero32(self, a: Self::Vector) -> u32;
    #[inline(always)]
    fn is_zero(self, a: Self::Vector) -> bool {
        self.nonzero32(a) == 0
    }
    /// Moves the lanes named by `keep` to the front. The rest are unspecified.
    fn pack32(self, a: Self::Vector, keep: u32) -> Self::Vector;

    /// Counts set bits, by byte or by lane. Up to [`MAX_PARTIAL_COUNTS`] results may be summed
    /// with [`Simd::add32`] before [`Simd::finish_count16`].
    fn start_count(self, a: Self::Vector) -> Self::Vector;
    /// The same where each byte is below 16.
    #[inline(always)]
    fn count_nibbles(self, a: Self::Vector) -> Self::Vector {
        self.shuffle_bytes(self.repeat(&[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]), a)
    }
    fn finish_count16(self, partial: Self::Vector) -> Self::Vector;
    fn saturating_add16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Interleaves the lanes of the low halves of each 128-bit segment, and of the high halves.
    fn zip16(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// The same for bytes.
    fn zip_bytes(self, a: Self::Vector, b: Self::Vector) -> [Self::Vector; 2];
    /// Fills each segment with the first 16 bytes.
    fn repeat(self, bytes: &[u8]) -> Self::Vector;
    /// Each byte of the route, which is below 16, fetches that byte of its segment.
    fn shuffle_bytes(self, a: Self::Vector, route: Self::Vector) -> Self::Vector;
    #[inline(always)]
    fn swap_bytes16(self, a: Self::Vector) -> Self::Vector {
        self.shuffle_bytes(a, self.repeat(&[1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14]))
    }
    /// Keeps the low half of each product.
    fn multiply16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Adds the products of 16-bit lanes below 2¹⁵, two to each 32-bit lane of `sum`.
    fn dot_add(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The value in a route's lane that fetches lane `source` of its span.
    fn route(source: u16) -> u16;
    /// Fills each span of lanes from its own window on `cells`, by the route. With a reach of 1
    /// there is one window, and each lane takes the cell in its own place.
    fn gather16(self, cells: &[u16], windows: Windows, route: Self::Vector) -> Self::Vector;

    /// Packs the keys that share no bit with `queen` into `out`, each joined with `extra`.
    /// Returns a bit for each key that was kept.
    #[inline(always)]
    fn keep_disjoint(self, keys: &[u64; 8], queen: u64, extra: u64, out: &mut [u64; 8]) -> u8 {
        let (mut kept, mut size) = (0, 0);
        for (i, key) in keys.iter().enumerate() {
            let keep = key & queen == 0;
            out[size % 8] = key | extra;
            size += usize::from(keep);
            kept |= u8::from(keep) << i;
        }
        kept
    }

    /// Fills segment `s` with the two keys from `2 * pair` of `lanes[s]`.
    fn load_pairs(self, lanes: [&[u64; KEYS_PER_LANE]; 4], pair: usize) -> Self::Vector;

    /// Turns keys into bitsets: lane `l` of `out[d]` gets bit `d` of the 16 keys from
    /// `starts[l]`, in the order of [`Simd::first_keys`]. Only the low `bytes` of a key count.
    #[inline(always)]
    fn transpose(self, keys: &[u64], starts: &Starts, bytes: usize, out: &mut [Self::Vector; 64]) {
        transpose::by_zipping(self, keys, starts, bytes, out);
    }

    /// Which of a lane's 16 keys a bit of it stands for.
    #[inline(always)]
    fn key_of_bit(bit: usize) -> usize {
        transpose::key_of_bit(bit)
    }

    /// The bits of a lane that hold its first `count` keys, for `count` up to 16.
    #[inline(always)]
    fn first_keys(count: u32) -> u16 {
        transpose::first_keys(count)
    }
}

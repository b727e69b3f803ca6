//! Sets of small numbers, as bits of a word.

/// A mask of the `count` lowest bits, for `count` up to 64.
pub(crate) const fn low_bits(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

/// The positions of the set bits, lowest first.
#[inline]
pub(crate) fn bits(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// The even lines of a board.
pub(crate) const EVEN: u64 = 0x5555_5555_5555_5555;

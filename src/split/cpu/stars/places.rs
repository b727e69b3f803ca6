//! One color's rows or columns as *places*, in which moves and mirror images look the same.
//!
//! A place is a line's distance from the first inner line, plus 32. So inner lines have the even
//! bits of a `u64`, and outer lines the odd ones.

use crate::bits::bits;
use crate::split::checkerboard::Set;

pub const INNER_PLACES: u64 = 0x5555_5555_5555_5555;

/// The positions on the board of a set of even or odd lines.
pub fn positions(set: Set, parity: usize) -> u32 {
    bits(set.into()).fold(0, |lines, line| lines | 1 << (2 * line + parity))
}

/// Takes positions, the inner lines' first, and returns the lesser of their two ways to be placed.
pub fn placed<const N: usize>(lines: [u32; N]) -> [u64; N] {
    let moved = |lines: [u32; N]| lines.map(|it| u64::from(it) << (32 - lines[0].trailing_zeros()));
    moved(lines).min(moved(lines.map(u32::reverse_bits)))
}

/// A square's falling and rising diagonal. A color's queens span fewer than 32 of either kind, so
/// their numbers may wrap around.
pub fn diagonals(row: usize, column: usize) -> [usize; 2] {
    [(row + column) / 2 % 32, (row + 64 - column) / 2 % 32]
}

/// The state of one queen alone. Its bits lie in the order that `sweep::transpose` undoes.
pub fn queen(row: usize, column: usize) -> [u32; 2] {
    diagonals(row, column).map(|it| u32::from_le(1 << (it % 16 / 4 * 8 + it / 16 * 4 + it % 4)))
}

/// For q lines, q times the sum of their squared distances from their mean.
pub fn moment(places: u64) -> usize {
    let (sum, squares) =
        bits(places).fold((0, 0), |(sum, squares), at| (sum + at, squares + at * at));
    places.count_ones() as usize * squares - sum * sum
}

/// The moment bound: one color's rows and columns have at least this sum of moments.
pub fn least_moment(queens: usize) -> usize {
    queens * queens * (queens * queens - 1) / 3
}

//! Eight tables side by side, so that one short vector holds the same cell of each.

use crate::simd::Simd;
use std::array::from_fn;

/// The 16-bit lanes of a vector's segment.
pub const TABLES: usize = 8;

/// One cell of each table.
pub type Eight = [u16; TABLES];

/// A vector from each table, or the same cells interleaved.
pub type Stack<S> = [<S as Simd>::Vector; TABLES];

/// Interleaves the tables' vectors, or parts them again.
#[inline(always)]
pub fn transposed<S: Simd>(simd: S, mut stack: Stack<S>) -> Stack<S> {
    for _ in 0..TABLES.ilog2() {
        let before = stack;
        for (pair, zipped) in stack.as_chunks_mut().0.iter_mut().enumerate() {
            *zipped = simd.zip16(before[pair], before[pair + TABLES / 2]);
        }
    }
    stack
}

/// Where a cell's [`Eight`] lies. Each segment is transposed by itself, so wide vectors mix them.
#[inline(always)]
pub fn place_of<S: Simd>(cell: u32) -> u32 {
    column_major(cell, (S::LANES / TABLES) as u32, TABLES as u32)
}

/// The inverse of [`place_of`].
pub fn cell_at<S: Simd>(place: u32) -> u32 {
    column_major(place, TABLES as u32, (S::LANES / TABLES) as u32)
}

/// Renumbers each matrix of a sequence by columns.
#[inline(always)]
fn column_major(index: u32, rows: u32, columns: u32) -> u32 {
    let within = index % (rows * columns);
    index - within + within % columns * rows + within / columns
}

#[inline(always)]
pub fn saturating_add(a: Eight, b: Eight) -> Eight {
    from_fn(|table| a[table].saturating_add(b[table]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::MAX_LANES;
    use crate::simd::tests::kernel_test;

    kernel_test! { fn each_cell_lies_in_its_place(simd: S) {
        let name = |table: usize, cell: usize| (100 * table + cell) as u16;
        let tables: Stack<S> =
            from_fn(|table| simd.load(&from_fn::<_, MAX_LANES, _>(|cell| name(table, cell))));
        let interleaved = transposed(simd, tables);
        let eights: &[Eight] = S::lanes16(&interleaved).as_chunks().0;
        for cell in 0..S::LANES {
            let place = place_of::<S>(cell as u32);
            assert_eq!(eights[place as usize], from_fn(|table| name(table, cell)));
            assert_eq!(cell_at::<S>(place), cell as u32);
        }
        assert_eq!(S::lanes16(&transposed(simd, interleaved)), S::lanes16(&tables));
    }}
}

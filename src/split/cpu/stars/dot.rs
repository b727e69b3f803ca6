//! The sum of white cell times black cell, over a pair of panels.
//!
//! ```text
//! for each pattern of columns, for each row set:  sum += weight · white[cell][table] · black[cell][table]
//! ```
//!
//! A white vector holds one `a` with many `b`, and a black one the reverse, so their lanes do not line
//! up. So eight cells are interleaved at a time, which leaves a short vector for each table.

use super::columns::Block;
use super::rows::{Link, Rows, Search};
use crate::simd::{Simd, hot_loop, prefetch};
use crate::split::cpu::buffer::Buffer;
use crate::split::cpu::interleave::{Eight, Stack, TABLES, transposed};
use std::array::from_fn;

pub fn sum<S: Simd>(
    simd: S,
    rows: &Rows,
    tables: [&[S::Vector]; 2],
    blocks: &[Block],
    room: &mut Buffer,
) -> u128 {
    let sizes = rows.vectors();
    let room = room.vectors::<S>(TABLES * (sizes[0] + sizes[1])).as_chunks_mut().0;
    let (white, black) = room.split_at_mut(sizes[0]);
    let by_weight = &Vec::from_iter(rows.links.chunk_by(|one, next| one[2] == next[2]));
    hot_loop!(multiply_tables, simd, {
        let mut total = 0;
        for block in blocks {
            interleave(simd, &rows.searches[0], tables[0], &block.cells[0], white);
            interleave(simd, &rows.searches[1], tables[1], &block.cells[1], black);
            let white: &[Eight] = S::lanes16(white.as_flattened()).as_chunks().0;
            let black: &[Eight] = S::lanes16(black.as_flattened()).as_chunks().0;
            for links in by_weight {
                let sum = sum_products(links, white, black);
                total += u128::from(sum) * u128::from(links[0][2] * block.weight);
            }
        }
        total
    })
}

#[inline(always)]
fn interleave<S: Simd>(
    simd: S,
    searches: &[Search],
    mut tables: &[S::Vector],
    cells: &[u32; TABLES],
    out: &mut [Stack<S>],
) {
    let (all_cells, mut out) = (tables.len() / out.len(), out.iter_mut());
    for search in searches {
        let stride = search.vectors.len();
        let own = tables.split_off(..stride * all_cells).expect("each search has its tables");
        for (vector, out) in (0..stride).zip(&mut out) {
            for (out, &cell) in out.iter_mut().zip(cells) {
                let from = &own[cell as usize * stride + vector];
                // The searches lie too far apart for the processor to foresee.
                prefetch(from, TABLES * stride * size_of::<S::Vector>());
                *out = *from;
            }
            *out = transposed(simd, *out);
        }
    }
}

/// A product is below 2³², and a pair of stars has at most 2¹⁵ row sets, so the sum is below 2⁵⁰.
#[inline(always)]
fn sum_products(links: &[Link], white: &[Eight], black: &[Eight]) -> u64 {
    let mut sums = [0; TABLES / 2];
    for link in links {
        let (white, black) = (&white[link[0] as usize], &black[link[1] as usize]);
        let products: [u32; TABLES] =
            from_fn(|cell| u32::from(white[cell]) * u32::from(black[cell]));
        let pairs: [u64; TABLES / 2] = bytemuck::must_cast(products);
        for (sum, pair) in sums.iter_mut().zip(pairs) {
            *sum += (pair >> 32) + (pair & 0xffff_ffff);
        }
    }
    sums.iter().sum()
}

#[test]
fn the_largest_cells_in_the_most_row_sets_fit_the_sum() {
    let cells = [[u16::MAX; TABLES]];
    assert_eq!(sum_products(&vec![[0, 0, 1]; 1 << 15], &cells, &cells), (65535 * 65535) << 18);
}

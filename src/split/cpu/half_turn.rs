//! The half turn's placements, listed a block at a time.

use crate::simd::{Simd, Task, hot_loop};
use crate::split::schemes::HalfTurnTerm;
use crate::work::{Pool, Work};

/// The keys that are extended at once. Their children stay in the second-level cache.
const BLOCK: usize = 1024;

pub struct Sum<'a>(pub &'a [HalfTurnTerm<'a>], pub Work<'a>);

impl Task for Sum<'_> {
    type Output = u128;

    fn run<S: Simd>(self, simd: S) -> u128 {
        let (Self(terms, work), buffers) = (self, Pool::default());
        work.sum_warming(terms.len(), |term, _work| {
            let (table, room): &mut (Vec<u64>, Vec<Vec<u64>>) = &mut buffers.lend(Default::default);
            room.resize_with(terms[term].pairs, Vec::new);
            terms[term].value(table, |rows, found| extend(simd, rows, &[0], room, found))
        })
    }
}

/// Adds the rows to each of the keys, a block at a time.
fn extend<S: Simd>(
    simd: S,
    rows: &[&[u64]],
    keys: &[u64],
    room: &mut [Vec<u64>],
    found: &mut dyn FnMut(&[u64]),
) {
    let Some((&ways, later)) = rows.split_first() else { return found(keys) };
    let (children, room) = room.split_first_mut().expect("there is room for each row");
    children.resize(children.len().max(BLOCK * ways.len() + 16), 0);
    for block in keys.chunks(BLOCK) {
        let (whole, rest) = block.as_chunks::<8>();
        // A key of all ones fits no way.
        let mut last = [u64::MAX; 8];
        last[..rest.len()].copy_from_slice(rest);
        let out = &mut children[..];
        let size = hot_loop!(extend_keys, simd, {
            let mut size = 0;
            for &way in ways {
                for keys in whole {
                    let room = out[size..].first_chunk_mut().expect("room was made");
                    size += simd.keep_disjoint(keys, way, way, room).count_ones() as usize;
                }
                let room = out[size..].first_chunk_mut().expect("room was made");
                size += simd.keep_disjoint(&last, way, way, room).count_ones() as usize;
            }
            size
        });
        extend(simd, later, &children[..size], room, found);
    }
}

/// There is a cell for each set of pairs of columns.
pub fn memory_per_thread(size: usize) -> u64 {
    (4 + (8 << (size / 2) >> 20)) * 1_000_000
}

//! Inner placements: one color's queens in even columns, as keys grouped by column set.

use super::lanes::{Lanes, SLACK, make_room};
use super::lattice::{Lattice, Row, Set};
use crate::board::low_bits;
use crate::simd::{MAX_LANES, Simd};
use std::ops::Range;

/// Placements of more rows than this are too many to keep for every column set.
const MAX_KEPT_ROWS: usize = 6;

/// The placements of the central rows on every column set, from which whole ones are made.
pub(super) struct Inner {
    lattice: Lattice,
    kept_rows: usize,
    keys: Vec<u64>,
    /// By column set.
    groups: Vec<Range<u32>>,
}

/// Appends to `out[..size]` the group's keys that `queens` does not attack, joined with it.
#[inline(always)]
fn extend<S: Simd>(
    simd: S,
    keys: &[u64],
    group: &Range<u32>,
    queens: u64,
    out: &mut [u64],
    mut size: usize,
) -> usize {
    let mut left = group.len();
    for keys in keys[group.start as usize..][..left.next_multiple_of(8)].as_chunks().0 {
        let room = out[size..size + 8].first_chunk_mut().expect("the slice has that length");
        let kept = simd.keep_disjoint(keys, queens, queens, room);
        size += (kept & low_bits(left.min(8)) as u8).count_ones() as usize;
        left = left.wrapping_sub(8);
    }
    size
}

impl Inner {
    /// Each set's placements are those of a smaller set, with one more queen.
    pub fn new<S: Simd>(simd: S, lattice: Lattice) -> Self {
        let kept_rows = lattice.rows.len().saturating_sub(1).min(MAX_KEPT_ROWS);
        let (mut keys, mut groups) = (vec![0; 1 + SLACK], vec![0..0; 1 << lattice.width]);
        groups[0] = 0..1;
        let (mut end, mut group) = (1, Vec::new());
        simd.enter(
            #[inline(always)]
            || {
                for set in (1..groups.len()).filter(|set| set.count_ones() as usize <= kept_rows) {
                    let mut size = 0;
                    for (column, queen) in
                        lattice.rows[set.count_ones() as usize - 1].safe(set as Set, 0)
                    {
                        let smaller = &groups[set ^ usize::from(column)];
                        make_room(&mut group, size + smaller.len());
                        size = extend(simd, &keys, smaller, queen, &mut group, size);
                    }
                    make_room(&mut keys, end + size);
                    keys[end..end + size].copy_from_slice(&group[..size]);
                    groups[set] = end as u32..(end + size) as u32;
                    end += size;
                }
            },
        );
        Self { lattice, kept_rows, keys, groups }
    }

    /// The whole placements on up to `S::LANES` column sets, a lane for each.
    pub fn tile<S: Simd>(&self, simd: S, sets: &[Set]) -> Tile {
        let mut tile = Tile { keys: Vec::new(), starts: [0; MAX_LANES + 1] };
        make_room(&mut tile.keys, (self.lattice.typical_group() * sets.len() as f64) as usize);
        let (rows, mut size) = (&self.lattice.rows[self.kept_rows..], 0);
        for (lane, &set) in sets.iter().enumerate() {
            size = self.complete(simd, rows, set, 0, &mut tile.keys, size);
            tile.starts[lane + 1..].fill(size as u32);
        }
        tile
    }

    fn complete<S: Simd>(
        &self,
        simd: S,
        rows: &[Row],
        columns: Set,
        queens: u64,
        out: &mut Vec<u64>,
        mut size: usize,
    ) -> usize {
        let Some((row, rest)) = rows.split_first() else {
            // A lattice without rows has one placement.
            make_room(out, size + 1);
            out[size] = 0;
            return size + 1;
        };
        simd.enter(
            #[inline(always)]
            || {
                for (column, queen) in row.safe(columns, queens) {
                    size = if rest.is_empty() {
                        let group = &self.groups[usize::from(columns ^ column)];
                        make_room(out, size + group.len());
                        extend(simd, &self.keys, group, queens | queen, out, size)
                    } else {
                        self.complete(simd, rest, columns ^ column, queens | queen, out, size)
                    };
                }
                size
            },
        )
    }
}

/// The inner placements of as many column sets as a vector has lanes.
pub(super) struct Tile {
    keys: Vec<u64>,
    starts: [u32; MAX_LANES + 1],
}

impl Tile {
    /// Its keys, with the lanes outside `wanted` left empty.
    pub fn lanes(&self, wanted: &Range<usize>) -> Lanes<'_> {
        let (first, end) = (self.starts[wanted.start], self.starts[wanted.end]);
        let starts = self.starts.map(|start| start.clamp(first, end) - first);
        Lanes { keys: &self.keys[first as usize..], starts }
    }
}

//! A board's search tree, cut into chunks at its first columns.

use super::divide::divide;
use super::ending::Lister;
use super::frame::Frame;
use super::plain::{self, Partial};
use super::{Rows, batched, ending, route, tightest};
use crate::bits::bits;
use crate::board::Residue;
use crate::simd::{Simd, Task};
use crate::work::{Work, lock};
use crate::{Kernel, Square};
use std::sync::Mutex;

const SCALAR_COLUMNS: usize = plain::PIECE_COLUMNS as usize;
/// That gives even work to a large machine, and to shards.
const ENOUGH_CHUNKS: usize = 8192;

/// A chunk's solutions, and how many of them a half turn and a quarter turn fix.
#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    pub solutions: u128,
    pub half_turn: u128,
    pub quarter_turn: u128,
}

pub(super) struct Tree {
    frames: Vec<Frame>,
    /// A frame, and the rows of its first free columns. Stored ledgers depend on the order.
    chunks: Vec<(usize, Vec<u8>)>,
}

impl Tree {
    pub fn new(frames: Vec<Frame>) -> Self {
        let mut chunks = Vec::new();
        for (number, frame) in frames.iter().enumerate() {
            let openings = openings(&frame.residue, ENOUGH_CHUNKS / frames.len());
            chunks.extend(openings.into_iter().map(|opening| (number, opening)));
        }
        Self { frames, chunks }
    }

    pub fn chunks(&self) -> usize {
        self.chunks.len()
    }

    pub fn chunk(&self, chunk: usize) -> (&Frame, &[u8]) {
        let (frame, opening) = &self.chunks[chunk];
        (&self.frames[*frame], opening)
    }

    pub fn count(&self, chunk: usize, kernel: Kernel, work: Work) -> u128 {
        let (frame, opening) = self.chunk(chunk);
        let sum = kernel.dispatch(Opened(frame, opening, work));
        u128::from(frame.weight) * sum.expect("the kernel was checked when the job was made")
    }

    /// The same count, by trying each open square of one line at a time. It shares [`divide`]
    /// with the count, and none of the search below that.
    pub fn recount(&self, chunk: usize, work: Work) -> u128 {
        let (frame, opening) = self.chunk(chunk);
        let count = |piece: &Residue, _| tightest::count(piece);
        u128::from(frame.weight)
            * divide(&after(&frame.residue, opening), [0; 64], SCALAR_COLUMNS, work, &count)
    }

    /// Visits a chunk's solutions, and counts each class at its canonical member.
    pub fn census(&self, chunk: usize, lister: Lister, work: Work) -> Census {
        let (frame, opening) = self.chunk(chunk);
        let census = Mutex::new(Census::default());
        let mut rows = [0; 64];
        for queen in opening_queens(&frame.residue, opening).chain(frame.queens.iter().copied()) {
            rows[queen.column] = queen.row as u8;
        }
        divide(
            &after(&frame.residue, opening),
            rows,
            ending::MAX_COLUMNS,
            work,
            &|residue, rows| {
                let class_size = |rows: &Rows| frame.class_size_if_least(&rows[..residue.size]);
                let classes: Vec<u32> =
                    ending::list(residue, rows, lister).iter().filter_map(class_size).collect();
                let mut census = lock(&census);
                for members in classes.into_iter().map(u128::from) {
                    census.solutions += members;
                    census.half_turn += if members <= 4 { members } else { 0 };
                    census.quarter_turn += if members <= 2 { members } else { 0 };
                }
                0
            },
        );
        *lock(&census)
    }
}

fn is_batched<S: Simd>(residue: &Residue) -> bool {
    S::PACKS_FAST && residue.size <= batched::MAX_SIZE
}

/// The completions of a frame's opening.
struct Opened<'a>(&'a Frame, &'a [u8], Work<'a>);

impl Task for Opened<'_> {
    type Output = u128;

    fn run<S: Simd>(self, simd: S) -> u128 {
        let Self(frame, opening, work) = self;
        let residue = after(&frame.residue, opening);
        if frame.residue.is_classic() && !is_batched::<S>(&residue) {
            let place = |partial: Partial, row: &u8| partial.place(1 << row);
            let start = opening.iter().fold(Partial::empty(residue.size), place);
            return plain::count_in_parallel(start, work);
        }
        Completions(&residue, work).run(simd)
    }
}

struct Completions<'a>(&'a Residue, Work<'a>);

impl Task for Completions<'_> {
    type Output = u128;

    fn run<S: Simd>(self, simd: S) -> u128 {
        let Self(residue, work) = self;
        match is_batched::<S>(residue) {
            true => divide(residue, [0; 64], batched::MAX_STOPS, work, &|piece, _| {
                count_batched(simd, piece)
            }),
            false => {
                divide(residue, [0; 64], SCALAR_COLUMNS, work, &|piece, _| route::count(piece))
            }
        }
    }
}

/// Counts a board as a whole, on a kernel that the processor has.
pub(crate) fn completions(residue: &Residue, kernel: Kernel, work: Work) -> u128 {
    kernel.dispatch(Completions(residue, work)).expect("the kernel was checked")
}

fn opening_queens(residue: &Residue, opening: &[u8]) -> impl Iterator<Item = Square> {
    bits(residue.columns).zip(opening).map(|(column, &row)| Square::new(column, row.into()))
}

fn after(residue: &Residue, opening: &[u8]) -> Residue {
    opening_queens(residue, opening).fold(residue.clone(), |residue, queen| residue.with(queen))
}

/// Splits on the first free column's choices, and deeper until there are `enough`.
fn openings(residue: &Residue, enough: usize) -> Vec<Vec<u8>> {
    const COLUMNS_LEFT: usize = 14;
    let mut openings = vec![Vec::new()];
    let depth = residue.queens_left().saturating_sub(COLUMNS_LEFT).max(1);
    for column in bits(residue.columns).take(depth) {
        if openings.len() >= enough {
            break;
        }
        let longer = |opening: Vec<u8>| {
            let rows = bits(after(residue, &opening).open[column]);
            rows.map(move |row| [&opening[..], &[row as u8]].concat())
        };
        openings = openings.into_iter().flat_map(longer).collect();
    }
    openings
}

fn count_batched<S: Simd>(simd: S, residue: &Residue) -> u64 {
    if residue.queens_left() < batched::MIN_STOPS {
        return route::count(residue);
    }
    batched::count(simd, residue)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::tests::kernel_test;

    kernel_test! { fn the_batched_search_equals_the_scalar_one_at_every_width(simd: S) {
        let of_each_size = |rules| (0..=11).map(move |size| Residue { rules, ..Residue::empty(size) });
        for residue in crate::Rules::all().flat_map(of_each_size) {
            assert_eq!(count_batched(simd, &residue), tightest::count(&residue));
        }
    }}
}

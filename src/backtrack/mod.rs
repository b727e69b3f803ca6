//! The bitmask search: counting, listing and finding solutions.

mod batched;
mod frame;
mod list;
mod plain;
mod route;
mod solve;
pub(crate) mod symmetric;

pub use list::{Solutions, solutions};
pub use plain::nodes_by_depth;
pub use solve::solve;

use crate::board::{Residue, Square, bits};
use crate::simd::Simd;
use crate::work::{Work, lock};
use frame::Frame;
use plain::Partial;
use std::sync::Mutex;

/// No count of a larger empty board could finish.
pub(crate) const MAX_EMPTY_SIZE: usize = 32;
/// A batched search needs larger pieces than a scalar one, to keep its lanes full.
const BATCHED_COLUMNS: usize = 15;

/// A board's search tree, cut into chunks.
pub(crate) struct Backtrack {
    residue: Residue,
    chunks: Chunks,
}

enum Chunks {
    /// The symmetry-reduced search of an empty board.
    Frames(Vec<Frame>),
    /// Each chunk fixes the rows of the first free columns. Stored ledgers depend on the order.
    Openings(Vec<Vec<u8>>),
}

/// A chunk's solutions, and how many of them a half turn and a quarter turn fix.
#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    pub solutions: u128,
    pub half_turn: u128,
    pub quarter_turn: u128,
}

impl Backtrack {
    pub fn new(residue: &Residue, use_symmetry: bool) -> Self {
        let symmetric = residue.size >= frame::MIN_SIZE && *residue == Residue::empty(residue.size);
        let chunks = match use_symmetry && symmetric {
            true => Chunks::Frames(Frame::all(residue.size)),
            false => Chunks::Openings(openings(residue)),
        };
        Self { residue: residue.clone(), chunks }
    }

    pub fn chunks(&self) -> usize {
        match &self.chunks {
            Chunks::Frames(frames) => frames.len(),
            Chunks::Openings(openings) => openings.len(),
        }
    }

    /// Whether [`Self::census`] can sort the solutions into classes.
    pub fn has_frames(&self) -> bool {
        matches!(self.chunks, Chunks::Frames(_))
    }

    /// The board that a chunk completes, and how many times each completion counts.
    fn chunk(&self, chunk: usize) -> (Residue, u128) {
        match &self.chunks {
            Chunks::Frames(frames) => {
                (frames[chunk].residue(self.residue.size), frames[chunk].images.into())
            }
            Chunks::Openings(openings) => (after(&self.residue, &openings[chunk]), 1),
        }
    }

    pub fn count<S: Simd>(&self, simd: S, chunk: usize, work: Work) -> u128 {
        if let Chunks::Openings(openings) = &self.chunks
            && !S::PACKS_FAST
            && self.residue == Residue::empty(self.residue.size)
        {
            let place = |partial: Partial, row: &u8| partial.place(1 << row, 1);
            let start = openings[chunk].iter().fold(Partial::empty(self.residue.size), place);
            return plain::count_in_parallel(start, work);
        }
        let (residue, weight) = self.chunk(chunk);
        weight
            * match S::PACKS_FAST && residue.size <= batched::MAX_SIZE {
                true => {
                    divide(&residue, BATCHED_COLUMNS, work, &|piece| count_batched(simd, piece))
                }
                false => divide(&residue, plain::PIECE_COLUMNS as usize, work, &count_scalar),
            }
    }

    /// The same count, by trying each open square of one line at a time.
    pub fn recount(&self, chunk: usize, work: Work) -> u128 {
        let (residue, weight) = self.chunk(chunk);
        weight * divide(&residue, plain::PIECE_COLUMNS as usize, work, &solve::count)
    }

    /// Whether a chunk's frame is symmetric. In any other, each solution has eight images.
    pub fn needs_census(&self, chunk: usize) -> bool {
        matches!(&self.chunks, Chunks::Frames(frames) if frames[chunk].images < 8)
    }

    /// Visits a frame's completions, and counts each class at its canonical member.
    pub fn census(&self, chunk: usize, work: Work) -> Census {
        let Chunks::Frames(frames) = &self.chunks else { return Census::default() };
        let (frame, size) = (&frames[chunk], self.residue.size);
        let census = Mutex::new(Census::default());
        let residue = frame.residue(size);
        visit_in_parallel(&residue, &[], work, &|inside| {
            if let Some(members) = frame.class_size_if_least(inside.iter().copied(), size) {
                let (mut census, members) = (lock(&census), u128::from(members));
                census.solutions += members;
                census.half_turn += if members <= 4 { members } else { 0 };
                census.quarter_turn += if members <= 2 { members } else { 0 };
            }
        });
        *lock(&census)
    }
}

fn after(residue: &Residue, opening: &[u8]) -> Residue {
    let queens =
        bits(residue.columns).zip(opening).map(|(column, &row)| Square::new(column, row.into()));
    queens.fold(residue.clone(), |residue, queen| residue.with(queen))
}

/// Splits on the first column's choices, and deeper until a large machine has even work.
fn openings(residue: &Residue) -> Vec<Vec<u8>> {
    const ENOUGH: usize = 4096;
    const COLUMNS_LEFT: usize = 12;
    let mut openings = vec![Vec::new()];
    let depth = residue.queens_left().saturating_sub(COLUMNS_LEFT).max(1);
    for column in bits(residue.columns).take(depth) {
        if openings.len() >= ENOUGH {
            break;
        }
        let longer = |opening: &Vec<u8>| {
            let opening = opening.clone();
            bits(after(residue, &opening).open[column])
                .map(move |row| [&opening[..], &[row as u8]].concat())
        };
        openings = openings.iter().flat_map(longer).collect();
    }
    openings
}

/// Splits on the most constrained line until at most `piece_columns` are left.
/// Up to 20 of them have a factorial, and so a count, that fits a `u64`.
fn divide(
    residue: &Residue,
    piece_columns: usize,
    work: Work,
    count: &(impl Fn(&Residue) -> u64 + Sync),
) -> u128 {
    if residue.queens_left() <= piece_columns {
        return count(residue).into();
    }
    let choices: Vec<Square> = solve::tightest_line(residue).collect();
    work.sum(choices.len(), |choice, work| {
        divide(&residue.with(choices[choice]), piece_columns, work, count)
    })
}

fn count_scalar(residue: &Residue) -> u64 {
    route::count(&route::stops(residue), residue.rows, 0, 0)
}

fn count_batched<S: Simd>(simd: S, residue: &Residue) -> u64 {
    /// Smaller trees cannot fill a vector.
    const MIN_COLUMNS: usize = 7;
    if residue.queens_left() < MIN_COLUMNS {
        return count_scalar(residue);
    }
    batched::count(simd, &route::stops(residue), residue.rows)
}

fn visit_in_parallel(
    residue: &Residue,
    placed: &[Square],
    work: Work,
    found: &(impl Fn(&[Square]) + Sync),
) {
    if residue.queens_left() > plain::PIECE_COLUMNS as usize {
        let choices: Vec<Square> = solve::tightest_line(residue).collect();
        work.sum(choices.len(), |choice, work| {
            let queen = choices[choice];
            visit_in_parallel(&residue.with(queen), &[placed, &[queen]].concat(), work, found);
            0
        });
        return;
    }
    route::visit(&route::stops(residue), route::start(residue), &mut Vec::new(), &mut |rows| {
        let rest =
            bits(residue.columns).zip(rows).map(|(column, &row)| Square::new(column, row as usize));
        found(&placed.iter().copied().chain(rest).collect::<Vec<_>>());
    });
}

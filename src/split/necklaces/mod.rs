//! The scheme `necklaces-1`, for the empty board: terms that name the same cell share it.
//!
//! A color's cell stays the same when its rows alone, or its columns alone, move by two lines or
//! are mirrored about an even one. So only *anchored* rows and columns are joined.
//!
//! A chunk holds whole necklaces, so that the light tables are shared too. In a *thin* class those
//! are cheap, and a chunk holds heavy tables that can share their filtered keys instead.

mod abreast;
mod batch;
mod block;
mod budget;
mod class;
mod columns;
mod fold;
mod limits;
mod necklace;
mod pattern;
#[cfg(test)]
mod pins;
mod room;
mod rows;
mod slab;
#[cfg(test)]
mod tests;

use super::MAX_SIZE;
use super::lattice::Checkerboard;
use crate::board::Residue;
use crate::plan::Plan;
use crate::simd::Simd;
use crate::work::Work;
use batch::Spares;
use block::Block;
use class::{Bracelet, Class};
use limits::Limits;
use std::ops::Range;

/// Each family needs a line.
const MIN_SIZE: usize = 2;

/// A larger board's chunks last long enough to pay for fresh memory, and one chunk's peak must not
/// add to the next one's.
const MAX_SIZE_WITH_SPARES: usize = 25;

/// The most bunches of `b` in a chunk, since each has lists of its own. Stored ledgers depend on it.
const MAX_BUNCHES: usize = 8;

/// The row sets of a chunk that has every column set. One with fewer columns has more.
/// Stored ledgers depend on it.
///
/// A chunk's row sets share their lists, which matters most where each row set is quick. Larger
/// boards need chunks that shard evenly, and that a kill can afford to lose.
fn row_sets_per_chunk(size: usize) -> u64 {
    match size {
        ..=21 => 1024,
        22..=27 => 256,
        _ => 128,
    }
}

/// Smaller boards filter too little to pay for them, and an even board gains less than an odd one,
/// since its necklaces share more light tables. Stored ledgers depend on it.
fn has_thin_classes(size: usize) -> bool {
    size >= 25 || size == 23
}

/// The empty board's terms, cut into chunks by class, then by the rank of `a` and the bunch of `b`.
pub(crate) struct Necklaces {
    board: Checkerboard,
    classes: Vec<Class>,
    cuts: Vec<Cut>,
    spares: Spares,
}

/// The chunks that share out the necklaces of one rank of `a`, and of some bunches of `b`.
struct Cut {
    class: usize,
    a: usize,
    b: Range<usize>,
    chunks: Range<usize>,
}

impl Plan for Necklaces {
    fn suits(residue: &Residue, symmetry: bool) -> bool {
        symmetry && residue.is_classic() && (MIN_SIZE..=MAX_SIZE).contains(&residue.size)
    }

    /// On smaller boards, what is shared does not pay for sharing it.
    fn is_preferred(residue: &Residue) -> bool {
        residue.size >= 18
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        Self::with_classes(residue, Class::all(residue.size, has_thin_classes(residue.size)))
    }

    fn chunks(&self) -> usize {
        self.cuts.last().map_or(0, |cut| cut.chunks.end)
    }

    fn thirds<S: Simd>(&self, simd: S, chunk: usize, work: Work) -> u128 {
        let has_short_chunks = self.board.residue.size <= MAX_SIZE_WITH_SPARES;
        let spares = if has_short_chunks { &self.spares } else { &Spares::default() };
        3 * slab::count(simd, &self.block(chunk), &Limits::USUAL, spares, work)
    }

    fn recount_thirds(&self, chunk: usize, work: Work) -> u128 {
        3 * self.block(chunk).recount(work)
    }
}

/// The terms of one rank of `a` and some bunches of `b`, and the chunks that they deserve.
struct Share {
    a: usize,
    b: Range<usize>,
    terms: u64,
    parts: usize,
}

/// Cuts up a class. The shares come by rising terms for each chunk. Shards take turns at the
/// chunks, so then each gets some of the small and some of the large.
fn shares(class: &Class, row_sets_per_chunk: u64) -> Vec<Share> {
    let even = &class.bracelets[0];
    let column_sets = |a: usize| -> u64 {
        let sets = |family: &[Bracelet]| family.iter().map(Vec::len).sum::<usize>() as u64;
        class.columns(a).map(sets).iter().product()
    };
    let terms_per_chunk = row_sets_per_chunk * column_sets(even.len() - 1);
    let mut shares: Vec<Share> = Vec::new();
    for (a, a_sets) in even.iter().enumerate() {
        let column_sets = column_sets(a);
        for (b, b_sets) in class.bunches(a).iter().enumerate() {
            // A necklace stands for its images, and these symmetries keep both ranks.
            let by_complement = 1 + u64::from(class.is_balanced());
            let by_half_turn = 1 + u64::from(class.axis.is_even() && a == b && !class.is_thin);
            let row_sets = (a_sets.len() * b_sets.len()) as u64;
            let terms = row_sets * column_sets / (by_complement * by_half_turn);
            match shares.last_mut() {
                Some(last)
                    if last.a == a
                        && last.b.len() < MAX_BUNCHES
                        && last.terms + terms <= terms_per_chunk =>
                {
                    last.b.end += 1;
                    last.terms += terms;
                }
                _ => {
                    let parts = terms.div_ceil(terms_per_chunk).max(1) as usize;
                    shares.push(Share { a, b: b..b + 1, terms, parts });
                }
            }
        }
    }
    shares.sort_by_key(|share| share.terms / share.parts as u64);
    shares
}

impl Necklaces {
    fn with_classes(residue: &Residue, classes: Vec<Class>) -> Self {
        let mut cuts = Vec::new();
        let mut next_chunk = 0;
        for (number, class) in classes.iter().enumerate() {
            for Share { a, b, parts, .. } in shares(class, row_sets_per_chunk(residue.size)) {
                cuts.push(Cut { class: number, a, b, chunks: next_chunk..next_chunk + parts });
                next_chunk += parts;
            }
        }
        Self { board: Checkerboard::new(residue.clone()), classes, cuts, spares: Spares::default() }
    }

    fn block(&self, chunk: usize) -> Block<'_> {
        let cut = &self.cuts[self.cuts.partition_point(|cut| cut.chunks.end <= chunk)];
        let class = &self.classes[cut.class];
        let bunches = &class.bunches(cut.a)[cut.b.clone()];
        let mut all =
            Vec::from_iter(bunches.iter().flat_map(|b| necklace::necklaces(class, cut.a, b)));
        let [first, end] = [chunk, chunk + 1]
            .map(|chunk| (chunk - cut.chunks.start) * all.len() / cut.chunks.len());
        let necklaces = all.drain(first..end).collect();
        Block::new(&self.board, class, cut.a, necklaces)
    }
}

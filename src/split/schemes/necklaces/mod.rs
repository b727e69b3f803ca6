//! The scheme `necklaces-1`, for the empty board: terms that name the same cell share it.
//!
//! A color's cell stays the same when its rows alone, or its columns alone, move by two lines or
//! are mirrored about an even one. So only *anchored* rows and columns are joined.
//!
//! A chunk holds whole necklaces, so that the light tables are shared too. In a *thin* class those
//! are cheap, and a chunk holds heavy tables that can share their filtered keys instead.

mod class;
mod groups;
#[cfg(test)]
mod pins;
#[cfg(test)]
mod tests;

use super::pattern::Bracelet;
use super::{Blocks, Split};
use crate::board::Residue;
use crate::plan::Plan;
use crate::split::MAX_SIZE;
use crate::split::checkerboard::Checkerboard;
use crate::split::terms::{Column, ColumnWeights, Sharing, Terms};
use class::Class;
use std::ops::Range;

/// Each parity needs a line.
const MIN_SIZE: usize = 2;

/// The most bunches of `b` in a chunk, since each has lists of its own.
const MAX_BUNCHES: usize = 8;

/// The row sets of a chunk that has every column set. One with fewer columns has more.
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
/// since its necklaces share more light tables.
fn has_thin_classes(size: usize) -> bool {
    size >= 25 || size == 23
}

/// The empty board's terms, cut into chunks by class, then by the rank of `a` and the bunch of `b`.
pub(crate) struct Necklaces {
    board: Checkerboard,
    classes: Vec<Class>,
    blocks: Blocks,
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
        Self::cut(residue, has_thin_classes(residue.size))
    }

    fn chunks(&self) -> usize {
        self.blocks.chunks()
    }
}

impl Split for Necklaces {
    fn terms(&self, chunk: usize) -> Terms<'_> {
        let (block, part) = self.blocks.find(chunk);
        let (class, a) = (&self.classes[block.class], block.a.start);
        let bunches = &class.bunches(a)[block.b.clone()];
        let mut all = Vec::from_iter(bunches.iter().flat_map(|b| groups::of_bunch(class, a, b)));
        let [first, end] = [part, part + 1].map(|part| part * all.len() / block.chunks.len());

        let columns = class.columns(a).map(|bracelets| {
            let ranked = bracelets.iter().enumerate();
            Vec::from_iter(
                ranked.flat_map(|(rank, sets)| sets.iter().map(move |&set| Column { set, rank })),
            )
        });
        let [all_c, all_d] = &columns;
        let weight = |[c, d]: [usize; 2]| class.column_weight(a, [all_c[c].rank, all_d[d].rank]);
        let weights =
            ColumnWeights::new([all_c.len(), all_d.len()], |d| all_d[d].rank == a, weight);
        Terms {
            board: &self.board,
            groups: all.drain(first..end).collect(),
            columns,
            column_weights: vec![weights],
            sharing: if class.is_thin { Sharing::CellsAndCentralRows } else { Sharing::Cells },
        }
    }
}

/// The terms of one rank of `a` and some bunches of `b`, and the chunks that they deserve.
struct Draft {
    a: usize,
    b: Range<usize>,
    terms: u64,
    parts: usize,
}

/// Cuts a class into blocks. They come by rising terms for each chunk. Shards take turns at the
/// chunks, so then each gets some of the small and some of the large.
fn drafts(class: &Class, row_sets_per_chunk: u64) -> Vec<Draft> {
    let even = &class.bracelets[0];
    let column_sets = |a: usize| -> u64 {
        let sets = |all: &[Bracelet]| all.iter().map(Vec::len).sum::<usize>() as u64;
        class.columns(a).map(sets).iter().product()
    };
    let terms_per_chunk = row_sets_per_chunk * column_sets(even.len() - 1);
    let mut drafts: Vec<Draft> = Vec::new();
    for (a, a_sets) in even.iter().enumerate() {
        let column_sets = column_sets(a);
        for (b, b_sets) in class.bunches(a).iter().enumerate() {
            // A necklace stands for its images, and these symmetries keep both ranks.
            let by_complement = 1 + u64::from(class.is_balanced());
            let by_half_turn = 1 + u64::from(class.axis.is_even() && a == b && !class.is_thin);
            let row_sets = (a_sets.len() * b_sets.len()) as u64;
            let terms = row_sets * column_sets / (by_complement * by_half_turn);
            match drafts.last_mut() {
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
                    drafts.push(Draft { a, b: b..b + 1, terms, parts });
                }
            }
        }
    }
    drafts.sort_by_key(|draft| draft.terms / draft.parts as u64);
    drafts
}

impl Necklaces {
    /// Tests give small boards thin classes too.
    pub fn cut(residue: &Residue, has_thin_classes: bool) -> Self {
        let (classes, mut blocks) = (Class::all(residue.size, has_thin_classes), Blocks::default());
        for (number, class) in classes.iter().enumerate() {
            for Draft { a, b, parts, .. } in drafts(class, row_sets_per_chunk(residue.size)) {
                blocks.push(number, a..a + 1, b, parts);
            }
        }
        Self { board: Checkerboard::new(residue.clone()), classes, blocks }
    }
}

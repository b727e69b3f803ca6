//! What a count is: classes, ranks, weights and chunks. There are no lanes here, and no tuning.
//!
//! Stored ledgers and seeds depend on everything in this folder. To change any of it, add a scheme.

mod half_turn;
mod necklaces;
pub mod pattern;
pub(super) mod row_sets;
mod stars;

pub(crate) use half_turn::{HalfTurn, HalfTurnTerm};
pub(crate) use necklaces::Necklaces;
pub(crate) use row_sets::RowSets;
pub(crate) use stars::Stars;

use super::Terms;
use crate::plan::Plan;
use std::ops::Range;

/// A scheme whose chunks are terms of the color split.
pub(crate) trait Split: Plan {
    fn terms(&self, chunk: usize) -> Terms<'_>;

    /// Whether its row sets name their hubs.
    fn has_stars(&self) -> bool {
        false
    }
}

/// The chunks that deal out some ranks of `a` and `b` of one class.
struct Block {
    class: usize,
    a: Range<usize>,
    b: Range<usize>,
    chunks: Range<usize>,
}

/// A scheme's blocks, in the order of their chunks.
#[derive(Default)]
struct Blocks(Vec<Block>);

impl Blocks {
    fn push(&mut self, class: usize, a: Range<usize>, b: Range<usize>, chunks: usize) {
        self.0.push(Block { class, a, b, chunks: self.chunks()..self.chunks() + chunks });
    }

    fn chunks(&self) -> usize {
        self.0.last().map_or(0, |block| block.chunks.end)
    }

    /// A chunk's block, and its number there.
    fn find(&self, chunk: usize) -> (&Block, usize) {
        let block = &self.0[self.0.partition_point(|block| block.chunks.end <= chunk)];
        (block, chunk - block.chunks.start)
    }
}

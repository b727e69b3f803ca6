//! The two schemes of the backtrack engine: one tree of the whole board, or one for each frame.

use super::ending::Lister;
use super::frame::{self, Frame};
use super::tree::{Census, Tree};
use crate::Kernel;
use crate::board::Residue;
use crate::plan::Plan;
use crate::work::Work;

/// A scheme whose chunks are searches.
pub(crate) trait Search: Plan {
    /// A chunk's weighted solutions.
    fn count(&self, chunk: usize, kernel: Kernel, work: Work) -> u128;

    /// The same by plain search, for audits.
    fn recount(&self, chunk: usize, work: Work) -> u128;

    /// A chunk's solutions by symmetry, or `None` if it finds no symmetric ones itself.
    fn census(&self, _chunk: usize, _lister: Lister, _work: &mut Work) -> Option<Census> {
        None
    }
}

/// Any board, with no use of symmetry.
pub(crate) struct Openings(pub(super) Tree);

impl Plan for Openings {
    fn suits(_: &Residue, _symmetry: bool) -> bool {
        true
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        Self(Tree::new(vec![Frame::whole(residue.clone())]))
    }

    fn chunks(&self) -> usize {
        self.0.chunks()
    }
}

impl Search for Openings {
    fn count(&self, chunk: usize, kernel: Kernel, work: Work) -> u128 {
        self.0.count(chunk, kernel, work)
    }

    fn recount(&self, chunk: usize, work: Work) -> u128 {
        self.0.recount(chunk, work)
    }
}

/// The empty board, with one image in eight of each solution.
pub(crate) struct Frames(pub(super) Tree);

impl Plan for Frames {
    fn suits(residue: &Residue, symmetry: bool) -> bool {
        let has_mirrors = residue.rules.families() == 2;
        symmetry && has_mirrors && residue.size >= frame::MIN_SIZE && residue.is_empty_board()
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        Self(Tree::new(Frame::all(residue)))
    }

    fn chunks(&self) -> usize {
        self.0.chunks()
    }
}

impl Search for Frames {
    fn count(&self, chunk: usize, kernel: Kernel, work: Work) -> u128 {
        self.0.count(chunk, kernel, work)
    }

    fn recount(&self, chunk: usize, work: Work) -> u128 {
        self.0.recount(chunk, work)
    }

    /// In a frame of weight 8, which no turn maps to itself, every class has 8 members.
    fn census(&self, chunk: usize, lister: Lister, work: &mut Work) -> Option<Census> {
        let (frame, _) = self.0.chunk(chunk);
        (frame.weight < 8).then(|| self.0.census(chunk, lister, work.take()))
    }
}

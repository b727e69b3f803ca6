//! The schemes `openings-1` and `frames-1`: a search tree, cut into chunks at its first columns.

use super::frame::{self, Frame};
use crate::Square;
use crate::backtrack::Partial;
use crate::bits::bits;
use crate::board::Residue;
use crate::plan::Plan;

/// That gives even work to a large machine, and to shards.
const ENOUGH_CHUNKS: usize = 8192;

/// Any board, with no use of symmetry.
pub(crate) type Openings = Tree<false>;
/// The empty board, with one image in eight of each solution.
pub(crate) type Frames = Tree<true>;

pub(crate) struct Tree<const HAS_FRAMES: bool> {
    pub(super) frames: Vec<Frame>,
    /// A frame, and the rows of its first free columns.
    pub chunks: Vec<(usize, Vec<u8>)>,
}

impl<const HAS_FRAMES: bool> Plan for Tree<HAS_FRAMES> {
    fn suits(residue: &Residue, symmetry: bool) -> bool {
        let has_mirrors = residue.rules.families() == 2;
        !HAS_FRAMES
            || symmetry
                && has_mirrors
                && residue.size >= frame::MIN_SIZE
                && residue.is_empty_board()
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        let frames =
            if HAS_FRAMES { Frame::all(residue) } else { vec![Frame::whole(residue.clone())] };
        let mut chunks = Vec::new();
        for (number, frame) in frames.iter().enumerate() {
            let openings = openings(&frame.residue, ENOUGH_CHUNKS / frames.len());
            chunks.extend(openings.into_iter().map(|opening| (number, opening)));
        }
        Self { frames, chunks }
    }

    fn chunks(&self) -> usize {
        self.chunks.len()
    }
}

impl<const HAS_FRAMES: bool> Tree<HAS_FRAMES> {
    /// A chunk's frame, and the board whose completions it holds.
    pub fn chunk(&self, chunk: usize) -> (&Frame, Partial) {
        let (frame, opening) = &self.chunks[chunk];
        let frame = &self.frames[*frame];
        let mut start = after(&frame.residue, opening);
        frame.queens.iter().for_each(|queen| start.rows[queen.column] = queen.row as u8);
        (frame, start)
    }
}

fn after(residue: &Residue, opening: &[u8]) -> Partial {
    let queens = bits(residue.columns).zip(opening).map(|(at, &row)| Square::new(at, row.into()));
    queens.fold(Partial::bare(residue), |board, queen| board.with(queen))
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
            let rows = bits(after(residue, &opening).residue.open[column]);
            rows.map(move |row| [&opening[..], &[row as u8]].concat())
        };
        openings = openings.into_iter().flat_map(longer).collect();
    }
    openings
}

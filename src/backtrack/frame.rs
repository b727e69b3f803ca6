//! Frames: the queens on a board's border, one arrangement from each class of eight images.
//!
//! Every solution has exactly one frame, so a frame's completions stand for those of its images.
//! Stored ledgers depend on the order of the frames.

use crate::board::{Residue, Square, class_size_if_least};

/// Smaller boards have no border apart from their corners.
pub(super) const MIN_SIZE: usize = 4;

pub(super) struct Frame {
    /// Sorted. A corner queen serves two sides, which leaves three.
    pub queens: Vec<Square>,
    /// How many different images it has.
    pub images: u32,
}

impl Frame {
    /// The frames that are the least of their images, in lexicographic order of the queens in
    /// the first column, the last column, the first row and the last row.
    pub fn all(size: usize) -> Vec<Self> {
        let last = size - 1;
        let mut frames = Vec::new();
        for left in 0..size / 2 {
            // No queen of the least image is nearer to a corner than the first column's.
            let places = left.max(1)..size - left.max(1);
            let bottoms = if left == 0 { 0..1 } else { places.clone() };
            for right in places.clone() {
                for (bottom, top) in
                    bottoms.clone().flat_map(|b| places.clone().map(move |t| (b, t)))
                {
                    let sides = [(0, left), (last, right), (bottom, 0), (top, last)];
                    frames
                        .extend(Self::if_least(sides.map(|(x, y)| Square::new(x, y)).into(), size));
                }
            }
        }
        frames
    }

    fn if_least(mut queens: Vec<Square>, size: usize) -> Option<Self> {
        if queens.iter().any(|queen| queens.iter().any(|other| queen.attacks(*other))) {
            return None;
        }
        queens.sort_unstable();
        queens.dedup();
        class_size_if_least(&queens, size).map(|images| Self { queens, images })
    }

    pub fn residue(&self, size: usize) -> Residue {
        self.queens.iter().fold(Residue::empty(size), |residue, &queen| residue.with(queen))
    }

    /// The size of a completion's class, if no image with this same frame sorts before it.
    pub fn class_size_if_least(
        &self,
        inside: impl Iterator<Item = Square>,
        size: usize,
    ) -> Option<u32> {
        let mut queens: Vec<Square> = inside.chain(self.queens.iter().copied()).collect();
        queens.sort_unstable();
        let image = |of: &[Square], symmetry: usize| {
            let mut image: Vec<Square> =
                of.iter().map(|queen| queen.images(size)[symmetry]).collect();
            image.sort_unstable();
            image
        };
        let keeping_frame = (0..8).filter(|&symmetry| image(&self.queens, symmetry) == self.queens);
        let rivals: Vec<Vec<Square>> =
            keeping_frame.map(|symmetry| image(&queens, symmetry)).collect();
        let fixing = rivals.iter().filter(|&rival| *rival == queens).count() as u32;
        rivals.iter().all(|rival| *rival >= queens).then(|| 8 / fixing)
    }
}

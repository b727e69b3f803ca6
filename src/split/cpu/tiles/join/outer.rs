//! Outer placements: one color's queens in odd columns, compiled once and run on many tiles.
//!
//! ```text
//! rows, from the center:   p p p    h      s s   s s
//!                          prefix   head   two bands
//! ```
//!
//! A prefix's queens filter the inner keys. After a whole prefix, a leaf, each way to fill a
//! band gets a bitset mask. A head's mask stays in registers while its finishes run, and each
//! finish names one mask from each band.

use super::filling::Pair;
use std::ops::Range;

pub const NO_SQUARE: u8 = 0;
/// The finishes of a bundle share their second mask, so it is loaded once.
pub const BUNDLE: usize = 3;
/// A head with more finishes than this is listed several times.
pub const MAX_FINISHES: usize = 4096;

/// The leaves whose paths lie in a range. Lists with the same prefix rows have the same
/// prefixes there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stage([u64; 2]);

impl Stage {
    pub const ALL: Self = Self([0, u64::MAX]);
}

/// A whole prefix.
pub struct Leaf {
    /// The columns of its at most 12 queens, as hexadecimal digits. It rises along a list.
    pub path: u64,
    /// Its part of [`Outer::queens`].
    pub queens: Range<usize>,
    /// Its parts of [`Outer::pairs`]: the diagonals of each open square, then the squares of
    /// each filling of the first band, and of the second.
    pub pairs: [Range<usize>; 3],
    /// Its part of [`Outer::heads`].
    pub heads: Range<usize>,
    /// Its part of [`Outer::sets`].
    pub sets: Range<usize>,
}

pub struct Head {
    pub squares: Pair,
    /// Its parts of [`Outer::finishes`]: the bundled ones, and the loose ones.
    pub bundled: Range<u32>,
    pub loose: Range<u32>,
}

impl Head {
    #[inline(always)]
    pub fn finishes(&self) -> usize {
        (self.loose.end - self.bundled.start) as usize
    }
}

#[derive(Clone, Copy, Default)]
pub struct Finish {
    /// Two rows of 16 columns have at most 240 placements, so a byte names one.
    pub masks: [u8; 2],
    /// The place of the whole placement's column set: in its leaf's list if there is one, or else
    /// among those asked for.
    pub set: u16,
}

#[derive(Default)]
pub struct Outer {
    /// In the order of the search, without dead ends.
    pub leaves: Vec<Leaf>,
    /// The key of each queen of each prefix.
    pub queens: Vec<u64>,
    pub pairs: Vec<Pair>,
    pub heads: Vec<Head>,
    pub finishes: Vec<Finish>,
    /// The column sets of each leaf's finishes, each once, as places among those asked for.
    /// Empty unless [`super::Places`] lists them by leaf.
    pub sets: Vec<u16>,
    pub has_head_rows: bool,
}

impl Outer {
    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    /// Stages with so many of this list's leaves each. Together they hold all of any other list.
    pub fn stages(&self, leaves: usize) -> Vec<Stage> {
        let cuts = self.leaves.iter().step_by(leaves).skip(1).map(|leaf| leaf.path);
        let bounds = Vec::from_iter([0].into_iter().chain(cuts).chain([u64::MAX]));
        bounds.array_windows().copied().map(Stage).collect()
    }

    pub fn leaves(&self, stage @ Stage(bounds): Stage) -> &[Leaf] {
        // A search would miss the cache several times, where a whole list is soon swept.
        if stage == Stage::ALL {
            return &self.leaves;
        }
        let [first, end] = bounds.map(|path| self.leaves.partition_point(|leaf| leaf.path < path));
        &self.leaves[first..end]
    }
}

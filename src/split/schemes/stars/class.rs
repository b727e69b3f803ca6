//! A class of terms: the ranking of its sets, their weights, and the stars that cover its rows.

use super::cover::{Candidates, Star};
use crate::split::checkerboard::{Pattern, Set};
use crate::split::schemes::pattern::{Axis, Bracelet, bracelets, complement};
use std::sync::Arc;

/// The terms with the same number of white queens in odd rows.
pub struct Class {
    pub axis: Axis,
    /// White's sets of even lines by rank, and of odd lines. They serve rows and columns alike.
    pub ranks: [Vec<Bracelet>; 2],
    /// Whether the colors have as many queens. A rank then holds its sets' complements too.
    is_balanced: bool,
    /// For each rank of `c`, the stars of black's even rows, and of white's odd ones.
    pub stars: Vec<[Arc<[Star]>; 2]>,
}

impl Class {
    /// By rising number of white queens. On an even board a mirror swaps the colors, so the
    /// classes where white is light are left out.
    pub fn all(size: usize) -> Vec<Self> {
        let axis = Axis::new(size);
        let counted = if axis.is_even() { size.div_ceil(4) } else { 0 }..=size / 2;
        counted.map(|odd| Self::new(axis, [odd + size % 2, odd])).collect()
    }

    fn new(axis: Axis, members: [usize; 2]) -> Self {
        let is_balanced = axis.is_even() && 2 * members[0] == axis.widths[0];
        let mut ranks = [0, 1].map(|it| bracelets(axis.widths[it], members[it], is_balanced));
        let black = Candidates::new(axis, 0, axis.widths[0] - members[0]);
        let white = Candidates::new(axis, 1, members[1]);
        let every_b: Arc<[Star]> = white.cover(ranks[1].concat()).into();
        if axis.is_even() {
            // Ranked star by star, the sets up to any rank fill all their stars but the last.
            let order = Vec::from_iter(every_b.iter().flat_map(|star| &star.members));
            ranks[1].sort_by_cached_key(|sets| order.iter().position(|b| sets.contains(b)));
            ranks[0] = ranks[1].clone();
        }
        let stars = |top: usize| {
            let all = ranks[0][..=top].concat();
            let white =
                if axis.is_even() { white.cover(all.clone()).into() } else { every_b.clone() };
            let own = all.into_iter().map(|a| complement(a, axis.widths[0]));
            [if is_balanced { white.clone() } else { black.cover(own).into() }, white]
        };
        Self { axis, stars: (0..ranks[0].len()).map(stars).collect(), ranks, is_balanced }
    }

    /// The sets of `c` that count at this rank: one bracelet. A change of colors gives the other's terms.
    pub fn all_c(&self, top: usize) -> Vec<Set> {
        let sets = &self.ranks[0][top];
        let is_first = |set: &Set| self.axis.around([sets[0], 0]).any(|image| image[0] == *set);
        sets.iter().copied().filter(|set| !self.is_balanced || is_first(set)).collect()
    }

    /// Whether a change of colors keeps the bracelet of `c`. It then swaps a black star with a white
    /// one, so only the pairs count where black's comes no later.
    pub fn swaps_stars(&self, top: usize) -> bool {
        self.is_balanced && self.all_c(top).len() == self.ranks[0][top].len()
    }

    /// The ranks of `d` that count.
    pub fn all_d(&self, top: usize) -> &[Bracelet] {
        if self.axis.is_even() { &self.ranks[1][..=top] } else { &self.ranks[1] }
    }

    /// The terms that one with these rows stands for, by a transposition.
    pub fn row_weight(&self, top: usize, [a, b]: Pattern) -> u32 {
        let ranks_with_c = |set: Set| self.ranks[0][top].binary_search(&set).is_ok();
        2 - u32::from(ranks_with_c(a) || self.axis.is_even() && ranks_with_c(b))
    }

    /// The same by a half turn, which swaps `c` and `d` on an even board.
    pub fn column_weight(&self, top: usize, rank_of_d: usize) -> u16 {
        1 + u16::from(self.axis.is_even() && rank_of_d < top)
    }
}

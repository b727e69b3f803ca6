//! Classes of terms, and the ranking of their sets.

use crate::split::checkerboard::{Color, Set};
use crate::split::schemes::pattern::{Axis, Bracelet, bracelets, from_center};
use std::borrow::Cow;

/// The least surplus of a thin class.
const THIN_SURPLUS: usize = 3;

/// The sets of `b` in a bunch of a thin class.
const BUNCH: usize = 16;

/// The most ranks of `a` in a thin class where black is heavy. Fewer would tie too often.
const COARSE_RANKS: usize = 9;

/// The terms with the same number of white queens in odd rows.
pub struct Class {
    pub axis: Axis,
    /// White's sets of even lines by rank, and of odd lines. They serve rows and columns alike.
    /// Where ranks are coarse, each is several bracelets, one after another.
    pub bracelets: [Vec<Bracelet>; 2],
    pub heavy: Color,
    /// How many more queens the heavy color has.
    surplus: usize,
    /// Whether filtering the heavy color's keys costs more than filling the light color's tables.
    /// Its chunks then hold heavy tables with the same central rows, and not whole necklaces.
    pub is_thin: bool,
    /// In a thin class, the sets of `b` with their ranks, in the order of [`from_center`].
    by_center: Vec<(Set, usize)>,
}

impl Class {
    /// By rising number of white queens. On an even board a mirror swaps the colors, so the
    /// classes where white is light are left out.
    pub fn all(size: usize, has_thin: bool) -> Vec<Self> {
        let axis = Axis::new(size);
        let counted = if axis.is_even() { size.div_ceil(4) } else { 0 }..=size / 2;
        counted.map(|odd| Self::new(axis, [odd + size % 2, odd], has_thin)).collect()
    }

    fn new(axis: Axis, members: [usize; 2], has_thin: bool) -> Self {
        let [size, white] = [axis.widths, members].map(|[even, odd]| even + odd);
        let heavy = if 2 * white >= size { Color::White } else { Color::Black };
        let surplus = (2 * white).abs_diff(size);
        let is_thin = has_thin && surplus >= THIN_SURPLUS;
        let [mut even, odd] =
            [0, 1].map(|parity| bracelets(axis.widths[parity], members[parity], surplus == 0));
        if is_thin && heavy == Color::Black {
            // Black's outer rows are even, and one bracelet has too few with the same center.
            even = even.chunks(even.len().div_ceil(COARSE_RANKS)).map(<[_]>::concat).collect();
        }
        let ranked =
            odd.iter().zip(0..).flat_map(|(sets, rank)| sets.iter().map(move |&b| (b, rank)));
        let mut by_center = Vec::from_iter(ranked.filter(|_| is_thin));
        by_center.sort_by_cached_key(|&(b, _)| from_center(b, axis.widths[1]));
        Self { axis, bracelets: [even, odd], heavy, surplus, is_thin, by_center }
    }

    /// Whether the colors have as many queens. A bracelet then holds its sets' complements too.
    pub fn is_balanced(&self) -> bool {
        self.surplus == 0
    }

    /// The bracelets of `c` and of `d` that count beside an `a` of this rank.
    pub fn columns(&self, rank: usize) -> [&[Bracelet]; 2] {
        let [even, odd] = &self.bracelets;
        [&even[..=rank], if self.axis.is_even() { &odd[..=rank] } else { odd }]
    }

    /// The sets of `b` that count beside an `a` of this rank, in the *bunches* that chunks are cut
    /// by. Those are bracelets, or in a thin class sets with much the same central rows.
    pub fn bunches(&self, rank: usize) -> Cow<'_, [Vec<Set>]> {
        let [_, bracelets] = self.columns(rank);
        if !self.is_thin {
            return bracelets.into();
        }
        let counted = self.by_center.iter().filter(|&&(_, rank)| rank < bracelets.len());
        Vec::from_iter(counted.map(|&(b, _)| b)).chunks(BUNCH).map(Vec::from).collect()
    }

    /// A term also stands for its transpose, unless its columns rank as high as its rows.
    pub fn column_weight(&self, rank_of_a: usize, [c, d]: [usize; 2]) -> u16 {
        let ties = c == rank_of_a || self.axis.is_even() && d == rank_of_a;
        if ties { 1 } else { 2 }
    }
}

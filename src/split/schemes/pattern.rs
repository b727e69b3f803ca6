//! One color's rows or its columns, and the moves that leave that color's cells unchanged.
//!
//! These decide which row sets a chunk holds, so stored ledgers depend on all of it.

use crate::bits::low_bits;
use crate::split::checkerboard::{Color, INNER, OUTER, Pattern, Set};

/// The rows of an empty board, or its columns.
#[derive(Clone, Copy)]
pub struct Axis {
    /// The number of even lines, and of odd ones.
    pub widths: [usize; 2],
}

pub fn reversed(set: Set, width: usize) -> Set {
    set.reverse_bits().unbounded_shr(Set::BITS - width as u32)
}

/// Moves each line up one place among those of its parity. The last wraps around.
pub fn rotated(set: Set, width: usize) -> Set {
    (set << 1 | set >> (width - 1)) & low_bits(width) as Set
}

pub fn complement(set: Set, width: usize) -> Set {
    set ^ low_bits(width) as Set
}

/// A set's lines from the center outward, as the bits of a number from the highest down.
/// In the order of these numbers, sets with the same central lines lie together.
pub fn from_center(set: Set, width: usize) -> Set {
    let from_edge =
        (0..width).map(|step| if step % 2 == 0 { width - 1 - step / 2 } else { step / 2 });
    from_edge.enumerate().fold(0, |number, (bit, line)| number | (set >> line & 1) << bit)
}

/// Moves a set as low as it goes.
pub fn shape(set: Set) -> Set {
    set.unbounded_shr(set.trailing_zeros())
}

pub fn mirrored_shape(set: Set) -> Set {
    shape(set.reverse_bits())
}

impl Axis {
    pub fn new(size: usize) -> Self {
        Self { widths: [size.div_ceil(2), size / 2] }
    }

    pub fn is_even(self) -> bool {
        self.widths[0] == self.widths[1]
    }

    pub fn has_last(self, parity: usize, set: Set) -> bool {
        set >> (self.widths[parity] - 1) != 0
    }

    /// The lines that a color has, given white's.
    pub fn own(self, color: Color, white: Pattern) -> Pattern {
        match color {
            Color::White => white,
            Color::Black => [0, 1].map(|parity| complement(white[parity], self.widths[parity])),
        }
    }

    /// Moves the lines up, two at a time, as far as they go.
    #[inline]
    pub fn highest(self, pattern: Pattern) -> Pattern {
        let at_the_top =
            |parity: usize| pattern[parity] << (Set::BITS as usize - self.widths[parity]);
        let room = (at_the_top(0) | at_the_top(1)).leading_zeros();
        pattern.map(|set| set.unbounded_shl(room))
    }

    /// The mirror image about an even line, as low as it goes. A pattern that spans all of an
    /// even board has none that fits.
    #[inline]
    pub fn mirrored(self, pattern: Pattern) -> Option<Pattern> {
        let [even, odd] = self.highest(pattern);
        let [even_width, odd_width] = self.widths;
        if !self.is_even() {
            return Some([reversed(even, even_width), reversed(odd, odd_width)]);
        }
        // The last line is odd, so its image would lie below line 0. Then all must move up.
        let [even, odd] = [even, odd].map(|set| reversed(set, even_width));
        match odd % 2 {
            0 => Some([even, odd >> 1]),
            _ => (!self.has_last(0, even)).then_some([even << 1, odd]),
        }
    }

    /// Mirrors the lines about an even one. On an even board the last line wraps around to itself.
    pub fn flipped(self, [even, odd]: Pattern) -> Pattern {
        let odd = if self.is_even() { rotated(odd, self.widths[1]) } else { odd };
        [reversed(even, self.widths[0]), reversed(odd, self.widths[1])]
    }

    /// A pattern and its flip. On an even board the lines lie on a circle, and each turn of that by two
    /// lines follows. The order is the same for every pattern.
    pub fn around(self, pattern: Pattern) -> impl Iterator<Item = Pattern> {
        let turn = move |pattern: &Pattern| Some(pattern.map(|set| rotated(set, self.widths[0])));
        let turns = if self.is_even() { self.widths[0] } else { 1 };
        let turned = std::iter::successors(Some(pattern), turn).take(turns);
        turned.flat_map(move |pattern| [pattern, self.flipped(pattern)])
    }

    /// A pattern and its mirror image, each at either end of the board. All have the same cells,
    /// and all have this same set of images.
    pub fn images(self, pattern: Pattern) -> impl Iterator<Item = Pattern> {
        let both = [Some(pattern), self.mirrored(pattern)].into_iter().flatten();
        both.flat_map(move |pattern| [lowest(pattern), self.highest(pattern)])
    }

    /// The images, and every move between them. Some may come more than once.
    pub fn moves_and_mirrors(self, pattern: Pattern) -> impl Iterator<Item = Pattern> {
        let down = |&[even, odd]: &Pattern| {
            ((even | odd).trailing_zeros() % Set::BITS > 0).then_some([even >> 1, odd >> 1])
        };
        self.images(pattern).flat_map(move |image| std::iter::successors(Some(image), down))
    }

    /// The one image of a color's rows that stands for all. It has the least inner rows, which
    /// leaves few different ones, and tables with the same inner rows share work.
    pub fn anchored(self, color: Color, rows: Pattern) -> Pattern {
        let [inner, outer] = [INNER, OUTER].map(|parity| color.row_parity(parity));
        let least = self.images(rows).min_by_key(|image| (image[inner], image[outer]));
        least.expect("a pattern fits on its own board")
    }
}

/// Moves the lines down, two at a time, as far as they go.
#[inline]
pub fn lowest(pattern: Pattern) -> Pattern {
    let room = (pattern[0] | pattern[1]).trailing_zeros();
    pattern.map(|set| set.unbounded_shr(room))
}

/// The sets that rotation and reversal make of one set, in rising order.
pub type Bracelet = Vec<Set>;

/// In the order of their least sets.
pub fn bracelets(width: usize, members: usize, with_complements: bool) -> Vec<Bracelet> {
    let mut seen = vec![false; 1 << width];
    let mut all = Vec::new();
    for least in (0..=complement(0, width)).filter(|set| set.count_ones() as usize == members) {
        if seen[usize::from(least)] {
            continue;
        }
        let rotations = std::iter::successors(Some(least), |&set| Some(rotated(set, width)));
        let mut sets: Bracelet =
            rotations.take(width).flat_map(|set| [set, reversed(set, width)]).collect();
        if with_complements {
            sets = sets.into_iter().flat_map(|set| [set, complement(set, width)]).collect();
        }
        sets.sort_unstable();
        sets.dedup();
        for &set in &sets {
            seen[usize::from(set)] = true;
        }
        all.push(sets);
    }
    all
}

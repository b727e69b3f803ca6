//! Classes of terms, the ranking of their sets, and the weights that symmetry gives them.
//!
//! A term is four ranks: `a` for white's even rows, `b` its odd rows, `c` its even columns and
//! `d` its odd columns.

use crate::bits::EVEN;
use crate::board::Residue;
use crate::split::checkerboard::{Checkerboard, Lines, Set};
use crate::split::schemes::pattern::reversed;
use std::ops::Range;

/// Which symmetries cut the terms down. `docs/algorithm.md` derives the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    None,
    /// An odd board that equals its mirror image.
    Mirror,
    EmptyEven,
    EmptyOdd,
    /// Semiqueens have only the half turn and the two transpositions.
    SemiEven,
    SemiOdd,
}

impl Symmetry {
    pub fn of(residue: &Residue) -> Self {
        let odd = residue.size % 2 == 1;
        let has_mirrors = residue.rules.families() == 2;
        match (residue.size >= 2 && residue.is_empty_board(), has_mirrors, odd) {
            (true, true, true) => Self::EmptyOdd,
            (true, true, false) => Self::EmptyEven,
            (true, false, true) => Self::SemiOdd,
            (true, false, false) => Self::SemiEven,
            (false, true, true) if residue.is_own_mirror_image() => Self::Mirror,
            _ => Self::None,
        }
    }

    /// Its members, as places in [`Square::images`](crate::Square).
    pub fn members(self) -> &'static [usize] {
        match self {
            Self::None => &[0],
            Self::Mirror => &[0, 5],
            Self::SemiEven | Self::SemiOdd => &[0, 2, 4, 6],
            Self::EmptyEven | Self::EmptyOdd => &[0, 1, 2, 3, 4, 5, 6, 7],
        }
    }

    /// Whether it permutes the four sets of a term.
    fn permutes(self) -> bool {
        matches!(self, Self::EmptyEven | Self::SemiEven)
    }
}

/// The terms with the same number of white queens in odd rows.
pub struct Class {
    /// White's sets by rank: `a` and `b`.
    pub rows: [Vec<Set>; 2],
    /// White's sets by rank: `c` and `d`.
    pub columns: [Vec<Set>; 2],
    symmetry: Symmetry,
    /// Whether both colors have as many queens, on an empty even board. A symmetry that swaps the
    /// colors then stays inside the class, so a set counts as equal in rank to its complement.
    /// The complement of the i-th set from the start of a list is the i-th from its end.
    balanced: bool,
    even_width: usize,
}

/// The ranks that go with one `a`.
pub struct Span {
    pub b: Range<usize>,
    pub c: Range<usize>,
    pub d: Range<usize>,
}

/// The sets of some lines that white can have, by size, each size in order of spread.
fn ranked_sets(
    board: &Checkerboard,
    lines: &Lines,
    parity: usize,
    residue: &Residue,
) -> Vec<Vec<Set>> {
    let white = EVEN << parity;
    let may_be_white = lines.select(|at| residue.open[at] & white != 0);
    let must_be_white = lines.select(|at| residue.open[at] & !white == 0);
    let mut by_size = vec![Vec::new(); lines.len() + 1];
    for set in 0..=lines.all() {
        if set & !may_be_white == 0 && must_be_white & !set == 0 {
            by_size[set.count_ones() as usize].push(set);
        }
    }
    for sets in &mut by_size {
        sets.sort_by_cached_key(|&set| (board.spread(lines, set), set));
    }
    by_size
}

impl Class {
    /// The classes that have terms, by rising number of white queens.
    pub fn all(board: &Checkerboard, symmetry: Symmetry) -> Vec<Self> {
        let by_rows = board.residue.transposed();
        let [a, b] = [0, 1].map(|p| ranked_sets(board, &board.rows[p], p, &by_rows));
        let [c, d] = [0, 1].map(|p| ranked_sets(board, &board.columns[p], p, &board.residue));
        let class = |odd: usize| {
            // Black pairs the remaining even rows with the remaining odd columns.
            let even = (odd + board.rows[0].len()).checked_sub(board.columns[1].len())?;
            let lead = (2 * (even + odd)).cmp(&board.residue.queens_left());
            let class = Self {
                rows: [a.get(even)?.clone(), b.get(odd)?.clone()],
                columns: [c.get(even)?.clone(), d.get(odd)?.clone()],
                symmetry,
                balanced: symmetry == Symmetry::EmptyEven && lead.is_eq(),
                even_width: board.columns[0].len(),
            };
            let mirrored_away = symmetry == Symmetry::EmptyEven && lead.is_lt();
            let has_terms = class.rows.iter().chain(&class.columns).all(|sets| !sets.is_empty());
            (has_terms && !mirrored_away).then(|| class.reduced())
        };
        (0..b.len()).filter_map(class).collect()
    }

    /// Drops the sets whose mirror images count for them, or orders `b` and `d` to match `a`.
    fn reduced(mut self) -> Self {
        let width = self.even_width;
        let is_least = |set: &Set| *set <= reversed(*set, width);
        match self.symmetry {
            Symmetry::None => {}
            Symmetry::Mirror => self.columns[0].retain(is_least),
            Symmetry::EmptyOdd => {
                self.rows[0].retain(is_least);
                self.columns[0].retain(is_least);
            }
            Symmetry::SemiOdd => {
                self.rows[0].retain(is_least);
                self.columns[0] =
                    self.rows[0].iter().flat_map(|&set| [reversed(set, width), set]).collect();
                self.columns[0].dedup();
            }
            Symmetry::EmptyEven | Symmetry::SemiEven => {
                self.rows[1] = self.rows[0].iter().map(|&set| reversed(set, width)).collect();
                self.columns[1].clone_from(&self.rows[1]);
            }
        }
        self
    }

    /// In a balanced class, the upper half of the sets stands for their complements too.
    pub fn counted_a(&self) -> Range<usize> {
        let sets = self.rows[0].len();
        (if self.balanced { sets / 2 } else { 0 })..sets
    }

    /// The ranks that count beside this `a`. A higher `a` never has fewer.
    pub fn span(&self, a: usize) -> Span {
        let [b, c, d] =
            [&self.rows[1], &self.columns[0], &self.columns[1]].map(|sets| 0..sets.len());
        let up_to_a = (if self.balanced { c.end - 1 - a } else { 0 })..a + 1;
        match self.symmetry {
            Symmetry::None | Symmetry::Mirror => Span { b, c, d },
            Symmetry::EmptyOdd => Span { b, c: up_to_a, d },
            Symmetry::SemiOdd => {
                let own = self.columns[0].iter().position(|&set| set == self.rows[0][a]);
                Span { b, c: 0..own.map_or(0, |own| own + 1), d }
            }
            Symmetry::EmptyEven | Symmetry::SemiEven => {
                Span { b: up_to_a.clone(), c: up_to_a.clone(), d: up_to_a }
            }
        }
    }

    /// Whether a set of `b`, `c` or `d` ranks as high as `a`. A symmetry then maps the term to
    /// another that also counts, so the two must halve their weight.
    pub fn ties(&self, a: usize, rank: usize) -> bool {
        let opposite = self.balanced && a + rank + 1 == self.rows[0].len();
        self.symmetry.permutes() && (rank == a || opposite)
    }

    /// The thirds that a weight of 1 stands for.
    pub fn unit(&self) -> u32 {
        match self.symmetry {
            Symmetry::EmptyEven => 2,
            Symmetry::SemiEven => 1,
            _ => 3,
        }
    }

    /// The weight of a term inside the span of `a`.
    #[inline(always)]
    pub fn weight(&self, [a, b, c]: [usize; 3], d_ties: bool) -> u16 {
        let images = |set: Set| 1 + u16::from(set != reversed(set, self.even_width));
        match self.symmetry {
            Symmetry::None => 1,
            Symmetry::Mirror => images(self.columns[0][c]),
            Symmetry::EmptyOdd => {
                images(self.rows[0][a]) * images(self.columns[0][c]) * (1 + u16::from(c < a))
            }
            Symmetry::SemiOdd => {
                let (own, other) = (self.rows[0][a], self.columns[0][c]);
                images(own)
                    * (1 + u16::from(own != other && own != reversed(other, self.even_width)))
            }
            Symmetry::EmptyEven | Symmetry::SemiEven => {
                let ties = [self.ties(a, b), self.ties(a, c), d_ties].map(usize::from);
                // The symmetries over the number of sets with the highest rank, in twelfths of them.
                [12, 6, 4, 3][ties.iter().sum::<usize>()]
            }
        }
    }
}

//! A weighted sum of terms, as data: what a scheme hands to a back end.

use super::checkerboard::{Checkerboard, Color, Pattern, Set};
use crate::Random;
use std::borrow::Cow;
use std::ops::Range;

/// Some row sets by some column sets, all of one class. Its value is the sum of W · B · weight.
#[derive(Clone)]
pub struct Terms<'a> {
    pub board: &'a Checkerboard,
    pub groups: Vec<RowGroup>,
    /// White's sets of `c`, and of `d`. Neither list is empty.
    pub columns: [Vec<Column>; 2],
    pub column_weights: Vec<ColumnWeights>,
    pub sharing: Sharing,
}

/// Row sets that weigh the same. Where cells are shared, they have tables in common.
#[derive(Clone)]
pub struct RowGroup {
    /// White's rows.
    pub row_sets: Vec<Pattern>,
    /// In thirds, so that 8/3 is whole.
    pub weight: u32,
    /// Its place in [`Terms::column_weights`]. A term's weight is the product of the two.
    pub column_weights: usize,
    /// In a star, the outer rows that its first row set has in common with the groups beside it: black's
    /// even ones, and white's odd ones. The other row sets are images of the first.
    pub hubs: Option<Pattern>,
}

#[derive(Clone, Copy)]
pub struct Column {
    pub set: Set,
    /// Sets of one rank lie together and are never parted, since they share cells.
    pub rank: usize,
}

/// What a back end may work out once for several terms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Nothing,
    /// The board is empty, and each rank holds the moves and mirror images of its sets. Those have
    /// the same cells. There is one [`ColumnWeights`], of 1 and 2.
    Cells,
    /// That, and in this thin class many heavy tables have the same central rows.
    CellsAndCentralRows,
}

/// A weight for each `c` and `d`, by their places. Many sets of `d` have the same ones.
#[derive(Clone)]
pub struct ColumnWeights {
    /// For each kind of `d`, a weight for each `c`.
    pub by_kind: Vec<Vec<u16>>,
    pub kind_of_d: Vec<u8>,
    /// Outside these places of `c` and `d` every weight is 0.
    pub support: [Range<usize>; 2],
}

/// The least range that holds every place below `end` that passes the test.
pub fn hull(end: usize, test: impl Fn(usize) -> bool) -> Range<usize> {
    let ends = (0..end).position(&test).zip((0..end).rposition(&test));
    ends.map_or(0..0, |(first, last)| first..last + 1)
}

/// The part of `range` that lies in `other`. It may be empty.
pub fn overlap(range: &Range<usize>, other: &Range<usize>) -> Range<usize> {
    let start = range.start.max(other.start);
    start..range.end.min(other.end).max(start)
}

impl ColumnWeights {
    /// For so many sets of `c` and of `d`. Sets of `d` of one `kind` must weigh the same.
    pub fn new<K: PartialEq>(
        [all_c, all_d]: [usize; 2],
        kind: impl Fn(usize) -> K,
        weight: impl Fn([usize; 2]) -> u16,
    ) -> Self {
        let (mut kinds, mut by_kind) = (Vec::new(), Vec::<Vec<u16>>::new());
        let kind_of_d = Vec::from_iter((0..all_d).map(|d| {
            let own = kind(d);
            kinds.iter().position(|other| *other == own).unwrap_or_else(|| {
                kinds.push(own);
                by_kind.push((0..all_c).map(|c| weight([c, d])).collect());
                kinds.len() - 1
            }) as u8
        }));
        let counts = Vec::from_iter(by_kind.iter().map(|by_c| by_c.iter().any(|&it| it > 0)));
        let support = [
            hull(all_c, |c| by_kind.iter().any(|by_c| by_c[c] > 0)),
            hull(all_d, |d| counts[usize::from(kind_of_d[d])]),
        ];
        Self { by_kind, kind_of_d, support }
    }

    #[inline]
    pub fn get(&self, [c, d]: [usize; 2]) -> u16 {
        self.by_kind[usize::from(self.kind_of_d[d])][c]
    }
}

impl Terms<'_> {
    fn white_queens(&self) -> usize {
        self.columns.iter().map(|sets| sets[0].set.count_ones() as usize).sum()
    }

    /// The color with more queens.
    pub fn heavy(&self) -> Color {
        let is_white = 2 * self.white_queens() >= self.board.residue.queens_left();
        if is_white { Color::White } else { Color::Black }
    }

    /// How many more queens that color has.
    pub fn surplus(&self) -> usize {
        (2 * self.white_queens()).abs_diff(self.board.residue.queens_left())
    }

    pub fn shares_cells(&self) -> bool {
        self.sharing != Sharing::Nothing
    }

    /// A color's own column sets of one parity, in order.
    pub fn own_sets(&self, color: Color, parity: usize) -> Vec<Set> {
        let own = |column: &Column| self.board.columns[parity].own(color, column.set);
        self.columns[parity].iter().map(own).collect()
    }

    /// The terms whose `c` and `d` have these places.
    pub fn within(&self, [c, d]: [Range<usize>; 2]) -> Cow<'_, Self> {
        if [c.len(), d.len()] == self.columns.each_ref().map(Vec::len) {
            return Cow::Borrowed(self);
        }
        let part = |weights: &ColumnWeights| {
            let kind = |place: usize| weights.kind_of_d[d.start + place];
            let weight = |[x, y]: [usize; 2]| weights.get([c.start + x, d.start + y]);
            ColumnWeights::new([c.len(), d.len()], kind, weight)
        };
        Cow::Owned(Self {
            groups: self.groups.clone(),
            columns: [self.columns[0][c.clone()].into(), self.columns[1][d.clone()].into()],
            column_weights: self.column_weights.iter().map(part).collect(),
            ..*self
        })
    }

    /// The places of all its sets of `c` and of `d`.
    pub fn places(&self) -> [Range<usize>; 2] {
        self.columns.each_ref().map(|sets| 0..sets.len())
    }

    /// The first place with the rank of this one. The end stays the end.
    fn start_of_rank(&self, parity: usize, place: usize) -> usize {
        let sets = &self.columns[parity];
        sets.get(place).map_or(sets.len(), |own| sets.partition_point(|it| it.rank < own.rank))
    }

    /// Cuts the columns of one parity into at most so many parts of about equal size.
    pub fn cut(&self, parity: usize, parts: usize) -> Vec<[Range<usize>; 2]> {
        let sets = self.columns[parity].len();
        let parts = parts.min(sets);
        let mut bounds =
            Vec::from_iter((0..=parts).map(|part| self.start_of_rank(parity, part * sets / parts)));
        bounds.dedup();
        let part = |&[first, end]: &[usize; 2]| {
            let mut places = self.places();
            places[parity] = first..end;
            places
        };
        bounds.array_windows().map(part).collect()
    }

    /// A random piece: up to so many row sets in a row, by about so many sets of `c` and of `d`.
    pub fn piece(&self, random: &mut Random, row_sets: usize, sets: [usize; 2]) -> Self {
        let first = random.below(self.groups.len().max(1));
        let mut left = row_sets;
        let groups = Vec::from_iter(self.groups[first..].iter().cloned().map_while(|mut group| {
            group.row_sets.truncate(left);
            left -= group.row_sets.len();
            (!group.row_sets.is_empty()).then_some(group)
        }));
        let places = [0, 1].map(|parity| {
            let parts = self.cut(parity, self.columns[parity].len().div_ceil(sets[parity]));
            parts[random.below(parts.len())][parity].clone()
        });
        Self { groups, ..self.within(places).into_owned() }
    }
}

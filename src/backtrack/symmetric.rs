//! Solutions that a half turn leaves unchanged, and the slow searches that audit either turn.

use crate::bits::{bits, low_bits};
use crate::board::Residue;
use crate::rules::{Rule, Scalar, with_rule};
use crate::work::Work;
use crate::{Square, Turn};
use std::cmp::Ordering;

/// A search of this many pairs of queens is short, and its count fits a `u64`.
const PIECE_STEPS: usize = 9;

/// The right half of a board, filled from the center outward. Each queen brings her twin.
#[derive(Clone, Copy)]
struct HalfTurn {
    size: usize,
    column: usize,
    free_rows: u64,
    rising: u64,
    falling: u64,
    /// The rows that are leapt to, in this column and the next.
    leapt: [u64; 2],
}

impl HalfTurn {
    fn twin(&self, line: usize) -> usize {
        self.size - 1 - line
    }

    /// A queen on a long diagonal or in the middle row would attack her twin. An odd board has a
    /// queen in its center.
    fn never_open<R: Rule>(size: usize, column: usize) -> u64 {
        let center = (size as u64 % 2) << (size / 2);
        1 << column
            | 1 << (size - 1 - column)
            | center
            | R::leaps(Scalar, center, (column - size / 2) as u32)
    }

    fn place<R: Rule>(&self, row: usize) -> Self {
        let (queen, twin) = (1u64 << row, 1u64 << self.twin(row));
        let distance = self.column - self.twin(self.column);
        let leaps = R::leaps(Scalar, queen, 1) | R::leaps(Scalar, twin, distance as u32 + 1);
        Self {
            size: self.size,
            leapt: if R::LEAPS {
                [self.leapt[1] | leaps, R::leaps(Scalar, queen, 2)]
            } else {
                [0; 2]
            },
            column: self.column + 1,
            free_rows: self.free_rows ^ queen ^ twin,
            rising: (self.rising | queen | twin << distance) << 1,
            falling: (self.falling | queen | twin >> distance) >> 1,
        }
    }

    /// `open` has the rows that each column from this one may use.
    fn choices(&self, open: &[u64]) -> u64 {
        self.free_rows & !(self.rising | self.falling | self.leapt[0]) & open[0]
    }

    fn count<R: Rule>(&self, open: &[u64]) -> u64 {
        if open.len() == 1 {
            return self.choices(open).count_ones().into();
        }
        let children = bits(self.choices(open)).map(|row| self.place::<R>(row));
        children
            .filter(|child| child.choices(&open[1..]) != 0)
            .map(|child| child.count::<R>(&open[1..]))
            .sum()
    }

    fn count_in_parallel<R: Rule>(&self, open: &[u64], work: Work) -> u128 {
        if open.len() <= PIECE_STEPS {
            return self.count::<R>(open).into();
        }
        let rows: Vec<usize> = bits(self.choices(open)).collect();
        work.sum(rows.len(), |choice, work| {
            self.place::<R>(rows[choice]).count_in_parallel::<R>(&open[1..], work)
        })
    }
}

/// The pieces of [`half_turn_part`]. Stored ledgers depend on their order.
pub(crate) fn half_turn_parts(size: usize) -> usize {
    (size / 2).pow(2).max(1)
}

/// The row of the innermost column's queen, the column of the innermost row's, and how many
/// images each such solution stands for.
///
/// Take the innermost column right of the center, and the innermost row above it. A mirror
/// puts that column's queen above the center, and a transposition puts her no further out than
/// that row's queen. A part fixes how far out each of the two stands.
fn part_lines(size: usize, part: usize) -> (usize, usize, u128) {
    let (half, first) = (size / 2, size.div_ceil(2));
    let (row, column) = (first + part / half, first + part % half);
    let images = match column.cmp(&row) {
        Ordering::Less => 0,
        Ordering::Equal => 2,
        Ordering::Greater => 4,
    };
    (row, column, images)
}

/// The same as [`half_turn_part`], by a search that shares nothing with it.
pub(super) fn recount_half_turn_part(empty: &Residue, part: usize, work: Work) -> u128 {
    let size = empty.size;
    if size < 2 {
        return 1;
    }
    let (first, (row, column, images)) = (size.div_ceil(2), part_lines(size, part));
    let opened = with_images(empty, Square::new(first, row), Turn::Half);
    let place = |row: usize| with_images(opened.as_ref()?, Square::new(column, row), Turn::Half);
    let starts = Vec::from_iter([first, size / 2 - 1].into_iter().filter_map(place));
    let starts = if images > 0 { &starts[..] } else { &[] };
    images * work.sum(starts.len(), |start, work| by_search(&starts[start], Turn::Half, work))
}

/// Part of the solutions fixed by a half turn.
pub(super) fn half_turn_part(empty: &Residue, part: usize, work: Work) -> u128 {
    with_rule!(empty.rules, R => part_under::<R>(empty.size, part, work))
}

fn part_under<R: Rule>(size: usize, part: usize, work: Work) -> u128 {
    if size < 2 {
        return 1;
    }
    let (half, first, (row, column, images)) = (size / 2, size.div_ceil(2), part_lines(size, part));
    if row == first || images == 0 {
        return 0;
    }
    let innermost_rows = 1 << first | 1 << (half - 1);
    let open = (first..size).map(|at| {
        let allowed = match at {
            _ if at == first => 1 << row,
            _ if at == column => innermost_rows,
            _ => !innermost_rows,
        };
        allowed & !HalfTurn::never_open::<R>(size, at)
    });
    let start = HalfTurn {
        size,
        column: first,
        free_rows: low_bits(size),
        rising: 0,
        falling: 0,
        leapt: [0; 2],
    };
    images * start.count_in_parallel::<R>(&open.collect::<Vec<_>>(), work)
}

/// Places a queen and all her images under a turn, if they fit.
pub(super) fn with_images(residue: &Residue, queen: Square, turn: Turn) -> Option<Residue> {
    let mut images = queen.images(residue.size)[..4].to_vec();
    if turn == Turn::Half {
        images = vec![images[0], images[2]];
    }
    images.dedup();
    images.into_iter().try_fold(residue.clone(), |residue, queen| {
        residue.is_open(queen).then(|| residue.with(queen))
    })
}

/// The completions that a turn fixes, under any rules, by a search that knows no shortcut.
pub(crate) fn by_search(residue: &Residue, turn: Turn, work: Work) -> u128 {
    let tightest = bits(residue.columns).min_by_key(|&column| residue.open[column].count_ones());
    let Some(column) = tightest else { return 1 };
    let children =
        residue.column_squares(column).filter_map(|queen| with_images(residue, queen, turn));
    let children = Vec::from_iter(children);
    let work =
        if residue.queens_left() > 2 * PIECE_STEPS { work } else { Work::aside(work.control()) };
    work.sum(children.len(), |child, work| by_search(&children[child], turn, work))
}

/// The same for an empty board with `queens` on it, by testing each pair. It audits a distinct count.
pub(crate) fn by_textbook(empty: &Residue, queens: &[Square], turn: Turn, work: Work) -> u128 {
    let Residue { size, rules, .. } = *empty;
    let is_free = |column: &usize| queens.iter().all(|queen| queen.column != *column);
    let Some(column) = (0..size).find(is_free) else { return 1 };
    let turned = |Square { column, row }: Square| match turn {
        Turn::Half => Square::new(size - 1 - column, size - 1 - row),
        Turn::Quarter => Square::new(row, size - 1 - column),
    };
    let work = if queens.len() < 8 { work } else { Work::aside(work.control()) };
    work.sum(size, |row, work| {
        let (first, mut all) = (Square::new(column, row), queens.to_vec());
        let next = |&queen: &Square| Some(turned(queen)).filter(|&image| image != first);
        for queen in std::iter::successors(Some(first), next) {
            if all.iter().any(|&other| rules.attack(queen, other, size)) {
                return 0;
            }
            all.push(queen);
        }
        by_textbook(empty, &all, turn, work)
    })
}

//! Solutions that a half turn leaves unchanged.

use super::plain::{by_search, with_images};
use crate::backtrack::{HalfTurnParts, Search};
use crate::bits::{bits, low_bits};
use crate::rules::{Rule, Scalar, with_rule};
use crate::work::Work;
use crate::{Kernel, Square, Turn};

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

impl Search for HalfTurnParts {
    fn count(&self, chunk: usize, kernel: Option<Kernel>, work: Work) -> u128 {
        let (empty, size) = (&self.0, self.0.size);
        if size < 2 {
            return 1;
        }
        let (first, (row, column, images)) = (size.div_ceil(2), self.lines(chunk));
        if images == 0 {
            return 0;
        }
        if kernel.is_some() {
            return images * with_rule!(empty.rules, R => count::<R>(size, row, column, work));
        }
        let opened = with_images(empty, Square::new(first, row), Turn::Half);
        let place = |row| with_images(opened.as_ref()?, Square::new(column, row), Turn::Half);
        let starts = Vec::from_iter([first, size / 2 - 1].into_iter().filter_map(place));
        images * work.sum(starts.len(), |start, work| by_search(&starts[start], Turn::Half, work))
    }
}

/// The solutions with the innermost column's queen in `row`, and the innermost row's in `column`.
fn count<R: Rule>(size: usize, row: usize, column: usize, work: Work) -> u128 {
    let (half, first) = (size / 2, size.div_ceil(2));
    if row == first {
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
    start.count_in_parallel::<R>(&open.collect::<Vec<_>>(), work)
}

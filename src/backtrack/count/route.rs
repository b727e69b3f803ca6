//! The bitmask search on any board, which steps over the decided columns.

use super::stack::backtrack;
use crate::bits::bits;
use crate::board::Residue;
use crate::rules::{Rule, Scalar, with_rule};

/// A column that needs a queen.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// Its rows that are not blocked, nor attacked by a placed queen.
    pub open: u64,
    /// The distance to the next stop.
    pub step: u32,
}

pub(super) fn stops(residue: &Residue) -> Vec<Stop> {
    let stop = |column: usize| {
        let step = bits(residue.columns >> column >> 1).next().map_or(1, |gap| gap as u32 + 1);
        Stop { open: residue.open[column], step }
    };
    bits(residue.columns).map(stop).collect()
}

/// A partial board at one stop.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub free_rows: u64,
    /// The rows of this stop that the rising and the falling diagonals attack.
    pub diagonals: [u64; 2],
    /// The rows of the next stop that the latest queen leaps to.
    pub leaps: u64,
}

impl Arrival {
    /// Places a queen at the first of two stops. Returns the board at the second, and its choices.
    #[inline(always)]
    pub fn place<R: Rule>(self, queen: u64, [here, next]: [&Stop; 2], size: u32) -> (Self, u64) {
        let [rising, falling] =
            R::advance(Scalar, self.diagonals.map(|rows| rows | queen), here.step, size);
        let leaps = R::leaps(Scalar, queen, here.step + next.step);
        let child = Self { free_rows: self.free_rows ^ queen, diagonals: [rising, falling], leaps };
        let leapt = if R::LEAPS { self.leaps | R::leaps(Scalar, queen, here.step) } else { 0 };
        (child, child.free_rows & next.open & !(rising | falling | leapt))
    }
}

/// The caller keeps the free columns few enough for their factorial to fit a `u64`.
pub(super) fn count(residue: &Residue) -> u64 {
    with_rule!(residue.rules, R => count_by::<R>(residue))
}

fn count_by<R: Rule>(residue: &Residue) -> u64 {
    let mut stops = stops(residue);
    if stops.first().is_none_or(|stop| stop.open == 0) {
        return stops.is_empty().into();
    }
    stops.push(Stop { open: 0, step: 1 });
    let start = Arrival { free_rows: residue.rows, diagonals: [0; 2], leaps: 0 };
    let mut solutions = 0;
    backtrack((start, stops[0].open, 0), |(board, untried, stop), stack| {
        let queen = untried & untried.wrapping_neg();
        let (child, open) =
            board.place::<R>(queen, [&stops[stop], &stops[stop + 1]], residue.size as u32);
        stack.push_if(untried != queen, (board, untried ^ queen, stop));
        stack.push_if(open != 0, (child, open, stop + 1));
        solutions += u64::from(child.free_rows == 0);
    });
    solutions
}

//! The bitmask search on a board with constraints, which steps over the decided columns.

use super::plain::Partial;
use crate::board::{Residue, bits};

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

pub(super) fn start(residue: &Residue) -> Partial {
    Partial { free_rows: residue.rows, rising: 0, falling: 0 }
}

/// The caller keeps the stops few enough for their factorial to fit a `u64`.
pub(super) fn count(stops: &[Stop], free_rows: u64, rising: u64, falling: u64) -> u64 {
    let partial = Partial { free_rows, rising, falling };
    let Some((stop, later)) = stops.split_first() else { return 1 };
    let Some(next) = later.first() else { return (partial.open() & stop.open != 0).into() };
    let children = bits(partial.open() & stop.open).map(|row| partial.place(1 << row, stop.step));
    let alive = children.filter(|child| child.open() & next.open != 0);
    alive.map(|child| count(later, child.free_rows, child.rising, child.falling)).sum()
}

/// Calls `found` with the row of each stop, for each solution in lexicographic order.
pub(super) fn visit(
    stops: &[Stop],
    partial: Partial,
    rows: &mut Vec<u32>,
    found: &mut impl FnMut(&[u32]),
) {
    let Some((stop, later)) = stops.split_first() else { return found(rows) };
    for row in bits(partial.open() & stop.open) {
        let child = partial.place(1 << row, stop.step);
        if later.first().is_none_or(|next| child.open() & next.open != 0) {
            rows.push(row as u32);
            visit(later, child, rows, found);
            rows.pop();
        }
    }
}

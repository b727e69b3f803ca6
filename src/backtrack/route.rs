//! The bitmask search on a board with constraints, which steps over the decided columns.

use super::plain::Partial;
use super::stack::backtrack;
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

/// The most free columns whose rows, at 6 bits each, fit a `u64`.
pub(super) const MAX_LISTED: usize = 10;

#[derive(Clone, Copy)]
struct Node {
    board: Partial,
    untried: u64,
    /// The rows of the earlier stops, the first one highest.
    path: u64,
    stop: usize,
}

/// Calls `reached` at each step, with its path and whether that is a solution.
#[inline(always)]
fn search(residue: &Residue, mut reached: impl FnMut(u64, bool)) {
    let mut stops = stops(residue);
    if stops.first().is_none_or(|stop| stop.open == 0) {
        return reached(0, stops.is_empty());
    }
    stops.push(Stop { open: 0, step: 1 });
    let board = Partial { free_rows: residue.rows, rising: 0, falling: 0 };
    backtrack(Node { board, untried: stops[0].open, path: 0, stop: 0 }, |node, stack| {
        let (here, next) = (stops[node.stop], stops[node.stop + 1]);
        let queen = node.untried & node.untried.wrapping_neg();
        let board = node.board.place(queen, here.step);
        let (untried, path) =
            (board.open() & next.open, node.path << 6 | u64::from(queen.trailing_zeros()));
        stack.push_if(node.untried != queen, Node { untried: node.untried ^ queen, ..node });
        stack.push_if(untried != 0, Node { board, untried, path, stop: node.stop + 1 });
        reached(path, board.free_rows == 0);
    });
}

/// The caller keeps the free columns few enough for their factorial to fit a `u64`.
pub(super) fn count(residue: &Residue) -> u64 {
    let mut solutions = 0;
    search(residue, |_, solved| solutions += u64::from(solved));
    solutions
}

/// Completes `rows` in each way, in lexicographic order, for up to [`MAX_LISTED`] free columns.
pub(super) fn list(residue: &Residue, mut rows: [u8; 64], mut found: impl FnMut(&[u8])) {
    let mut paths = Vec::new();
    search(residue, |path, solved| {
        if solved {
            paths.push(path);
        }
    });
    paths.sort_unstable();
    let columns: Vec<usize> = bits(residue.columns).collect();
    for path in paths {
        for (later, &column) in columns.iter().rev().enumerate() {
            rows[column] = (path >> (6 * later)) as u8 % 64;
        }
        found(&rows[..residue.size]);
    }
}

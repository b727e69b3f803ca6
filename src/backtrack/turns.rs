//! The backtrack engine's schemes for the solutions that a turn fixes.

use super::Search;
use super::pairing::{Pair, Pairing};
use super::symmetric;
use crate::bits::low_bits;
use crate::board::Residue;
use crate::plan::Plan;
use crate::work::Work;
use crate::{Kernel, Rules, Square, Turn};

fn has_eight_symmetries(residue: &Residue) -> bool {
    residue.is_empty_board() && residue.rules.has_distinct_solutions()
}

/// A chunk fixes how far out the queens of the innermost column and row stand.
pub(crate) struct HalfTurnParts(Residue);

impl Plan for HalfTurnParts {
    fn suits(residue: &Residue, _symmetry: bool) -> bool {
        has_eight_symmetries(residue)
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        Self(residue.clone())
    }

    fn chunks(&self) -> usize {
        symmetric::half_turn_parts(self.0.size)
    }
}

impl Search for HalfTurnParts {
    fn count(&self, chunk: usize, _kernel: Kernel, work: Work) -> u128 {
        symmetric::half_turn_part(&self.0, chunk, work)
    }

    fn recount(&self, chunk: usize, work: Work) -> u128 {
        symmetric::recount_half_turn_part(&self.0, chunk, work)
    }
}

/// All those parts as one chunk, which is how the ledger of a distinct count of superqueens has them.
pub(crate) struct WholeHalfTurn(HalfTurnParts);

impl Plan for WholeHalfTurn {
    fn suits(residue: &Residue, symmetry: bool) -> bool {
        HalfTurnParts::suits(residue, symmetry)
    }

    fn new(residue: &Residue, symmetry: bool) -> Self {
        Self(HalfTurnParts::new(residue, symmetry))
    }

    fn chunks(&self) -> usize {
        1
    }
}

impl Search for WholeHalfTurn {
    fn count(&self, _chunk: usize, kernel: Kernel, work: Work) -> u128 {
        work.sum(self.0.chunks(), |part, work| self.0.count(part, kernel, work))
    }

    fn recount(&self, _chunk: usize, work: Work) -> u128 {
        symmetric::by_textbook(&self.0.0, &[], Turn::Half, work)
    }
}

/// A chunk fixes the partners of the outermost lines. Stored ledgers depend on their order.
pub(crate) struct QuarterTurn {
    empty: Residue,
    openings: Vec<(Vec<Pair>, Pairing)>,
}

impl Plan for QuarterTurn {
    fn suits(residue: &Residue, _symmetry: bool) -> bool {
        has_eight_symmetries(residue)
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        let size = residue.size;
        let mut openings = Vec::from_iter(Pairing::new(size).map(|start| (Vec::new(), start)));
        // One pair from n = 36, two from 44 and three from 52.
        for _ in 0..((size + 4) / 8).saturating_sub(4).min(3) {
            let longer = |(pairs, rest): (Vec<Pair>, Pairing)| {
                rest.children().map(move |(pair, rest)| ([&pairs[..], &[pair]].concat(), rest))
            };
            openings = openings.into_iter().flat_map(longer).collect();
        }
        Self { empty: residue.clone(), openings }
    }

    fn chunks(&self) -> usize {
        self.openings.len()
    }
}

impl Search for QuarterTurn {
    fn count(&self, chunk: usize, _kernel: Kernel, work: Work) -> u128 {
        let (pairs, rest) = &self.openings[chunk];
        rest.solutions(pairs, self.empty.rules, work)
    }

    /// Places real pieces. Queens have as many solutions in each of a pair's two ways, so they take
    /// only the one with its first queen low.
    fn recount(&self, chunk: usize, work: Work) -> u128 {
        let (size, mut start) = (self.empty.size, self.empty.clone());
        let (half, is_halved) = (size / 2, start.rules == Rules::Queens);
        for column in (0..half).filter(|_| is_halved) {
            // In a pair's outer column, the other way has these rows.
            start.open[column] &= !(low_bits(size - column) & !low_bits(half));
        }
        let place = |boards: Vec<Residue>, &[outer, inner]: &Pair| {
            let ways = [half - 1 - inner, size - half + inner]
                .map(|row| Square::new(half - 1 - outer, row));
            let both =
                |board| ways.map(|queen| symmetric::with_images(&board, queen, Turn::Quarter));
            boards.into_iter().flat_map(both).flatten().collect()
        };
        let opened = self.openings[chunk].0.iter().fold(vec![start], place);
        let found = work
            .sum(opened.len(), |way, work| symmetric::by_search(&opened[way], Turn::Quarter, work));
        found << if is_halved { size / 4 } else { 0 }
    }
}

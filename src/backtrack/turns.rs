//! The backtrack engine's schemes for the solutions that a turn fixes.

use super::Search;
use super::symmetric::{self, Pairing};
use crate::bits::low_bits;
use crate::board::Residue;
use crate::plan::Plan;
use crate::work::Work;
use crate::{Kernel, Rules, Square, Turn};

/// A chunk fixes how far out the queens of the innermost column and row stand.
/// Other rules have one chunk, which a distinct count needs.
pub(crate) struct HalfTurnParts(Residue);

impl Plan for HalfTurnParts {
    fn suits(residue: &Residue, _symmetry: bool) -> bool {
        residue.is_classic()
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        Self(residue.clone())
    }

    fn chunks(&self) -> usize {
        if self.0.rules == Rules::Queens { symmetric::half_turn_parts(self.0.size) } else { 1 }
    }
}

impl Search for HalfTurnParts {
    fn count(&self, chunk: usize, _kernel: Kernel, work: Work) -> u128 {
        match self.0.rules {
            Rules::Queens => symmetric::half_turn_part(self.0.size, chunk, work),
            _ => symmetric::by_search(&self.0, Turn::Half, work),
        }
    }

    fn recount(&self, chunk: usize, work: Work) -> u128 {
        match self.0.rules {
            Rules::Queens => symmetric::recount_half_turn_part(self.0.size, chunk, work),
            _ => symmetric::by_textbook(&self.0, &[], Turn::Half, work),
        }
    }
}

/// A chunk fixes the partners of the outermost lines. Stored ledgers depend on their order.
pub(crate) struct QuarterTurn {
    size: usize,
    openings: Vec<(Vec<[usize; 2]>, Pairing)>,
}

impl Plan for QuarterTurn {
    fn suits(residue: &Residue, _symmetry: bool) -> bool {
        residue.is_classic()
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        let size = residue.size;
        let mut openings = Vec::from_iter(Pairing::new(size).map(|start| (Vec::new(), start)));
        // One pair from n = 36, two from 44 and three from 52.
        for _ in 0..((size + 4) / 8).saturating_sub(4).min(3) {
            let longer = |(pairs, rest): (Vec<[usize; 2]>, Pairing)| {
                rest.children().map(move |(pair, rest)| ([&pairs[..], &[pair]].concat(), rest))
            };
            openings = openings.into_iter().flat_map(longer).collect();
        }
        Self { size, openings }
    }

    fn chunks(&self) -> usize {
        self.openings.len()
    }
}

impl Search for QuarterTurn {
    fn count(&self, chunk: usize, _kernel: Kernel, work: Work) -> u128 {
        self.openings[chunk].1.count(Some(work)) << (self.size / 4)
    }

    /// Places real queens, and of each pair's two ways only the one with its first queen low.
    fn recount(&self, chunk: usize, work: Work) -> u128 {
        let half = self.size / 2;
        let mut start = Residue::empty(self.size);
        for column in 0..half {
            // The search takes a pair at its outer column, where the other way has these rows.
            start.open[column] &= !(low_bits(self.size - column) & !low_bits(half));
        }
        let place = |residue: Residue, &[outer, inner]: &[usize; 2]| {
            symmetric::with_images(
                &residue,
                Square::new(half - 1 - outer, half - 1 - inner),
                Turn::Quarter,
            )
        };
        let opened = self.openings[chunk].0.iter().try_fold(start, place);
        opened.map_or(0, |residue| symmetric::by_search(&residue, Turn::Quarter, work))
            << (self.size / 4)
    }
}

//! Counts by square: each match's weight goes to the queens of its outer placement.
//!
//! That reaches one color's squares in the odd columns. So each color is weighed by the other in
//! turn, and then both again with the inner and the outer lattices swapped.

use super::checkerboard::{Checkerboard, Color};
use super::cpu::{Cpu, Report};
use super::terms::{ColumnWeights, Terms};
use super::{RowSets, Split};
use crate::plan::Plan;
use crate::work::{Work, lock};
use crate::{Error, Square};
use std::sync::Mutex;

impl RowSets {
    /// The solutions with a queen on each free square, column by column. `None` if it cannot tell.
    pub fn squares(&self, cpu: &Cpu, work: Work) -> Result<Option<Vec<u128>>, Error> {
        let (size, control) = (self.board.residue.size, work.control());
        let mut swapped_board = self.board.clone();
        swapped_board.rows.reverse();
        swapped_board.columns.reverse();
        let sums = Mutex::new(Some(vec![0; size * size]));
        work.queue(self.chunks(), |chunk, work| {
            let terms = self.terms(chunk);
            let both = [&terms, &swapped(&terms, &swapped_board)];
            work.sum_in_turn(4, |pass, work| {
                if lock(&sums).is_none() {
                    return 0;
                }
                cpu.weigh(both[pass / 2], Color::BOTH[pass % 2], Report::BySquare(&sums), work)
            });
        });
        let Some(weighted) = control.unless_cancelled(lock(&sums).take())? else { return Ok(None) };

        // A weighted term stands for its images, so each of those gets its part.
        let mut by_square = vec![0; size * size];
        for (place, sum) in weighted.into_iter().enumerate() {
            for &symmetry in self.symmetries() {
                let image = self.image(Square::new(place / size, place % size), symmetry);
                by_square[image.column * size + image.row] += sum;
            }
        }
        let parts = 3 * self.symmetries().len() as u128;
        let whole =
            |sum: u128| sum.is_multiple_of(parts).then_some(sum / parts).ok_or(Error::Inconsistent);
        by_square.into_iter().map(whole).collect::<Result<_, _>>().map(Some)
    }
}

/// The same terms on a board whose odd lines come first.
fn swapped<'a>(terms: &Terms<'a>, board: &'a Checkerboard) -> Terms<'a> {
    let mut terms = Terms { board, ..terms.clone() };
    terms.columns.reverse();
    terms.groups.iter_mut().flat_map(|group| &mut group.row_sets).for_each(|rows| rows.reverse());
    for weights in &mut terms.column_weights {
        let kind = |c: usize| Vec::from_iter(weights.by_kind.iter().map(|by_c| by_c[c]));
        let sets = terms.columns.each_ref().map(Vec::len);
        *weights = ColumnWeights::new(sets, kind, |[d, c]| weights.get([c, d]));
    }
    terms
}

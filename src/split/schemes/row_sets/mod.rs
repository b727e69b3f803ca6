//! The scheme `row-sets-1`, for any board: a chunk is a box of row sets, and no cell is shared.

mod class;
#[cfg(test)]
mod pins;

pub(in crate::split) use class::Class;

use super::{Blocks, Split};
use crate::Square;
use crate::bits::{EVEN, bits};
use crate::board::Residue;
use crate::plan::Plan;
use crate::split::MAX_SIZE;
use crate::split::checkerboard::Checkerboard;
use crate::split::terms::{Column, ColumnWeights, RowGroup, Sharing, Terms, overlap};
use class::Symmetry;
use std::ops::Range;

/// The most ranks of `a` and of `b` in a chunk.
///
/// The row sets of a chunk share their lists, which matters most where each row set is quick.
/// Larger boards need many chunks, to be sharded evenly.
fn ranks_per_chunk(size: usize) -> [usize; 2] {
    if size <= 20 { [16, 32] } else { [8, 16] }
}

/// A board's terms, cut into chunks by class, then by `a`, then by `b`.
pub(crate) struct RowSets {
    pub board: Checkerboard,
    /// Whether that is the given board transposed.
    is_transposed: bool,
    symmetry: Symmetry,
    pub(in crate::split) classes: Vec<Class>,
    blocks: Blocks,
}

impl Plan for RowSets {
    fn suits(residue: &Residue, _symmetry: bool) -> bool {
        residue.size <= MAX_SIZE && residue.rules.keeps_color()
    }

    fn new(residue: &Residue, use_symmetry: bool) -> Self {
        // Lists are made for each row set, so it pays to have more column sets than row sets.
        let turned = residue.transposed();
        let turn = one_colored_columns(residue) > one_colored_columns(&turned);
        let board = Checkerboard::new(if turn { turned } else { residue.clone() });
        let symmetry = if use_symmetry { Symmetry::of(&board.residue) } else { Symmetry::None };
        let (classes, mut blocks) = (Class::all(&board, symmetry), Blocks::default());
        let [most_a, most_b] = ranks_per_chunk(residue.size);
        for (number, class) in classes.iter().enumerate() {
            let counted = class.counted_a();
            for first in counted.clone().step_by(most_a) {
                let a = first..counted.end.min(first + most_a);
                let b = class.span(a.end - 1).b;
                blocks.push(number, a, b.clone(), b.len().div_ceil(most_b));
            }
        }
        Self { board, is_transposed: turn, symmetry, classes, blocks }
    }

    fn chunks(&self) -> usize {
        self.blocks.chunks()
    }
}

impl Split for RowSets {
    fn terms(&self, chunk: usize) -> Terms<'_> {
        let (class, rows) = self.ranks(chunk);
        self.terms_of(class, rows)
    }
}

impl RowSets {
    /// A chunk's class, and its ranks of `a` and `b`.
    fn ranks(&self, chunk: usize) -> (&Class, [Range<usize>; 2]) {
        let (block, part) = self.blocks.find(chunk);
        let [_, most_b] = ranks_per_chunk(self.board.residue.size);
        let first = block.b.start + most_b * part;
        (&self.classes[block.class], [block.a.clone(), first..block.b.end.min(first + most_b)])
    }

    /// The row sets come in the order of `a`, then of `b`.
    fn terms_of(&self, class: &Class, [all_a, all_b]: [Range<usize>; 2]) -> Terms<'_> {
        let widest = class.span(all_a.end - 1);
        let (mut groups, mut column_weights) = (Vec::new(), Vec::new());
        for a in all_a {
            let span = class.span(a);
            let ranks = Vec::from_iter(overlap(&span.b, &all_b));
            for ranks in ranks.chunk_by(|&b, &next| class.ties(a, b) == class.ties(a, next)) {
                let row_sets =
                    ranks.iter().map(|&b| [class.rows[0][a], class.rows[1][b]]).collect();
                groups.push(RowGroup {
                    hubs: None,
                    row_sets,
                    weight: class.unit(),
                    column_weights: groups.len(),
                });
                let d_ties = |d: usize| {
                    let d = widest.d.start + d;
                    span.d.contains(&d).then(|| class.ties(a, d))
                };
                let weight = |[c, d]: [usize; 2]| {
                    let c = widest.c.start + c;
                    let ties = d_ties(d).filter(|_| span.c.contains(&c));
                    ties.map_or(0, |d_ties| class.weight([a, ranks[0], c], d_ties))
                };
                column_weights.push(ColumnWeights::new(
                    [widest.c.len(), widest.d.len()],
                    d_ties,
                    weight,
                ));
            }
        }
        let columns = [(0, widest.c), (1, widest.d)].map(|(parity, ranks)| {
            ranks.map(|rank| Column { set: class.columns[parity][rank], rank }).collect()
        });
        Terms { board: &self.board, groups, columns, column_weights, sharing: Sharing::Nothing }
    }

    /// The symmetries that the weights stand for, as places in [`Square::images`].
    pub fn symmetries(&self) -> &'static [usize] {
        self.symmetry.members()
    }

    /// Where a square of its own board lies on the given one, after one of the symmetries.
    pub fn image(&self, square: Square, symmetry: usize) -> Square {
        let image = square.images(self.board.residue.size)[symmetry];
        if self.is_transposed { Square::new(image.row, image.column) } else { image }
    }
}

fn one_colored_columns(residue: &Residue) -> usize {
    let columns = bits(residue.columns).map(|column| residue.open[column]);
    columns.filter(|open| open & EVEN == 0 || open & !EVEN == 0).count()
}

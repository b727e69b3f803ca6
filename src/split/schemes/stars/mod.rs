//! The scheme `stars-1`, for the empty board: one search fills many tables.
//!
//! A *star* is some sets of outer rows that have all but two rows in common. A chunk has one bracelet
//! of `c`, one star of black's even rows, some stars of white's odd rows, and every `d`.
//! `docs/stars.md` derives the weights.

mod class;
mod cover;
#[cfg(test)]
mod pins;
#[cfg(test)]
mod tests;

use super::pattern::{Axis, complement};
use super::{Blocks, Split};
use crate::board::Residue;
use crate::plan::Plan;
use crate::split::MAX_SIZE;
use crate::split::checkerboard::{Checkerboard, Pattern};
use crate::split::terms::{Column, ColumnWeights, RowGroup, Sharing, Terms};
use class::Class;
use std::ops::Range;

const MIN_SIZE: usize = 12;

/// The most white stars in a chunk. They share the plan of its columns, but a kill loses them all.
fn stars_per_chunk(axis: Axis) -> usize {
    match axis.widths[0] + axis.widths[1] {
        24 => 14,
        26 => 4,
        28 | 30 | 32 => 1,
        _ => 64,
    }
}

/// The empty board's terms, cut into chunks by class, then by the rank of `c`, and then by stars.
pub(crate) struct Stars {
    board: Checkerboard,
    classes: Vec<Class>,
    /// One for each rank of `c`, which stands in the place of its `a`.
    blocks: Blocks,
}

impl Plan for Stars {
    fn suits(residue: &Residue, symmetry: bool) -> bool {
        symmetry && residue.is_classic() && (MIN_SIZE..=MAX_SIZE).contains(&residue.size)
    }

    /// On smaller boards the lists of states are too short to pay for their loops.
    fn is_preferred(residue: &Residue) -> bool {
        residue.size >= 24
    }

    fn new(residue: &Residue, _symmetry: bool) -> Self {
        let (classes, mut blocks) = (Class::all(residue.size), Blocks::default());
        for (number, class) in classes.iter().enumerate() {
            for top in 0..class.stars.len() {
                blocks.push(
                    number,
                    top..top + 1,
                    0..0,
                    pairings(class, top).map(|it| it.parts).sum(),
                );
            }
        }
        Self { board: Checkerboard::new(residue.clone()), classes, blocks }
    }

    fn chunks(&self) -> usize {
        self.blocks.chunks()
    }
}

impl Split for Stars {
    fn has_stars(&self) -> bool {
        true
    }

    fn terms(&self, chunk: usize) -> Terms<'_> {
        let (block, mut place) = self.blocks.find(chunk);
        let (class, top) = (&self.classes[block.class], block.a.start);
        let mut groups = Vec::new();
        for Pairing { black, white, parts } in pairings(class, top) {
            if place < parts {
                // The first stars are the fullest, so each part takes its turn at them.
                let images = white.skip(place).step_by(parts);
                groups.extend(images.flat_map(|white| necklaces(class, top, black, white)));
                break;
            }
            place -= parts;
        }

        let all_c = Vec::from_iter(class.all_c(top).into_iter().map(|set| Column { set, rank: 0 }));
        let ranked = class.all_d(top).iter().enumerate();
        let all_d =
            ranked.flat_map(|(rank, sets)| sets.iter().map(move |&set| Column { set, rank }));
        let all_d = Vec::from_iter(all_d);
        let weight = |d: usize| class.column_weight(top, all_d[d].rank);
        let weights = ColumnWeights::new([all_c.len(), all_d.len()], weight, |[_, d]| weight(d));
        Terms {
            board: &self.board,
            groups,
            columns: [all_c, all_d],
            column_weights: vec![weights],
            sharing: Sharing::Cells,
        }
    }
}

/// A black star, with the images of the white stars that count beside it, and the chunks that they make.
struct Pairing {
    black: usize,
    white: Range<usize>,
    parts: usize,
}

fn pairings(class: &Class, top: usize) -> impl Iterator<Item = Pairing> {
    let ([black, white], images) = (&class.stars[top], class.axis.around([0, 0]).count());
    let (skipped, most) = (usize::from(class.swaps_stars(top)), stars_per_chunk(class.axis));
    (0..black.len()).map(move |black| {
        let white = skipped * black * images..white.len() * images;
        Pairing { black, parts: white.len().div_ceil(most), white }
    })
}

/// A necklace for each member of a black star, with each member of one image of a white star.
/// Where a symmetric set gives one necklace by several images, the first has it.
fn necklaces(class: &Class, top: usize, black: usize, white: usize) -> Vec<RowGroup> {
    let each = class.axis.around([0, 0]).count();
    let (white, image) = (white / each, white % each);
    let swaps_colors = class.axis.is_even() && !(class.swaps_stars(top) && black == white);
    let [black, white] = [&class.stars[top][0][black], &class.stars[top][1][white]];
    let images = |b| Vec::from_iter(class.axis.around([0, b]).map(|[_, b]| b));
    let (hubs, mut groups) = (Some([black.hub, images(white.hub)[image]]), Vec::new());
    for all_b in white.members.iter().map(|&b| images(b)) {
        for a in black.members.iter().map(|&own| complement(own, class.axis.widths[0])) {
            let mut row_sets: Vec<Pattern> = Vec::new();
            for rows in class.axis.around([a, all_b[image]]) {
                row_sets.extend((!row_sets.contains(&rows)).then_some(rows));
            }
            if !row_sets.iter().any(|rows| rows[0] == a && all_b[..image].contains(&rows[1])) {
                let weight = (3 * class.row_weight(top, row_sets[0])) << u32::from(swaps_colors);
                groups.push(RowGroup { row_sets, weight, column_weights: 0, hubs });
            }
        }
    }
    groups
}

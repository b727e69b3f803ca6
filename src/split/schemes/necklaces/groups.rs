//! The row sets that share tables, and their weights.

use super::class::Class;
use crate::split::checkerboard::{Color, Pattern, Set};
use crate::split::schemes::pattern::{Axis, from_center, reversed, rotated};
use crate::split::terms::RowGroup;
use std::collections::BTreeSet;

/// The groups that count, among the row sets with an `a` of this rank and a `b` of this bunch.
pub fn of_bunch(class: &Class, rank_of_a: usize, bunch: &[Set]) -> Vec<RowGroup> {
    match class.is_thin {
        true => strands(class, rank_of_a, bunch),
        false => necklaces(class, &class.bracelets[0][rank_of_a], bunch),
    }
}

/// A group that stands for so many.
fn group(row_sets: Vec<Pattern>, images: usize) -> RowGroup {
    RowGroup { row_sets, weight: 3 * images as u32, column_weights: 0, hubs: None }
}

/// A *strand* is the part of a necklace that has one heavy table. It belongs to the bunch of that
/// table's anchored rows. They come in the order of the central rows of `a`.
fn strands(class: &Class, rank_of_a: usize, bunch: &[Set]) -> Vec<RowGroup> {
    let Class { axis, heavy, .. } = *class;
    let mut all_a = class.bracelets[0][rank_of_a].clone();
    all_a.sort_by_cached_key(|&a| from_center(a, axis.widths[0]));
    let strand = |white: Pattern| {
        let own = axis.own(heavy, white);
        (axis.anchored(heavy, own) == own).then(|| {
            let images = BTreeSet::from_iter(axis.moves_and_mirrors(own));
            let row_sets = images.into_iter().map(|own| axis.own(heavy, own)).collect();
            // On an even board a mirror swaps the colors, and the half turn swaps `a` and `b`.
            let images = match axis.is_even() {
                true if class.bracelets[1][rank_of_a].contains(&white[1]) => 2,
                true => 4,
                false => 1,
            };
            group(row_sets, images)
        })
    };
    all_a.iter().flat_map(|&a| bunch.iter().filter_map(move |&b| strand([a, b]))).collect()
}

/// A *necklace* is the row sets that turn into each other by steps that each keep a color's table.
/// They come in the order of their least row sets.
fn necklaces(class: &Class, a: &[Set], b: &[Set]) -> Vec<RowGroup> {
    let mut unseen: BTreeSet<Pattern> =
        a.iter().flat_map(|&a| b.iter().map(move |&b| [a, b])).collect();
    let mut found = Vec::new();
    while let Some(&least) = unseen.first() {
        let mut images: Vec<Vec<Pattern>> = board_images(class.axis, least)
            .into_iter()
            .map(|rows| necklace_of(class.axis, rows))
            .collect();
        let row_sets = images[0].clone();
        images.sort_unstable();
        images.dedup();
        for rows in images.iter().flatten() {
            unseen.remove(rows);
        }
        found.push(group(row_sets, images.len()));
    }
    found
}

/// White's rows after each mirror and turn of the board that may leave the necklace, themselves
/// first. On an even board the half turn swaps `a` and `b`, and a mirror swaps the colors.
fn board_images(axis: Axis, rows: Pattern) -> Vec<Pattern> {
    if !axis.is_even() {
        return vec![rows];
    }
    let turned = [rows[1], rows[0]].map(|set| reversed(set, axis.widths[0]));
    vec![rows, turned, axis.own(Color::Black, rows), axis.own(Color::Black, turned)]
}

fn necklace_of(axis: Axis, rows: Pattern) -> Vec<Pattern> {
    let mut members = vec![rows];
    let mut visited = 0;
    while let Some(&rows) = members.get(visited) {
        // A step backward is a step forward between two mirrors.
        for next in [Some(axis.flipped(rows)), step(axis, rows)].into_iter().flatten() {
            if !members.contains(&next) {
                members.push(next);
            }
        }
        visited += 1;
    }
    members.sort_unstable();
    members
}

/// Moves the rows up by two lines, and wraps the last two around. On an odd board that keeps a
/// table only if those two have the same color.
fn step(axis: Axis, [a, b]: Pattern) -> Option<Pattern> {
    let keeps = axis.is_even() || axis.has_last(0, a) == axis.has_last(1, b);
    keeps.then(|| [rotated(a, axis.widths[0]), rotated(b, axis.widths[1])])
}

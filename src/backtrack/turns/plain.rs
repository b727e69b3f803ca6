//! The slow search that audits either turn.

use crate::bits::bits;
use crate::board::Residue;
use crate::work::Work;
use crate::{Square, Turn};

/// Places a queen and all her images under a turn, if they fit.
pub(super) fn with_images(residue: &Residue, queen: Square, turn: Turn) -> Option<Residue> {
    let mut images = queen.images(residue.size)[..4].to_vec();
    if turn == Turn::Half {
        images = vec![images[0], images[2]];
    }
    images.dedup();
    images.into_iter().try_fold(residue.clone(), |residue, queen| {
        residue.is_open(queen).then(|| residue.with(queen))
    })
}

/// The completions that a turn fixes, under any rules, by a search that knows no shortcut.
pub(super) fn by_search(residue: &Residue, turn: Turn, work: Work) -> u128 {
    let tightest = bits(residue.columns).min_by_key(|&column| residue.open[column].count_ones());
    let Some(column) = tightest else { return 1 };
    let children =
        residue.column_squares(column).filter_map(|queen| with_images(residue, queen, turn));
    let children = Vec::from_iter(children);
    let work = if residue.queens_left() > 18 { work } else { Work::aside(work.control()) };
    work.sum(children.len(), |child, work| by_search(&children[child], turn, work))
}

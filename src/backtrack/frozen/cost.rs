//! What backtracking would cost, which picks the engine that draws a sample.

use super::tightest::tightest_line;
use crate::board::Residue;
use crate::{Random, Square};

/// A rough guess of the nanoseconds that a vector kernel needs, from seeded random descents.
/// It stops once the guess is known to pass `enough`.
pub(crate) fn guess_cost(residue: &Residue, enough: f64) -> f64 {
    const DESCENTS: u32 = 200;
    const PIECE_COLUMNS: usize = 15;
    const STEP: f64 = 1.0;
    const DIVISION: f64 = 300.0;
    const PIECE: f64 = 3000.0;
    let mut random = Random::new(0);
    let mut cost = 0.0;
    for _ in 0..DESCENTS {
        if cost / f64::from(DESCENTS) > enough {
            break;
        }
        let (mut node, mut nodes) = (Some(residue.clone()), 1.0);
        while let Some(here) = node.filter(|node| node.queens_left() > 2) {
            let (choices, price): (Vec<Square>, f64) = match here.queens_left() {
                ..=PIECE_COLUMNS => {
                    (here.column_squares(here.columns.trailing_zeros() as usize).collect(), STEP)
                }
                left => {
                    (tightest_line(&here), if left - 1 == PIECE_COLUMNS { PIECE } else { DIVISION })
                }
            };
            cost += nodes * choices.len() as f64 * price;
            let children = choices.into_iter().map(|queen| here.with(queen));
            let alive: Vec<Residue> =
                children.filter(|child| !tightest_line(child).is_empty()).collect();
            nodes *= alive.len() as f64;
            node = (!alive.is_empty()).then(|| alive[random.below(alive.len())].clone());
        }
    }
    cost / f64::from(DESCENTS)
}

//! What backtracking would cost, for the choice of engine.

use super::batched;
use super::tightest::tightest_line;
use crate::Square;
use crate::board::Residue;

/// A rough guess of the nanoseconds that a vector kernel needs, from seeded random descents.
/// It stops once the guess is known to pass `enough`.
pub(crate) fn guess_cost(residue: &Residue, enough: f64) -> f64 {
    const DESCENTS: u32 = 200;
    const STEP: f64 = 1.0;
    const DIVISION: f64 = 300.0;
    const PIECE: f64 = 3000.0;
    let mut random = fastrand::Rng::with_seed(0);
    let mut cost = 0.0;
    for _ in 0..DESCENTS {
        if cost / f64::from(DESCENTS) > enough {
            break;
        }
        let (mut node, mut nodes) = (Some(residue.clone()), 1.0);
        while let Some(here) = node.filter(|node| node.queens_left() > 2) {
            let (choices, price): (Vec<Square>, f64) = match here.queens_left() {
                ..=batched::MAX_STOPS => {
                    (here.column_squares(here.columns.trailing_zeros() as usize).collect(), STEP)
                }
                left => (
                    tightest_line(&here),
                    if left - 1 == batched::MAX_STOPS { PIECE } else { DIVISION },
                ),
            };
            cost += nodes * choices.len() as f64 * price;
            let children = choices.into_iter().map(|queen| here.with(queen));
            let alive: Vec<Residue> =
                children.filter(|child| !tightest_line(child).is_empty()).collect();
            nodes *= alive.len() as f64;
            // A draw of `usize` would differ between 32-bit and 64-bit machines.
            let draw = (!alive.is_empty()).then(|| random.u64(..alive.len() as u64));
            node = draw.map(|place| alive[place as usize].clone());
        }
    }
    cost / f64::from(DESCENTS)
}

//! Arguments that a board has no solution, which a search would take ages to find out.
//!
//! `docs/algorithm.md` derives the bound.

use super::look::{Seen, look};
use super::prefix::Prefix;
use super::scaling::{COLUMNS, Diagonals, ROWS, Scaling};
use crate::bits::bits;
use crate::board::Residue;
use crate::rules::{Rule, with_rule};

/// With this few queens to place, a count is quicker than any argument.
const FEW_QUEENS: usize = 12;
/// The rounds of scaling between two looks at the bound.
const ROUNDS: usize = 16;
/// A line's weight is the logarithm of its factor, in whole units of one over this.
const UNITS: f64 = 1e9;
/// Loads that miss their aims by less than this in all show that no proof is coming.
const SETTLED: f64 = 0.02;

/// The steps of a first look, in which most boards show a solution.
const GLANCE: usize = 100_000;
/// The most steps of a second look: about 50 ms.
pub(crate) const LONGEST_LOOK: usize = 10_000_000;

/// The argument that it has no solution, if one holds. It may have none even so.
/// `steps` says how long a look is worth, and is asked only if a glance shows nothing.
pub(crate) fn why_hopeless(
    residue: &Residue,
    steps: impl FnOnce() -> usize,
) -> Option<&'static str> {
    if residue.queens_left() <= FEW_QUEENS || residue.is_empty_board() {
        return at_once(residue);
    }
    match examine(&Prefix { residue: residue.clone(), rows: [0; 64] }, 0, steps) {
        Seen::NoSolution(reason) => Some(reason),
        Seen::Solution(_) | Seen::Nothing => None,
    }
}

/// Tries each argument, the cheapest first, until one holds or a solution turns up.
pub(super) fn examine(prefix: &Prefix, seed: u64, steps: impl FnOnce() -> usize) -> Seen {
    match at_once(&prefix.residue).map_or_else(|| look(prefix, seed, GLANCE), Seen::NoSolution) {
        Seen::Nothing if overloads_a_line(&prefix.residue) => Seen::NoSolution(
            "weights on the lines, checked in whole numbers, show that the queens cannot fit",
        ),
        Seen::Nothing => look(prefix, !seed, steps().min(LONGEST_LOOK)),
        seen => seen,
    }
}

fn at_once(residue: &Residue) -> Option<&'static str> {
    if with_rule!(residue.rules, R => R::rules_out(residue.size)) {
        return Some("by Pólya's theorem, a torus of this size has no solution");
    }
    (!has_matching(residue)).then_some("some columns have too few open rows between them")
}

/// Whether the free columns can each get a row of their own, diagonals aside.
fn has_matching(residue: &Residue) -> bool {
    fn assign(
        residue: &Residue,
        column: usize,
        owners: &mut [Option<usize>; 64],
        tried: &mut u64,
    ) -> bool {
        while let Some(row) = bits(residue.open[column] & !*tried).next() {
            *tried |= 1 << row;
            if owners[row].is_none_or(|owner| assign(residue, owner, owners, tried)) {
                owners[row] = Some(column);
                return true;
            }
        }
        false
    }
    let mut owners = [None; 64];
    bits(residue.columns).all(|column| assign(residue, column, &mut owners, &mut 0))
}

/// Whether the factors come to prove that not even fractions of queens fit.
fn overloads_a_line(residue: &Residue) -> bool {
    let mut scaling = Scaling::new(residue, Diagonals::AtMostOne);
    // Rounding can only spoil a certificate, never forge one.
    let weights = |factors: &[f64; 256]| factors.map(|factor| (factor.ln() * UNITS) as i64);
    for _ in 0..residue.queens_left().pow(2) / 4 {
        let missed = scaling.scale(ROUNDS);
        if is_certificate(&scaling.squares, &Vec::from_iter(scaling.factors.iter().map(weights))) {
            return true;
        }
        if missed < SETTLED || !missed.is_finite() {
            return false;
        }
    }
    false
}

/// Whether weights on the lines prove that no solution exists. Any whole numbers may be tried.
///
/// A queen weighs as much as her lines. A solution uses each free column and row once, and each
/// diagonal at most once, so it weighs at least `least`. It also weighs at most `most`, the sum of
/// each column's heaviest square. Every free column and row must have an open square.
fn is_certificate(squares: &[[u8; 4]], weights: &[[i64; 256]]) -> bool {
    let mut heaviest = [None; 64];
    let mut is_used = [[false; 256]; 4];
    for lines in squares {
        let mut weight = 0;
        for (family, weights) in weights.iter().enumerate() {
            is_used[family][usize::from(lines[family])] = true;
            weight += i128::from(weights[usize::from(lines[family])]);
        }
        let column = &mut heaviest[usize::from(lines[COLUMNS])];
        *column = Some(weight).max(*column);
    }
    let mut least = 0;
    for (family, weights) in weights.iter().enumerate() {
        for (&weight, _) in weights.iter().zip(is_used[family]).filter(|&(_, is_used)| is_used) {
            least += i128::from(if family > ROWS { weight.min(0) } else { weight });
        }
    }
    let most: i128 = heaviest.into_iter().flatten().sum();
    most < least
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Control, Rules, solve_from_seed};

    #[test]
    fn no_weights_at_all_certify_a_board_with_a_solution() {
        let (squares, mut random) = (
            Scaling::new(&Residue::empty(5), Diagonals::AtMostOne).squares,
            fastrand::Rng::with_seed(1),
        );
        for bound in [1, 3, i64::MAX].repeat(1000) {
            let weights = [(); 4].map(|()| [(); 256].map(|()| random.i64(-bound..=bound)));
            assert!(!is_certificate(&squares, &weights));
        }
    }

    #[test]
    fn two_queens_confined_to_one_diagonal_have_a_certificate() {
        let mut weights = [[0; 256]; 4];
        weights[2][7] = -1;
        assert!(is_certificate(&[[0, 0, 7, 0], [1, 1, 7, 2]], &weights));
        assert!(!is_certificate(&[[0, 0, 7, 0], [1, 1, 8, 2]], &weights));
    }

    /// The sparser boards have little but that one solution, so the bound is met or nearly so.
    #[test]
    fn a_board_with_a_planted_solution_is_never_hopeless() {
        let mut random = fastrand::Rng::with_seed(1);
        for (rules, size) in Rules::all()
            .flat_map(|rules| [13, 17, 25].map(|size| (rules, size)))
            .chain([(Rules::Queens, 64)])
        {
            let empty = Board::with_rules(size, rules).unwrap();
            let planted = solve_from_seed(&empty, 1, &Control::new()).unwrap().unwrap();
            for others in [0, 1, 2, 3, 5, 8].repeat(3) {
                let mut residue = Residue::of(&empty);
                for (open, row) in residue.open.iter_mut().zip(planted.rows()) {
                    *open = (0..others).fold(1 << row, |open, _| open | 1 << random.usize(..size));
                }
                assert!(!overloads_a_line(&residue), "{residue:?}");
                assert_eq!(why_hopeless(&residue, || 0), None, "{residue:?}");
            }
        }
    }
}

//! Arguments that a board has no solution, which a search would take ages to find out.

use super::Seen;
use super::restarts::short_search;
use crate::backtrack::Partial;
use crate::backtrack::frozen::scaling::overloading_weights;
use crate::bits::bits;
use crate::board::Residue;
use crate::rules::{Rule, with_rule};

/// With this few queens to place, a count is quicker than any argument.
const FEW_QUEENS: usize = 12;

/// The steps of a first search, in which most boards show a solution.
const FIRST_STEPS: usize = 100_000;
/// The most steps of a second: about 50 ms.
pub(crate) const MOST_STEPS: usize = 10_000_000;

/// The argument that it has no solution, if one holds. It may have none even so.
/// `steps` says how long a second search is worth, and is asked only if the first shows nothing.
pub(crate) fn why_hopeless(
    residue: &Residue,
    steps: impl FnOnce() -> usize,
) -> Option<&'static str> {
    if residue.queens_left() <= FEW_QUEENS || residue.is_empty_board() {
        return at_once(residue);
    }
    match examine(&Partial::bare(residue), 0, steps) {
        Seen::NoSolution(reason) => Some(reason),
        Seen::Solution(_) | Seen::Nothing => None,
    }
}

/// Tries each argument, the cheapest first, until one holds or a solution turns up.
pub(crate) fn examine(partial: &Partial, seed: u64, steps: impl FnOnce() -> usize) -> Seen {
    match at_once(&partial.residue)
        .map_or_else(|| short_search(partial, seed, FIRST_STEPS), Seen::NoSolution)
    {
        Seen::Nothing if overloading_weights(&partial.residue).is_some() => Seen::NoSolution(
            "weights on the lines, checked in whole numbers, show that the queens cannot fit",
        ),
        Seen::Nothing => short_search(partial, !seed, steps().min(MOST_STEPS)),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Control, Rules, solve_from_seed};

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
                assert!(overloading_weights(&residue).is_none(), "{residue:?}");
                assert_eq!(why_hopeless(&residue, || 0), None, "{residue:?}");
            }
        }
    }
}

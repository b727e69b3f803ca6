//! Finding one solution.

use super::frozen::samples;
use crate::backtrack::{MOST_STEPS, Partial, Rows, Seen, examine, prover};
use crate::rules::{Rule, with_rule};
use crate::split;
use crate::{Board, Control, Error, Random, Solution, Square};

/// One completion. Most boards yield to a short search of so many steps, which needs no tables and no threads.
pub(super) fn complete(
    partial: &Partial,
    seed: u64,
    steps: usize,
    control: &Control,
) -> Result<Option<Rows>, Error> {
    control.unless_cancelled(())?;
    let mut seen = examine(partial, seed, || steps);
    if let Seen::Nothing = seen {
        // The split is quick on some boards that are hard to search. So the search gets the time
        // that a count would take, and then the split draws a solution.
        let residue = &partial.residue;
        let patience =
            if split::takes(residue) { split::guess_cost(residue) } else { f64::INFINITY };
        seen = prover::find(partial, seed, patience, control)?;
    }
    Ok(match seen {
        Seen::Solution(rows) => Some(rows),
        Seen::NoSolution(_) => None,
        Seen::Nothing => samples::by_split(partial, 1, seed, control)?.pop(),
    })
}

/// One completion of the board, if it has any. The same board always gets the same one.
///
/// For an empty board of any size, [`Solution::construct`] needs no search. On any other, the
/// search may take long on the caller's rayon pool, and [`solve_with`] can cancel it.
///
/// ```
/// let mut board = queencount::Board::new(4)?;
/// board.place("a2".parse()?)?;
/// assert_eq!(queencount::solve(&board).unwrap().rows(), [1, 3, 0, 2]);
/// # Ok::<(), queencount::Error>(())
/// ```
pub fn solve(board: &Board) -> Option<Solution> {
    solve_with(board, &Control::new()).expect("nothing else holds the control")
}

/// Finds the same completion as [`solve`], while another thread may cancel through `control`.
/// A search reports no progress.
///
/// ```
/// use queencount::{Board, Control, Error, solve_with};
///
/// let control = Control::new();
/// assert_eq!(solve_with(&Board::new(3)?, &control), Ok(None));
/// control.cancel();
/// assert_eq!(solve_with(&Board::new(64)?, &control), Err(Error::Cancelled));
/// # Ok::<(), Error>(())
/// ```
/// # Errors
/// If it is cancelled.
pub fn solve_with(board: &Board, control: &Control) -> Result<Option<Solution>, Error> {
    solve_from_seed(board, 0, control)
}

/// A completion that varies with the seed. It is not uniform, as
/// [`random_solutions`](crate::random_solutions) are.
///
/// ```
/// use queencount::{Board, Control, solve_from_seed};
///
/// let by_seed = |seed| solve_from_seed(&Board::new(40)?, seed, &Control::new());
/// assert!(by_seed(1)? == by_seed(1)? && by_seed(1)? != by_seed(2)?);
/// # Ok::<(), queencount::Error>(())
/// ```
/// # Errors
/// If it is cancelled.
pub fn solve_from_seed(
    board: &Board,
    seed: u64,
    control: &Control,
) -> Result<Option<Solution>, Error> {
    let partial = Partial::of(board);
    let fits = |rows: &Vec<u32>| {
        let is_free = |column: usize| partial.residue.columns >> column & 1 == 1;
        rows.iter().enumerate().all(|(column, &row)| match is_free(column) {
            true => partial.residue.is_open(Square::new(column, row as usize)),
            false => u32::from(partial.rows[column]) == row,
        })
    };
    let mut constructed = with_rule!(board.rules(), R => R::construct(board.size()));
    constructed.retain(fits);
    if !constructed.is_empty() {
        let choice = Random::new(seed).below32(constructed.len() as u32);
        return Solution::with_rules(constructed.swap_remove(choice as usize), board.rules())
            .map(Some);
    }
    Ok(complete(&partial, seed, MOST_STEPS, control)?.map(|rows| partial.solution(&rows)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_out_of_patience_leaves_the_board_to_the_split() {
        let (mut board, control) = (Board::new(14).unwrap(), Control::new());
        board.place(Square::new(3, 5)).unwrap();
        let partial = Partial::of(&board);
        assert!(matches!(prover::find(&partial, 0, -1.0, &control), Ok(Seen::Nothing)));
        let rows = samples::by_split(&partial, 1, 0, &control).unwrap()[0];
        assert_eq!(Solution::new(partial.solution(&rows).rows().into()).unwrap().rows()[3], 5);
    }
}

//! Starting a list at any of its solutions.

use crate::backtrack::{self, Prefix};
use crate::work::{Mode, Work};
use crate::{Board, Control, Counter, Error, Job, Solutions, solutions};

/// With this few queens to place, backtracking is over before an engine could be chosen.
const FEW_QUEENS: usize = 14;

/// The list of [`solutions`] from the one numbered `first`, from 0. It is empty past the end.
///
/// It counts the solutions that it skips, on the caller's rayon pool. The control's progress is
/// that of the count at hand.
///
/// ```
/// use queencount::{Board, Control, solutions_from};
///
/// let mut list = solutions_from(&Board::new(8)?, 91, &Control::new())?;
/// assert_eq!((list.next().unwrap().to_string().as_str(), list.next()), ("7 3 0 2 5 1 6 4", None));
/// # Ok::<(), queencount::Error>(())
/// ```
pub fn solutions_from(board: &Board, first: u128, control: &Control) -> Result<Solutions, Error> {
    let count = |Prefix { residue, .. }: &Prefix| {
        if residue.queens_left() <= FEW_QUEENS {
            return control.unless_cancelled(backtrack::completions(
                residue,
                Work::begin(control, Mode::Parallel),
            ));
        }
        Ok(Job::of_residue(&Counter::new(), residue)?.count(control)?.total())
    };
    let mut list = solutions(board);
    list.skip_first(first, &count, control)?;
    Ok(list)
}

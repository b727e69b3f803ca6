//! The solutions that a turn of the board leaves unchanged.

use super::Counter;
use crate::backtrack::{MAX_QUARTER_TURN, quarter_turn};
use crate::error::check_size;
use crate::work::{Mode, Work};
use crate::{Board, Control, Error, Rules, Turn};

/// The empty board's solutions that a turn leaves unchanged. [`Counter::fixed_by`] has more options.
///
/// ```
/// use queencount::{Control, Turn, symmetric_solutions};
///
/// assert_eq!(symmetric_solutions(8, Turn::Half, &Control::new())?, 4);
/// assert_eq!(symmetric_solutions(12, "quarter-turn".parse()?, &Control::new())?, 8);
/// # Ok::<(), queencount::Error>(())
/// ```
/// # Errors
/// If n is past 64, or 67 for the quarter turn, or the count is cancelled.
pub fn symmetric_solutions(size: usize, turn: Turn, control: &Control) -> Result<u128, Error> {
    if turn == Turn::Quarter && size > Board::MAX_SIZE {
        check_size(size, MAX_QUARTER_TURN, "the quarter turn")?;
        let work = Work::begin(control, Mode::Parallel);
        return control.unless_cancelled(quarter_turn(size, Rules::Queens, work));
    }
    check_size(size, Board::MAX_SIZE, "a symmetric search")?;
    Ok(Counter::new().fixed_by(turn).count_with(&Board::new(size)?, control)?.total())
}

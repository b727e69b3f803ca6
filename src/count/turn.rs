//! The solutions that a turn of the board leaves unchanged.

use super::Counter;
use crate::backtrack::pairing;
use crate::error::check_size;
use crate::work::{Mode, Work};
use crate::{Board, Control, Error, Rules, Turn};

/// The empty board's solutions that a turn leaves unchanged, for n up to 64, or 67 for the quarter
/// turn. [`Counter::fixed_by`] has more options.
///
/// ```
/// use queencount::{Control, Turn, symmetric_solutions};
///
/// assert_eq!(symmetric_solutions(8, Turn::Half, &Control::new())?, 4);
/// assert_eq!(symmetric_solutions(12, "quarter-turn".parse()?, &Control::new())?, 8);
/// # Ok::<(), queencount::Error>(())
/// ```
pub fn symmetric_solutions(size: usize, turn: Turn, control: &Control) -> Result<u128, Error> {
    if turn == Turn::Quarter && size > Board::MAX_SIZE {
        check_size(size, pairing::MAX_QUARTER_TURN, "the quarter turn")?;
        return control.unless_cancelled(pairing::quarter_turn(
            size,
            Rules::Queens,
            Work::begin(control, Mode::Parallel),
        ));
    }
    check_size(size, Board::MAX_SIZE, "a symmetric search")?;
    Ok(Counter::new().fixed_by(turn).count_with(&Board::new(size)?, control)?.total())
}

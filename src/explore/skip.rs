//! Starting a list at any of its solutions, by counting those before it.
//!
//! It goes down to the first solution, and counts ever larger subtrees on its way back up. So it
//! never counts vastly more than it skips. Going down again, it counts from the nearer known end.

use crate::backtrack::{self, Partial};
use crate::work::{Mode, Work};
use crate::{Board, Control, Counter, Error, Job, Kernel, Solutions, solutions};

/// With this few queens to place, backtracking is over before an engine could be chosen.
const FEW_QUEENS: usize = 14;
/// So few solutions are sooner visited than counted, since a count may take in far more.
const FEW: u128 = 20_000;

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
/// # Errors
/// If it is cancelled.
pub fn solutions_from(board: &Board, first: u128, control: &Control) -> Result<Solutions, Error> {
    let mut list = solutions(board);
    let root = list.pending.pop().expect("a new list holds its board");
    Skip { list: &mut list, control }.pass(root, first, None)?;
    control.unless_cancelled(list)
}

struct Skip<'a> {
    list: &'a mut Solutions,
    control: &'a Control,
}

impl Skip<'_> {
    fn count(&mut self, partial: &Partial) -> Result<u128, Error> {
        let (residue, control) = (&partial.residue, self.control);
        if !self.list.is_alive(partial, control)? {
            return Ok(0);
        }
        if residue.queens_left() <= FEW_QUEENS {
            let work = Work::begin(control, Mode::Parallel);
            return control.unless_cancelled(backtrack::completions(residue, Kernel::Auto, work));
        }
        Ok(Job::of_residue(&Counter::new(), residue)?.count(control)?.total())
    }

    /// Passes over as many of a partial board's solutions as it can, and returns their number. Any others
    /// join the list.
    fn pass(&mut self, partial: Partial, wanted: u128, total: Option<u128>) -> Result<u128, Error> {
        if wanted == 0 {
            self.list.pending.push(partial);
            return Ok(0);
        }
        if partial.is_small() {
            let mut found = partial.solutions();
            let passed = found.drain(..wanted.min(found.len() as u128) as usize).count();
            self.list.ready = vec![found].into_iter().flatten();
            return Ok(passed as u128);
        }
        if !self.list.is_alive(&partial, self.control)? {
            return Ok(0);
        }
        let (children, pending) = (partial.children_in_order(), self.list.pending.len());
        let end = children.len();
        // The solutions that come before each child, where they are known.
        let mut before = vec![None; end + 1];
        (before[0], before[end]) = (Some(0), total);
        loop {
            let known = || (0..=end).filter_map(|child| Some((child, before[child]?)));
            let (low, passed) = known().rfind(|&(_, sum)| sum <= wanted).unwrap_or_default();
            let left = wanted - passed;
            match known().find(|&(child, _)| child > low) {
                _ if low == end => return Ok(passed),
                // It looks as if all will be passed, and one count costs less than one for each child.
                None if left > FEW
                    && passed > 0
                    && wanted / end as u128 >= passed / low as u128 =>
                {
                    let total = self.count(&partial)?;
                    before[end] = Some(total);
                    // A mirror pairs off the solutions on either side of the middle.
                    if partial.residue.is_classic() && total > wanted {
                        let middle = if end % 2 == 1 { self.count(&children[end / 2])? } else { 0 };
                        before[end / 2] = Some((total - middle) / 2);
                        before[end.div_ceil(2)] = Some((total + middle) / 2);
                    }
                }
                Some((high, sum)) if high > low + 1 && sum - wanted < left => {
                    before[high - 1] = Some(sum - self.count(&children[high - 1])?);
                }
                next if left > FEW && next.map_or(passed > 0, |(high, _)| high > low + 1) => {
                    before[low + 1] = Some(passed + self.count(&children[low])?);
                }
                _ => {
                    self.list.pending.extend(children[low + 1..].iter().rev().cloned());
                    let own = before[low + 1].map(|sum| sum - passed);
                    let more = self.pass(children[low].clone(), left, own)?;
                    if more == left {
                        return Ok(wanted);
                    }
                    self.list.pending.truncate(pending);
                    before[low + 1] = Some(passed + more);
                }
            }
        }
    }
}

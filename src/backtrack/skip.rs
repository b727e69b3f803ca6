//! Passing over the first solutions of a list, by counting them.
//!
//! It goes down to the first solution, and counts ever larger subtrees on its way back up. So it
//! never counts vastly more than it skips. Going down again, it counts from the nearer known end.

use super::Solutions;
use super::prefix::Prefix;
use crate::{Control, Error};

/// So few solutions are sooner visited than counted, since a count may take in far more.
const FEW: u128 = 20_000;

struct Skip<'a> {
    list: &'a mut Solutions,
    count: &'a dyn Fn(&Prefix) -> Result<u128, Error>,
    control: &'a Control,
}

impl Solutions {
    /// The list must be new. `count` gives the solutions of a prefix.
    pub(crate) fn skip_first(
        &mut self,
        wanted: u128,
        count: &dyn Fn(&Prefix) -> Result<u128, Error>,
        control: &Control,
    ) -> Result<(), Error> {
        let root = self.pending.pop().expect("a new list holds its board");
        Skip { list: self, count, control }.pass(root, wanted, None)?;
        control.unless_cancelled(())
    }
}

impl Skip<'_> {
    fn count(&mut self, prefix: &Prefix) -> Result<u128, Error> {
        if self.list.is_alive(prefix, self.control)? { (self.count)(prefix) } else { Ok(0) }
    }

    /// Passes over as many of a prefix's solutions as it can, and returns their number. Any others
    /// join the list.
    fn pass(&mut self, prefix: Prefix, wanted: u128, total: Option<u128>) -> Result<u128, Error> {
        if wanted == 0 {
            self.list.pending.push(prefix);
            return Ok(0);
        }
        if prefix.is_small() {
            let mut found = prefix.solutions();
            let passed = found.drain(..wanted.min(found.len() as u128) as usize).count();
            self.list.ready = vec![found].into_iter().flatten();
            return Ok(passed as u128);
        }
        if !self.list.is_alive(&prefix, self.control)? {
            return Ok(0);
        }
        let (children, pending) = (prefix.children_in_order(), self.list.pending.len());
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
                    let total = self.count(&prefix)?;
                    before[end] = Some(total);
                    // A mirror pairs off the solutions on either side of the middle.
                    if prefix.residue.is_classic() && total > wanted {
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

//! Counting a board's completions.
//!
//! ```text
//! fill the tightest line in each way, until few columns are free      divide.rs
//!   fill those from the left, many boards at once                     batched.rs
//!   or one board at a time, without vectors or past 32 rows           route.rs, masks.rs
//! ```
//!
//! `ending.rs` lists the last columns in place of counting them.

mod batched;
mod divide;
pub(super) mod ending;
pub(super) mod masks;
mod route;
mod stack;

pub(super) use divide::divide;

use super::frozen::{Tree, tightest};
use super::{Census, Partial, Rows, Search};
use crate::Kernel;
use crate::board::Residue;
use crate::simd::{Simd, Task};
use crate::work::{Work, lock};
use std::sync::Mutex;

/// A scalar search of this many columns has at most 13! solutions, which fits a `u64`, and takes
/// milliseconds, so that it need not be divided or interrupted.
const SCALAR_COLUMNS: usize = 13;

impl<const HAS_FRAMES: bool> Search for Tree<HAS_FRAMES> {
    /// The plain search shares [`divide`] with the others, and nothing below that.
    fn count(&self, chunk: usize, kernel: Option<Kernel>, work: Work) -> u128 {
        let (frame, Partial { residue, rows }) = self.chunk(chunk);
        let completions = match kernel {
            Some(Kernel::Portable) if frame.residue.is_classic() => {
                masks::count(residue.size, &self.chunks[chunk].1, work)
            }
            Some(kernel) => completions(&residue, kernel, work),
            None => {
                divide(&residue, rows, SCALAR_COLUMNS, work, &|piece, _| tightest::count(piece))
            }
        };
        u128::from(frame.weight) * completions
    }

    /// It visits the solutions of a frame that a turn maps to itself, and counts each class at its
    /// canonical member. In any other frame every class has 8 members.
    fn census(&self, chunk: usize, kernel: Option<Kernel>, work: Work) -> Census {
        let ((frame, start), census) = (self.chunk(chunk), Mutex::new([0; 3]));
        if !HAS_FRAMES || frame.weight >= 8 {
            return [self.count(chunk, kernel, work), 0, 0];
        }
        start.divide(work, |Partial { residue, rows }| {
            let class_size = |rows: &Rows| frame.class_size_if_least(&rows[..residue.size]);
            let found = ending::list(residue, *rows, kernel);
            let classes = Vec::from_iter(found.iter().filter_map(class_size));
            for (sum, most) in lock(&census).iter_mut().zip([8, 4, 2]) {
                *sum += u128::from(classes.iter().filter(|&&it| it <= most).sum::<u32>());
            }
        });
        *lock(&census)
    }
}

struct Completions<'a>(&'a Residue, Work<'a>);

impl Task for Completions<'_> {
    type Output = u128;

    fn run<S: Simd>(self, simd: S) -> u128 {
        let Self(residue, work) = self;
        let is_batched = S::PACKS_FAST && residue.size <= batched::MAX_SIZE;
        let columns = if is_batched { batched::MAX_STOPS } else { SCALAR_COLUMNS };
        let count =
            |piece: &_| if is_batched { count_batched(simd, piece) } else { route::count(piece) };
        divide(residue, [0; 64], columns, work, &|piece, _| count(piece))
    }
}

/// Counts a board as a whole, on a kernel that the processor has.
pub(crate) fn completions(residue: &Residue, kernel: Kernel, work: Work) -> u128 {
    kernel.dispatch(Completions(residue, work)).expect("the kernel was checked")
}

fn count_batched<S: Simd>(simd: S, residue: &Residue) -> u64 {
    if residue.queens_left() < batched::MIN_STOPS {
        return route::count(residue);
    }
    batched::count(simd, residue)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::tests::kernel_test;

    kernel_test! { fn the_batched_search_equals_the_scalar_one_at_every_width(simd: S) {
        let of_each_size = |rules| (0..=11).map(move |size| Residue { rules, ..Residue::empty(size) });
        for residue in crate::Rules::all().flat_map(of_each_size) {
            assert_eq!(count_batched(simd, &residue), tightest::count(&residue));
        }
    }}
}

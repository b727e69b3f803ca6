//! The vector back end. It cuts terms into ever smaller parts, and makes what each part shares.
//!
//! ```text
//! for each slab, a part whose lists fit in memory                  budget.rs
//!   list each outer lattice's placements                           lists.rs
//!   for some hundred sets of c at a time                           driver.rs
//!     lay the cells out in tiles                                   layout.rs
//!     for each run, the heavy tables with the same inner rows      runs.rs
//!       weights = their light tables' cells, weighted              shared.rs or unshared.rs
//!       total += join(the heavy color) · weights                   join/
//! ```
//!
//! | Word | Meaning |
//! | --- | --- |
//! | key | a placement's diagonals, as the bits of a `u64` |
//! | list | the placements on one lattice |
//! | tile | the inner column sets that are joined together, one to a vector lane, and their keys |
//! | digit | 15 bits of a weight, which is what a kernel can multiply by |
//!
//! `runs.rs`, `join/` and `fold.rs` have a few more of their own. `tuning.rs` has every choice made for speed.

mod abreast;
mod budget;
mod buffer;
mod digits;
mod driver;
mod fold;
mod half_turn;
mod join;
mod lattice;
mod layout;
mod lists;
pub mod memory;
mod runs;
mod shared;
mod spares;
#[cfg(test)]
mod tests;
mod tuning;
mod unshared;

use super::checkerboard::{Color, Pattern};
use super::schemes::HalfTurnTerm;
use super::terms::Terms;
use crate::Kernel;
use crate::simd::{Simd, Task};
use crate::work::Work;
use driver::Driver;
use spares::Spares;
use std::sync::Mutex;
use tuning::Limits;

const CHECKED: &str = "the kernel was checked when the job was made";

pub(crate) struct Cpu {
    pub kernel: Kernel,
    spares: Spares,
}

/// What is wanted besides the sum. Only unshared cells can tell more.
#[derive(Clone, Copy)]
pub enum Report<'a> {
    Nothing,
    /// Hears each part of the sum, with white's rows.
    ByRowSet(&'a (dyn Fn(Pattern, u128) + Sync)),
    /// In its place: for each square, column by column, the part of it in which an outer queen of
    /// the weighed color stands there. That becomes `None` if a cell outgrows 16 bits.
    BySquare(&'a Mutex<Option<Vec<u128>>>),
}

impl Cpu {
    /// The processor must have the kernel.
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, spares: Spares::default() }
    }

    pub fn sum(&self, terms: &Terms, work: Work) -> u128 {
        self.run(terms, terms.heavy(), Report::Nothing, work)
    }

    /// The sum, found by weighing the tables of this color. Shared cells need the heavy one.
    pub fn run(&self, terms: &Terms, color: Color, report: Report, work: Work) -> u128 {
        struct Run<'a>(&'a Cpu, &'a Terms<'a>, Color, Report<'a>, Work<'a>);

        impl Task for Run<'_> {
            type Output = u128;

            fn run<S: Simd>(self, simd: S) -> u128 {
                let Self(Cpu { spares, .. }, terms, color, report, work) = self;
                Driver { simd, limits: &Limits::USUAL, spares, color, report }.sum(terms, work)
            }
        }
        self.kernel.dispatch(Run(self, terms, color, report, work)).expect(CHECKED)
    }

    pub fn half_turn_sum(&self, terms: &[HalfTurnTerm], work: Work) -> u128 {
        self.kernel.dispatch(half_turn::Sum(terms, work)).expect(CHECKED)
    }
}

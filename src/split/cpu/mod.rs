//! The vector back end. A *join* finds the pairs of an inner and an outer placement that share no
//! diagonal. Each way to do that has a folder, and the files beside them serve all.
//!
//! ```text
//! tiles/         the join for any board: a table at a time, a column set to a lane
//! half_turn.rs   the solutions that a half turn fixes
//!
//! lattice.rs     a lattice's squares as *keys*: their diagonals, as the bits of a u64
//! inner.rs       the keys of the inner placements, by column set
//! keys.rs        filtering those by a queen
//! renaming.rs    the same keys on rows that were moved or mirrored
//! buffer.rs      aligned memory
//! ```

mod buffer;
mod half_turn;
mod inner;
mod keys;
mod lattice;
mod renaming;
mod tiles;

pub use tiles::{Report, memory};

use super::checkerboard::Color;
use super::schemes::HalfTurnTerm;
use super::terms::Terms;
use crate::Kernel;
use crate::simd::{Simd, Task};
use crate::work::Work;

const CHECKED: &str = "the kernel was checked when the job was made";

pub(crate) struct Cpu {
    pub kernel: Kernel,
    spares: tiles::Spares,
}

impl Cpu {
    /// The processor must have the kernel.
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, spares: Default::default() }
    }

    pub fn sum(&self, terms: &Terms, work: Work) -> u128 {
        self.weigh(terms, terms.heavy(), Report::Nothing, work)
    }

    /// The sum, found by weighing the tables of this color. Shared cells need the heavy one.
    pub fn weigh(&self, terms: &Terms, color: Color, report: Report, work: Work) -> u128 {
        struct Weigh<'a>(&'a Cpu, &'a Terms<'a>, Color, Report<'a>, Work<'a>);

        impl Task for Weigh<'_> {
            type Output = u128;

            fn run<S: Simd>(self, simd: S) -> u128 {
                let Self(Cpu { spares, .. }, terms, color, report, work) = self;
                let limits = &tiles::Limits::USUAL;
                tiles::sum(&tiles::Context { simd, limits, spares, color, report }, terms, work)
            }
        }
        self.kernel.dispatch(Weigh(self, terms, color, report, work)).expect(CHECKED)
    }

    pub fn half_turn_sum(&self, terms: &[HalfTurnTerm], work: Work) -> u128 {
        self.kernel.dispatch(half_turn::Sum(terms, work)).expect(CHECKED)
    }
}

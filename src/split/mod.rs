//! The color split, which counts without visiting each solution.
//!
//! White and black queens share no diagonal, so for each way to deal out the rows and columns
//! the count is a product. `docs/algorithm.md` has the mathematics and a glossary.
//!
//! ```text
//! what a count is
//!   a scheme turns a chunk into terms, each with a weight               schemes/, terms.rs
//!   the terms name tables: heavy ones, and the light ones weighing each tables.rs
//!   a table's cells lie in panels, and links tie light cells to heavy   panels.rs
//!
//! how a machine works it out: terms in, a sum out
//!   by plain search, term by term, which audits the others              plain.rs
//!   with vector instructions                                            cpu/
//!   on OpenCL devices                                                   gpu/
//! ```
//!
//! `squares.rs` and `frozen/draw.rs` put the same terms to other uses.

mod checkerboard;
mod cpu;
mod frozen {
    pub mod cost;
    pub mod draw;
}
pub(crate) mod gpu;
mod moments;
mod panels;
pub(crate) mod plain;
mod schemes;
mod squares;
mod tables;
mod terms;

pub(crate) use cpu::{Cpu, memory};
pub(crate) use frozen::{cost::guess_cost, draw::RowSetCount};
pub(crate) use schemes::{HalfTurn, Necklaces, RowSets, Split, Stars};
pub(crate) use terms::Terms;

/// One color's diagonals fit in 64 bits.
pub(crate) const MAX_SIZE: usize = 32;

/// Whether it can count the board.
pub(crate) fn takes(residue: &crate::board::Residue) -> bool {
    residue.size <= MAX_SIZE && residue.rules.keeps_color()
}

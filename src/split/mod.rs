//! The color split, which counts without visiting each solution.
//!
//! White and black queens share no diagonal, so for each way to share out the rows and columns
//! the count is a product. `docs/algorithm.md` has the mathematics and a glossary.
//!
//! ```text
//! for each chunk, some necklaces or strands of rows of one class        necklaces/mod.rs
//!   rank the sets, and weigh each term by its symmetric images          necklaces/class.rs
//!   name each table by its anchored rows                                necklaces/rows.rs
//!   drop the column sets that crowd the center                          moments.rs
//!   for each slab, a part whose lists fit in memory                     necklaces/budget.rs
//!     list each outer lattice's placements as prefixes and finishes     join/compile.rs
//!     link each term to its two anchored cells                          necklaces/columns.rs
//!     for each light table, table = join(the light color)               necklaces/batch.rs
//!     for each heavy table
//!       weights = the sums of the light cells that are linked to it     necklaces/fold.rs
//!       total += join(the heavy color) · weights                        necklaces/batch.rs
//!     if a 16-bit cell filled up, count the batch by plain search       plain.rs
//!
//! join(color), for each tile of inner column sets:
//!   list the inner lattice's placements as keys                         join/inner.rs
//!   for each prefix of the outer placements, once for the tables that share it
//!     keep the keys that it spares, and deal them into slices           join/keys.rs, deal.rs
//!     transpose each slice into a bitset for each diagonal              join/sieve.rs
//!     for each finish, matches = the keys that it spares too            join/sweep.rs
//!       add the matches to the table, or weigh them by it               join/sinks/
//! ```
//!
//! `row_sets/` drives the same joins for any board. It shares no cell, so each row set has one
//! light table and one heavy one. It also counts by square, and draws samples. `half_turn.rs` is a
//! smaller split of its own.

mod half_turn;
mod join;
mod lattice;
mod moments;
mod necklaces;
mod plain;
mod row_sets;

pub(crate) use half_turn::HalfTurn;
pub(crate) use necklaces::Necklaces;
pub(crate) use row_sets::{RowSets, Share, guess_cost};

/// One color's diagonals fit a `u64` key.
pub(crate) const MAX_SIZE: usize = 32;

//! One color's cells: the pairs of an inner and an outer placement that share no diagonal.
//!
//! ```text
//! for each outer placement, for each inner one:  cell[their column sets] += keys share no bit
//! ```
//!
//! That is one test for each pair. These steps test hundreds in an instruction, and skip most.
//!
//! ```text
//! list the inner placements of a tile as keys                         ../../inner.rs
//! for each prefix of the outer placements                             outer.rs, compile.rs
//!   keep the keys that it spares, and deal them into slices           sieve.rs, deal.rs
//!   transpose each slice into a bitset for each diagonal              sieve.rs
//!   for each finish, matches = the keys that it spares too            sweep.rs
//!     add the matches to a table, or weigh them by one                sinks/
//! ```
//!
//! | Word | Meaning |
//! | --- | --- |
//! | prefix | an outer placement's queens in the central rows; a whole one is a *leaf* |
//! | finish | one way to fill the other 4 or 5 rows: two *bands* of two, and with 5 a *head* of one |
//! | stage | some leaves, which all tables with those prefixes take before the next |
//! | slice | 16 keys for each lane of a vector, as a bitset for each diagonal |
//! | tag | a key's column set, in its spare bits, where keys are packed without regard to lanes |
//! | sink | what a sweep over some slices does with its matches |

mod compile;
mod deal;
mod filling;
mod outer;
mod places;
mod sieve;
mod sinks;
mod sweep;
#[cfg(test)]
mod tests;

pub use outer::{Outer, Stage};
pub use places::{Places, Purpose};
pub use sinks::{SPARE_WEIGHTS, WEIGHT_BITS, Weights};

use crate::Control;
use crate::simd::{Simd, hot_loop};
use crate::split::checkerboard::Set;
use crate::split::cpu::{inner::Tile, renaming::Renaming};
use deal::Packing;
use filling::Pair;
use sieve::{Sieve, Sifting};
use sinks::{ByDigit, Credit, Fill, Hits, Pick, Screening, Weigh};
use std::ops::Range;
use sweep::{Masks, Sink};

/// The most column sets in a tile. A byte names one.
pub const MAX_TILE: usize = 128;

/// One table's outer placements.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub outer: &'a Outer,
    /// The part of that list to join. Only a dot product can be taken in parts.
    pub stage: Stage,
    /// From the rows that the outer list was made for, to the rows that it stands for.
    pub renaming: &'a Renaming,
    pub control: &'a Control,
}

/// The buffers of one thread. It joins nothing until it is given the keys of a tile.
pub struct Join<S: Simd> {
    simd: S,
    masks: Masks<S>,
    sieve: Sieve<S>,
    starts: Vec<u32>,
    sinks: SinkBuffers<S>,
}

struct SinkBuffers<S: Simd> {
    screening: Screening,
    per_set: Vec<S::Vector>,
    /// Made when it is first needed, since most small counts never pick.
    hits: Option<Box<Hits<S>>>,
}

/// Fills tables on one vector of a tile's column sets.
pub struct Filler<'a, S: Simd> {
    simd: S,
    sifting: Sifting<'a, S>,
    masks: &'a mut Masks<S>,
}

/// Weighs tables on one tile.
pub struct Weigher<'a, S: Simd> {
    simd: S,
    sifting: Sifting<'a, S>,
    masks: &'a mut Masks<S>,
    sinks: &'a mut SinkBuffers<S>,
    tag: Option<u32>,
}

impl<S: Simd> Join<S> {
    pub fn new(simd: S, size: usize) -> Self {
        const { assert!(matches!(S::LANES, 8 | 16 | 32) && S::LANES % S::REACH == 0) };
        let sinks = SinkBuffers { screening: Default::default(), per_set: Vec::new(), hits: None };
        let (masks, sieve) = (Masks::new(simd), Sieve::new(simd, size));
        Self { simd, masks, sieve, starts: Vec::new(), sinks }
    }

    /// For the wanted `sets` in the vector that starts at `first`, all places in the tile.
    /// With `will_repeat`, tables that have the same prefixes will share the work on them.
    pub fn filler<'a>(
        &'a mut self,
        tile: &'a Tile,
        first: usize,
        sets: &Range<usize>,
        will_repeat: bool,
    ) -> Filler<'a, S> {
        let keys = tile.by_set(first..first + S::LANES, sets, &mut self.starts);
        let sifting = self.sieve.on(keys, Packing::InPlace, will_repeat);
        Filler { simd: self.simd, sifting, masks: &mut self.masks }
    }

    /// The same for the whole tile.
    pub fn weigher<'a>(
        &'a mut self,
        tile: &'a Tile,
        sets: &Range<usize>,
        will_repeat: bool,
    ) -> Weigher<'a, S> {
        let Self { simd, masks, sieve, starts, sinks } = self;
        let vectors = 0..sets.end.next_multiple_of(S::LANES);
        let sifting = match tile.tag() {
            Some(_) => sieve.on(tile.merged(sets, starts), Packing::Merged, will_repeat),
            None => sieve.on(tile.by_set(vectors, sets, starts), Packing::Sliding, will_repeat),
        };
        Weigher { simd: *simd, sifting, masks, sinks, tag: tile.tag() }
    }
}

impl<S: Simd> Filler<'_, S> {
    /// Writes a vector of cells for each outer column set, and returns the greatest. They saturate.
    pub fn fill(&mut self, side: Side, table: &mut [S::Vector]) -> u16 {
        assert!(side.stage == Stage::ALL, "a table is filled in one go");
        table.fill(self.simd.zero());
        sweep_leaves(side, &mut self.sifting, self.masks, &mut Fill(table));
        let cells = S::lanes16(table);
        hot_loop!(greatest_cell, self.simd, cells.iter().fold(0, |most, &cell| cell.max(most)))
    }
}

impl<S: Simd> Weigher<'_, S> {
    /// The dot product of the cells and some weights, in digits of [`WEIGHT_BITS`] at most.
    /// If the keys are tagged, it picks out the matches one by one.
    pub fn dot(&mut self, side: Side, digits: ByDigit) -> u128 {
        let SinkBuffers { screening, per_set, hits } = self.sinks;
        if let Some(tag) = self.tag {
            let hits = hits.get_or_insert_with(|| Box::new(Hits::new(self.simd)));
            let mut sink = Pick { digits, tag, hits, total: 0 };
            sweep_leaves(side, &mut self.sifting, self.masks, &mut sink);
            return sink.total;
        }
        let mut sink = Weigh { digits, screening, per_set, total: 0 };
        sweep_leaves(side, &mut self.sifting, self.masks, &mut sink);
        sink.total
    }

    /// Deals out the dot product with one digit: `credit` hears the diagonals of each outer queen, with the part
    /// of it that she stands in.
    pub fn credit(&mut self, side: Side, weights: Weights, credit: &mut dyn FnMut(Pair, u64)) {
        assert!(self.tag.is_none(), "credit goes by lanes");
        sweep_leaves(side, &mut self.sifting, self.masks, &mut Credit::new(weights, credit));
    }
}

/// Runs every outer placement over the inner ones.
fn sweep_leaves<S: Simd, K: Sink<S>>(
    side: Side,
    sifting: &mut Sifting<S>,
    masks: &mut Masks<S>,
    sink: &mut K,
) {
    let Side { outer, stage, renaming, control } = side;
    assert!(outer.is_empty() || outer.sets.is_empty() != K::BY_LEAF, "the list suits the sink");
    sifting.enter(stage);
    let (mut room, has_keys) = ([0; Set::BITS as usize], sifting.keys.len() > 0);
    for leaf in outer.leaves(stage).iter().take_while(|_| has_keys && !control.is_cancelled()) {
        let queens = &mut room[..leaf.queens.len()];
        for (queen, &key) in queens.iter_mut().zip(&outer.queens[leaf.queens.clone()]) {
            *queen = renaming.queen(key);
        }
        masks.sweep_leaf(outer, renaming, leaf, &sifting.spared(queens), sink);
        sink.end_leaf(outer, leaf);
    }
}

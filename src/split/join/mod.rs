//! One color's cells: the pairs of an inner and an outer placement that share no diagonal.
//!
//! Nothing here knows of schemes, so all of it is free to change.

mod compile;
mod deal;
mod filling;
mod inner;
mod keys;
mod outer;
mod renaming;
mod sieve;
mod sinks;
mod sweep;
mod tuning;

pub(super) use compile::{Places, Purpose};
pub(super) use inner::{Inner, Tile};
pub(super) use outer::{Outer, Stage};
pub(super) use renaming::Renaming;
pub(super) use sinks::{SPARE_WEIGHTS, WEIGHT_BITS, Weights};
pub(super) use tuning::{MAX_TILE, suffix_rows, tag, tile_width};

use crate::Control;
use crate::simd::Simd;
use crate::split::lattice::Set;
use filling::Pair;
use keys::Keys;
use sieve::Sieve;
use sinks::{Credit, Fill, Hits, Pick, Weigh};
use std::ops::Range;
use sweep::{Masks, Sink};
use tuning::Screening;

/// One color's placements on one row set.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub inner: &'a Tile,
    pub outer: &'a Outer,
    /// The part of that list to join. Only a dot product can be taken in parts.
    pub stage: Stage,
    /// From the rows that the outer list was made for, to the rows that it stands for.
    pub renaming: &'a Renaming,
    pub control: &'a Control,
}

/// The buffers of one thread.
///
/// A *table* has a row for each outer column set, and a lane for each inner one. `sets` are
/// places in the inner tile.
pub(super) struct Join<S: Simd> {
    simd: S,
    masks: Masks<S>,
    sieve: Sieve<S>,
    screening: Screening,
    per_set: Vec<S::Vector>,
    /// Made when it is first needed, since most small counts never pick.
    hits: Option<Box<Hits<S>>>,
    starts: Vec<u32>,
}

impl<S: Simd> Join<S> {
    pub fn new(simd: S, size: usize) -> Self {
        const { assert!(matches!(S::LANES, 8 | 16 | 32) && S::LANES % S::REACH == 0) };
        let screening = Screening::default();
        Self {
            simd,
            masks: Masks::new(simd),
            sieve: Sieve::new(simd, size),
            screening,
            per_set: Vec::new(),
            hits: None,
            starts: Vec::new(),
        }
    }

    /// This must come before any change of the inner tile, of its sets or of the method called.
    /// With `will_repeat`, outer lists that share prefixes will share the work on them.
    pub fn restart(&mut self, will_repeat: bool) {
        self.sieve.restart(will_repeat);
    }

    /// Makes room for the slices of the next stage.
    pub fn next_stage(&mut self) {
        self.sieve.forget_slices();
    }

    /// Writes the cells to a table whose first lane is the set `first`, and returns the greatest.
    /// They saturate.
    pub fn fill(
        &mut self,
        side: Side,
        first: usize,
        sets: &Range<usize>,
        table: &mut [S::Vector],
    ) -> u16 {
        assert!(side.stage == Stage::ALL, "a table is filled in one go");
        let simd = self.simd;
        table.fill(simd.zero());
        let keys = side.inner.by_set(first..first + S::LANES, sets, &mut self.starts);
        run(side, keys, &mut self.sieve, &mut self.masks, &mut Fill(table));
        let cells = S::lanes16(table);
        simd.enter(
            #[inline(always)]
            move || cells.iter().fold(0, |most, &cell| cell.max(most)),
        )
    }

    /// The dot product of the cells and some weights, each of [`WEIGHT_BITS`] at most.
    /// If the tile's keys are tagged, it picks out the matches one by one.
    pub fn dot(&mut self, side: Side, sets: &Range<usize>, weights: Weights) -> u128 {
        let Self { sieve, masks, screening, per_set, hits, starts, .. } = self;
        if let Some(tag) = side.inner.tag() {
            let hits = hits.get_or_insert_with(|| Box::new(Hits::new(self.simd)));
            let mut sink = Pick { weights, tag, hits, total: 0 };
            run(side, side.inner.merged(sets, starts), sieve, masks, &mut sink);
            return sink.total;
        }
        let mut sink = Weigh { weights, screening, per_set, total: 0 };
        let keys = side.inner.by_set(0..sets.end.next_multiple_of(S::LANES), sets, starts);
        run(side, keys, sieve, masks, &mut sink);
        sink.total
    }

    /// Shares out that dot product: `credit` hears the diagonals of each outer queen, with the part
    /// of it that she stands in. The keys must have no tags.
    pub fn credit(
        &mut self,
        side: Side,
        sets: &Range<usize>,
        weights: Weights,
        credit: &mut dyn FnMut(Pair, u64),
    ) {
        let keys =
            side.inner.by_set(0..sets.end.next_multiple_of(S::LANES), sets, &mut self.starts);
        run(side, keys, &mut self.sieve, &mut self.masks, &mut Credit::new(weights, credit));
    }
}

/// Runs every outer placement over the inner ones in `keys`.
fn run<S: Simd, K: Sink<S>>(
    side: Side,
    keys: Keys,
    sieve: &mut Sieve<S>,
    masks: &mut Masks<S>,
    sink: &mut K,
) {
    let Side { outer, stage, renaming, control, .. } = side;
    assert!(
        outer.leaves.is_empty() || outer.sets.is_empty() != K::BY_LEAF,
        "the list suits the sink"
    );
    let mut room = [0; Set::BITS as usize];
    for leaf in outer.leaves(stage).iter().take_while(|_| keys.len() > 0 && !control.is_cancelled())
    {
        let queens = &mut room[..leaf.queens.len()];
        for (queen, &key) in queens.iter_mut().zip(&outer.queens[leaf.queens.clone()]) {
            *queen = renaming.queen(key);
        }
        masks.run(outer, renaming, leaf, &sieve.spared(keys, queens, K::PACKING), sink);
        sink.end_leaf(outer, leaf);
    }
}

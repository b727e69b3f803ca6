//! From a tile's inner keys to the transposed slices that one outer prefix spares.
//!
//! ```text
//! for each key that spares the prefix, for each diagonal that it has:  set its bit in that bitset
//! ```
//!
//! That costs as much as sweeping, so it is reused twice.
//!
//! 1. A prefix starts from the survivors of the queens that it shares with the one before.
//! 2. Row sets with the same central rows have the same prefixes, whose slices are remembered.

use super::deal::{Deal, Packing, Slice};
use super::outer::Stage;
use crate::simd::{Simd, hot_loop};
use crate::split::cpu::keys::{Keys, Line, Mark};
use std::collections::BTreeMap;
use std::ops::Range;

/// The most slices remembered, at up to 9 kB each.
const MAX_REMEMBERED: usize = 1024;

/// For each diagonal, the placements of a slice that use it.
pub type Diagonals<S> = [<S as Simd>::Vector; 64];

/// The keys that survive the first queens of a prefix.
struct Level {
    queen: u64,
    keys: Vec<Line>,
    starts: Vec<u32>,
}

/// What a prefix spares, ready to be swept.
pub struct Spared<'a, S: Simd> {
    /// Empty unless the slices are merged, when only its key tells where a match belongs.
    pub keys: &'a [u64],
    pub slices: &'a [Slice],
    pub diagonals: &'a [Diagonals<S>],
}

/// Where a prefix's slices and keys are stored.
type Stored = [Range<usize>; 2];

pub struct Sieve<S: Simd> {
    simd: S,
    key_bytes: usize,
    levels: Vec<Level>,
    /// How many levels belong to the present keys.
    depth: usize,
    marks: Vec<Mark>,
    deal: Deal,
    keys: Vec<u64>,
    slices: Vec<Slice>,
    diagonals: Vec<Diagonals<S>>,
    /// By the diagonals that the prefix uses.
    remembered: BTreeMap<u64, Stored>,
    /// The slices and keys that are remembered. The latest prefix's may follow.
    kept: [usize; 2],
}

/// A sieve at work on some keys. What it remembers holds for those alone, and it has borrowed them.
pub struct Sifting<'a, S: Simd> {
    sieve: &'a mut Sieve<S>,
    pub keys: Keys<'a>,
    packing: Packing,
    stage: Stage,
    /// The most slices to remember.
    room: usize,
}

impl<S: Simd> Sifting<'_, S> {
    /// A new stage has other prefixes, so the slices of the last one make room.
    pub fn enter(&mut self, stage: Stage) {
        if std::mem::replace(&mut self.stage, stage) != stage {
            self.sieve.forget_slices();
        }
    }

    pub fn spared(&mut self, queens: &[u64]) -> Spared<'_, S> {
        self.sieve.spared(self.keys, queens, self.packing, self.room)
    }
}

impl<S: Simd> Sieve<S> {
    pub fn new(simd: S, size: usize) -> Self {
        Self {
            simd,
            key_bytes: size.div_ceil(4),
            levels: Vec::new(),
            depth: 0,
            marks: Vec::new(),
            deal: Deal::default(),
            keys: Vec::new(),
            slices: Vec::new(),
            diagonals: Vec::new(),
            remembered: BTreeMap::new(),
            kept: [0; 2],
        }
    }

    /// With `will_repeat`, outer lists that have the same prefixes will share the work on them.
    pub fn on<'a>(
        &'a mut self,
        keys: Keys<'a>,
        packing: Packing,
        will_repeat: bool,
    ) -> Sifting<'a, S> {
        self.depth = 0;
        self.forget_slices();
        let room = if will_repeat { MAX_REMEMBERED } else { 0 };
        Sifting { sieve: self, keys, packing, stage: Stage::ALL, room }
    }

    fn forget_slices(&mut self) {
        self.kept = [0; 2];
        self.remembered.clear();
    }

    fn spared(
        &mut self,
        all: Keys,
        queens: &[u64],
        packing: Packing,
        room: usize,
    ) -> Spared<'_, S> {
        let prefix = queens.iter().fold(0, |prefix, queen| prefix | queen);
        let [slices, keys] = self.remembered.get(&prefix).cloned().unwrap_or_else(|| {
            self.filter(all, queens);
            let stored = self.transpose(all, queens.len(), packing);
            if stored[0].end < room {
                self.kept = [stored[0].end, stored[1].end];
                self.remembered.insert(prefix, stored.clone());
            }
            stored
        });
        Spared {
            keys: &self.keys[keys],
            slices: &self.slices[slices.clone()],
            diagonals: &self.diagonals[slices],
        }
    }

    fn filter(&mut self, all: Keys, queens: &[u64]) {
        let levels = self.levels[..self.depth].iter().zip(queens);
        let shared = levels.take_while(|(level, queen)| level.queen == **queen).count();
        for (depth, &queen) in queens.iter().enumerate().skip(shared) {
            if self.levels.len() == depth {
                self.levels.push(Level { queen, keys: Vec::new(), starts: Vec::new() });
            }
            let (before, rest) = self.levels.split_at_mut(depth);
            let (simd, from, marks) = (self.simd, last_keys(all, before), &mut self.marks);
            rest[0].queen = queen;
            let Level { keys, starts, .. } = &mut rest[0];
            hot_loop!(filter_keys, simd, from.survivors(simd, queen, keys, starts, marks));
        }
        self.depth = queens.len();
    }

    fn transpose(&mut self, all: Keys, depth: usize, packing: Packing) -> Stored {
        let simd = self.simd;
        let spared = last_keys(all, &self.levels[..depth]);
        let bytes = self.key_bytes;
        let [first_slice, first_key] = self.kept;
        let Self { deal, slices, .. } = self;
        slices.truncate(first_slice);
        hot_loop!(deal_keys, simd, deal.cut::<S>(spared, packing, slices));
        self.keys.truncate(first_key);
        if packing == Packing::Merged {
            self.keys.extend_from_slice(&spared.keys[..spared.len()]);
        }
        if self.diagonals.len() < self.slices.len() {
            self.diagonals.resize(self.slices.len(), [simd.zero(); 64]);
        }
        for (out, slice) in self.diagonals.iter_mut().zip(&self.slices).skip(first_slice) {
            hot_loop!(transpose_keys, simd, simd.transpose(spared.keys, &slice.starts, bytes, out));
        }
        [first_slice..self.slices.len(), first_key..self.keys.len()]
    }
}

fn last_keys<'a>(all: Keys<'a>, levels: &'a [Level]) -> Keys<'a> {
    levels.last().map_or(all, |level| Keys {
        keys: bytemuck::must_cast_slice(&level.keys),
        starts: &level.starts,
    })
}

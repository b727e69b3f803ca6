//! The hot loops: slices of inner keys become bitset masks, and every finish is run over them.
//!
//! ```text
//! for each finish, for each key:  matches[key's column set] += key spares the finish's queens
//! ```
//!
//! 1. A key is one bit of a lane, and a lane has 16 keys of one column set. So a few ANDs test a
//!    whole slice, and a population count adds each lane's matches.
//! 2. Each way to fill a band gets its mask once, which many finishes then use.
//! 3. A head's mask stays in registers, and a bundle loads its second band's once.
//! 4. Up to four slices go together, so that reading a finish costs little beside its work.

use super::deal::Slice;
use super::filling::Pair;
use super::outer::{BUNDLE, Finish, Head, Leaf, NO_SQUARE, Outer};
use super::sieve::{Diagonals, Spared};
use crate::bits::bits;
use crate::simd::{KEYS_PER_LANE, MAX_LANES, Simd, hot_loop, prefetch};
use crate::split::cpu::renaming::Renaming;
use std::ops::Range;

/// The slices swept at once. More would push their masks out of the first-level cache.
pub const MAX_SLICES: usize = 4;
/// The bytes of finishes to fetch early. A chunk's lists outgrow the second-level cache.
const LOOKAHEAD: usize = 1024;

/// A bitset in each slice. They lie side by side, which the cache serves faster than apart.
pub type Mask<S, const SLICES: usize> = [<S as Simd>::Vector; SLICES];
/// A byte indexes it without a bounds check.
type MaskList<S, const SLICES: usize> = [Mask<S, SLICES>; 256];

/// The finishes whose hits one word can note, in whole bundles.
const BLOCK: usize = u64::BITS as usize / BUNDLE * BUNDLE;

/// Room for the bitsets of one sweep.
pub struct Masks<S: Simd> {
    simd: S,
    lists: Vec<S::Vector>,
}

/// The finishes of one leaf, and the bitsets to run them over.
#[derive(Clone, Copy)]
pub struct Sweep<'a, S: Simd, const SLICES: usize> {
    pub keys: &'a [u64],
    pub slices: &'a [Slice; SLICES],
    pub heads: &'a [Head],
    /// The column sets of its finishes, if the sink takes them by leaf.
    pub sets: &'a [u16],
    finishes: &'a [Finish],
    /// The placements that each open square attacks.
    squares: &'a MaskList<S, SLICES>,
    /// Those that each filling of the first band spares.
    spared: &'a MaskList<S, SLICES>,
    /// Those that each filling of the second band attacks.
    attacked: &'a MaskList<S, SLICES>,
}

/// What a sweep does with the matches of each finish.
pub trait Sink<S: Simd> {
    /// Whether a finish must name its column set by its place in [`Sweep::sets`].
    const BY_LEAF: bool = false;

    /// Without `HEAD`, the heads attack nothing.
    fn sweep<const SLICES: usize, const HEAD: bool>(&mut self, simd: S, sweep: Sweep<S, SLICES>);

    /// All of a leaf's sweeps are over.
    fn end_leaf(&mut self, _outer: &Outer, _leaf: &Leaf) {}
}

#[inline(always)]
fn either<S: Simd, const SLICES: usize>(
    simd: S,
    list: &MaskList<S, SLICES>,
    [first, second]: Pair,
) -> Mask<S, SLICES> {
    let mut union = list[usize::from(first)];
    for (union, &other) in union.iter_mut().zip(&list[usize::from(second)]) {
        *union = simd.or(*union, other);
    }
    union
}

impl<S: Simd, const SLICES: usize> Sweep<'_, S, SLICES> {
    /// Calls `visit` with each finish of a head, and the placements that they spare together.
    #[inline(always)]
    pub fn each<const HEAD: bool>(
        &self,
        simd: S,
        head: &Head,
        mut visit: impl FnMut(&Finish, Mask<S, SLICES>),
    ) {
        let by_head = either(simd, self.squares, head.squares);
        for bundle in self.part(&head.bundled).as_chunks::<BUNDLE>().0 {
            prefetch(bundle, LOOKAHEAD);
            let attacked = self.attacked::<HEAD>(simd, &by_head, &bundle[0]);
            let [first, second, third] = bundle;
            visit(first, self.spared(simd, &attacked, first));
            visit(second, self.spared(simd, &attacked, second));
            visit(third, self.spared(simd, &attacked, third));
        }
        for finish in self.part(&head.loose) {
            let attacked = self.attacked::<HEAD>(simd, &by_head, finish);
            visit(finish, self.spared(simd, &attacked, finish));
        }
    }

    /// The same, for only the finishes that spare something. Returns how many did.
    #[inline(always)]
    pub fn each_hit<const HEAD: bool>(
        &self,
        simd: S,
        head: &Head,
        mut visit: impl FnMut(&Finish, Mask<S, SLICES>),
    ) -> usize {
        let by_head = either(simd, self.squares, head.squares);
        let mut found = 0;
        let mut bundles = head.bundled.len() / BUNDLE;
        for block in self.part(&(head.bundled.start..head.loose.end)).chunks(BLOCK) {
            // Noting the hits for later spares a mispredicted branch on each.
            let mut hits: u64 = 0;
            let (bundled, loose) = block.split_at(BUNDLE * bundles.min(BLOCK / BUNDLE));
            bundles -= bundled.len() / BUNDLE;
            for bundle in bundled.as_chunks::<BUNDLE>().0 {
                prefetch(bundle, LOOKAHEAD);
                let attacked = self.attacked::<HEAD>(simd, &by_head, &bundle[0]);
                for finish in bundle {
                    hits = 2 * hits + u64::from(self.spares_any(simd, &attacked, finish));
                }
            }
            for finish in loose {
                let attacked = self.attacked::<HEAD>(simd, &by_head, finish);
                hits = 2 * hits + u64::from(self.spares_any(simd, &attacked, finish));
            }
            found += hits.count_ones() as usize;
            for hit in bits(hits).map(|place| &block[block.len() - 1 - place]) {
                visit(hit, self.spared(simd, &self.attacked::<HEAD>(simd, &by_head, hit), hit));
            }
        }
        found
    }

    #[inline(always)]
    fn part(&self, range: &Range<u32>) -> &[Finish] {
        &self.finishes[range.start as usize..range.end as usize]
    }

    #[inline(always)]
    fn spares_any(&self, simd: S, attacked: &Mask<S, SLICES>, finish: &Finish) -> bool {
        let mut any = simd.zero();
        for bits in self.spared(simd, attacked, finish) {
            any = simd.or(any, bits);
        }
        !simd.is_zero(any)
    }

    #[inline(always)]
    fn attacked<const HEAD: bool>(
        &self,
        simd: S,
        by_head: &Mask<S, SLICES>,
        finish: &Finish,
    ) -> Mask<S, SLICES> {
        let mut attacked = self.attacked[usize::from(finish.masks[1])];
        for (attacked, &by_head) in attacked.iter_mut().zip(by_head).filter(|_| HEAD) {
            *attacked = simd.or(*attacked, by_head);
        }
        attacked
    }

    #[inline(always)]
    fn spared(&self, simd: S, attacked: &Mask<S, SLICES>, finish: &Finish) -> Mask<S, SLICES> {
        let mut spared = self.spared[usize::from(finish.masks[0])];
        for (spared, &attacked) in spared.iter_mut().zip(attacked) {
            *spared = simd.and_not(*spared, attacked);
        }
        spared
    }
}

impl<S: Simd> Masks<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, lists: Vec::new() }
    }

    /// Sweeps a leaf's finishes over the slices that its prefix spares, in even batches.
    pub fn sweep_leaf(
        &mut self,
        outer: &Outer,
        renaming: &Renaming,
        leaf: &Leaf,
        spared: &Spared<S>,
        sink: &mut impl Sink<S>,
    ) {
        let mut first = 0;
        let all = spared.slices.len();
        for batches_left in (1..=all.div_ceil(MAX_SLICES)).rev() {
            let (slices, diagonals) = (&spared.slices[first..], &spared.diagonals[first..]);
            let batch = Spared { keys: spared.keys, slices, diagonals };
            let size = (all - first).div_ceil(batches_left);
            match size {
                1 => self.sweep::<1>(outer, renaming, leaf, batch, sink),
                2 => self.sweep::<2>(outer, renaming, leaf, batch, sink),
                3 => self.sweep::<3>(outer, renaming, leaf, batch, sink),
                _ => self.sweep::<MAX_SLICES>(outer, renaming, leaf, batch, sink),
            }
            first += size;
        }
    }

    fn sweep<const SLICES: usize>(
        &mut self,
        outer: &Outer,
        renaming: &Renaming,
        leaf: &Leaf,
        batch: Spared<S>,
        sink: &mut impl Sink<S>,
    ) {
        let simd = self.simd;
        let keys = batch.keys;
        // Touching room for the most slices would slow a small count.
        if self.lists.len() < 3 * 256 * SLICES {
            self.lists.resize(3 * 256 * SLICES, simd.zero());
        }
        let lists = self.lists.as_chunks_mut::<SLICES>().0.as_chunks_mut::<256>().0;
        let (Some(slices), Some(diagonals), [squares, spared, attacked, ..]) =
            (batch.slices.first_chunk(), batch.diagonals.first_chunk(), lists)
        else {
            unreachable!("the caller counted the slices, and room was made")
        };
        let pairs = leaf.pairs.each_ref().map(|part| &outer.pairs[part.clone()]);
        let lists = [&mut *squares, &mut *spared, &mut *attacked];
        hot_loop!(build_masks, simd, build(simd, slices, diagonals, renaming, pairs, lists));
        let heads = &outer.heads[leaf.heads.clone()];
        let finishes = &outer.finishes;
        let sets = &outer.sets[leaf.sets.clone()];
        let sweep = Sweep { keys, slices, heads, sets, finishes, squares, spared, attacked };
        match outer.has_head_rows {
            true => sink.sweep::<SLICES, true>(simd, sweep),
            false => sink.sweep::<SLICES, false>(simd, sweep),
        }
    }
}

#[inline(always)]
fn build<S: Simd, const SLICES: usize>(
    simd: S,
    slices: &[Slice; SLICES],
    diagonals: &[Diagonals<S>; SLICES],
    renaming: &Renaming,
    [open_squares, first_band, second_band]: [&[Pair]; 3],
    [squares, spared, attacked]: [&mut MaskList<S, SLICES>; 3],
) {
    let mut present = [simd.zero(); SLICES];
    for (present, slice) in present.iter_mut().zip(slices) {
        let mut lanes = [0; MAX_LANES];
        for (bits, left) in lanes.iter_mut().zip(&slice.left[..S::LANES]) {
            *bits = S::first_keys((*left).min(KEYS_PER_LANE as u32));
        }
        *present = simd.load(&lanes);
    }
    squares[usize::from(NO_SQUARE)] = [simd.zero(); SLICES];
    for (square, pair) in squares[usize::from(NO_SQUARE) + 1..].iter_mut().zip(open_squares) {
        let [falling, rising] = [renaming.diagonal(pair[0]), renaming.diagonal(pair[1])];
        for (attacked, used) in square.iter_mut().zip(diagonals) {
            *attacked = simd.or(used[falling], used[rising]);
        }
    }
    for (mask, &pair) in spared.iter_mut().zip(first_band) {
        let attacked = either(simd, squares, pair);
        for slice in 0..SLICES {
            mask[slice] = simd.and_not(present[slice], attacked[slice]);
        }
    }
    for (mask, &pair) in attacked.iter_mut().zip(second_band) {
        *mask = either(simd, squares, pair);
    }
}

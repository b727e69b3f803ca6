//! Turns the light color's tables into weights for the heavy color's.
//!
//! A heavy cell's weight is the sum of the light cells of all the terms that name it.

use super::abreast::{ABREAST, Eight, Stack, cell_at, place_of, saturating_add, transposed};
use super::block::Block;
use super::columns::Layout;
use super::pattern::reversed;
use super::room::Room;
use crate::simd::{MAX_LANES, Simd, prefetch};
use crate::split::join::SPARE_WEIGHTS;
use crate::split::lattice::Set;
use std::ops::Range;

/// The heavy cells that are summed at once, which stay in the first-level cache.
const STEP: usize = 512;

/// A pattern of columns: the place abreast of its heavy cell, within a step, and of its light cell.
type Link = [u32; 2];

/// The links that weigh 1, 2 and 4.
type ByWeight = [Vec<Link>; 3];

/// For each step of heavy cells, the patterns that name them.
pub struct Links(Vec<ByWeight>);

impl Links {
    pub fn new<S: Simd>(block: &Block, heavy: &Layout, light: &Layout) -> Self {
        let Block { class, rank_of_a, .. } = *block;
        let axis = class.axis;
        // On an odd board a mirror keeps both cells, so one of two images does for both.
        let with_images = |(c, rank): (Set, usize)| {
            let mirrored = if axis.is_even() { c } else { reversed(c, axis.widths[0]) };
            (c <= mirrored).then_some((c, rank, 1 + u32::from(c < mirrored)))
        };
        let all_c = Vec::from_iter(block.column_sets(0).filter_map(with_images));
        let mut steps = vec![ByWeight::default(); heavy.cells.div_ceil(STEP)];
        for (d, rank_of_d) in block.column_sets(1) {
            for &(c, rank_of_c, images) in &all_c {
                let Some(heavy_cell) = heavy.cell(axis.share(class.heavy, [c, d])) else {
                    continue;
                };
                let light_cell = light.cell(axis.share(class.heavy.other(), [c, d]));
                let light_cell = light_cell.expect("the panels hold an image of every pattern");
                let weight = images * class.column_weight(rank_of_a, [rank_of_c, rank_of_d]);
                let step = &mut steps[heavy_cell as usize / STEP];
                step[weight.ilog2() as usize]
                    .push([heavy_cell % STEP as u32, light_cell].map(place_of::<S>));
            }
        }
        Self(steps)
    }
}

/// A heavy table's weights, in the two digits that a kernel takes one at a time.
#[derive(Default)]
pub struct Digits {
    pub low: Vec<u16>,
    /// Empty if it would be all zeros, as it nearly always is below n = 28.
    pub high: Vec<u16>,
    /// The first cell of each step that may have a high digit, in rising order.
    wide_steps: Vec<usize>,
}

impl Digits {
    /// Whether any of these cells may have a high digit.
    pub fn has_high(&self, cells: &Range<usize>) -> bool {
        let next = self.wide_steps.partition_point(|&first| first + STEP <= cells.start);
        self.wide_steps.get(next).is_some_and(|&first| first < cells.end)
    }
}

/// A light table, and the place of the heavy one that it weighs.
pub type Light<'a, S> = (usize, &'a [<S as Simd>::Vector]);

/// The buffers of a fold.
#[derive(Default)]
pub struct Fold {
    /// The sum of each heavy table's light ones, abreast.
    light: Room,
    step: Room,
}

impl Fold {
    /// Takes the light tables of up to [`ABREAST`] heavy ones, and writes the weights of each.
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        links: &Links,
        lights: &[Light<S>],
        weights: &mut [Digits; ABREAST],
        digit_bits: u32,
    ) {
        for digits in weights.iter_mut() {
            digits.low.resize(links.0.len() * STEP + SPARE_WEIGHTS, 0);
            digits.high.clear();
            digits.wide_steps.clear();
        }
        let light = self.light.vectors::<S>(ABREAST * lights[0].1.len());
        let sums = self.step.vectors::<S>(ABREAST * STEP / S::LANES);
        simd.enter(
            #[inline(always)]
            move || {
                add_abreast(simd, lights, light.as_chunks_mut().0);
                for (first, step) in (0..).step_by(STEP).zip(&links.0) {
                    sums.fill(simd.zero());
                    add_step(step, S::lanes16(light).as_chunks().0, bytemuck::cast_slice_mut(sums));
                    let bits = write_low(simd, sums.as_chunks().0, first, weights);
                    for (table, (digits, bits)) in weights.iter_mut().zip(bits).enumerate() {
                        if bits >> digit_bits != 0 {
                            fold_wide::<S>(step, lights, table, first, digits, digit_bits);
                        }
                    }
                }
            },
        );
    }
}

/// Sums each heavy table's light ones, and lays the sums abreast. They saturate.
#[inline(always)]
fn add_abreast<S: Simd>(simd: S, lights: &[Light<S>], out: &mut [Stack<S>]) {
    // A batch's tables outgrow the caches.
    const LOOKAHEAD: usize = 512;
    for (place, out) in out.iter_mut().enumerate() {
        let mut sums = [simd.zero(); ABREAST];
        for &(heavy, light) in lights {
            prefetch(&light[place], LOOKAHEAD);
            sums[heavy % ABREAST] = simd.saturating_add16(sums[heavy % ABREAST], light[place]);
        }
        *out = transposed(simd, sums);
    }
}

/// Adds a step's light cells to its heavy ones. They saturate.
#[inline(always)]
fn add_step(step: &ByWeight, light: &[Eight], sums: &mut [Eight]) {
    let twice = |cells: Eight| saturating_add(cells, cells);
    add_links(&step[0], light, sums, |cells| cells);
    add_links(&step[1], light, sums, twice);
    add_links(&step[2], light, sums, |cells| twice(twice(cells)));
}

#[inline(always)]
fn add_links(links: &[Link], light: &[Eight], sums: &mut [Eight], weigh: impl Fn(Eight) -> Eight) {
    let sums = &mut sums[..STEP];
    for &[heavy_place, light_place] in links {
        let sum = &mut sums[heavy_place as usize % STEP];
        *sum = saturating_add(*sum, weigh(light[light_place as usize]));
    }
}

/// Writes the low digits of the step that starts at `first`, as if no weight had a high one.
/// Returns the bits that each table's weights have set. A weight that saturated has them all.
#[inline(always)]
fn write_low<S: Simd>(
    simd: S,
    sums: &[Stack<S>],
    first: usize,
    out: &mut [Digits; ABREAST],
) -> Eight {
    let mut out = out.each_mut().map(|digits| &mut digits.low[first..][..STEP]);
    let mut bits = simd.zero();
    for (cell, &sums) in (0..STEP).step_by(S::LANES).zip(sums) {
        for sum in sums {
            bits = simd.or(bits, sum);
        }
        for (out, weights) in out.iter_mut().zip(transposed(simd, sums)) {
            simd.store(weights, &mut out[cell..]);
        }
    }
    let mut lanes = [0; MAX_LANES];
    simd.store(bits, &mut lanes);
    let or = |all: Eight, more: &Eight| std::array::from_fn(|table| all[table] | more[table]);
    lanes.as_chunks().0.iter().fold(Eight::default(), or)
}

/// Writes both digits of one table's step. `docs/algorithm.md` shows that they hold every sum.
#[cold]
fn fold_wide<S: Simd>(
    step: &ByWeight,
    lights: &[Light<S>],
    table: usize,
    first: usize,
    out: &mut Digits,
    digit_bits: u32,
) {
    let mut sums = [0; STEP];
    for (_, light) in lights.iter().filter(|(heavy, _)| *heavy == table) {
        for (doublings, links) in step.iter().enumerate() {
            for link in links {
                let [heavy_cell, light_cell] = link.map(|place| cell_at::<S>(place) as usize);
                sums[heavy_cell] += u32::from(S::lanes16(light)[light_cell]) << doublings;
            }
        }
    }
    out.high.resize(out.low.len(), 0);
    out.wide_steps.push(first);
    for (place, sum) in (first..).zip(sums) {
        out.low[place] = (sum & ((1 << digit_bits) - 1)) as u16;
        out.high[place] = (sum >> digit_bits) as u16;
    }
}

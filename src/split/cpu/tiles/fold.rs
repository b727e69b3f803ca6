//! Turns the light color's tables into weights for the heavy color's.
//!
//! ```text
//! for each link, for each light table:  weights[heavy cell] += link's weight · light[light cell]
//! ```
//!
//! 1. A heavy table's light ones are summed first, so that each link is followed once.
//! 2. Links are scattered. So eight tables are interleaved, and one short vector serves them all.
//! 3. Heavy cells are summed a step at a time, in the first-level cache.
//! 4. Sums saturate at 16 bits. The rare step that passes a digit is made again in 32.

use super::digits::Digits;
use super::layout::Half;
use crate::simd::{MAX_LANES, Simd, hot_loop, prefetch};
use crate::split::cpu::buffer::Buffer;
use crate::split::cpu::interleave::{
    Eight, Stack, TABLES, cell_at, place_of, saturating_add, transposed,
};
use crate::split::terms::Terms;

/// The heavy cells that are summed at once.
const STEP: usize = 512;

/// A pattern of columns: the interleaved place of its heavy cell, within a step, and of its light cell.
type Link = [u32; 2];

/// The links that weigh 1, 2 and 4.
type ByWeight = [Vec<Link>; 3];

/// For each step of heavy cells, the patterns that name them.
pub struct Links(Vec<ByWeight>);

impl Links {
    pub fn new<S: Simd>(terms: &Terms, heavy: &Half, light: &Half) -> Self {
        let mut steps = vec![ByWeight::default(); heavy.cells.div_ceil(STEP)];
        let [heavy, light] = [heavy, light].map(|half| half.addresses(terms));
        terms.links(&heavy, &light, |[heavy_cell, light_cell], places, images| {
            let weight = images * terms.column_weights[0].get(places);
            steps[heavy_cell as usize / STEP][weight.ilog2() as usize]
                .push([heavy_cell % STEP as u32, light_cell].map(place_of::<S>));
        });
        Self(steps)
    }
}

/// A light table, and the place of the heavy one that it weighs.
pub type Light<'a, S> = (usize, &'a [<S as Simd>::Vector]);

/// Those of a series of heavy tables.
pub type Weights = Vec<[Digits; TABLES]>;

/// The buffers of a fold.
#[derive(Default)]
pub struct Fold {
    /// The sum of each heavy table's light ones, interleaved.
    light: Buffer,
    step: Buffer,
}

impl Fold {
    /// Takes the light tables of up to [`TABLES`] heavy ones, and writes the weights of each.
    pub fn fold<S: Simd>(
        &mut self,
        simd: S,
        links: &Links,
        lights: &[Light<S>],
        weights: &mut [Digits; TABLES],
        digit_bits: u32,
    ) {
        weights.iter_mut().for_each(|digits| digits.reset(links.0.len() * STEP, digit_bits));
        let light = self.light.vectors::<S>(TABLES * lights[0].1.len());
        let sums = self.step.vectors::<S>(TABLES * STEP / S::LANES);
        hot_loop!(fold_weights, simd, {
            add_interleaved(simd, lights, light.as_chunks_mut().0);
            for (first, step) in (0..).step_by(STEP).zip(&links.0) {
                sums.fill(simd.zero());
                add_step(step, S::lanes16(light).as_chunks().0, bytemuck::cast_slice_mut(sums));
                let bits = write_low(simd, sums.as_chunks().0, first, weights);
                for (table, (digits, bits)) in weights.iter_mut().zip(bits).enumerate() {
                    if bits >> digit_bits != 0 {
                        digits.write_wide(first, &wide_sums::<S>(step, lights, table));
                    }
                }
            }
        });
    }
}

/// Sums each heavy table's light ones, and interleaves the sums. They saturate.
#[inline(always)]
fn add_interleaved<S: Simd>(simd: S, lights: &[Light<S>], out: &mut [Stack<S>]) {
    // A batch's tables outgrow the caches.
    const LOOKAHEAD: usize = 512;
    for (place, out) in out.iter_mut().enumerate() {
        let mut sums = [simd.zero(); TABLES];
        for &(heavy, light) in lights {
            prefetch(&light[place], LOOKAHEAD);
            sums[heavy % TABLES] = simd.saturating_add16(sums[heavy % TABLES], light[place]);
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
    out: &mut [Digits; TABLES],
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

/// One table's weights in a step, in full.
#[cold]
fn wide_sums<S: Simd>(step: &ByWeight, lights: &[Light<S>], table: usize) -> [u32; STEP] {
    let mut sums = [0; STEP];
    for (_, light) in lights.iter().filter(|(heavy, _)| *heavy == table) {
        for (doublings, links) in step.iter().enumerate() {
            for link in links {
                let [heavy_cell, light_cell] = link.map(|place| cell_at::<S>(place) as usize);
                sums[heavy_cell] += u32::from(S::lanes16(light)[light_cell]) << doublings;
            }
        }
    }
    sums
}

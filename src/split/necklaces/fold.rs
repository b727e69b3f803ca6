//! Turns the light color's tables into weights for the heavy color's.
//!
//! A heavy cell's weight is the sum of the light cells of all the terms that name it.

use super::block::Block;
use super::columns::Layout;
use super::pattern::reversed;
use crate::simd::{Eight, Simd, prefetch};
use crate::split::join::SPARE_WEIGHTS;
use crate::split::lattice::Set;
use std::array::from_fn;
use std::ops::Range;

/// The tables that are folded side by side, so that one link moves a short vector.
pub const ABREAST: usize = Eight::LANES;

/// The heavy cells that are summed at once, which stay in the first-level cache.
const STEP: usize = 512;

/// A pattern of columns: the place of its heavy cell in a step, and that of its light cell.
type Link = [u32; 2];

/// The links that weigh 1, 2 and 4.
type ByWeight = [Vec<Link>; 3];

/// For each step of heavy cells, the patterns that name them.
pub struct Links(Vec<ByWeight>);

impl Links {
    pub fn new(block: &Block, heavy: &Layout, light: &Layout) -> Self {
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
                step[weight.ilog2() as usize].push([heavy_cell % STEP as u32, light_cell]);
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

/// The buffer of one thread: each light cell's sums, for all the tables abreast.
#[derive(Default)]
pub struct Fold(Vec<[Eight; ABREAST]>);

impl Fold {
    /// Takes the light tables of up to [`ABREAST`] heavy ones, and writes the weights of each.
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        links: &Links,
        lights: &[Vec<&[u16]>],
        weights: &mut [Digits; ABREAST],
        digit_bits: u32,
    ) {
        self.0.resize(lights[0][0].len() / ABREAST, Default::default());
        for digits in weights.iter_mut() {
            digits.low.resize(links.0.len() * STEP + SPARE_WEIGHTS, 0);
            digits.high.clear();
            digits.wide_steps.clear();
        }
        let light = &mut self.0[..];
        simd.enter(
            #[inline(always)]
            move || {
                add_abreast(lights, light);
                for (first, step) in (0..).step_by(STEP).zip(&links.0) {
                    let bits = fold_narrow(step, light.as_flattened(), first, weights);
                    for ((tables, digits), bits) in lights.iter().zip(&mut *weights).zip(bits) {
                        if bits >> digit_bits != 0 {
                            fold_wide(step, tables, first, digits, digit_bits);
                        }
                    }
                }
            },
        );
    }
}

/// Sums each list of tables, and lays the sums side by side. They saturate.
#[inline(always)]
fn add_abreast(lists: &[Vec<&[u16]>], out: &mut [[Eight; ABREAST]]) {
    // A batch's tables outgrow the caches.
    const LOOKAHEAD: usize = 512;
    // Too few lists are padded with the last one, whose extra weights nobody reads.
    let table = |list: usize| lists[list.min(lists.len() - 1)][0].as_chunks().0;
    let firsts: [_; ABREAST] = from_fn(|list| &table(list)[..out.len()]);
    let others = lists.iter().enumerate().flat_map(|(list, tables)| {
        tables[1..].iter().map(move |table| (list, table.as_chunks().0))
    });
    let others = Vec::from_iter(others);
    let read = |cells: &[u16; ABREAST]| {
        prefetch(cells, LOOKAHEAD);
        Eight::from(cells)
    };
    for (place, out) in out.iter_mut().enumerate() {
        let mut sums = [Eight::default(); ABREAST];
        for (sum, table) in sums.iter_mut().zip(firsts) {
            *sum = read(&table[place]);
        }
        for &(list, table) in &others {
            sums[list] = sums[list].saturating_add(read(&table[place]));
        }
        *out = Eight::transposed(sums);
    }
}

/// Writes the low digits of the step that starts at `first`, as if no weight had a high one.
/// Returns the bits that each table's weights have set. A weight that saturated has them all.
#[inline(always)]
fn fold_narrow(
    step: &ByWeight,
    light: &[Eight],
    first: usize,
    out: &mut [Digits; ABREAST],
) -> [u16; ABREAST] {
    let mut sums = [Eight::default(); STEP];
    let twice = |cells: Eight| cells.saturating_add(cells);
    add_links(&step[0], light, &mut sums, |cells| cells);
    add_links(&step[1], light, &mut sums, twice);
    add_links(&step[2], light, &mut sums, |cells| twice(twice(cells)));

    let mut out = out.each_mut().map(|digits| digits.low[first..][..STEP].as_chunks_mut().0);
    let mut bits = Eight::default();
    for (place, &sums) in sums.as_chunks::<ABREAST>().0.iter().enumerate() {
        bits = sums.into_iter().fold(bits, Eight::or);
        for (out, weights) in out.iter_mut().zip(Eight::transposed(sums)) {
            out[place] = weights.into();
        }
    }
    bits.into()
}

#[inline(always)]
fn add_links(
    links: &[Link],
    light: &[Eight],
    sums: &mut [Eight; STEP],
    weigh: impl Fn(Eight) -> Eight,
) {
    for &[heavy_cell, light_cell] in links {
        let sum = &mut sums[heavy_cell as usize % STEP];
        *sum = sum.saturating_add(weigh(light[light_cell as usize]));
    }
}

/// Writes both digits of one table's step. `docs/algorithm.md` shows that they hold every sum.
#[cold]
fn fold_wide(step: &ByWeight, tables: &[&[u16]], first: usize, out: &mut Digits, digit_bits: u32) {
    let mut sums = [0; STEP];
    for (doublings, links) in step.iter().enumerate() {
        for &[heavy_cell, light_cell] in links {
            let cells = tables.iter().map(|table| u32::from(table[light_cell as usize]));
            sums[heavy_cell as usize] += cells.sum::<u32>() << doublings;
        }
    }
    out.high.resize(out.low.len(), 0);
    out.wide_steps.push(first);
    for (place, sum) in (first..).zip(sums) {
        out.low[place] = (sum & ((1 << digit_bits) - 1)) as u16;
        out.high[place] = (sum >> digit_bits) as u16;
    }
}

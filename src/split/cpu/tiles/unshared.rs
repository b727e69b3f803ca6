//! Weights from unshared cells: fill a tile of a row set's light table just before it is needed.

use super::context::{Report, Room};
use super::digits::{Digits, Needed};
use super::join::{Side, Stage};
use super::layout::Panel;
use super::lists::Lists;
use super::series::{Joiner, Scale, Visit, series_of};
use crate::simd::{MAX_LANES, Simd, hot_loop};
use crate::split::checkerboard::{INNER, Set};
use crate::split::cpu::inner::Tile;
use crate::split::plain;
use crate::split::tables::Weighed;
use crate::split::terms::{ColumnWeights, Terms};
use crate::work::{Work, lock};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

pub fn sum<S: Simd>(
    joiner: &Joiner<S>,
    lists: &Lists,
    mut tables: Vec<&Weighed>,
    work: Work,
) -> u128 {
    // Every series has much the same light inner rows, so their keys are listed once.
    let (panel, sets) = (&joiner.heavy.panels[0], joiner.terms.own_sets(lists.color, INNER));
    let inner_rows =
        Vec::from_iter(BTreeSet::from_iter(tables.iter().map(|it| it.lights[0].inner)));
    let keys = work.map(&inner_rows, |&rows| {
        let inner = lists.inner(joiner.context.simd, joiner.terms, rows);
        sets.chunks(panel.width).map(|sets| inner.tile(joiner.context.simd, sets, None)).collect()
    });
    let keys = &BTreeMap::from_iter(inner_rows.into_iter().zip(keys));
    let weights = &Vec::from_iter(joiner.terms.column_weights.iter().map(Padded::new));

    tables.sort_by_key(|table| table.rows);
    let all = series_of(&tables, |table| table.rows);
    work.sum_warming(all.len(), |number, _work| {
        let (series, recounted) = (all[number], Mutex::new(0));
        let light = Light { joiner, lists, keys, weights, series, recounted };
        joiner.weigh(series, &light) + *lock(&light.recounted)
    })
}

/// The light tables of one series.
struct Light<'a, S: Simd> {
    joiner: &'a Joiner<'a, S>,
    lists: &'a Lists,
    /// Each tile's, by the inner rows.
    keys: &'a BTreeMap<Set, Vec<Tile>>,
    weights: &'a [Padded<'a>],
    series: &'a [&'a Weighed],
    /// The value of the tiles that plain search took over.
    recounted: Mutex<u128>,
}

impl<S: Simd> Scale for Light<'_, S> {
    fn weights<'a>(
        &'a self,
        table: usize,
        visit: &Visit,
        (buffer, digits): &'a mut Room,
    ) -> Needed<'a> {
        let (table, Joiner { context, terms, .. }) = (self.series[table], self.joiner);
        let Panel { outer_sets, width, .. } = *visit.panel;
        let cells = buffer.vectors::<S>(visit.sets.end.div_ceil(S::LANES) * outer_sets);
        let (greatest, places) =
            (self.fill(table, visit, cells), visit.panel.places_of(visit.tile));
        if greatest >= context.limits.full_cell {
            let tile = terms.within([places, 0..outer_sets]);
            let sum = recount(&tile.of_tables(&[table]), self.joiner);
            *lock(&self.recounted) += sum;
        } else if greatest > 0 {
            digits.reset(outer_sets * width, context.limits.digit_bits);
            let weights = &self.weights[table.column_weights];
            let product = Product { weights, first_set: places.start, width, cells };
            product.write(context.simd, greatest, context.limits.digit_bits, digits);
            return digits.of(0..outer_sets * width, width);
        }
        Needed::new()
    }
}

impl<S: Simd> Light<'_, S> {
    /// Fills the visited tile of a heavy table's light one, and returns its greatest cell.
    fn fill(&self, table: &Weighed, visit: &Visit, cells: &mut [S::Vector]) -> u16 {
        let source = self.lists.source(table.lights[0]);
        let (outer, renaming) = (self.lists.outer(source, 0), &source.renaming);
        let side = Side { outer, stage: Stage::ALL, renaming, control: self.joiner.work.control() };
        let keys = &self.keys[&table.lights[0].inner][visit.tile];
        let (mut join, mut greatest) = (self.joiner.join(), 0);
        for (first, cells) in (0..).step_by(S::LANES).zip(cells.chunks_mut(visit.panel.outer_sets))
        {
            greatest = greatest.max(join.filler(keys, first, &visit.sets, false).fill(side, cells));
        }
        greatest
    }
}

/// One row set's value by plain search, which cannot tell it by square.
fn recount<S: Simd>(terms: &Terms, joiner: &Joiner<S>) -> u128 {
    if let Report::BySquare(sums) = joiner.context.report {
        *lock(sums) = None;
        return 0;
    }
    let sum = plain::sum(terms, Work::aside(joiner.work.control()));
    if let Report::ByRowSet(listener) = joiner.context.report {
        listener(terms.groups[0].row_sets[0], sum);
    }
    sum
}

/// Column weights that can be read a whole vector at a time.
struct Padded<'a> {
    by_kind: Vec<Vec<u16>>,
    kind_of_d: &'a [u8],
    heaviest: u16,
}

impl<'a> Padded<'a> {
    fn new(ColumnWeights { by_kind, kind_of_d, .. }: &'a ColumnWeights) -> Self {
        let heaviest = by_kind.iter().flatten().fold(0, |most, &weight| weight.max(most));
        let by_kind = by_kind.iter().map(|by_c| [&by_c[..], &[0; MAX_LANES]].concat()).collect();
        Self { by_kind, kind_of_d, heaviest }
    }
}

/// A tile's light cells, times the weights of their columns.
struct Product<'a, S: Simd> {
    weights: &'a Padded<'a>,
    first_set: usize,
    width: usize,
    cells: &'a [S::Vector],
}

impl<S: Simd> Product<'_, S> {
    fn write(&self, simd: S, greatest_cell: u16, digit_bits: u32, digits: &mut Digits) {
        let Self { weights: Padded { by_kind, kind_of_d, heaviest }, first_set, width, cells } =
            *self;
        let weights =
            move |kind: u8, first: usize| &by_kind[usize::from(kind)][first_set + first..];
        let vectors = (0..).step_by(S::LANES).zip(cells.chunks(kind_of_d.len()));
        if (u32::from(greatest_cell) * u32::from(*heaviest)) >> digit_bits == 0 {
            let out = &mut digits.low[..];
            return hot_loop!(multiply_cells, simd, {
                for (first, cells) in vectors {
                    for ((out, &strip), &kind) in out.chunks_mut(width).zip(cells).zip(*kind_of_d) {
                        let weights = simd.load(weights(kind, first));
                        simd.store(simd.multiply16(strip, weights), &mut out[first..]);
                    }
                }
            });
        }
        let mut products = vec![0; kind_of_d.len() * width];
        for (first, cells) in vectors {
            let strips = S::lanes16(cells).chunks(S::LANES).zip(*kind_of_d);
            for (out, (strip, &kind)) in products.chunks_mut(width).zip(strips) {
                let factors = strip.iter().zip(weights(kind, first));
                for (out, (&cell, &weight)) in out[first..].iter_mut().zip(factors) {
                    *out = u32::from(cell) * u32::from(weight);
                }
            }
        }
        digits.write_wide(0, &products);
    }
}

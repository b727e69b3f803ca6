//! Weights from unshared cells: fill a tile of a row set's light table just before it is needed.

use super::Report;
use super::digits::Digits;
use super::join::{ByDigit, Side, Stage, Tile};
use super::layout::Panel;
use super::lists::Lists;
use super::runs::{Runs, Scale, Visit, runs_of};
use crate::simd::{MAX_LANES, Simd, hot_loop};
use crate::split::checkerboard::{INNER, Set};
use crate::split::plain;
use crate::split::tables::Weighed;
use crate::split::terms::{ColumnWeights, Terms};
use crate::work::{Pool, Work, lock};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

pub fn sum<S: Simd>(runs: &Runs<S>, lists: &Lists, mut tables: Vec<&Weighed>, work: Work) -> u128 {
    // Every run has much the same light inner rows, so their keys are listed once.
    let (panel, sets) = (&runs.heavy.layout.panels[0], runs.terms.own_sets(lists.color, INNER));
    let inner_rows =
        Vec::from_iter(BTreeSet::from_iter(tables.iter().map(|it| it.lights[0].inner)));
    let keys = work.map(&inner_rows, |&rows| {
        let inner = lists.inner(runs.driver.simd, runs.terms, rows);
        sets.chunks(panel.width).map(|sets| inner.tile(runs.driver.simd, sets, None)).collect()
    });
    let keys = &BTreeMap::from_iter(inner_rows.into_iter().zip(keys));
    let weights = &Vec::from_iter(runs.terms.column_weights.iter().map(Padded::new));

    tables.sort_by_key(|table| table.rows);
    let (all_runs, buffers) = (runs_of(&tables, |table| table.rows), Pool::new());
    work.sum_warming(all_runs.len(), |run, _work| {
        let (run, buffers, recounted) = (all_runs[run], &buffers, Mutex::new(0));
        let light = Light { runs, lists, keys, weights, run, buffers, recounted };
        runs.weigh(run, &light) + *lock(&light.recounted)
    })
}

/// The light tables of one run.
struct Light<'a, S: Simd> {
    runs: &'a Runs<'a, S>,
    lists: &'a Lists,
    /// Each tile's, by the inner rows.
    keys: &'a BTreeMap<Set, Vec<Tile>>,
    weights: &'a [Padded<'a>],
    run: &'a [&'a Weighed],
    /// A tile's cells, a vector of lanes after another, and the weights that they make.
    buffers: &'a Pool<(Vec<S::Vector>, Digits)>,
    /// The value of the tiles that plain search took over.
    recounted: Mutex<u128>,
}

impl<S: Simd> Scale for Light<'_, S> {
    fn lend(&self, table: usize, visit: &Visit, borrower: &mut dyn FnMut(ByDigit)) {
        let (table, Runs { driver, terms, .. }) = (self.run[table], self.runs);
        let Panel { outer_sets: rows, width, .. } = *visit.panel;
        self.buffers.lend(Default::default, |(cells, digits)| {
            let (greatest, lanes) =
                (self.fill(table, visit, cells), visit.panel.lanes_of(visit.tile));
            if greatest >= driver.limits.full_cell {
                let sum = recount(&terms.within([lanes, 0..rows]).of_tables(&[table]), self.runs);
                *lock(&self.recounted) += sum;
            } else if greatest > 0 {
                digits.reset(rows * width, driver.limits.digit_bits);
                let weights = &self.weights[table.column_weights];
                let product = Product { weights, first_lane: lanes.start, width, cells };
                product.write(driver.simd, greatest, driver.limits.digit_bits, digits);
                borrower(&digits.of(0..rows * width, width));
            }
        });
    }
}

impl<S: Simd> Light<'_, S> {
    /// Fills the visited tile of a heavy table's light one, and returns its greatest cell.
    fn fill(&self, table: &Weighed, visit: &Visit, cells: &mut Vec<S::Vector>) -> u16 {
        let (rows, source) = (visit.panel.outer_sets, self.lists.source(table.lights[0]));
        let (outer, renaming) = (self.lists.outer(source, 0), &source.renaming);
        let side = Side { outer, stage: Stage::ALL, renaming, control: self.runs.work.control() };
        let keys = &self.keys[&table.lights[0].inner][visit.tile];
        cells.resize(visit.sets.end.div_ceil(S::LANES) * rows, self.runs.driver.simd.zero());
        self.runs.with_join(|join| {
            let vectors = (0..).step_by(S::LANES).zip(cells.chunks_mut(rows));
            let greatest = vectors.map(|(first, cells)| {
                join.filler(keys, first, &visit.sets, false).fill(side, cells)
            });
            greatest.max().unwrap_or(0)
        })
    }
}

/// One row set's value by plain search, which cannot tell it by square.
fn recount<S: Simd>(terms: &Terms, runs: &Runs<S>) -> u128 {
    if let Report::BySquare(sums) = runs.driver.report {
        *lock(sums) = None;
        return 0;
    }
    let sum = plain::sum(terms, Work::aside(runs.work.control()));
    if let Report::ByRowSet(listener) = runs.driver.report {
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
    first_lane: usize,
    width: usize,
    cells: &'a [S::Vector],
}

impl<S: Simd> Product<'_, S> {
    fn write(&self, simd: S, greatest_cell: u16, digit_bits: u32, digits: &mut Digits) {
        let Self { weights: Padded { by_kind, kind_of_d, heaviest }, first_lane, width, cells } =
            *self;
        let weights =
            move |kind: u8, first: usize| &by_kind[usize::from(kind)][first_lane + first..];
        let vectors = (0..).step_by(S::LANES).zip(cells.chunks(kind_of_d.len()));
        if (u32::from(greatest_cell) * u32::from(*heaviest)) >> digit_bits == 0 {
            let out = &mut digits.low[..];
            return hot_loop!(multiply_cells, simd, {
                for (first, cells) in vectors {
                    for ((out, &row), &kind) in out.chunks_mut(width).zip(cells).zip(*kind_of_d) {
                        let weights = simd.load(weights(kind, first));
                        simd.store(simd.multiply16(row, weights), &mut out[first..]);
                    }
                }
            });
        }
        let mut products = vec![0; kind_of_d.len() * width];
        for (first, cells) in vectors {
            let rows = S::lanes16(cells).chunks(S::LANES).zip(*kind_of_d);
            for (out, (row, &kind)) in products.chunks_mut(width).zip(rows) {
                let factors = row.iter().zip(weights(kind, first));
                for (out, (&cell, &weight)) in out[first..].iter_mut().zip(factors) {
                    *out = u32::from(cell) * u32::from(weight);
                }
            }
        }
        digits.write_wide(0, &products);
    }
}

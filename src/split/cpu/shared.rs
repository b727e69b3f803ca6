//! Weights from shared cells: fill a *batch* of light tables, and fold them for each heavy one.

use super::abreast::ABREAST;
use super::buffer::Buffer;
use super::digits::Digits;
use super::fold::{Fold, Links};
use super::layout::Layout;
use super::lists::Lists;
use super::runs::{Half, Runs, Scale, Visit, runs_of};
use crate::simd::Simd;
use crate::split::plain;
use crate::split::tables::{Rows, Weighed, lights_of};
use crate::work::{Pool, Work, lock};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

/// The memory that passes from chunk to chunk, since fresh pages are slow.
#[derive(Default)]
pub struct Spares {
    light_tables: Pool<Buffer>,
    folds: Pool<Folded>,
}

/// A run's weights, and the buffers that made them.
#[derive(Default)]
struct Folded {
    fold: Fold,
    weights: Vec<[Digits; ABREAST]>,
}

impl Scale for Folded {
    fn weights(&mut self, table: usize, visit: &Visit) -> Option<(&Digits, Range<usize>)> {
        Some((&self.weights.as_flattened()[table], visit.panel.cells(visit.tile)))
    }
}

/// Takes the heavy tables of each group of row sets. A batch holds whole groups.
pub fn sum<S: Simd>(runs: &Runs<S>, lists: &Lists, groups: &[Vec<&Weighed>], work: Work) -> u128 {
    let terms = runs.terms;
    let light = Half { lists, layout: Layout::new(terms, lists, |_| S::LANES) };
    let links = Links::new::<S>(terms, &runs.heavy, &light);
    let bytes = lights_of(&groups.concat()).len() * light.layout.cells * size_of::<u16>();
    let batches = bytes.div_ceil(runs.driver.limits.batch_bytes).clamp(1, groups.len());
    work.sum(batches, |number, mut work| {
        let [first, end] = [number, number + 1].map(|number| number * groups.len() / batches);
        let mut tables = groups[first..end].concat();
        tables.sort_by_key(|table| table.rows);
        sum_batch(runs, &light, &links, &tables, &mut work)
            .unwrap_or_else(|| plain::sum(&terms.of_tables(&tables), work))
    })
}

/// `None` if a light cell outgrew 16 bits, and the work is then left untouched.
fn sum_batch<S: Simd>(
    runs: &Runs<S>,
    light: &Half,
    links: &Links,
    tables: &[&Weighed],
    work: &mut Work,
) -> Option<u128> {
    let (driver, lights) = (runs.driver, lights_of(tables));
    let table_size = light.layout.cells / S::LANES;
    driver.spares.light_tables.lend(Buffer::default, |buffer| {
        let cells = buffer.vectors::<S>(lights.len() * table_size);
        if fill(runs, light, &lights, cells, work) >= driver.limits.full_cell {
            return None;
        }
        let light_tables = BTreeMap::from_iter(lights.into_iter().zip(cells.chunks(table_size)));
        let fitting =
            driver.limits.run_bytes / (ABREAST * size_of::<u16>() * runs.heavy.layout.cells.max(1));
        let all_runs = runs_of(tables, |table| table.rows).into_iter();
        let all_runs =
            Vec::from_iter(all_runs.flat_map(|run| run.chunks(fitting.max(1) * ABREAST)));
        Some(work.take().sum_warming(all_runs.len(), |run, _work| {
            driver.spares.folds.lend(Folded::default, |folded| {
                let (run, Folded { fold, weights }) = (all_runs[run], &mut *folded);
                weights
                    .resize_with(run.len().div_ceil(ABREAST).max(weights.len()), Default::default);
                for (tables, weights) in run.chunks(ABREAST).zip(weights) {
                    let mut lights = Vec::new();
                    for (place, table) in tables.iter().enumerate() {
                        lights.extend(table.lights.iter().map(|rows| (place, light_tables[rows])));
                    }
                    fold.run(driver.simd, links, &lights, weights, driver.limits.digit_bits);
                }
                runs.weigh(run, folded)
            })
        }))
    })
}

/// Fills the light tables, one after another in memory, and returns their greatest cell.
fn fill<S: Simd>(
    runs: &Runs<S>,
    light: &Half,
    lights: &[Rows],
    mut cells: &mut [S::Vector],
    work: &Work,
) -> u16 {
    let (table_size, panels) = (light.layout.cells / S::LANES, &light.layout.panels);
    let all_runs = runs_of(lights, |&rows| rows).into_iter().map(|run| {
        (run, Mutex::new(cells.split_off_mut(..run.len() * table_size).expect("room was made")))
    });
    let greatest_by_run = work.map(&Vec::from_iter(all_runs), |(run, tables)| {
        let (mut tables, mut greatest) = (lock(tables), 0);
        let wanted = run.iter().map(|&rows| (rows, panels.each_ref().map(|it| 0..it.lanes.len())));
        runs.with_join(|join| {
            runs.visit(light, &Vec::from_iter(wanted), &mut |visit| {
                let cells = visit.panel.cells(visit.tile);
                let mut filler = join.filler(visit.keys, 0, &visit.sets, visit.sides.len() > 1);
                for &(table, side) in visit.sides {
                    let vectors = cells.start / S::LANES..cells.end / S::LANES;
                    let table = &mut tables[table * table_size..][vectors];
                    greatest = greatest.max(filler.fill(side, table));
                }
            });
        });
        greatest
    });
    greatest_by_run.into_iter().max().unwrap_or(0)
}

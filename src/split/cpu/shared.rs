//! Weights from shared cells: fill a *batch* of light tables, and fold them for each heavy one.

use super::abreast::ABREAST;
use super::buffer::Buffer;
use super::digits::Digits;
use super::fold::{Fold, Links};
use super::join::ByDigit;
use super::layout::Layout;
use super::lists::Lists;
use super::runs::{Half, Runs, Scale, Visit, runs_of};
use crate::simd::Simd;
use crate::split::plain;
use crate::split::tables::{Rows, Weighed, lights_of};
use crate::work::{Work, lock};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// A run's weights.
#[derive(Default)]
pub struct Weights(Vec<[Digits; ABREAST]>);

impl Scale for Weights {
    fn lend(&self, table: usize, visit: &Visit, borrower: &mut dyn FnMut(ByDigit)) {
        borrower(
            &self.0.as_flattened()[table].of(visit.panel.cells(visit.tile), visit.panel.width),
        );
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
        if fill(runs, light, &lights, cells) >= driver.limits.full_cell {
            return None;
        }
        let light_tables = BTreeMap::from_iter(lights.into_iter().zip(cells.chunks(table_size)));
        let fitting =
            driver.limits.run_bytes / (ABREAST * size_of::<u16>() * runs.heavy.layout.cells.max(1));
        let all_runs = runs_of(tables, |table| table.rows).into_iter();
        let all_runs =
            Vec::from_iter(all_runs.flat_map(|run| run.chunks(fitting.max(1) * ABREAST)));
        Some(work.take().sum_warming(all_runs.len(), |run, _work| {
            driver.spares.weights.lend(Weights::default, |weights| {
                let run = all_runs[run];
                weights.0.resize_with(
                    run.len().div_ceil(ABREAST).max(weights.0.len()),
                    Default::default,
                );
                let folds =
                    Vec::from_iter(run.chunks(ABREAST).zip(weights.0.iter_mut().map(Mutex::new)));
                runs.work.map(&folds, |(tables, weights)| {
                    let mut lights = Vec::new();
                    for (place, table) in tables.iter().enumerate() {
                        lights.extend(table.lights.iter().map(|rows| (place, light_tables[rows])));
                    }
                    driver.spares.folds.lend(Fold::default, |fold| {
                        fold.run(
                            driver.simd,
                            links,
                            &lights,
                            &mut lock(weights),
                            driver.limits.digit_bits,
                        )
                    });
                });
                runs.weigh(run, weights)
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
) -> u16 {
    let (panels, tiles) = (&light.layout.panels, light.layout.tiles());
    let tiles = Vec::from_iter(tiles.into_iter().map(|(panel, tile)| panels[panel].cells(tile)));
    let mut room_for_table = || {
        let mut take = |size: usize| cells.split_off_mut(..size).expect("room was made");
        Vec::from_iter(tiles.iter().map(|tile| Mutex::new(take(tile.len() / S::LANES))))
    };
    let all_runs = runs_of(lights, |&rows| rows).into_iter();
    let all_runs = all_runs.map(|run| (run, Vec::from_iter(run.iter().map(|_| room_for_table()))));
    let greatest = AtomicU16::new(0);
    runs.work.map(&Vec::from_iter(all_runs), |(run, tables)| {
        let wanted = run.iter().map(|&rows| (rows, panels.each_ref().map(|it| 0..it.lanes.len())));
        runs.visit(light, &Vec::from_iter(wanted), &|join, visit| {
            let tile = tiles.partition_point(|it| it.start < visit.panel.cells(visit.tile).start);
            let mut filler = join.filler(visit.keys, 0, &visit.sets, visit.sides.len() > 1);
            for &(table, side) in visit.sides {
                greatest.fetch_max(filler.fill(side, &mut lock(&tables[table][tile])), Relaxed);
            }
        });
    });
    greatest.into_inner()
}

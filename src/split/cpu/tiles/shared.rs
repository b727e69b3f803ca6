//! Weights from shared cells: fill a *batch* of light tables, and fold them for each heavy one.

use super::context::{Context, Room};
use super::digits::Needed;
use super::fold::{Fold, Links, Weights};
use super::layout::Half;
use super::lists::Lists;
use super::series::{Joiner, Scale, Visit, series_of};
use crate::simd::Simd;
use crate::split::cpu::interleave::TABLES;
use crate::split::plain;
use crate::split::tables::{Rows, Weighed, lights_of};
use crate::work::{Work, lock};
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

impl Scale for Weights {
    fn weights<'a>(&'a self, table: usize, visit: &Visit, _: &mut Room) -> Needed<'a> {
        self.as_flattened()[table].of(visit.panel.cells(visit.tile), visit.panel.width)
    }
}

/// Takes the heavy tables of each group of row sets. A batch holds whole groups.
pub fn sum<S: Simd>(
    joiner: &Joiner<S>,
    lists: &Lists,
    groups: &[Vec<&Weighed>],
    work: Work,
) -> u128 {
    let terms = joiner.terms;
    let light = Half::new(terms, lists, |_| S::LANES);
    let links = Links::new::<S>(terms, &joiner.heavy, &light);
    let bytes = lights_of(&groups.concat()).len() * light.cells * size_of::<u16>();
    let batches = bytes.div_ceil(joiner.context.limits.batch_bytes).clamp(1, groups.len());
    work.sum(batches, |number, mut work| {
        let [first, end] = [number, number + 1].map(|number| number * groups.len() / batches);
        let mut tables = groups[first..end].concat();
        tables.sort_by_key(|table| table.rows);
        sum_batch(joiner, &light, &links, &tables, &mut work)
            .unwrap_or_else(|| plain::sum(&terms.of_tables(&tables), work))
    })
}

/// `None` if a light cell outgrew 16 bits, and the work is then left untouched.
fn sum_batch<S: Simd>(
    joiner: &Joiner<S>,
    light: &Half,
    links: &Links,
    tables: &[&Weighed],
    work: &mut Work,
) -> Option<u128> {
    let (&Context { simd, limits, spares, .. }, lights) = (joiner.context, lights_of(tables));
    let (mut buffer, table_size) =
        (spares.light_tables.lend(Default::default), light.cells / S::LANES);
    let cells = buffer.vectors::<S>(lights.len() * table_size);
    if fill(joiner, light, &lights, cells) >= limits.full_cell {
        return None;
    }
    let light_tables = BTreeMap::from_iter(lights.into_iter().zip(cells.chunks(table_size)));
    let fitting = limits.series_bytes / (TABLES * size_of::<u16>() * joiner.heavy.cells.max(1));
    let all = series_of(tables, |table| table.rows).into_iter();
    let all = Vec::from_iter(all.flat_map(|series| series.chunks(fitting.max(1) * TABLES)));
    Some(work.take().sum_warming(all.len(), |number, _work| {
        let (series, weights) = (all[number], &mut *spares.weights.lend(Weights::new));
        weights.resize_with(series.len().div_ceil(TABLES).max(weights.len()), Default::default);
        let folds = Vec::from_iter(series.chunks(TABLES).zip(weights.iter_mut().map(Mutex::new)));
        joiner.work.map(&folds, |(tables, weights)| {
            let mut lights = Vec::new();
            for (place, table) in tables.iter().enumerate() {
                lights.extend(table.lights.iter().map(|rows| (place, light_tables[rows])));
            }
            let mut fold = spares.folds.lend(Fold::default);
            fold.fold(simd, links, &lights, &mut lock(weights), limits.digit_bits)
        });
        joiner.weigh(series, weights)
    }))
}

/// Fills the light tables, one after another in memory, and returns their greatest cell.
fn fill<S: Simd>(
    joiner: &Joiner<S>,
    light: &Half,
    lights: &[Rows],
    mut cells: &mut [S::Vector],
) -> u16 {
    let (panels, tiles) = (&light.panels, light.tiles());
    let tiles = Vec::from_iter(tiles.into_iter().map(|(panel, tile)| panels[panel].cells(tile)));
    let mut room_for_table = || {
        let mut take = |size: usize| cells.split_off_mut(..size).expect("room was made");
        Vec::from_iter(tiles.iter().map(|tile| Mutex::new(take(tile.len() / S::LANES))))
    };
    let all = series_of(lights, |&rows| rows).into_iter();
    let all = all.map(|series| (series, Vec::from_iter(series.iter().map(|_| room_for_table()))));
    let greatest = AtomicU16::new(0);
    joiner.work.map(&Vec::from_iter(all), |(series, tables)| {
        let wanted =
            series.iter().map(|&rows| (rows, panels.each_ref().map(|it| 0..it.inner_sets.len())));
        joiner.visit(light, &Vec::from_iter(wanted), &|visit| {
            let mut join = joiner.join();
            let tile = tiles.partition_point(|it| it.start < visit.panel.cells(visit.tile).start);
            let mut filler = join.filler(visit.keys, 0, &visit.sets, visit.sides.len() > 1);
            for &(table, side) in visit.sides {
                greatest.fetch_max(filler.fill(side, &mut lock(&tables[table][tile])), Relaxed);
            }
        });
    });
    greatest.into_inner()
}

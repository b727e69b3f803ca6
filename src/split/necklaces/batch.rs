//! Some necklaces by some columns: fill every light table, then weigh the heavy ones by them.

use super::abreast::ABREAST;
use super::block::Block;
use super::columns::{Layout, Panel};
use super::fold::{Digits, Fold, Links};
use super::limits::Limits;
use super::room::Room;
use super::rows::{Heavy, Lists, Rows, lattice};
use crate::Control;
use crate::simd::Simd;
use crate::split::join::{Inner, Join, Side, Stage, Weights};
use crate::work::{Pool, Work, lock};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Mutex;

/// An inner list serves only one run of tables, so it is not worth keeping more of its rows.
const MAX_KEPT_ROWS: usize = 5;

/// The memory that passes from chunk to chunk, since fresh pages are slow.
#[derive(Default)]
pub struct Spares {
    light_tables: Pool<Room>,
    folds: Pool<Folded>,
}

/// A run's weights, and the buffers that made them.
#[derive(Default)]
struct Folded {
    fold: Fold,
    weights: Vec<[Digits; ABREAST]>,
}

/// One color's half of a group.
pub struct Half<'a> {
    pub lists: &'a Lists,
    pub layout: Layout,
}

/// What the batches of a group share.
pub struct Batch<'a, S: Simd> {
    pub simd: S,
    pub group: &'a Block<'a>,
    pub heavy: Half<'a>,
    pub light: Half<'a>,
    pub links: Links,
    pub limits: &'a Limits,
    pub spares: &'a Spares,
    pub joins: &'a Pool<Join<S>>,
    pub control: &'a Control,
}

/// One tile of one table, or a stage of that.
struct Visit<'a> {
    /// The table's place in its run.
    table: usize,
    panel: &'a Panel,
    tile: usize,
    /// The places in the tile that can reach the moment bound.
    sets: &'a Range<usize>,
    side: Side<'a>,
}

impl<S: Simd> Batch<'_, S> {
    /// Takes the heavy tables of each necklace. `None` if a light cell outgrew 16 bits, and the
    /// work is then left untouched.
    pub fn count(&self, necklaces: &[Vec<&Heavy>], work: &mut Work) -> Option<u128> {
        let mut tables = necklaces.concat();
        let lights = BTreeSet::from_iter(tables.iter().flat_map(|table| &table.lights).copied());
        let lights = Vec::from_iter(lights);
        tables.sort_by_key(|table| table.rows);
        let runs = Vec::from_iter(tables.chunk_by(|one, next| one.rows.inner == next.rows.inner));
        let table_size = self.light.layout.cells / S::LANES;
        self.spares.light_tables.lend(Room::default, |room| {
            let room = room.vectors::<S>(lights.len() * table_size);
            if self.fill(&lights, room, work) >= self.limits.full_cell {
                return None;
            }
            let light_tables = BTreeMap::from_iter(lights.into_iter().zip(room.chunks(table_size)));
            Some(work.take().sum_warming(runs.len(), |run, _work| {
                self.spares.folds.lend(Folded::default, |folded| {
                    self.fold(runs[run], &light_tables, folded);
                    self.with_join(|join| self.weigh(runs[run], &folded.weights, join))
                })
            }))
        })
    }

    fn with_join<R>(&self, borrower: impl FnOnce(&mut Join<S>) -> R) -> R {
        self.joins.lend(|| Join::new(self.simd, self.group.board.residue.size), borrower)
    }

    /// Visits each tile of a *run*: tables with the same inner rows, which share the inner keys.
    fn visit_tiles(
        &self,
        half: &Half,
        run: &[Rows],
        needed: i64,
        join: &mut Join<S>,
        visit: &mut dyn FnMut(&mut Join<S>, Visit),
    ) {
        let Half { lists, layout } = half;
        let (board, control) = (self.group.board, self.control);
        let shares_prefixes = self.group.class.shares_prefixes(lists.color);
        let inner =
            Inner::new(self.simd, lattice(board, lists.color, 0, run[0].inner), MAX_KEPT_ROWS);
        let mut tables = Vec::from_iter(run.iter().map(|&rows| lists.source(rows)).enumerate());
        tables.sort_by_key(|(_, source)| source.prefix_rows);
        for (number, panel) in layout.panels.iter().enumerate() {
            let wanted = panel.first_to_reach(needed)..panel.lanes.len();
            if wanted.is_empty() {
                continue;
            }
            for tile in wanted.start / panel.width..panel.tiles() {
                let first = tile * panel.width;
                let lanes = &panel.lanes[first..wanted.end.min(first + panel.width)];
                let inner = &inner.tile(self.simd, lanes, lists.tag);
                let sets = &(wanted.start.saturating_sub(first)..lanes.len());
                for sharing in tables.chunk_by(|one, next| one.1.prefix_rows == next.1.prefix_rows)
                {
                    let stages = match sharing.len() > 1 && shares_prefixes {
                        true => &lists.outer(sharing[0].1, number).stages(self.limits.stage_leaves),
                        false => &[Stage::ALL][..],
                    };
                    join.restart(sharing.len() > 1);
                    for &stage in stages {
                        for &(table, source) in sharing {
                            let (outer, renaming) = (lists.outer(source, number), &source.renaming);
                            let side = Side { inner, outer, stage, renaming, control };
                            visit(join, Visit { table, panel, tile, sets, side });
                        }
                        join.next_stage();
                    }
                }
            }
        }
    }

    /// Fills the light tables, one after another in memory, and returns their greatest cell.
    fn fill(&self, lights: &[Rows], room: &mut [S::Vector], work: &Work) -> u16 {
        let table_size = self.light.layout.cells / S::LANES;
        let mut rest = room;
        let runs = lights.chunk_by(|one, next| one.inner == next.inner).map(|run| {
            let tables = rest.split_off_mut(..run.len() * table_size).expect("room was made");
            (run, Mutex::new(tables))
        });
        let greatest_by_run = work.map(&Vec::from_iter(runs), |(run, tables)| {
            let mut tables = lock(tables);
            let mut greatest = 0;
            let mut fill_tile = |join: &mut Join<S>, visit: Visit| {
                let cells = visit.panel.cells(visit.tile);
                let vectors = cells.start / S::LANES..cells.end / S::LANES;
                let table = &mut tables[visit.table * table_size..][vectors];
                greatest = greatest.max(join.fill(visit.side, 0, visit.sets, table));
            };
            self.with_join(|join| self.visit_tiles(&self.light, run, 0, join, &mut fill_tile));
            greatest
        });
        greatest_by_run.into_iter().max().unwrap_or(0)
    }

    /// Makes the weights of a run of heavy tables.
    fn fold(
        &self,
        run: &[&Heavy],
        light_tables: &BTreeMap<Rows, &[S::Vector]>,
        Folded { fold, weights }: &mut Folded,
    ) {
        let mut lights = Vec::new();
        let needed = run.len().div_ceil(ABREAST);
        weights.resize_with(needed.max(weights.len()), Default::default);
        for (tables, weights) in run.chunks(ABREAST).zip(weights) {
            lights.clear();
            for (place, table) in tables.iter().enumerate() {
                lights.extend(table.lights.iter().map(|rows| (place, light_tables[rows])));
            }
            fold.run(self.simd, &self.links, &lights, weights, self.limits.digit_bits);
        }
    }

    /// The weighted sum of a run of heavy tables, whose weights are made.
    fn weigh(&self, run: &[&Heavy], weights: &[[Digits; ABREAST]], join: &mut Join<S>) -> u128 {
        let rows = Vec::from_iter(run.iter().map(|table| table.rows));
        let needed = run.iter().map(|table| table.needed).min().unwrap_or(0);
        let mut total = 0;
        self.visit_tiles(&self.heavy, &rows, needed, join, &mut |join, visit| {
            let Visit { table, panel, tile, sets, side } = visit;
            if panel.first_to_reach(run[table].needed) >= tile * panel.width + sets.end {
                return;
            }
            let digits = &weights.as_flattened()[table];
            let cells = panel.cells(tile);
            let mut dot = |digit: &[u16]| {
                join.dot(side, sets, Weights { cells: &digit[cells.start..], width: panel.width })
            };
            let mut sum = dot(&digits.low);
            if digits.has_high(&cells) {
                sum += dot(&digits.high) << self.limits.digit_bits;
            }
            total += u128::from(run[table].weight()) * sum;
        });
        total
    }
}

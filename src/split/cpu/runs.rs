//! Joining a *run*: tables with the same inner rows, which share their inner keys.

use super::digits::Digits;
use super::driver::Driver;
use super::join::{Join, Side, Stage, Tile, Weights};
use super::lattice;
use super::layout::{Layout, Panel};
use super::lists::Lists;
use super::{Report, tuning};
use crate::Control;
use crate::simd::Simd;
use crate::split::panels::PANELS;
use crate::split::tables::{Rows, Weighed};
use crate::split::terms::{Terms, overlap};
use crate::work::{Pool, lock};
use std::cmp::Reverse;
use std::ops::Range;

/// One color's half of some terms.
pub struct Half<'a> {
    pub lists: &'a Lists,
    pub layout: Layout,
}

/// What all runs on some columns share.
pub struct Runs<'a, S: Simd> {
    pub driver: &'a Driver<'a, S>,
    pub terms: &'a Terms<'a>,
    /// The color that is weighed. Counts by square give the light one its turn here too.
    pub heavy: Half<'a>,
    pub joins: &'a Pool<Join<S>>,
    pub control: &'a Control,
}

/// One tile of some tables that have the same prefixes.
pub struct Visit<'a> {
    pub panel: &'a Panel,
    /// The tile's number in its panel.
    pub tile: usize,
    pub keys: &'a Tile,
    /// The places in the tile that any of them wants.
    pub sets: Range<usize>,
    /// Each table's place in its run, with its outer list or a stage of that.
    pub sides: &'a [(usize, Side<'a>)],
}

/// Where the weights of a run's tables come from.
pub trait Scale {
    /// Those of one table on the visited tile: the digits, and their cells. `None` stands for zeros.
    fn weights(&mut self, table: usize, visit: &Visit) -> Option<(&Digits, Range<usize>)>;
}

/// Cuts tables that are sorted by their rows into runs.
pub fn runs_of<T>(tables: &[T], rows: impl Fn(&T) -> Rows) -> Vec<&[T]> {
    tables.chunk_by(|one, next| rows(one).inner == rows(next).inner).collect()
}

impl<S: Simd> Runs<'_, S> {
    pub fn with_join<R>(&self, borrower: impl FnOnce(&mut Join<S>) -> R) -> R {
        self.joins.lend(|| Join::new(self.driver.simd, self.terms.board.residue.size), borrower)
    }

    /// Visits the tiles of a run. Each table comes with the lanes that it wants of each panel.
    pub fn visit(
        &self,
        Half { lists, layout }: &Half,
        run: &[(Rows, [Range<usize>; PANELS])],
        visit: &mut dyn FnMut(&Visit),
    ) {
        let inner = lists.inner(self.driver.simd, self.terms, run[0].0.inner);
        let is_staged = tuning::shares_prefixes(self.terms, lists.color);
        let (spare, mut sides) = (tuning::spare_lanes(self.terms), Vec::new());
        for (number, panel) in layout.panels.iter().enumerate() {
            for tile in 0..panel.tiles() {
                let lanes = panel.lanes_of(tile);
                let tables = run.iter().enumerate().map(|(table, (rows, wanted))| {
                    (table, lists.source(*rows), overlap(&wanted[number], &lanes))
                });
                let mut tables = Vec::from_iter(tables.filter(|(.., wanted)| !wanted.is_empty()));
                if tables.is_empty() {
                    continue;
                }
                tables
                    .sort_by_key(|(_, source, wanted)| (source.prefix_rows, Reverse(wanted.len())));
                let keys = &inner.tile(self.driver.simd, &panel.lanes[lanes.clone()], lists.tag);
                // The widest table leads those with its prefixes that want nearly all its lanes.
                let mut rest = &tables[..];
                while let [(_, leader, all), ..] = rest {
                    let follows = rest.iter().take_while(|(_, source, own)| {
                        source.prefix_rows == leader.prefix_rows
                            && overlap(own, all) == *own
                            && all.len() - own.len() <= spare
                    });
                    let alike = rest.split_off(..follows.count()).expect("they were counted");
                    let stages = match is_staged && alike.len() > 1 {
                        true => {
                            &lists.outer(leader, number).stages(self.driver.limits.stage_leaves)
                        }
                        false => &[Stage::ALL][..],
                    };
                    sides.clear();
                    for &stage in stages {
                        sides.extend(alike.iter().map(|&(table, source, _)| {
                            let (outer, renaming) = (lists.outer(source, number), &source.renaming);
                            (table, Side { outer, stage, renaming, control: self.control })
                        }));
                    }
                    let sets = all.start - lanes.start..all.end - lanes.start;
                    visit(&Visit { panel, tile, keys, sets, sides: &sides });
                }
            }
        }
    }

    /// The weighted sum of a run of heavy tables.
    pub fn weigh(&self, run: &[&Weighed], scale: &mut dyn Scale) -> u128 {
        let Driver { color, report, .. } = *self.driver;
        let size = self.terms.board.residue.size;
        let wanted = run.iter().map(|it| (it.rows, self.heavy.layout.wanted(self.terms, it)));
        let (mut sums, mut by_square) = (vec![0; run.len()], Vec::new());
        self.with_join(|join| {
            self.visit(&self.heavy, &Vec::from_iter(wanted), &mut |visit| {
                let mut weigher = join.weigher(visit.keys, &visit.sets, visit.sides.len() > 1);
                for &(table, side) in visit.sides.iter().filter(|it| !it.1.outer.is_empty()) {
                    let Some((digits, cells)) = scale.weights(table, visit) else { continue };
                    for (cells, shift) in digits.of(cells) {
                        let weights = Weights { cells, width: visit.panel.width };
                        let factor = u128::from(run[table].weight()) << shift;
                        if !matches!(report, Report::BySquare(_)) {
                            sums[table] += factor * weigher.dot(side, weights);
                            continue;
                        }
                        by_square.resize(size * size, 0);
                        weigher.credit(side, weights, &mut |diagonals, amount| {
                            let at = lattice::square(size, color, diagonals);
                            by_square[at.column * size + at.row] += factor * u128::from(amount);
                        });
                    }
                }
            });
        });
        match report {
            Report::Nothing => {}
            Report::ByRowSet(listener) => {
                run.iter().zip(&sums).for_each(|(it, &sum)| listener(it.row_sets[0], sum))
            }
            Report::BySquare(all) => {
                lock(all).iter_mut().flatten().zip(by_square).for_each(|(sum, more)| *sum += more)
            }
        }
        sums.into_iter().sum()
    }
}

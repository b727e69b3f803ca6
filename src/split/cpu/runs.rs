//! Joining a *run*: tables with the same inner rows, which share their inner keys.
//!
//! On each tile they fall into *parties* that have the same prefixes. A party is what one thread takes.

use super::driver::Driver;
use super::join::{ByDigit, Join, Side, Stage, Tile};
use super::lattice;
use super::layout::{Layout, Panel};
use super::lists::{Lists, Source};
use super::{Report, tuning};
use crate::simd::Simd;
use crate::split::panels::PANELS;
use crate::split::tables::{Rows, Weighed};
use crate::split::terms::{Terms, overlap};
use crate::work::{Pool, Work, lock};
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Mutex;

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
    /// It has no share of the progress, and lets idle threads take parts of a run.
    pub work: Work<'a>,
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
pub trait Scale: Sync {
    /// Hands over those of one table on the visited tile, unless they are all zeros.
    fn lend(&self, table: usize, visit: &Visit, borrower: &mut dyn FnMut(ByDigit));
}

/// A table's place in its run, its outer list, and the lanes that it wants of a tile.
type Guest<'a> = (usize, &'a Source, Range<usize>);

/// Cuts tables that are sorted by their rows into runs.
pub fn runs_of<T>(tables: &[T], rows: impl Fn(&T) -> Rows) -> Vec<&[T]> {
    tables.chunk_by(|one, next| rows(one).inner == rows(next).inner).collect()
}

impl<S: Simd> Runs<'_, S> {
    pub fn with_join<R>(&self, borrower: impl FnOnce(&mut Join<S>) -> R) -> R {
        self.joins.lend(|| Join::new(self.driver.simd, self.terms.board.residue.size), borrower)
    }

    /// Visits the tiles of a run, in parallel. Each table comes with the lanes that it wants of each panel.
    pub fn visit(
        &self,
        Half { lists, layout }: &Half,
        run: &[(Rows, [Range<usize>; PANELS])],
        visit: &(dyn Fn(&mut Join<S>, &Visit) + Sync),
    ) {
        let inner = lists.inner(self.driver.simd, self.terms, run[0].0.inner);
        self.work.map(&layout.tiles(), |&(number, tile)| {
            let panel = &layout.panels[number];
            let lanes = panel.lanes_of(tile);
            let guests = run.iter().enumerate().map(|(table, (rows, wanted))| {
                (table, lists.source(*rows), overlap(&wanted[number], &lanes))
            });
            let mut guests = Vec::from_iter(guests.filter(|(.., wanted)| !wanted.is_empty()));
            if guests.is_empty() {
                return;
            }
            let keys = &inner.tile(self.driver.simd, &panel.lanes[lanes.clone()], lists.tag);
            self.work.map(&self.parties(&mut guests), |party| {
                let (_, _, all) = &party[0];
                let sets = all.start - lanes.start..all.end - lanes.start;
                let sides = &self.sides(lists, number, party);
                self.with_join(|join| visit(join, &Visit { panel, tile, keys, sets, sides }));
            });
        });
    }

    /// The widest table leads those with its prefixes that want nearly all its lanes.
    fn parties<'a>(&self, guests: &'a mut [Guest<'a>]) -> Vec<&'a [Guest<'a>]> {
        guests.sort_by_key(|(_, source, wanted)| (source.prefix_rows, Reverse(wanted.len())));
        let (spare, mut rest, mut parties) =
            (tuning::spare_lanes(self.terms), &*guests, Vec::new());
        while let [(_, leader, all), ..] = rest {
            let follows = rest.iter().take(tuning::PARTY_TABLES).take_while(|(_, source, own)| {
                source.prefix_rows == leader.prefix_rows
                    && overlap(own, all) == *own
                    && all.len() - own.len() <= spare
            });
            parties.extend(rest.split_off(..follows.count()));
        }
        parties
    }

    /// The lists of a party's tables on one panel, stage by stage.
    fn sides<'a>(
        &'a self,
        lists: &'a Lists,
        panel: usize,
        party: &[Guest<'a>],
    ) -> Vec<(usize, Side<'a>)> {
        let stages = match tuning::shares_prefixes(self.terms, lists.color) && party.len() > 1 {
            true => &lists.outer(party[0].1, panel).stages(self.driver.limits.stage_leaves),
            false => &[Stage::ALL][..],
        };
        let side = |stage: Stage, source: &'a Source| {
            let (outer, control) = (lists.outer(source, panel), self.work.control());
            Side { outer, stage, renaming: &source.renaming, control }
        };
        let mut sides = Vec::with_capacity(stages.len() * party.len());
        for &stage in stages {
            sides.extend(party.iter().map(|&(table, source, _)| (table, side(stage, source))));
        }
        sides
    }

    /// The weighted sum of a run of heavy tables.
    pub fn weigh(&self, run: &[&Weighed], scale: &dyn Scale) -> u128 {
        let Driver { color, report, .. } = *self.driver;
        let size = self.terms.board.residue.size;
        let wanted = run.iter().map(|it| (it.rows, self.heavy.layout.wanted(self.terms, it)));
        let sums = Mutex::new(vec![0; run.len()]);
        self.visit(&self.heavy, &Vec::from_iter(wanted), &|join, visit| {
            let mut weigher = join.weigher(visit.keys, &visit.sets, visit.sides.len() > 1);
            let mut by_square = Vec::new();
            for &(table, side) in visit.sides.iter().filter(|it| !it.1.outer.is_empty()) {
                let factor = u128::from(run[table].weight());
                scale.lend(table, visit, &mut |digits| {
                    if !matches!(report, Report::BySquare(_)) {
                        let sum = factor * weigher.dot(side, digits);
                        return lock(&sums)[table] += sum;
                    }
                    by_square.resize(size * size, 0);
                    for &(weights, shift) in digits {
                        weigher.credit(side, weights, &mut |diagonals, amount| {
                            let at = lattice::square(size, color, diagonals);
                            by_square[at.column * size + at.row] +=
                                (factor << shift) * u128::from(amount);
                        });
                    }
                });
            }
            if let Report::BySquare(all) = report {
                lock(all).iter_mut().flatten().zip(by_square).for_each(|(sum, more)| *sum += more)
            }
        });
        let sums = lock(&sums);
        if let Report::ByRowSet(listener) = report {
            run.iter().zip(&*sums).for_each(|(it, &sum)| listener(it.row_sets[0], sum))
        }
        sums.iter().sum()
    }
}

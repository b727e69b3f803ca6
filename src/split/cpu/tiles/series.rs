//! Joining a *series*: tables with the same inner rows, which share their inner keys.
//!
//! On each tile they fall into *prefix groups*, which have the same prefixes and want nearly the
//! same column sets. A thread takes one such group, and filters the keys once for all its tables.

use super::context::{Context, Report, Room};
use super::digits::Needed;
use super::join::{Join, Side, Stage};
use super::layout::{Half, Panel};
use super::lists::{Lists, Source};
use super::tuning;
use crate::simd::Simd;
use crate::split::cpu::{inner::Tile, lattice};
use crate::split::panels::PANELS;
use crate::split::tables::{Rows, Weighed};
use crate::split::terms::{Terms, overlap};
use crate::work::{Loan, Pool, Work, lock};
use std::{cmp::Reverse, ops::Range, sync::Mutex};

/// What every series on some columns shares.
pub struct Joiner<'a, S: Simd> {
    pub context: &'a Context<'a, S>,
    pub terms: &'a Terms<'a>,
    /// The color that is weighed. Counts by square give the light one its turn here too.
    pub heavy: Half<'a>,
    pub joins: &'a Pool<Join<S>>,
    /// It has no share of the progress, and lets idle threads take parts of a series.
    pub work: Work<'a>,
}

/// One tile of a prefix group.
pub struct Visit<'a> {
    pub panel: &'a Panel,
    /// The tile's number in its panel.
    pub tile: usize,
    pub keys: &'a Tile,
    /// The places in the tile that any of its tables wants.
    pub sets: Range<usize>,
    /// Each table's place in its series, with its outer list or a stage of that.
    pub sides: &'a [(usize, Side<'a>)],
}

/// Where the weights of a series come from.
pub trait Scale: Sync {
    /// Those of one table on the visited tile. There is no digit if they are all zeros.
    fn weights<'a>(&'a self, table: usize, visit: &Visit, room: &'a mut Room) -> Needed<'a>;
}

/// A table's place in its series, its outer list, and the column sets that it wants of a tile.
type Member<'a> = (usize, &'a Source, Range<usize>);

/// Cuts tables that are sorted by their rows into series.
pub fn series_of<T>(tables: &[T], rows: impl Fn(&T) -> Rows) -> Vec<&[T]> {
    tables.chunk_by(|one, next| rows(one).inner == rows(next).inner).collect()
}

impl<S: Simd> Joiner<'_, S> {
    pub fn join(&self) -> Loan<'_, Join<S>> {
        self.joins.lend(|| Join::new(self.context.simd, self.terms.board.residue.size))
    }

    /// Visits a series in parallel. Each table comes with the column sets that it wants of each panel.
    pub fn visit(
        &self,
        half: &Half,
        series: &[(Rows, [Range<usize>; PANELS])],
        visit: &(dyn Fn(&Visit) + Sync),
    ) {
        let (simd, lists) = (self.context.simd, half.lists);
        let inner = lists.inner(simd, self.terms, series[0].0.inner);
        self.work.map(&half.tiles(), |&(number, tile)| {
            let panel = &half.panels[number];
            let places = panel.places_of(tile);
            let mut members = Vec::new();
            for (table, (rows, wanted)) in series.iter().enumerate() {
                members.push((table, lists.source(*rows), overlap(&wanted[number], &places)));
            }
            members.retain(|(.., wanted)| !wanted.is_empty());
            if members.is_empty() {
                return;
            }
            let keys = &inner.tile(simd, &panel.inner_sets[places.clone()], lists.tag);
            self.work.map(&self.prefix_groups(&mut members), |group| {
                let (_, _, all) = &group[0];
                let sets = all.start - places.start..all.end - places.start;
                visit(&Visit { panel, tile, keys, sets, sides: &self.sides(lists, number, group) });
            });
        });
    }

    /// A group starts with its widest table.
    fn prefix_groups<'a>(&self, members: &'a mut [Member<'a>]) -> Vec<&'a [Member<'a>]> {
        members.sort_by_key(|(_, source, wanted)| (source.prefix_rows, Reverse(wanted.len())));
        let (spare, mut rest, mut groups) = (tuning::spare_sets(self.terms), &*members, Vec::new());
        while let [(_, widest, all), ..] = rest {
            let alike = rest.iter().take(tuning::GROUP_TABLES).take_while(|(_, source, own)| {
                source.prefix_rows == widest.prefix_rows
                    && overlap(own, all) == *own
                    && all.len() - own.len() <= spare
            });
            groups.extend(rest.split_off(..alike.count()));
        }
        groups
    }

    /// The lists of a prefix group's tables on one panel, stage by stage.
    fn sides<'a>(
        &'a self,
        lists: &'a Lists,
        panel: usize,
        group: &[Member<'a>],
    ) -> Vec<(usize, Side<'a>)> {
        let stages = match tuning::shares_prefixes(self.terms, lists.color) && group.len() > 1 {
            true => &lists.outer(group[0].1, panel).stages(self.context.limits.stage_leaves),
            false => &[Stage::ALL][..],
        };
        let mut sides = Vec::with_capacity(stages.len() * group.len());
        for &stage in stages {
            for &(table, source, _) in group {
                let (outer, control) = (lists.outer(source, panel), self.work.control());
                sides.push((table, Side { outer, stage, renaming: &source.renaming, control }));
            }
        }
        sides
    }

    /// The weighted sum of a series of heavy tables.
    pub fn weigh(&self, series: &[&Weighed], scale: &dyn Scale) -> u128 {
        let Context { color, report, spares, .. } = *self.context;
        let size = self.terms.board.residue.size;
        let wanted = series.iter().map(|it| (it.rows, self.heavy.wanted(self.terms, it)));
        let sums = Mutex::new(vec![0; series.len()]);
        self.visit(&self.heavy, &Vec::from_iter(wanted), &|visit| {
            let (mut join, mut room) = (self.join(), spares.rooms.lend(Room::default));
            let mut weigher = join.weigher(visit.keys, &visit.sets, visit.sides.len() > 1);
            let mut by_square = Vec::new();
            for &(table, side) in visit.sides.iter().filter(|it| !it.1.outer.is_empty()) {
                let factor = u128::from(series[table].weight());
                let digits = scale.weights(table, visit, &mut room);
                if let Report::BySquare(_) = report {
                    by_square.resize(size * size, 0);
                    for (weights, shift) in digits {
                        weigher.credit(side, weights, &mut |diagonals, amount| {
                            let at = lattice::square(size, color, diagonals);
                            by_square[at.column * size + at.row] +=
                                (factor << shift) * u128::from(amount);
                        });
                    }
                } else if !digits.is_empty() {
                    let sum = factor * weigher.dot(side, &digits);
                    lock(&sums)[table] += sum;
                }
            }
            if let Report::BySquare(all) = report {
                lock(all).iter_mut().flatten().zip(by_square).for_each(|(sum, more)| *sum += more)
            }
        });
        let sums = lock(&sums);
        if let Report::ByRowSet(listener) = report {
            series.iter().zip(&*sums).for_each(|(it, &sum)| listener(it.row_sets[0], sum))
        }
        sums.iter().sum()
    }
}

//! From terms down to the runs of tables that are joined.

use super::join::Purpose;
use super::layout::Layout;
use super::lists::Lists;
use super::runs::{Half, Runs};
use super::spares::Spares;
use super::tuning::{self, Limits};
use super::{Report, budget, shared, unshared};
use crate::simd::Simd;
use crate::split::checkerboard::{Color, INNER};
use crate::split::tables::{Rows, Weighed, least_needed};
use crate::split::terms::Terms;
use crate::work::Work;
use std::collections::BTreeSet;

pub struct Driver<'a, S> {
    pub simd: S,
    pub limits: &'a Limits,
    pub spares: &'a Spares,
    /// The color whose tables are weighed, by those of the other.
    pub color: Color,
    pub report: Report<'a>,
}

impl<S: Simd> Driver<'_, S> {
    pub fn sum(&self, terms: &Terms, work: Work) -> u128 {
        let tables = terms.tables(self.color);
        let Some(needed) = least_needed(&tables) else { return 0 };
        let terms = terms.trimmed(needed);
        let slabs = budget::slabs(&terms, self.color, &tables, needed, self.limits);
        work.sum_in_turn(slabs.len(), |slab, work| {
            let (places, tables) = &slabs[slab];
            self.sum_slab(&terms.within(places.clone()), tables, needed, work)
        })
    }

    /// Takes the tables of each group of row sets, and the least spread that any of them needs.
    fn sum_slab(&self, terms: &Terms, tables: &[Vec<&Weighed>], needed: i64, work: Work) -> u128 {
        let purpose = match self.report {
            Report::BySquare(_) => Purpose::FillOrCredit,
            _ => Purpose::Dot { tag: tuning::tag::<S>(terms) },
        };
        let all_tables = || tables.iter().flatten();
        let heavy_rows = BTreeSet::from_iter(all_tables().map(|table| table.rows));
        let light_rows = BTreeSet::from_iter(all_tables().flat_map(|it| &it.lights).copied());
        let lists = |color: Color, rows: &BTreeSet<Rows>, needed: i64, purpose: Purpose| {
            let sets = tuning::outer_sets(terms, color, needed, self.limits);
            Lists::new(self.simd, terms, color, rows, sets, purpose, &work)
        };
        let heavy = lists(self.color, &heavy_rows, needed, purpose);
        let light = lists(self.color.other(), &light_rows, 0, Purpose::FillOrCredit);

        let parts = terms.cut(INNER, terms.columns[INNER].len().div_ceil(self.limits.inner_sets));
        let keys = terms.board.typical_placements(self.color, INNER, tables[0][0].rows.inner);
        self.spares.with_joins(|joins| {
            work.sum(parts.len(), |part, work| {
                let terms = &terms.within(parts[part].clone());
                let width = |sets: usize| tuning::tile_width::<S>(terms, purpose.tag(), keys, sets);
                let heavy = Half { lists: &heavy, layout: Layout::new(terms, &heavy, width) };
                let runs = Runs { driver: self, terms, heavy, joins, work: work.beside() };
                match terms.shares_cells() {
                    true => shared::sum(&runs, &light, tables, work),
                    false => unshared::sum(&runs, &light, tables.concat(), work),
                }
            })
        })
    }
}

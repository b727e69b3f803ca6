//! The join by tiles. It computes this, for each row set:
//!
//! ```text
//! for c, for d:  sum += weight(c, d) · light matches(c, d) · heavy matches(c, d)
//! ```
//!
//! It cuts that into ever smaller parts, and makes once what each part shares.
//!
//! ```text
//! for each slab, a part whose lists fit in memory                  budget.rs
//!   list each outer lattice's placements                           lists.rs
//!   for some hundred sets of c at a time
//!     lay the cells out in tiles                                   layout.rs
//!     for each series, the heavy tables with the same inner rows   series.rs
//!       weights = their light tables' cells, weighted              shared.rs or unshared.rs
//!       sum += join(the heavy color) · weights                     join/
//! ```
//!
//! | Word | Meaning |
//! | --- | --- |
//! | list | the placements on one lattice |
//! | tile | the inner column sets that are joined together, one to a vector lane, and their keys |
//! | strip | a table's cells on one column set |
//! | digit | 15 bits of a weight, which is what a kernel can multiply by |
//!
//! `tuning.rs` has every choice made for speed.

mod budget;
mod context;
mod digits;
mod fold;
mod join;
mod layout;
mod lists;
pub mod memory;
mod series;
mod shared;
#[cfg(test)]
mod tests;
mod tuning;
mod unshared;

pub use context::{Context, Report, Spares};
pub use tuning::Limits;

use crate::simd::Simd;
use crate::split::checkerboard::{Color, INNER};
use crate::split::tables::{Rows, Weighed, least_needed};
use crate::split::terms::Terms;
use crate::work::{Pool, Work};
use join::{Join, Purpose};
use layout::Half;
use lists::Lists;
use series::Joiner;
use std::collections::BTreeSet;

pub fn sum<S: Simd>(context: &Context<S>, terms: &Terms, work: Work) -> u128 {
    let tables = terms.tables(context.color);
    let Some(needed) = least_needed(&tables) else { return 0 };
    let terms = terms.trimmed(needed);
    let slabs = budget::slabs(&terms, context.color, &tables, needed, context.limits);
    work.sum_in_turn(slabs.len(), |slab, work| {
        let (places, tables) = &slabs[slab];
        sum_slab(context, &terms.within(places.clone()), tables, needed, work)
    })
}

/// Takes the tables of each group of row sets, and the least spread that any of them needs.
fn sum_slab<S: Simd>(
    context @ &Context { simd, limits, color, .. }: &Context<S>,
    terms: &Terms,
    tables: &[Vec<&Weighed>],
    needed: i64,
    work: Work,
) -> u128 {
    let purpose = match context.report {
        Report::BySquare(_) => Purpose::FillOrCredit,
        _ => Purpose::Dot { tag: tuning::tag::<S>(terms) },
    };
    let all_tables = || tables.iter().flatten();
    let heavy_rows = BTreeSet::from_iter(all_tables().map(|table| table.rows));
    let light_rows = BTreeSet::from_iter(all_tables().flat_map(|it| &it.lights).copied());
    let lists = |color: Color, rows: &BTreeSet<Rows>, needed: i64, purpose: Purpose| {
        let sets = tuning::outer_sets(terms, color, needed, limits);
        Lists::new(simd, terms, color, rows, sets, purpose, &work)
    };
    let heavy = lists(color, &heavy_rows, needed, purpose);
    let light = lists(color.other(), &light_rows, 0, Purpose::FillOrCredit);

    let parts = terms.cut(INNER, terms.columns[INNER].len().div_ceil(limits.inner_sets));
    let keys = terms.board.typical_placements(color, INNER, tables[0][0].rows.inner);
    let joins = context.spares.joins.lend(|| Box::new(Pool::<Join<S>>::default()));
    let joins = joins.downcast_ref().expect("a count keeps to one kernel");
    work.sum(parts.len(), |part, work| {
        let terms = &terms.within(parts[part].clone());
        let width = |sets: usize| tuning::tile_width::<S>(terms, purpose.tag(), keys, sets);
        let heavy = Half::new(terms, &heavy, width);
        let joiner = Joiner { context, terms, heavy, joins, work: work.beside() };
        match terms.shares_cells() {
            true => shared::sum(&joiner, &light, tables, work),
            false => unshared::sum(&joiner, &light, tables.concat(), work),
        }
    })
}

//! Counts a block in ever smaller pieces, and makes what each piece shares.
//!
//! ```text
//! slab    some models, or some d    shares the outer lists
//! group   some bracelets of c       shares the layouts and the links
//! batch   some necklaces            shares the light tables
//! run     some heavy tables         shares the inner keys
//! stage   some outer prefixes       shares the slices
//! ```

use super::batch::{Batch, Half, Spares};
use super::block::Block;
use super::budget;
use super::columns::{Layout, outer_sets, widest};
use super::fold::Links;
use super::limits::Limits;
use super::rows::{Heavy, Lists, Rows, heavy_tables};
use crate::simd::Simd;
use crate::split::join::{Purpose, tag, tile_width};
use crate::split::lattice::Color;
use crate::work::{Pool, Work};
use std::collections::BTreeSet;

/// The weighted sum of the block's terms.
pub fn count<S: Simd>(
    simd: S,
    block: &Block,
    limits: &Limits,
    spares: &Spares,
    work: Work,
) -> u128 {
    let class = block.class;
    let reach = widest(block, class.heavy, 0) + widest(block, class.heavy, 1);
    let mut tables = Vec::from_iter(block.necklaces.iter().map(|each| heavy_tables(block, each)));
    for tables in &mut tables {
        tables.retain(|table| table.needed <= reach);
    }
    let Some(needed) = tables.iter().flatten().map(|table| table.needed).min() else { return 0 };

    let slabs = budget::slabs(block, &tables, needed, limits);
    work.sum_in_turn(slabs.len(), |slab, work| {
        let (slab, tables) = &slabs[slab];
        count_slab(simd, slab, tables, needed, limits, spares, work)
    })
}

/// Takes each necklace's heavy tables, and the least spread that any of them needs.
fn count_slab<S: Simd>(
    simd: S,
    slab: &Block,
    tables: &[Vec<&Heavy>],
    needed: i64,
    limits: &Limits,
    spares: &Spares,
    work: Work,
) -> u128 {
    let class = slab.class;
    let size = slab.board.residue.size;
    let tag = tag::<S>(size, class.crowding);
    let all_tables = || tables.iter().flatten();
    let heavy_rows: BTreeSet<Rows> = all_tables().map(|table| table.rows).collect();
    let light_rows: BTreeSet<Rows> =
        all_tables().flat_map(|table| &table.lights).copied().collect();
    let lists = |color: Color, rows: &BTreeSet<Rows>, needed: i64, purpose: Purpose| {
        let sets = outer_sets(slab, color, needed, limits.panel_saving);
        Lists::new::<S>(slab, color, rows, sets, purpose, &work)
    };
    let heavy = lists(class.heavy, &heavy_rows, needed, Purpose::Dot { tag });
    let light = lists(class.heavy.other(), &light_rows, 0, Purpose::FillOrCredit);

    let groups = slab.cut_columns(0, slab.column_sets(0).count().div_ceil(limits.group_sets));
    let joins = &Pool::new();
    work.sum(groups.len(), |group, work| {
        let group = &groups[group];
        let width = |sets: usize| tile_width::<S>(size, tag, sets);
        let heavy =
            Half { lists: &heavy, layout: Layout::new(group, heavy.color, &heavy.sets, width) };
        let light = Half {
            lists: &light,
            layout: Layout::new(group, light.color, &light.sets, |_| S::LANES),
        };
        let links = Links::new::<S>(group, &heavy.layout, &light.layout);
        let batch = Batch {
            simd,
            group,
            heavy,
            light,
            links,
            limits,
            spares,
            joins,
            control: work.control(),
        };
        let bytes = light_rows.len() * batch.light.layout.cells * size_of::<u16>();
        let batches = bytes.div_ceil(limits.batch_bytes).clamp(1, tables.len());
        work.sum(batches, |number, mut work| {
            let [first, end] = [number, number + 1].map(|number| number * tables.len() / batches);
            batch.count(&tables[first..end], &mut work).unwrap_or_else(|| {
                let necklaces =
                    tables[first..end].iter().flatten().map(|table| table.terms.clone()).collect();
                Block { necklaces, ..group.clone() }.recount(work)
            })
        })
    })
}

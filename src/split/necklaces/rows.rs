//! Anchored rows: the tables that a necklace needs, and the outer lists that make them.

use super::block::Block;
use super::columns::PANELS;
use super::necklace::Necklace;
use super::pattern::{Pattern, mirrored_shape, shape};
use crate::simd::Simd;
use crate::split::join::{Outer, Places, Purpose, Renaming, suffix_rows};
use crate::split::lattice::{Checkerboard, Color, Lattice, Set};
use crate::split::moments::least_column_spread;
use crate::work::Work;
use std::collections::{BTreeMap, BTreeSet};

/// A color's own rows: those of its inner lattice, and those of its outer one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rows {
    pub inner: Set,
    pub outer: Set,
}

impl Rows {
    fn anchored(block: &Block, color: Color, white: Pattern) -> Self {
        let axis = block.class.axis;
        let rows = axis.anchored(color, axis.share(color, white));
        let [inner, outer] = [0, 1].map(|parity| rows[Checkerboard::row_parity(color, parity)]);
        Self { inner, outer }
    }
}

/// A table of the heavy color, and the light ones that it is weighed by.
pub struct Heavy {
    pub rows: Rows,
    /// The spread that the moment bound asks of its columns.
    pub needed: i64,
    /// The part of its necklace that it counts: the row sets that have these heavy rows.
    pub terms: Necklace,
    /// The anchored light rows of each of those, or of each pair if all pair up.
    pub lights: Vec<Rows>,
}

impl Heavy {
    /// What each of its lights weighs.
    pub fn weight(&self) -> u32 {
        self.terms.weight * (self.terms.row_sets.len() / self.lights.len()) as u32
    }

    /// A row set and its mirror image often have the same two tables, and one fold does for both.
    fn pair_lights(&mut self) {
        self.lights.sort_unstable();
        if self.lights.chunks(2).all(|pair| matches!(pair, [one, other] if one == other)) {
            let mut keeps = [true, false].into_iter().cycle();
            self.lights.retain(|_| keeps.next() == Some(true));
        }
    }
}

/// A necklace's heavy tables.
pub fn heavy_tables(block: &Block, necklace: &Necklace) -> Vec<Heavy> {
    let color = block.class.heavy;
    let mut tables: BTreeMap<Rows, Heavy> = BTreeMap::new();
    for &white in &necklace.row_sets {
        let rows = Rows::anchored(block, color, white);
        let table = tables.entry(rows).or_insert_with(|| {
            let own = block.class.axis.share(color, white);
            let lines = (0..2).flat_map(|parity| block.board.rows[parity].members(own[parity]));
            let needed = least_column_spread(lines.map(|row| block.board.offset(row)));
            let terms = Necklace { row_sets: Vec::new(), weight: necklace.weight };
            Heavy { rows, needed, terms, lights: Vec::new() }
        });
        table.terms.row_sets.push(white);
        table.lights.push(Rows::anchored(block, color.other(), white));
    }
    tables.values_mut().for_each(Heavy::pair_lights);
    tables.into_values().collect()
}

/// A color's lattice in the columns of one parity, given its own rows there.
pub fn lattice(board: &Checkerboard, color: Color, column_parity: usize, own_rows: Set) -> Lattice {
    let family = &board.rows[Checkerboard::row_parity(color, column_parity)];
    board.lattice(color, column_parity, Checkerboard::share(family, color, own_rows))
}

/// The set whose outer list serves this one: its shape read forward, in the middle of the board.
/// A move would change which rows are central, so rows that share prefixes are their own model.
pub fn model(block: &Block, color: Color, outer_rows: Set) -> Set {
    let board = block.board;
    if block.class.shares_prefixes(color) {
        return outer_rows;
    }
    let width = board.rows[Checkerboard::row_parity(color, 1)].len() as u32;
    let forward = shape(outer_rows).min(mirrored_shape(outer_rows));
    forward << ((width + forward.leading_zeros() - Set::BITS) / 2)
}

/// How a table's outer placements come from a list.
pub struct Source {
    list: usize,
    pub renaming: Renaming,
    /// The rows of its prefixes, a bit each. Tables that have the same ones can share a sieve's work.
    pub prefix_rows: u32,
}

/// One color's outer placements in a block.
pub struct Lists {
    pub color: Color,
    /// The first bit of the tag, if the inner keys are to carry their column sets.
    pub tag: Option<u32>,
    /// Each panel's outer column sets.
    pub sets: [Vec<Set>; PANELS],
    outers: Vec<Outer>,
    /// By the rows of the outer lattice.
    sources: BTreeMap<Set, Source>,
}

impl Lists {
    /// For these tables, which must not be none, and each panel's outer column sets.
    pub fn new<S: Simd>(
        block: &Block,
        color: Color,
        tables: &BTreeSet<Rows>,
        sets: [Vec<Set>; PANELS],
        purpose: Purpose,
        work: &Work,
    ) -> Self {
        let board = block.board;
        let tag = purpose.tag();
        let places = sets.each_ref().map(|sets| Places::new(board.columns[1].len(), sets, purpose));
        let outer_rows: BTreeSet<Set> = tables.iter().map(|rows| rows.outer).collect();
        let models: BTreeSet<Set> =
            outer_rows.iter().map(|&rows| model(block, color, rows)).collect();
        let models = Vec::from_iter(models);

        let inner = lattice(board, color, 0, tables.first().expect("there are tables").inner);
        let suffix = suffix_rows::<S>(&inner, &lattice(board, color, 1, models[0]), tag.is_some());
        let wanted: Vec<(Set, usize)> =
            models.iter().flat_map(|&rows| [(rows, 0), (rows, 1)]).collect();
        let outers = work.map(&wanted, |&(rows, panel)| {
            if sets[panel].is_empty() {
                return Outer::default();
            }
            Outer::new(&lattice(board, color, 1, rows), suffix, &places[panel], work.control())
        });

        let family = &board.rows[Checkerboard::row_parity(color, 1)];
        let source = |rows: Set| {
            let model = model(block, color, rows);
            let mirrored = shape(model) != shape(rows);
            let mut new_rows: Vec<usize> = family.members(rows).collect();
            if mirrored {
                new_rows.reverse();
            }
            let mut moves: Vec<(usize, usize)> = family.members(model).zip(new_rows).collect();
            moves.sort_by_key(|&(old, _)| board.offset(old).abs());
            let prefix = moves.iter().rev().skip(suffix);
            let prefix_rows = prefix.fold(0, |rows, (_, new)| rows | 1 << new);
            let columns = &board.columns[1].positions;
            let renaming = Renaming::new(board.residue.size, moves.into_iter(), columns, mirrored);
            Source { list: models.partition_point(|&other| other < model), renaming, prefix_rows }
        };
        let sources = outer_rows.into_iter().map(|rows| (rows, source(rows))).collect();
        Self { color, tag, sets, outers, sources }
    }

    pub fn source(&self, rows: Rows) -> &Source {
        &self.sources[&rows.outer]
    }

    pub fn outer(&self, source: &Source, panel: usize) -> &Outer {
        &self.outers[PANELS * source.list + panel]
    }
}

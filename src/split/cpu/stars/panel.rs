//! One shape of the inner columns with every wanted set of outer ones, and how a search reaches those.

use super::places::{INNER_PLACES, moment};
use crate::bits::bits;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The finishes that share their first column, whose masks are then loaded once.
pub const BUNDLE: usize = 2;

/// A queen that leads to a set of columns: the number of the set without her, and her column's place.
#[derive(Clone, Copy)]
pub struct Edge {
    pub parent: u32,
    pub column: u32,
}

/// The sets of columns that so many queens may have, each with as many edges.
pub struct Level {
    pub edges: Vec<Edge>,
    pub edges_per_set: usize,
    /// For each set, the greatest moment of any cell's columns that it leads to.
    pub reach: Vec<u32>,
}

/// A set that lacks only the last two queens. Here a column is named by half its place.
pub struct Leaf {
    /// Those that its finishes use.
    pub columns: u32,
    /// Its part of [`Panel::bundles`].
    pub bundles: Range<u32>,
}

/// Some ways to choose the last two columns. Unused ones have the distance 0.
#[derive(Clone, Copy, Default)]
pub struct Bundle {
    pub cells: [u32; BUNDLE],
    pub seconds: [u8; BUNDLE],
    pub distances: [u8; BUNDLE],
    pub first: u8,
}

pub struct Panel {
    /// The last one is always 0.
    pub cells: usize,
    /// From the first queen on. The last one's sets are the leaves.
    pub levels: Vec<Level>,
    pub leaves: Vec<Leaf>,
    pub bundles: Vec<Bundle>,
}

/// The sets that lack one column of these, in order and with their reach. Outer columns go first.
fn parents(sets: &[(u64, u32)]) -> Vec<(u64, u32)> {
    let mut found = FxHashMap::<u64, u32>::default();
    for &(set, reach) in sets {
        for column in last_columns(set) {
            let most = found.entry(set ^ 1 << column).or_default();
            *most = reach.max(*most);
        }
    }
    let mut found = Vec::from_iter(found);
    found.sort_unstable();
    found
}

/// The columns where a set's last queen may stand.
fn last_columns(set: u64) -> impl Iterator<Item = usize> {
    bits(if set & !INNER_PLACES == 0 { set } else { set & !INNER_PLACES })
}

impl Panel {
    /// Takes each cell's columns with its number.
    pub fn new(cells: &FxHashMap<u64, u32>) -> Self {
        let whole = Vec::from_iter(cells.keys().map(|&set| (set, moment(set) as u32)));
        let outer = cells.keys().fold(0, |all, set| all | set) & !INNER_PLACES;
        let mut sets = parents(&parents(&whole));
        let mut panel = Self {
            cells: cells.len() + 1,
            levels: Vec::new(),
            leaves: Vec::new(),
            bundles: Vec::new(),
        };
        sets.iter().for_each(|&(set, _)| panel.add_leaf(set, outer & !set, cells));
        while sets[0].0 != 0 {
            let smaller = parents(&sets);
            let numbers = FxHashMap::from_iter(smaller.iter().map(|it| it.0).zip(0..));
            let mut edges = Vec::new();
            for &(set, _) in &sets {
                let edge =
                    |at: usize| Edge { parent: numbers[&(set ^ 1 << at)], column: at as u32 };
                edges.extend(last_columns(set).map(edge));
            }
            let reach = sets.iter().map(|it| it.1).collect();
            panel.levels.insert(0, Level { edges_per_set: edges.len() / sets.len(), edges, reach });
            sets = smaller;
        }
        panel
    }

    pub fn zero_cell(&self) -> u32 {
        self.cells as u32 - 1
    }

    fn add_leaf(&mut self, set: u64, free: u64, cells: &FxHashMap<u64, u32>) {
        // For each column, those with which it makes a wanted cell that no bundle has yet.
        let (mut partners, mut cell) = ([0u32; 32], [[0; 32]; 32]);
        for x in bits(free) {
            for y in bits(free & ((1 << x) - 1)) {
                if let Some(&found) = cells.get(&(set | 1 << x | 1 << y)) {
                    for [x, y] in [[x / 2, y / 2], [y / 2, x / 2]] {
                        (partners[x], cell[x][y]) = (partners[x] | 1 << y, found);
                    }
                }
            }
        }
        let columns = partners.iter().fold(0, |all, it| all | it);
        let start = self.bundles.len() as u32;
        for least in [BUNDLE, 1] {
            for x in bits(columns.into()) {
                while partners[x].count_ones() as usize >= least {
                    let mut bundle =
                        Bundle { first: x as u8, seconds: [x as u8; BUNDLE], ..Bundle::default() };
                    for (place, y) in bits(partners[x].into()).take(BUNDLE).enumerate() {
                        (bundle.cells[place], bundle.seconds[place]) = (cell[x][y], y as u8);
                        bundle.distances[place] = x.abs_diff(y) as u8;
                        (partners[x], partners[y]) = (partners[x] ^ 1 << y, partners[y] ^ 1 << x);
                    }
                    self.bundles.push(bundle);
                }
            }
        }
        self.leaves.push(Leaf { columns, bundles: start..self.bundles.len() as u32 });
    }
}

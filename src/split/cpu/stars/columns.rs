//! The panels that a chunk's columns need, which white cell weighs which black one, and the order
//! in which few panels are held at once.

use super::panel::Panel;
use super::places::{moment, placed, positions};
use crate::split::checkerboard::{Color, INNER, OUTER};
use crate::split::cpu::interleave::TABLES;
use crate::split::terms::Terms;
use crate::work::Work;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Some patterns of columns that weigh the same: their white cells, and their black ones.
pub struct Block {
    pub cells: [[u32; TABLES]; 2],
    pub weight: u32,
}

/// A white panel and a black one, with the patterns that have a cell in both.
pub struct Pair {
    pub panels: [usize; 2],
    pub blocks: Vec<Block>,
}

pub struct Columns {
    /// Each with its color's number.
    pub panels: Vec<(usize, Panel)>,
    /// In the order in which they are summed.
    pub pairs: Vec<Pair>,
    /// For each panel, the slot of memory that holds it from its first pair to its last.
    pub slots: Vec<usize>,
}

/// Numbers things in the order in which they come.
fn number<T: std::hash::Hash + Eq>(numbers: &mut FxHashMap<T, u32>, item: T) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(item).or_insert(next)
}

impl Columns {
    /// Leaves out the patterns where a color's columns have less than the `needed` moment.
    pub fn new(terms: &Terms, needed: [usize; 2], work: &Work) -> Self {
        let [all_c, all_d] = [INNER, OUTER].map(|parity| {
            let [white, black] = Color::BOTH.map(|color| terms.own_sets(color, parity));
            let both =
                white.into_iter().zip(black).map(|(w, b)| [w, b].map(|it| positions(it, parity)));
            let mut both = Vec::from_iter(both.enumerate());
            // Then both colors' cells are read nearly in order.
            both.sort_unstable_by_key(|it| it.1);
            both
        });
        let (mut shapes, mut cells) = (FxHashMap::default(), Vec::new());
        let mut links = BTreeMap::<[usize; 2], Vec<[u32; 3]>>::new();
        for (place_of_d, d) in all_d {
            for &(place_of_c, c) in &all_c {
                let reaches =
                    |it: usize| needed[it] == 0 || moment((c[it] | d[it]).into()) >= needed[it];
                if !(reaches(0) && reaches(1)) {
                    continue;
                }
                let [white, black] = [0, 1].map(|color| {
                    let [inner, outer] = placed([c[color], d[color]]);
                    let panel = number(&mut shapes, (color, inner)) as usize;
                    cells.resize_with(shapes.len(), || (color, FxHashMap::default()));
                    (panel, number(&mut cells[panel].1, inner | outer))
                });
                let weight = terms.column_weights[0].get([place_of_c, place_of_d]).into();
                links.entry([white.0, black.0]).or_default().push([white.1, black.1, weight]);
            }
        }
        let panels = work.map(&cells, |(color, cells)| (*color, Panel::new(cells)));
        let pairs = links.into_iter().map(|(own, links)| Pair {
            panels: own,
            blocks: blocks(links, own.map(|it| panels[it].1.zero_cell())),
        });
        let (pairs, slots) = in_order(pairs.collect(), &panels);
        Self { panels, pairs, slots }
    }

    /// The vectors in each slot, given those of each color's tables.
    pub fn slot_sizes(&self, vectors: [usize; 2]) -> Vec<usize> {
        let mut sizes = vec![0; self.slots.iter().max().map_or(0, |last| last + 1)];
        for ((color, panel), &slot) in self.panels.iter().zip(&self.slots) {
            sizes[slot] = usize::max(sizes[slot], vectors[*color] * panel.cells);
        }
        sizes
    }
}

/// Patterns with the same two cells become one. A block that is not full ends in cells that are 0.
fn blocks(mut links: Vec<[u32; 3]>, zeros: [u32; 2]) -> Vec<Block> {
    links.sort_unstable();
    links.dedup_by(|next, kept| {
        let is_same = next[..2] == kept[..2];
        kept[2] += next[2] * u32::from(is_same);
        is_same
    });
    links.sort_by_key(|link| link[2]);
    let block = |links: &[[u32; 3]]| {
        let cells = |color: usize| {
            std::array::from_fn(|it| links.get(it).map_or(zeros[color], |link| link[color]))
        };
        Block { cells: [0, 1].map(cells), weight: links[0][2] }
    };
    links
        .chunk_by(|one, next| one[2] == next[2])
        .flat_map(|it| it.chunks(TABLES))
        .map(block)
        .collect()
}

/// Turning the circle past a column changes only its own color's panel. So the pairs can follow each
/// other with one new panel each, and three slots are enough: one holds the first panel until the end.
fn in_order(mut left: Vec<Pair>, panels: &[(usize, Panel)]) -> (Vec<Pair>, Vec<usize>) {
    let (mut pairs, mut slots, mut held) = (Vec::new(), vec![0; panels.len()], Vec::new());
    let size = |panel: &usize| panels[*panel].1.cells;
    while !left.is_empty() {
        let is_needed = |panel: &usize| left.iter().any(|pair| pair.panels.contains(panel));
        let new =
            |pair: &Pair| Vec::from_iter(pair.panels.into_iter().filter(|it| !held.contains(it)));
        let goes_on =
            |panel: &usize| left.iter().filter(|it| it.panels.contains(panel)).count() > 1;
        let cost = |pair: &Pair| {
            let new = new(pair);
            (new.len(), new.iter().any(goes_on), new.iter().map(size).sum::<usize>())
        };
        let next = (0..left.len()).min_by_key(|&it| cost(&left[it])).expect("one is left");
        for panel in new(&left[next]) {
            slots[panel] = held.iter().position(|it| !is_needed(it)).unwrap_or(held.len());
            held.resize(held.len().max(slots[panel] + 1), panel);
            held[slots[panel]] = panel;
        }
        pairs.push(left.swap_remove(next));
    }
    (pairs, slots)
}

//! Outer placements: one color's queens in odd columns, compiled once and run on many tiles.
//!
//! ```text
//! rows, from the center:   p p p   s   s s   s s
//!                          prefix  suffix, in bands of up to two rows
//! ```
//!
//! The prefixes form a tree, whose queens filter the inner keys. At a leaf, each way to fill a
//! band gets a bitset mask, and a finish names one mask from each band.

use super::lattice::{Lattice, Row, Set};
use crate::Control;
use std::ops::Range;

pub(super) const MAX_BANDS: usize = 3;
/// A diagonal that no key uses.
const NO_DIAGONAL: u8 = 64;
const NO_RANK: u16 = u16::MAX;

pub(super) struct Prefix {
    /// The key of its last queen.
    pub queen: u64,
    /// The prefix after its subtree.
    pub next: usize,
    /// At a leaf, each band's part of [`Outer::masks`].
    pub bands: [Range<u32>; MAX_BANDS],
    /// At a leaf, its part of [`Outer::finishes`].
    pub finishes: Range<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Finish {
    /// Two rows of 16 columns have at most 240 placements, so a byte names one.
    pub masks: [u8; MAX_BANDS],
    /// The place of the whole placement's column set among those asked for.
    pub set: u16,
}

#[derive(Default)]
pub(super) struct Outer {
    /// In preorder, without dead ends.
    pub prefixes: Vec<Prefix>,
    /// The diagonals that each mask must avoid.
    pub masks: Vec<[u8; 4]>,
    pub finishes: Vec<Finish>,
    pub bands: usize,
    pub key_bytes: usize,
}

/// One way to fill a band.
#[derive(Clone, Copy, Default)]
struct Filling {
    key: u64,
    columns: Set,
    mask: u8,
    diagonals: [u8; 4],
}

impl Filling {
    fn fits(&self, key: u64, columns: Set) -> bool {
        self.key & key | u64::from(self.columns & columns) == 0
    }

    fn all(rows: &[Row]) -> Vec<Self> {
        let none = Self { diagonals: [NO_DIAGONAL; 4], ..Self::default() };
        rows.iter().enumerate().fold(vec![none], |shorter, (place, row)| {
            let longer = |filling: Self| {
                row.safe(!filling.columns, filling.key).map(move |(column, key)| {
                    let mut diagonals = filling.diagonals;
                    diagonals.as_chunks_mut().0[place] = row.diagonals[column.ilog2() as usize];
                    Self {
                        key: filling.key | key,
                        columns: filling.columns | column,
                        mask: 0,
                        diagonals,
                    }
                })
            };
            shorter.into_iter().flat_map(longer).collect()
        })
    }
}

/// Copies the fillings that fit, without a branch on each.
fn keep_fitting(from: &[Filling], key: u64, columns: Set, to: &mut Vec<Filling>) {
    to.resize(from.len(), Filling::default());
    let mut size = 0;
    for filling in from {
        to[size] = *filling;
        size += usize::from(filling.fits(key, columns));
    }
    to.truncate(size);
}

type Bands = [Vec<Filling>; MAX_BANDS];

/// For each column set, its place among those that are wanted.
pub(super) struct Places(Vec<u16>);

impl Places {
    pub fn new(width: usize, sets: &[Set]) -> Self {
        let mut places = vec![NO_RANK; 1 << width];
        for (place, &set) in sets.iter().enumerate() {
            places[usize::from(set)] = place as u16;
        }
        Self(places)
    }
}

struct Compiler<'a> {
    outer: Outer,
    places: &'a [u16],
    control: &'a Control,
    fitting: [Vec<Filling>; 2],
}

impl Outer {
    pub fn new(lattice: &Lattice, suffix_rows: usize, places: &Places, control: &Control) -> Self {
        let (prefix, suffix) =
            lattice.rows.split_at(lattice.rows.len().saturating_sub(suffix_rows));
        let mut band_rows = suffix.rchunks(2);
        let mut bands: Vec<Bands> = vec![Bands::default(); prefix.len() + 1];
        bands[0] = std::array::from_fn(|_| Filling::all(band_rows.next().unwrap_or_default()));
        let outer = Self {
            bands: suffix.len().div_ceil(2).max(2),
            key_bytes: lattice.size.div_ceil(4),
            ..Self::default()
        };
        let mut compiler =
            Compiler { outer, places: &places.0, control, fitting: Default::default() };
        compiler.add_prefix(prefix, 0, 0, 0, &mut bands);
        compiler.outer
    }
}

impl Compiler<'_> {
    /// `bands[0]` holds the fillings that fit this prefix. The rest is room for longer prefixes.
    fn add_prefix(
        &mut self,
        rows: &[Row],
        queen: u64,
        key: u64,
        columns: Set,
        bands: &mut [Bands],
    ) {
        let (index, masks, first) =
            (self.outer.prefixes.len(), self.outer.masks.len(), self.outer.finishes.len());
        let (own, deeper) = bands.split_first_mut().expect("there are bands for every depth");
        self.outer.prefixes.push(Prefix {
            queen,
            next: 0,
            bands: Default::default(),
            finishes: 0..0,
        });
        if let Some((row, rest)) = rows.split_first() {
            for (column, queen) in row.safe(!columns, key) {
                for (from, to) in own.iter().zip(&mut deeper[0]) {
                    keep_fitting(from, queen, column, to);
                }
                self.add_prefix(rest, queen, key | queen, columns | column, deeper);
            }
        } else if !self.control.is_cancelled() {
            self.outer.prefixes[index].bands = self.add_masks(own);
            self.add_finishes(columns, own);
        }
        self.outer.prefixes[index].finishes = first..self.outer.finishes.len();
        self.outer.prefixes[index].next = self.outer.prefixes.len();
        if self.outer.finishes.len() == first {
            self.outer.prefixes.truncate(index);
            self.outer.masks.truncate(masks);
        }
    }

    fn add_masks(&mut self, bands: &mut Bands) -> [Range<u32>; MAX_BANDS] {
        bands.each_mut().map(|band| {
            let first = self.outer.masks.len() as u32;
            self.outer.masks.extend(band.iter_mut().enumerate().map(|(mask, filling)| {
                filling.mask = mask as u8;
                filling.diagonals
            }));
            first..self.outer.masks.len() as u32
        })
    }

    fn add_finishes(&mut self, prefix_columns: Set, bands: &Bands) {
        let mut found = [Finish::default(); 256];
        for third in &bands[2] {
            for (from, to) in bands.iter().zip(&mut self.fitting) {
                keep_fitting(from, third.key, third.columns, to);
            }
            for second in &self.fitting[1] {
                let columns = prefix_columns | third.columns | second.columns;
                let mut size = 0u8;
                for first in &self.fitting[0] {
                    let set = self.places[usize::from(columns | first.columns)];
                    found[usize::from(size)] =
                        Finish { masks: [first.mask, second.mask, third.mask], set };
                    // A shared column leaves a set too small to have a place.
                    size += u8::from((set != NO_RANK) & (first.key & second.key == 0));
                }
                self.outer.finishes.extend_from_slice(&found[..usize::from(size)]);
            }
        }
    }
}

//! Outer placements: one color's queens in odd columns, compiled once and run on many tiles.
//!
//! ```text
//! rows, from the center:   p p p    h      s s   s s
//!                          prefix   head   two bands
//! ```
//!
//! A prefix's queens filter the inner keys. After a whole prefix, a leaf, each way to fill a
//! band gets a bitset mask. A head's mask stays in registers while its finishes run, and each
//! finish names one mask from each band.

use super::OFFSETS;
use super::filling::{Entries, Filling, Pair, SQUARES, Users, keep_fitting};
use super::keys::make_room;
use crate::Control;
use crate::bits::bits;
use crate::split::lattice::{Lattice, Row, Set};
use std::ops::Range;

pub const NO_SQUARE: u8 = 0;
/// The finishes of a bundle share their second mask, so it is loaded once.
pub const BUNDLE: usize = 3;
/// A head with more finishes than this is listed several times.
pub const MAX_FINISHES: usize = 4096;
const NO_RANK: u16 = u16::MAX;

/// The leaves whose paths lie in a range. It names the same prefixes in every list.
#[derive(Clone, Copy)]
pub struct Stage([u64; 2]);

impl Stage {
    pub const ALL: Self = Self([0, u64::MAX]);
}

/// A whole prefix.
pub struct Leaf {
    /// The columns of its at most 12 queens, as hexadecimal digits. It rises along a list.
    path: u64,
    /// Its part of [`Outer::queens`].
    pub queens: Range<usize>,
    /// Its parts of [`Outer::pairs`]: the diagonals of each open square, then the squares of
    /// each filling of the first band, and of the second.
    pub pairs: [Range<usize>; 3],
    /// Its part of [`Outer::heads`].
    pub heads: Range<usize>,
    /// Its part of [`Outer::sets`].
    pub sets: Range<usize>,
}

pub struct Head {
    pub squares: Pair,
    /// Its parts of [`Outer::finishes`]: the bundled ones, and the loose ones.
    pub bundled: Range<u32>,
    pub loose: Range<u32>,
}

impl Head {
    #[inline(always)]
    pub fn finishes(&self) -> usize {
        (self.loose.end - self.bundled.start) as usize
    }
}

#[derive(Clone, Copy, Default)]
pub struct Finish {
    /// Two rows of 16 columns have at most 240 placements, so a byte names one.
    pub masks: [u8; 2],
    /// The place of the whole placement's column set among those asked for.
    pub set: u16,
}

#[derive(Default)]
pub struct Outer {
    /// In the order of the search, without dead ends.
    pub leaves: Vec<Leaf>,
    /// The key of each queen of each prefix.
    pub queens: Vec<u64>,
    pub pairs: Vec<Pair>,
    pub heads: Vec<Head>,
    pub finishes: Vec<Finish>,
    /// The column sets of each leaf's finishes, each once and in rising order.
    pub sets: Vec<u16>,
    pub has_head_rows: bool,
}

/// The fillings of the two bands, and of the head.
type Bands = [Vec<Filling>; 3];

/// For each column set, its place among those that are wanted.
pub struct Places {
    by_set: Vec<u16>,
    wanted: usize,
}

impl Places {
    pub fn new(width: usize, sets: &[Set]) -> Self {
        let mut places = vec![NO_RANK; 1 << width];
        for (place, &set) in sets.iter().enumerate() {
            places[usize::from(set)] = place as u16;
        }
        Self { by_set: places, wanted: sets.len() }
    }
}

struct Compiler<'a> {
    outer: Outer,
    suffix: &'a [Row],
    places: &'a [u16],
    control: &'a Control,
    queens: Vec<u64>,
    path: u64,
    loose: [Finish; 256 * BUNDLE],
    seconds: Vec<Filling>,
    users: Users,
    /// A byte for each wanted column set. They are read eight at a time.
    marks: Vec<[u8; 8]>,
}

impl Outer {
    pub fn new(lattice: &Lattice, suffix_rows: usize, places: &Places, control: &Control) -> Self {
        let (prefix, suffix) =
            lattice.rows.split_at(lattice.rows.len().saturating_sub(suffix_rows));
        let mut band_rows = [0, 1, 2, 3, 4][..suffix.len()].rchunks(2);
        let mut bands: Vec<Bands> = vec![Bands::default(); prefix.len() + 1];
        bands[0] =
            std::array::from_fn(|_| Filling::all(suffix, band_rows.next().unwrap_or_default()));
        let outer = Self { has_head_rows: suffix.len() > 4, ..Self::default() };
        let mut compiler = Compiler {
            outer,
            suffix,
            places: &places.by_set,
            control,
            queens: Vec::new(),
            path: 0,
            loose: [Finish::default(); 256 * BUNDLE],
            seconds: Vec::new(),
            users: Users::new(suffix),
            marks: vec![[0; 8]; places.wanted.div_ceil(8)],
        };
        compiler.add_prefix(prefix, 0, 0, &mut bands);
        let mut outer = compiler.outer;
        outer.finishes.truncate(outer.listed_finishes());
        outer.finishes.shrink_to_fit();
        outer
    }

    /// Stages with so many of this list's leaves each. Together they hold all of any other list.
    pub fn stages(&self, leaves: usize) -> Vec<Stage> {
        let cuts = self.leaves.iter().step_by(leaves).skip(1).map(|leaf| leaf.path);
        let bounds = Vec::from_iter([0].into_iter().chain(cuts).chain([u64::MAX]));
        bounds.array_windows().copied().map(Stage).collect()
    }

    pub fn leaves(&self, Stage(bounds): Stage) -> &[Leaf] {
        let [first, end] = bounds.map(|path| self.leaves.partition_point(|leaf| leaf.path < path));
        &self.leaves[first..end]
    }

    /// While the list is being compiled, spare room follows them.
    fn listed_finishes(&self) -> usize {
        self.heads.last().map_or(0, |head| head.loose.end as usize)
    }
}

impl Compiler<'_> {
    /// `bands[0]` holds the fillings that fit this prefix. The rest is room for longer prefixes.
    fn add_prefix(&mut self, rows: &[Row], key: u64, columns: Set, bands: &mut [Bands]) {
        let (own, deeper) = bands.split_first_mut().expect("there are bands for every depth");
        let Some((row, rest)) = rows.split_first() else { return self.add_leaf(key, columns, own) };
        for (column, queen) in row.safe(!columns, key).take_while(|_| !self.control.is_cancelled())
        {
            for (from, to) in own.iter().zip(&mut deeper[0]) {
                keep_fitting(from, queen, column, to);
            }
            self.queens.push(queen);
            self.path = 16 * self.path + u64::from(column.ilog2());
            self.add_prefix(rest, key | queen, columns | column, deeper);
            self.path /= 16;
            self.queens.pop();
        }
    }

    fn add_leaf(&mut self, key: u64, columns: Set, bands: &mut Bands) {
        let pairs = &mut self.outer.pairs;
        let mut entries = [NO_SQUARE; SQUARES + 1];
        let first_pair = pairs.len();
        let first_head = self.outer.heads.len();
        for (place, row) in self.suffix.iter().enumerate() {
            for column in row.safe(!columns, key).map(|(column, _)| column.ilog2() as usize) {
                pairs.push(row.diagonals[column]);
                entries[16 * place + column] = (pairs.len() - first_pair) as u8;
            }
        }
        let squares = first_pair..pairs.len();
        let [first, second] = [0, 1].map(|band| {
            pairs.extend(bands[band].iter_mut().enumerate().map(|(mask, filling)| {
                filling.mask = mask as u8;
                filling.pair(&entries)
            }));
            pairs.len() - bands[band].len()..pairs.len()
        });
        self.add_finishes(columns, bands, &entries);
        let outer = &mut self.outer;
        let heads = first_head..outer.heads.len();
        if heads.is_empty() {
            return outer.pairs.truncate(first_pair);
        }
        let queens = outer.queens.len()..outer.queens.len() + self.queens.len();
        outer.queens.extend(&self.queens);
        let sets = self.add_sets(first_head);
        let pairs = [squares, first, second];
        self.outer.leaves.push(Leaf { path: self.path, queens, pairs, heads, sets });
    }

    /// Lists the column sets of the finishes from this head on.
    fn add_sets(&mut self, first_head: usize) -> Range<usize> {
        let first_finish = self.outer.heads[first_head].bundled.start as usize;
        for finish in &self.outer.finishes[first_finish..self.outer.listed_finishes()] {
            self.marks.as_flattened_mut()[usize::from(finish.set)] = 1;
        }
        let sets = &mut self.outer.sets;
        let start = sets.len();
        for (word, marks) in self.marks.iter_mut().enumerate() {
            let marks = u64::from_le_bytes(std::mem::take(marks));
            sets.extend(bits(marks).map(|bit| (8 * word + bit / 8) as u16));
        }
        start..sets.len()
    }

    fn add_finishes(&mut self, prefix_columns: Set, bands: &Bands, entries: &Entries) {
        let places = self.places;
        let mut size = self.outer.listed_finishes();
        let finishes = &mut self.outer.finishes;
        let [firsts, all_seconds, heads] = bands;
        let all_firsts = self.users.index(firsts);
        for head in heads {
            keep_fitting(all_seconds, head.key, head.columns, &mut self.seconds);
            let beside_head = self.users.fitting(head, all_firsts);
            for seconds in self.seconds.chunks(MAX_FINISHES / firsts.len().max(1)) {
                let start = size;
                make_room(finishes, size + firsts.len() * seconds.len());
                let finishes = &mut finishes[..];
                let loose = &mut self.loose;
                let mut loose_size = 0;
                for second in seconds {
                    let columns = prefix_columns | head.columns | second.columns;
                    let run = size;
                    let fitting = self.users.fitting(second, beside_head);
                    for (firsts, word) in firsts.chunks(64).zip(fitting) {
                        for first in bits(word).map(|place| &firsts[place]) {
                            let set = places[usize::from(columns | first.columns)];
                            finishes[size] = Finish { masks: [first.mask, second.mask], set };
                            size += usize::from(set != NO_RANK);
                        }
                    }
                    // What does not fill a bundle moves to the loose finishes.
                    let over = (size - run) % BUNDLE;
                    size -= over;
                    loose[loose_size..][..BUNDLE - 1]
                        .copy_from_slice(&finishes[size..][..BUNDLE - 1]);
                    loose_size += over;
                }
                finishes[size..][..loose_size].copy_from_slice(&loose[..loose_size]);
                let bundled = start as u32..size as u32;
                let loose = size as u32..(size + loose_size) as u32;
                size += loose_size;
                assert!(u32::try_from(size).is_ok(), "{OFFSETS}");
                if size > start {
                    self.outer.heads.push(Head { squares: head.pair(entries), bundled, loose });
                }
            }
        }
    }
}

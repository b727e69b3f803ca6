//! Listing a lattice's outer placements.

use super::filling::{Entries, Filling, SQUARES, Users, keep_fitting};
use super::outer::{BUNDLE, Finish, Head, Leaf, MAX_FINISHES, NO_SQUARE, Outer};
use super::places::{Places, UNWANTED};
use crate::Control;
use crate::bits::bits;
use crate::split::checkerboard::Set;
use crate::split::cpu::keys::{OFFSETS, make_room};
use crate::split::cpu::lattice::{Lattice, Row};
use std::ops::Range;

/// The fillings of the two bands, and of the head.
type Bands = [Vec<Filling>; 3];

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
    /// For each wanted column set, its place in the leaf's own list, if it has one yet.
    in_leaf: Vec<u16>,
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
            in_leaf: vec![UNWANTED; places.listed],
        };
        compiler.add_prefix(prefix, 0, 0, &mut bands);
        let mut outer = compiler.outer;
        outer.finishes.truncate(outer.listed_finishes());
        outer.finishes.shrink_to_fit();
        outer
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

    /// Lists the column sets of the finishes from this head on, which then name them by that list.
    fn add_sets(&mut self, first_head: usize) -> Range<usize> {
        if self.in_leaf.is_empty() {
            return 0..0;
        }
        let finishes =
            self.outer.heads[first_head].bundled.start as usize..self.outer.listed_finishes();
        let Outer { sets, finishes: all_finishes, .. } = &mut self.outer;
        let start = sets.len();
        sets.resize(start + finishes.len().min(self.in_leaf.len() + 1), 0);
        let (listed, in_leaf) = (&mut sets[start..], &mut self.in_leaf[..]);
        let mut size = 0;
        // Without a branch: each set is written past the end, and stays there if it is new.
        for finish in &mut all_finishes[finishes] {
            let place = &mut in_leaf[usize::from(finish.set)];
            listed[usize::from(size)] = finish.set;
            let is_new = *place == UNWANTED;
            *place = size.min(*place);
            finish.set = *place;
            size += u16::from(is_new);
        }
        sets.truncate(start + usize::from(size));
        sets[start..].iter().for_each(|&set| in_leaf[usize::from(set)] = UNWANTED);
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
                    let before = size;
                    let fitting = self.users.fitting(second, beside_head);
                    for (firsts, word) in firsts.chunks(64).zip(fitting) {
                        for first in bits(word).map(|place| &firsts[place]) {
                            let set = places[usize::from(columns | first.columns)];
                            finishes[size] = Finish { masks: [first.mask, second.mask], set };
                            size += usize::from(set != UNWANTED);
                        }
                    }
                    // What does not fill a bundle moves to the loose finishes.
                    let over = (size - before) % BUNDLE;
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

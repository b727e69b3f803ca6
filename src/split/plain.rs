//! The plain back end: term by term, with wide cells, no moment bound and nothing shared.
//!
//! It has no search code in common with the others, so it audits them. It also takes over
//! wherever one of their narrow cells fills up.

use super::checkerboard::{Checkerboard, Color, Set};
use super::schemes::HalfTurnTerm;
use super::terms::Terms;
use crate::Square;
use crate::bits::bits;
use crate::work::Work;

/// The sets of `c` that are searched at once.
const WIDTH: usize = 128;
/// The last outer rows, which test 64 inner placements at once. Earlier ones thin them out.
const BITSET_ROWS: usize = 5;

/// The value of the terms.
pub fn sum(terms: &Terms, work: Work) -> u128 {
    let groups = terms.groups.iter();
    let row_sets = groups.flat_map(|group| group.row_sets.iter().map(move |&rows| (rows, group)));
    let row_sets = Vec::from_iter(row_sets);
    let [all_c, all_d] = [0, 1].map(|parity| terms.own_sets(Color::White, parity));
    work.sum(row_sets.len(), |place, work| {
        let (rows, group) = row_sets[place];
        let weights = &terms.column_weights[group.column_weights];
        let [c, d] = &weights.support;
        let parts = Vec::from_iter(all_c[c.clone()].chunks(WIDTH));
        let sum = work.sum(parts.len(), |part, _work| {
            let weighted = |([x, y], term): ([usize; 2], u128)| {
                term * u128::from(weights.get([c.start + WIDTH * part + x, d.start + y]))
            };
            products(terms.board, rows, [parts[part], &all_d[d.clone()]]).map(weighted).sum()
        });
        u128::from(group.weight) * sum
    })
}

/// The value of some terms of the half turn.
pub fn half_turn_sum(terms: &[HalfTurnTerm], work: Work) -> u128 {
    fn search(rows: &[&[u64]], key: u64, found: &mut dyn FnMut(&[u64])) {
        let Some((ways, later)) = rows.split_first() else { return found(&[key]) };
        for way in ways.iter().filter(|&way| way & key == 0) {
            search(later, key | way, found);
        }
    }
    work.sum(terms.len(), |term, _work| {
        terms[term].value(&mut Vec::new(), |rows, found| search(rows, 0, found))
    })
}

/// Each term W · B that is not 0, with the places of its `c` and `d`. Every set is white's.
pub fn products(
    board: &Checkerboard,
    rows: [Set; 2],
    columns: [&[Set]; 2],
) -> impl Iterator<Item = ([usize; 2], u128)> {
    let [white, black] = Color::BOTH.map(|color| table(board, color, rows, columns));
    let terms = white.into_iter().zip(black).map(|(w, b)| u128::from(w) * u128::from(b));
    let width = columns[0].len();
    terms
        .enumerate()
        .filter(|&(_, term)| term > 0)
        .map(move |(cell, term)| ([cell % width, cell / width], term))
}

/// A row that takes a queen. The square in column `j` of its lattice has the diagonals
/// `falling + j` and `rising + j`.
struct Row {
    open: Set,
    falling: usize,
    rising: usize,
}

impl Row {
    fn all(board: &Checkerboard, color: Color, parity: usize, white_rows: [Set; 2]) -> Vec<Self> {
        let row_parity = color.row_parity(parity);
        let lines = &board.rows[row_parity];
        let mut rows = Vec::from_iter(lines.members(lines.own(color, white_rows[row_parity])));
        rows.sort_by_key(|&row| board.offset(row).abs());
        let row = |row: usize| {
            let is_open = |&j: &usize| board.residue.is_open(Square::new(2 * j + parity, row));
            let open = (0..Set::BITS as usize).filter(is_open).map(|j| 1 << j).sum();
            let rising = 32 + (31 + parity - row) / 2;
            let falling =
                if board.residue.rules.families() == 2 { (parity + row) / 2 } else { rising };
            Self { open, falling, rising }
        };
        rows.into_iter().map(row).collect()
    }

    /// The open columns among `free` whose diagonals are not `used`.
    fn safe(&self, free: Set, used: u64) -> impl Iterator<Item = usize> + use<> {
        let attacked = (used >> self.falling | used >> self.rising) as Set;
        bits((self.open & free & !attacked).into())
    }

    fn diagonals(&self, column: usize) -> u64 {
        (1 << self.falling | 1 << self.rising) << column
    }
}

/// An inner placement.
#[derive(Clone, Copy)]
struct Inner {
    diagonals: u64,
    /// The place of its `c`.
    place: usize,
}

/// Appends each placement on exactly the `free` columns.
fn list(rows: &[Row], free: Set, so_far: Inner, found: &mut Vec<Inner>) {
    let Some((row, later)) = rows.split_first() else { return found.push(so_far) };
    for column in row.safe(free, so_far.diagonals) {
        let diagonals = so_far.diagonals | row.diagonals(column);
        list(later, free ^ 1 << column, Inner { diagonals, ..so_far }, found);
    }
}

/// One color's cells, with a row for each `d`. They grow by one at a time, so none overflows.
fn table(board: &Checkerboard, color: Color, rows: [Set; 2], columns: [&[Set]; 2]) -> Vec<u64> {
    // A set numbers only the free lines, and a row numbers them all.
    let own = |parity: usize, white: Set| -> Set {
        let lines = &board.columns[parity];
        lines.members(lines.own(color, white)).map(|at| 1 << (at / 2)).sum()
    };
    let [all_c, all_d] = columns;
    let [inner_rows, outer_rows] = [0, 1].map(|parity| Row::all(board, color, parity, rows));
    let mut inner = Vec::new();
    for (place, &c) in all_c.iter().enumerate() {
        list(&inner_rows, own(0, c), Inner { diagonals: 0, place }, &mut inner);
    }
    let mut starts = vec![None; 1 << (board.residue.size / 2)];
    for (place, &d) in all_d.iter().enumerate() {
        starts[usize::from(own(1, d))] = Some((place * all_c.len()) as u32);
    }
    let cells = vec![0; all_c.len() * all_d.len()];
    let mut tally = Tally { starts, cells, users: Vec::new(), pending: Vec::new() };
    tally.filter(&outer_rows, 0, 0, &inner);
    tally.cells
}

/// Up to 64 inner placements that match an outer one.
#[derive(Clone, Copy, Default)]
struct Matches {
    bits: u64,
    first: u32,
    row_start: u32,
}

/// A search of the outer rows, which adds each placement's matches to its row of cells.
struct Tally {
    /// By `d`: where its row starts, if it is wanted.
    starts: Vec<Option<u32>>,
    cells: Vec<u64>,
    /// For each diagonal, a bit for each inner placement that uses it.
    users: Vec<u64>,
    pending: Vec<Matches>,
}

impl Tally {
    /// `inner` has the placements that the outer queens so far spare.
    fn filter(&mut self, rows: &[Row], taken: Set, used: u64, inner: &[Inner]) {
        if inner.is_empty() {
            return;
        }
        if rows.len() <= BITSET_ROWS {
            return self.sweep_all(rows, taken, used, inner);
        }
        let mut spared = inner.to_vec();
        for column in rows[0].safe(!taken, used) {
            let queen = rows[0].diagonals(column);
            let mut size = 0;
            for &placement in inner {
                spared[size] = placement;
                size += usize::from(placement.diagonals & queen == 0);
            }
            self.filter(&rows[1..], taken | 1 << column, used | queen, &spared[..size]);
        }
    }

    fn sweep_all(&mut self, rows: &[Row], taken: Set, used: u64, inner: &[Inner]) {
        let words = inner.len().div_ceil(64);
        self.users.clear();
        self.users.resize(64 * words, 0);
        let mut spared = vec![0; (rows.len() + 1) * words];
        for (number, placement) in inner.iter().enumerate() {
            spared[number / 64] |= 1 << (number % 64);
            for diagonal in bits(placement.diagonals) {
                self.users[diagonal * words + number / 64] |= 1 << (number % 64);
            }
        }
        self.sweep(rows, taken, used, inner, &mut spared);
        self.add_pending(inner);
    }

    /// `spared` starts with a bit for each placement that is spared. The rest is room.
    fn sweep(&mut self, rows: &[Row], taken: Set, used: u64, inner: &[Inner], spared: &mut [u64]) {
        let words = inner.len().div_ceil(64);
        let (spared, room) = spared.split_at_mut(words);
        let Some((row, later)) = rows.split_first() else { return self.note(taken, spared, inner) };
        for column in row.safe(!taken, used) {
            let users = |diagonal: usize| &self.users[(diagonal + column) * words..][..words];
            let attacked = users(row.falling).iter().zip(users(row.rising));
            for ((next, spared), (falling, rising)) in room.iter_mut().zip(&*spared).zip(attacked) {
                *next = spared & !(falling | rising);
            }
            self.sweep(later, taken | 1 << column, used | row.diagonals(column), inner, room);
        }
    }

    /// Noting the matches for later spares a mispredicted branch on each word.
    fn note(&mut self, d: Set, matches: &[u64], inner: &[Inner]) {
        const MOST_PENDING: usize = 1024;
        let Some(row_start) = self.starts[usize::from(d)] else { return };
        let mut size = self.pending.len();
        self.pending.resize(size + matches.len(), Matches::default());
        for (first, &bits) in (0..).step_by(64).zip(matches) {
            self.pending[size] = Matches { bits, first, row_start };
            size += usize::from(bits != 0);
        }
        self.pending.truncate(size);
        if size > MOST_PENDING {
            self.add_pending(inner);
        }
    }

    /// Each round adds one match of each word.
    fn add_pending(&mut self, inner: &[Inner]) {
        while !self.pending.is_empty() {
            let mut size = 0;
            for at in 0..self.pending.len() {
                let Matches { bits, first, row_start } = self.pending[at];
                let place = inner[(first + bits.trailing_zeros()) as usize].place;
                self.cells[row_start as usize + place] += 1;
                let rest = bits & (bits - 1);
                self.pending[size] = Matches { bits: rest, first, row_start };
                size += usize::from(rest != 0);
            }
            self.pending.truncate(size);
        }
    }
}

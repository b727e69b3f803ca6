//! The bitmask search on vectors, for boards of up to 32 rows. It computes this, as `route.rs` does:
//!
//! ```text
//! count(board) = for each open row of the next free column, the *stop*:
//!                    count(the board with a queen there)
//! ```
//!
//! 1. Each node of that is a mispredicted branch. So boards wait at each stop in arrays, a 32-bit
//!    lane each, and a *pass* tries one more row on a whole vector of them.
//! 2. Dead lanes would fill the vectors. So a pass packs the live children into the next stop, and
//!    packs the parents that have rows left to try.
//! 3. A look ahead costs little on vectors. So a child is dropped as soon as any later column or
//!    row has no open square.
//! 4. Most nodes lie at the last two stops, which have only two orders. So those are tried on the spot.

use super::route::{self, Arrival, Stop};
use crate::bits::{bits, low_bits};
use crate::board::Residue;
use crate::rules::{Masks, Rule, with_rule};
use crate::simd::{MAX_LANES, Simd, hot_loop};

pub(super) const MAX_SIZE: usize = 32;
/// Smaller trees cannot fill a vector.
pub(super) const MIN_STOPS: usize = 7;
/// A larger search is divided. A smaller one would not keep the lanes full.
pub(super) const MAX_STOPS: usize = 15;
/// The most boards in one pass. A stop is worked until half as many are left.
const BATCH: usize = 256;
/// What was left, one pass's children, and room for a whole vector past them.
const CAPACITY: usize = BATCH / 2 + BATCH + MAX_LANES;

pub(super) const ROW_BITS: u32 = MAX_SIZE.ilog2();
/// The most stops whose rows fit a `u64`.
pub(super) const MAX_LISTED: usize = (u64::BITS / ROW_BITS) as usize;

/// The fields of a count: the free rows, the rising and the falling diagonals, the rows not yet
/// tried, and the rows of the next stop that are leapt to.
const COUNTING: usize = 5;
const LEAPT: usize = 4;
/// A listing adds the rows of the queens so far: the low half of a path, and the high half.
const LISTING: usize = 7;

struct Waiting<const FIELDS: usize> {
    fields: [[u32; CAPACITY]; FIELDS],
    size: usize,
}

/// A mask in each 32-bit lane.
#[derive(Clone, Copy)]
struct Lanes<S>(S);

impl<S: Simd> Masks for Lanes<S> {
    type Mask = S::Vector;

    #[inline(always)]
    fn constant(self, rows: u64) -> S::Vector {
        self.0.splat32(rows as u32)
    }

    #[inline(always)]
    fn and(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.and(a, b)
    }

    #[inline(always)]
    fn or(self, a: S::Vector, b: S::Vector) -> S::Vector {
        self.0.or(a, b)
    }

    #[inline(always)]
    fn up(self, a: S::Vector, rows: u32) -> S::Vector {
        self.0.shift_left32(a, rows)
    }

    #[inline(always)]
    fn down(self, a: S::Vector, rows: u32) -> S::Vector {
        self.0.shift_right32(a, rows)
    }
}

/// Counts the solutions of a board with [`MIN_STOPS`] to [`MAX_STOPS`] free columns.
pub(super) fn count<S: Simd>(simd: S, residue: &Residue) -> u64 {
    with_rule!(residue.rules, R => search::<S, R, COUNTING>(simd, residue, &mut Vec::new()))
}

/// The solutions of a board with [`MIN_STOPS`] to [`MAX_LISTED`] free columns, in no order.
/// Each is a path: [`ROW_BITS`] for each stop's row, the first one highest.
pub(super) fn list<S: Simd>(simd: S, residue: &Residue) -> Vec<u64> {
    let mut paths = Vec::new();
    with_rule!(residue.rules, R => search::<S, R, LISTING>(simd, residue, &mut paths));
    paths
}

fn search<S: Simd, R: Rule, const FIELDS: usize>(
    simd: S,
    residue: &Residue,
    paths: &mut Vec<u64>,
) -> u64 {
    let (stops, size) = (route::stops(residue), residue.size as u32);
    let empty = |_| Waiting { fields: [[0; CAPACITY]; FIELDS], size: 0 };
    let mut levels: Vec<Waiting<FIELDS>> = (1..stops.len()).map(empty).collect();
    levels[0].fields[0][0] = residue.rows as u32;
    levels[0].fields[3][0] = stops[0].open as u32;
    levels[0].size = usize::from(stops[0].open != 0);
    let drain = |depth: usize| {
        advance::<S, R, FIELDS>(simd, size, &stops[depth..], &mut levels[depth..], 0, paths)
    };
    (0..stops.len() - 2).map(drain).sum()
}

/// Works the first stop until no more than `leave` boards wait there.
fn advance<S: Simd, R: Rule, const FIELDS: usize>(
    simd: S,
    size: u32,
    stops: &[Stop],
    levels: &mut [Waiting<FIELDS>],
    leave: usize,
    paths: &mut Vec<u64>,
) -> u64 {
    let mut solutions = 0;
    while levels[0].size > leave {
        let [here, next, ..] = levels else { unreachable!("the last stops have no pass") };
        if FIELDS == COUNTING && stops.len() == 3 {
            solutions += hot_loop!(
                last_pass,
                simd,
                pass::<S, R, FIELDS, true>(simd, size, stops, here, next)
            );
            continue;
        }
        let children = &mut *next;
        hot_loop!(next_pass, simd, pass::<S, R, FIELDS, false>(simd, size, stops, here, children));
        match stops {
            [_, near, far] => finish_paths::<R, FIELDS>(size, [near, far], next, paths),
            _ => {
                solutions += advance::<S, R, FIELDS>(
                    simd,
                    size,
                    &stops[1..],
                    &mut levels[1..],
                    BATCH / 2,
                    paths,
                )
            }
        }
    }
    solutions
}

/// Fills the last two stops of each waiting board. Few that got this far fail.
fn finish_paths<R: Rule, const FIELDS: usize>(
    size: u32,
    stops: [&Stop; 2],
    waiting: &mut Waiting<FIELDS>,
    paths: &mut Vec<u64>,
) {
    for at in 0..std::mem::take(&mut waiting.size) {
        let field = |field: usize| u64::from(waiting.fields[field][at]);
        let board =
            Arrival { free_rows: field(0), diagonals: [field(1), field(2)], leaps: field(LEAPT) };
        for row in bits(field(3)) {
            let path = (field(6) << 32 | field(5)) << ROW_BITS | row as u64;
            let last = board.place::<R>(1 << row, stops, size).1.checked_ilog2();
            paths.extend(last.map(|last| path << ROW_BITS | u64::from(last)));
        }
    }
}

#[inline(always)]
fn push<S: Simd, R: Rule, const FIELDS: usize>(
    simd: S,
    fields: &mut [[u32; CAPACITY]; FIELDS],
    size: &mut usize,
    keep: u32,
    values: [S::Vector; LISTING],
) {
    assert!(*size <= CAPACITY - MAX_LANES);
    for place in 0..FIELDS {
        if R::LEAPS || place != LEAPT {
            simd.store(simd.pack32(values[place], keep), &mut fields[place][*size..]);
        }
    }
    *size += keep.count_ones() as usize;
}

/// Appends the queen's row to a path.
#[inline(always)]
fn longer_path<S: Simd>(simd: S, [low, high]: [S::Vector; 2], queen: S::Vector) -> [S::Vector; 2] {
    let below = simd.finish_count16(simd.start_count(simd.add32(queen, simd.splat32(u32::MAX))));
    let row = simd.shift_right32(simd.add32(below, simd.shift_left32(below, 16)), 16);
    [
        simd.or(simd.shift_left32(low, ROW_BITS), row),
        simd.or(simd.shift_left32(high, ROW_BITS), simd.shift_right32(low, 32 - ROW_BITS)),
    ]
}

/// The lowest bit of each lane, and the other bits.
#[inline(always)]
fn split_lowest<S: Simd>(simd: S, bits: S::Vector) -> (S::Vector, S::Vector) {
    let rest = simd.and(bits, simd.add32(bits, simd.splat32(u32::MAX)));
    (simd.xor(bits, rest), rest)
}

/// The rows that some rising and falling diagonals cross, `distance` columns on.
#[inline(always)]
fn crossed<S: Simd, R: Rule>(
    simd: S,
    diagonals: [S::Vector; 2],
    distance: u32,
    size: u32,
) -> S::Vector {
    let [up, down] = R::advance(Lanes(simd), diagonals, distance, size);
    simd.or(up, down)
}

/// With `LAST`, two stops follow this one, and their two rows are tried both ways on the spot.
#[inline(always)]
fn pass<S: Simd, R: Rule, const FIELDS: usize, const LAST: bool>(
    simd: S,
    board_size: u32,
    stops: &[Stop],
    here: &mut Waiting<FIELDS>,
    next: &mut Waiting<FIELDS>,
) -> u64 {
    let (lanes, masks) = (S::LANES / 2, Lanes(simd));
    let (step, far_step) = (stops[0].step, stops[1].step);
    let (near_open, far_open) =
        (simd.splat32(stops[1].open as u32), simd.splat32(stops[2].open as u32));
    let (mut further, mut distance) = ([[0; 2]; MAX_STOPS], far_step);
    for (further, pair) in further.iter_mut().zip(stops[2..].windows(2)) {
        distance += pair[0].step;
        *further = [pair[1].open as u32, distance];
    }
    let further = &further[..stops.len() - 3];
    let (size, mut children, mut solutions) = (here.size, next.size, 0);
    assert!(size <= CAPACITY - MAX_LANES);
    let mut parents = size.saturating_sub(BATCH);
    let mut at = parents;
    while at < size {
        let present = low_bits(lanes.min(size - at)) as u32;
        let mut parent = [simd.zero(); LISTING];
        for (value, field) in parent.iter_mut().zip(&here.fields) {
            *value = simd.load(&field[at..]);
        }
        let [rows, rising, falling, untried, leapt, low, high] = parent;
        let (queen, rest) = split_lowest(simd, untried);
        let rows_left = simd.xor(rows, queen);
        let [up, down] =
            R::advance(masks, [simd.or(rising, queen), simd.or(falling, queen)], step, board_size);
        let near_leaps =
            if R::LEAPS { simd.or(leapt, R::leaps(masks, queen, step)) } else { simd.zero() };
        let near =
            simd.and_not(simd.and(rows_left, near_open), simd.or(simd.or(up, down), near_leaps));
        let far_leaps = R::leaps(masks, queen, step + far_step);
        let far_attacks =
            simd.or(crossed::<S, R>(simd, [up, down], far_step, board_size), far_leaps);
        let far = simd.and_not(simd.and(rows_left, far_open), far_attacks);
        if LAST {
            let (first, second) = split_lowest(simd, near);
            for queen in [first, second] {
                let diagonals = crossed::<S, R>(simd, [queen; 2], far_step, board_size);
                let attacks = simd.or(diagonals, R::leaps(masks, queen, far_step));
                let last = simd.and_not(far, simd.or(queen, attacks));
                solutions += u64::from(
                    (present & simd.nonzero32(queen) & simd.nonzero32(last)).count_ones(),
                );
            }
        } else {
            // A child lives if every later column has an open row, and every free row a column.
            let (mut reached, mut least) = (simd.or(near, far), simd.min32(near, far));
            for &[open, distance] in further {
                let attacks = crossed::<S, R>(simd, [up, down], distance, board_size);
                let open = simd.and_not(simd.and(rows_left, simd.splat32(open)), attacks);
                (reached, least) = (simd.or(reached, open), simd.min32(least, open));
            }
            let alive =
                present & simd.nonzero32(least) & !simd.nonzero32(simd.xor(rows_left, reached));
            let [low, high] = longer_path(simd, [low, high], queen);
            let child = [rows_left, up, down, near, far_leaps, low, high];
            push::<S, R, FIELDS>(simd, &mut next.fields, &mut children, alive, child);
        }
        let unfinished = present & simd.nonzero32(rest);
        let parent = [rows, rising, falling, rest, leapt, low, high];
        push::<S, R, FIELDS>(simd, &mut here.fields, &mut parents, unfinished, parent);
        at += lanes;
    }
    (here.size, next.size) = (parents, children);
    solutions
}

//! A search for one solution that must be thorough, as when there is none.
//!
//! Most of such a search is forced moves. So each column has a lane, a queen clears her attacks
//! from all of them at once, and one look finds every line with a single square left.

use super::Seen;
use crate::Random;
use crate::backtrack::{Partial, Rows};
use crate::bits::bits;
use crate::rules::{Rule, with_rule};
use crate::simd::{Simd, Task, hot_loop};
use crate::{Control, Error, Kernel};
use rayon::prelude::*;
use std::ops::Range;

/// The subtrees that are searched in turns. A fixed number keeps the result the same on
/// any number of threads, and no one barren subtree can hold up the search.
const SUBTREES: usize = 64;
/// The choices that a subtree makes in one turn.
const TURN: usize = 2000;
const CHOICE_NANOSECONDS: f64 = 200.0;

/// Masks of rows, as their low halves and their high ones.
type Halves<const COLUMNS: usize> = [[u32; COLUMNS]; 2];

struct Attacks {
    /// By a queen's row, what she attacks from 63 columns to her left to 64 to her right.
    by_row: Vec<Halves<128>>,
    /// The columns that are free, and those between.
    span: Range<usize>,
}

impl Attacks {
    fn new(partial: &Partial) -> Self {
        let (size, columns) = (partial.residue.size as u32, partial.residue.columns);
        let attacked = |row: u32, place: u32| match place.abs_diff(63) {
            0 => u64::MAX,
            distance if distance >= size => 0,
            _ => with_rule!(partial.residue.rules, R => R::attacks(1 << row, [63, place], size)),
        };
        let halves = |row| {
            [0, 32].map(|shift| {
                std::array::from_fn(|place| (attacked(row, place as u32) >> shift) as u32)
            })
        };
        let span = columns.trailing_zeros() as usize..64 - columns.leading_zeros() as usize;
        Self { by_row: (0..size).map(halves).collect(), span }
    }

    /// The first column of each vector that holds a free one.
    #[inline(always)]
    fn vectors<S: Simd>(&self) -> impl Iterator<Item = usize> {
        let lanes = S::LANES / 2;
        (self.span.start / lanes..self.span.end.div_ceil(lanes).min(64 / lanes))
            .map(move |vector| vector * lanes)
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Node {
    open: Halves<64>,
    queens: Rows,
    columns: u64,
    rows: u64,
}

enum Outcome {
    Dead,
    Solved,
    /// Nothing is forced, so this column and row are to be tried.
    Choose(usize, usize),
}

/// The rows that at least one, two and three columns have open.
type Counts<T> = [T; 3];

fn add_counts([one, two, three]: Counts<u64>, more: Counts<u64>) -> Counts<u64> {
    [one | more[0], two | more[1] | one & more[0], three | more[2] | two & more[0] | one & more[1]]
}

impl Node {
    fn new(Partial { residue, rows }: &Partial) -> Self {
        let open = [0, 32].map(|shift| residue.open.map(|rows| (rows >> shift) as u32));
        Self { open, queens: *rows, columns: residue.columns, rows: residue.rows }
    }

    #[inline(always)]
    fn column(&self, column: usize) -> u64 {
        u64::from(self.open[0][column % 64]) | u64::from(self.open[1][column % 64]) << 32
    }

    /// The columns in which a row is open.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, attacks: &Attacks, row: usize) -> u64 {
        let (half, bit) = (&self.open[row / 32 % 2], simd.splat32(1 << (row % 32)));
        let mut columns = 0;
        for first in attacks.vectors::<S>() {
            columns |= u64::from(simd.nonzero32(simd.and(simd.load(&half[first..]), bit))) << first;
        }
        columns
    }

    #[inline(always)]
    fn place<S: Simd>(&mut self, simd: S, attacks: &Attacks, column: usize, row: usize) {
        for (open, attacked) in self.open.iter_mut().zip(&attacks.by_row[row]) {
            let attacked = &attacked[63 - column % 64..][..64];
            for first in attacks.vectors::<S>() {
                let left = simd.and_not(simd.load(&open[first..]), simd.load(&attacked[first..]));
                simd.store(left, &mut open[first..]);
            }
        }
        self.queens[column % 64] = row as u8;
        self.columns ^= 1 << column;
        self.rows ^= 1 << row;
    }

    /// The free columns that have no open square, and those that have fewer than two.
    #[inline(always)]
    fn forced_columns<S: Simd>(&self, simd: S, attacks: &Attacks) -> [u64; 2] {
        let (mut alive, mut loose) = (0, 0);
        for first in attacks.vectors::<S>() {
            let (low, high) =
                (simd.load(&self.open[0][first..]), simd.load(&self.open[1][first..]));
            let minus_one = simd.splat32(u32::MAX);
            let in_low = simd.and(low, simd.add32(low, minus_one));
            let in_high = simd.and(high, simd.add32(high, minus_one));
            let several = simd.or(simd.or(in_low, in_high), simd.min32(low, high));
            alive |= u64::from(simd.nonzero32(simd.or(low, high))) << first;
            loose |= u64::from(simd.nonzero32(several)) << first;
        }
        [self.columns & !alive, self.columns & !loose]
    }

    #[inline(always)]
    fn row_counts<S: Simd>(&self, simd: S, attacks: &Attacks) -> Counts<u64> {
        let mut rows = [0; 3];
        for (half, shift) in self.open.iter().zip([0, 32]) {
            let [mut one, mut two, mut three] = [simd.zero(); 3];
            for first in attacks.vectors::<S>() {
                let open = simd.load(&half[first..]);
                three = simd.or(three, simd.and(two, open));
                two = simd.or(two, simd.and(one, open));
                one = simd.or(one, open);
            }
            // Two lanes at a time, and then those two.
            let mut words = [[0u64; 8]; 3];
            for (vector, words) in [one, two, three].into_iter().zip(&mut words) {
                simd.store(vector, words);
            }
            let mut pairs = [0; 3];
            let [ones, twos, threes] = words;
            for ((one, two), three) in ones.into_iter().zip(twos).zip(threes).take(S::LANES / 4) {
                pairs = add_counts(pairs, [one, two, three]);
            }
            let counts = add_counts(pairs, [pairs[0] >> 32, pairs[1] >> 32, pairs[2] >> 32]);
            for (rows, count) in rows.iter_mut().zip(counts) {
                *rows |= u64::from(count as u32) << shift;
            }
        }
        rows
    }

    /// Makes every forced move.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, attacks: &Attacks, random: &mut Random) -> Outcome {
        while self.columns != 0 {
            let [0, forced] = self.forced_columns(simd, attacks) else { return Outcome::Dead };
            for column in bits(forced) {
                let Some(row) = bits(self.column(column)).next() else { return Outcome::Dead };
                self.place(simd, attacks, column, row);
            }
            if forced != 0 {
                continue;
            }
            let [one, two, three] = self.row_counts(simd, attacks);
            if one != self.rows {
                return Outcome::Dead;
            }
            let forced = self.rows & !two;
            for row in bits(forced) {
                let Some(column) = bits(self.row(simd, attacks, row)).next() else {
                    return Outcome::Dead;
                };
                self.place(simd, attacks, column, row);
            }
            if forced == 0 {
                return self.choose(simd, attacks, two & !three, random);
            }
        }
        Outcome::Solved
    }

    /// A square of a line with the fewest. Central lines attack the most, so they win ties.
    #[inline(always)]
    fn choose<S: Simd>(
        &self,
        simd: S,
        attacks: &Attacks,
        tight_rows: u64,
        random: &mut Random,
    ) -> Outcome {
        let size = attacks.by_row.len();
        let order = |choices: u32, line: usize| {
            (choices as usize) << 16 | (2 * line + 1).abs_diff(size) << 8 | line
        };
        let mut by_column = usize::MAX;
        for column in bits(self.columns) {
            by_column = by_column.min(order(self.column(column).count_ones(), column));
        }
        let mut by_row = usize::MAX;
        for row in bits(tight_rows) {
            by_row = by_row.min(order(2, row));
        }
        // No line has fewer than two, so the other rows need counting only if none has that few.
        for row in bits(self.rows).take_while(|_| tight_rows == 0 && by_column >> 16 > 2) {
            by_row = by_row.min(order(self.row(simd, attacks, row).count_ones(), row));
        }
        let turn = random.below32(64);
        let any = |choices: u64| (choices.rotate_right(turn).trailing_zeros() + turn) as usize % 64;
        match by_row < by_column {
            true => Outcome::Choose(any(self.row(simd, attacks, by_row % 64)), by_row % 64),
            false => Outcome::Choose(by_column % 64, any(self.column(by_column % 64))),
        }
    }
}

/// The nodes that are still to be searched, the next one last.
struct Subtree {
    nodes: Vec<Node>,
    random: Random,
}

struct Turn<'a>(&'a mut Subtree, &'a Attacks);

impl Task for Turn<'_> {
    type Output = Option<Rows>;

    fn run<S: Simd>(self, simd: S) -> Option<Rows> {
        let Self(Subtree { nodes, random }, attacks) = self;
        hot_loop!(search_a_turn, simd, {
            let mut choices = 0;
            while choices < TURN {
                let node = nodes.last_mut()?;
                match node.settle(simd, attacks, random) {
                    Outcome::Solved => return Some(node.queens),
                    Outcome::Dead => nodes.truncate(nodes.len() - 1),
                    Outcome::Choose(column, row) => {
                        let mut child = *node;
                        node.open[row / 32][column] ^= 1 << (row % 32);
                        child.place(simd, attacks, column, row);
                        nodes.push(child);
                        choices += 1;
                    }
                }
            }
            None
        })
    }
}

/// Searches on the caller's rayon pool, for about so many nanoseconds of work. One seed gives one
/// outcome, on any kernel and threads.
pub(crate) fn find(
    partial: &Partial,
    seed: u64,
    mut nanoseconds: f64,
    control: &Control,
) -> Result<Seen, Error> {
    let (attacks, kernel) = (Attacks::new(partial), Kernel::Auto.resolve()?);
    let mut subtrees = vec![Subtree { nodes: vec![Node::new(partial)], random: Random::new(seed) }];
    while !subtrees.is_empty() {
        control.unless_cancelled(())?;
        if nanoseconds < 0.0 {
            return Ok(Seen::Nothing);
        }
        nanoseconds -= (subtrees.len() * TURN) as f64 * CHOICE_NANOSECONDS;
        let turn = |subtree: &mut Subtree| kernel.dispatch(Turn(subtree, &attacks));
        let found: Vec<Option<Rows>> =
            subtrees.par_iter_mut().map(turn).collect::<Result<_, _>>()?;
        if let Some(rows) = found.into_iter().flatten().next() {
            return Ok(Seen::Solution(rows));
        }
        subtrees.retain(|subtree| !subtree.nodes.is_empty());
        // The node nearest the root has the most below it.
        let mut order = Vec::from_iter(
            (0..subtrees.len()).filter(|&subtree| subtrees[subtree].nodes.len() > 1),
        );
        order.sort_by_key(|&subtree| {
            std::cmp::Reverse(subtrees[subtree].nodes[0].columns.count_ones())
        });
        for subtree in order.into_iter().take(SUBTREES - subtrees.len()) {
            let Subtree { nodes, random } = &mut subtrees[subtree];
            let split_off =
                Subtree { nodes: vec![nodes.remove(0)], random: Random::new(random.draw()) };
            subtrees.push(split_off);
        }
    }
    Ok(Seen::NoSolution("a search tried every way"))
}

#[cfg(test)]
mod tests {
    use super::super::restarts::short_search;
    use super::*;
    use crate::simd::tests::kernel_test;
    use crate::{Board, Rules, Solution, Square};

    kernel_test! { fn it_finds_a_solution_just_where_there_is_one(simd: S) {
        let mut random = fastrand::Rng::with_seed(1);
        let mut outcomes = [0, 0];
        for (rules, size) in Rules::all().flat_map(|rules| [5, 13, 17, 35].map(|size| (rules, size))) {
            for _ in 0..20 {
                let mut board = Board::with_rules(size, rules).unwrap();
                let open = random.usize(3..7);
                for place in (0..size * size).filter(|_| random.usize(..size) >= open) {
                    board.block(Square::new(place / size, place % size)).unwrap();
                }
                let partial = Partial::of(&board);
                let attacks = Attacks::new(&partial);
                let mut subtree = Subtree { nodes: vec![Node::new(&partial)], random: Random::new(random.u64(..)) };
                let mut found = None;
                while found.is_none() && !subtree.nodes.is_empty() {
                    found = Turn(&mut subtree, &attacks).run(simd);
                }
                let expected = short_search(&partial, 0, usize::MAX);
                assert_eq!(found.is_some(), matches!(expected, Seen::Solution(_)), "{rules}\n{board}");
                if let Some(rows) = found {
                    let solution = Solution::with_rules(partial.solution(&rows).rows().into(), rules).unwrap();
                    assert!(solution.queens().all(|queen| !board.is_blocked(queen)));
                }
                outcomes[usize::from(found.is_some())] += 1;
            }
        }
        assert!(outcomes.iter().all(|&boards| boards > 40), "{outcomes:?}");
    }}
}

//! A random search whose result is, on average, exactly the number of solutions.
//!
//! It takes a population of partial boards down the tree, a queen at a time. Each child joins the next
//! population by a known chance, and its weight is divided by that. So the guesses that set the chances
//! can only change the variance. This is Knuth's estimator, with resampling.

use super::frozen::scaling::{Diagonals, Scaling};
use crate::bits::{bits, low_bits};
use crate::board::Residue;
use crate::rules::{Rule, with_rule};
use crate::simd::{Simd, Task, hot_loop};
use crate::work::Pool;
use crate::{Kernel, Random};
use std::array::from_fn;

/// The boards in a population with 10 queens to place. Earlier ones cost more and vary less, so fewer are kept.
const POPULATION: f64 = 500.0;
/// A chance is a whole number over this, and at least one, so no guess rules out a child.
const SURE: i64 = 1 << 20;
/// The units in 1, for logarithms that are summed as whole numbers.
const UNITS: f32 = 256.0;

/// The tables for one board. Axis 0 is the columns, and axis 1 the rows.
pub(crate) struct Prober {
    /// The open squares of each free column, and then of each free row.
    lines: Vec<u64>,
    free: [u64; 2],
    /// By a queen's place across a line, what she spares of the lines from 63 before hers to 64 after.
    spared: Vec<[u64; 128]>,
    /// By axis, line and place across it: how much a square is preferred.
    pull: Vec<[[f32; 64]; 64]>,
    /// By a line's open squares: their logarithm, above 16 bits that hold their number.
    tallies: [u64; 128],
    /// By line: central ones win ties.
    ties: [u32; 64],
    /// Fresh pages are slow.
    populations: Pool<[Population; 2]>,
}

/// A partial board. Its lines lie in its population's list.
#[derive(Clone, Copy)]
struct Member {
    /// How many boards it stands for.
    weight: f64,
    /// The logarithm of a guess at its solutions, give or take a constant.
    promise: f32,
    /// The axis of its tightest line, times 64, plus that line.
    tightest: u8,
    free: [u64; 2],
}

#[derive(Default)]
struct Population {
    members: Vec<Member>,
    lines: Vec<u64>,
}

/// What a probe came to.
pub(crate) struct Probed {
    pub solutions: f64,
    /// Whether it left nothing to chance, so that any other would be the same.
    pub is_whole: bool,
}

/// About the binary logarithm, and its inverse: a guess needs no better.
fn rough_log(value: f32) -> f32 {
    value.to_bits() as f32 / (1 << 23) as f32 - 127.0
}

fn rough_power(log: f32) -> f32 {
    f32::from_bits(((log.clamp(-60.0, 60.0) + 127.0) * (1 << 23) as f32) as u32)
}

impl Prober {
    pub fn new(residue: &Residue) -> Self {
        let (size, both) = (residue.size as u32, [residue, &residue.transposed()]);
        let spared = |across: u32, place: u32| match place.abs_diff(63) {
            distance if distance == 0 || distance >= size => 0,
            _ => !with_rule!(residue.rules, R => R::attacks(1 << across, [63, place], size)),
        };
        let mut scaling = Scaling::new(residue, Diagonals::Likely);
        scaling.scale(100);
        let mut pull = vec![[[0.0; 64]; 64]; 2];
        for (&[column, row, ..], fraction) in scaling.squares.iter().zip(scaling.fractions()) {
            let (column, row) = (usize::from(column), usize::from(row));
            // On a board without solutions a fraction may be no number, which `max` leaves out.
            pull[0][column][row] = f32::max(fraction.powf(1.5) as f32, 1e-4).min(1.0);
            pull[1][row][column] = pull[0][column][row];
        }
        Self {
            lines: both.iter().flat_map(|it| bits(it.columns).map(|line| it.open[line])).collect(),
            free: [residue.columns, residue.rows],
            spared: (0..size).map(|across| from_fn(|place| spared(across, place as u32))).collect(),
            pull,
            populations: Pool::default(),
            tallies: from_fn(|open| (((open as f32).log2() * UNITS) as u64) << 16 | open as u64),
            ties: from_fn(|line| (2 * line as u32 + 1).abs_diff(size) << 8 | line as u32),
        }
    }

    pub fn probe(&self, seed: u64) -> Probed {
        let populations = &mut self.populations.lend(Default::default);
        Kernel::Auto.dispatch(Probe(self, seed, populations)).expect("some kernel always runs")
    }

    /// Writes the lines that are left after a queen, and returns the board, unless one has no square.
    #[inline(always)]
    fn place(
        &self,
        parent: &Member,
        lines: &[u64],
        queen: [usize; 2],
        out: &mut [u64],
    ) -> Option<Member> {
        let (left, free) = (lines.len() / 2 - 1, [0, 1].map(|it| parent.free[it] ^ 1 << queen[it]));
        let (mut tally, mut tightest) = (0, u32::MAX);
        for axis in 0..2 {
            let spared = &self.spared[queen[1 - axis]][63 - queen[axis] % 64..][..64];
            let (lines, mut rest) = (&lines[axis * (left + 1)..][..=left], free[axis]);
            for (place, out) in out[axis * left..][..left].iter_mut().enumerate() {
                let line = rest.trailing_zeros() as usize % 64;
                rest &= rest.wrapping_sub(1);
                *out = lines[place + usize::from(line > queen[axis])] & spared[line];
                tally += self.tallies[out.count_ones() as usize];
                tightest =
                    tightest.min(out.count_ones() << 16 | self.ties[line] | (axis as u32) << 6);
            }
        }
        // The ways to match the columns to the rows go about as the product of their open squares.
        let (logs, squares) = ((tally >> 16) as f32 / UNITS, (tally as u16) as f32);
        let promise = 0.7 * logs - 0.4 * left as f32 * rough_log(squares);
        (tightest >> 16 > 0).then_some(Member {
            promise,
            tightest: tightest as u8,
            free,
            ..*parent
        })
    }

    /// Gives the population one more queen, of the `left` that it lacks. Returns whether every child was kept.
    #[inline(always)]
    fn step(
        &self,
        population: &Population,
        left: usize,
        random: &mut Random,
        next: &mut Population,
    ) -> bool {
        let Some(first) = population.members.first() else { return true };
        let worth = |it: &Member| f64::from(rough_power(it.promise - first.promise)) * it.weight;
        let wanted =
            POPULATION * if left < 8 { 2.0 } else { (10.0 / left.max(10) as f64).powf(1.5) };
        let per_worth = wanted * SURE as f64 / population.members.iter().map(worth).sum::<f64>();
        // One draw serves all: a child is kept each time that the chances sum past a whole number.
        let (mut owed, mut is_whole, mut chances) =
            (random.below(SURE as usize) as i64, true, [0; 64]);
        for (parent, lines) in population.members.iter().zip(population.lines.chunks(2 * left)) {
            let (axis, line) =
                (usize::from(parent.tightest / 64 % 2), usize::from(parent.tightest % 64));
            let open =
                lines[axis * left + (parent.free[axis] & low_bits(line)).count_ones() as usize];
            let pull = &self.pull[axis][line];
            let per_pull =
                per_worth * worth(parent) / f64::from(bits(open).map(|at| pull[at]).sum::<f32>());
            let mut kept = 0;
            for across in bits(open) {
                chances[across] = ((per_pull * f64::from(pull[across])) as i64).clamp(1, SURE);
                is_whole &= chances[across] == SURE;
                owed += chances[across];
                kept |= u64::from(owed >= SURE) << across;
                owed &= SURE - 1;
            }
            for across in bits(kept) {
                let queen = if axis == 0 { [line, across] } else { [across, line] };
                let start = next.members.len() * 2 * (left - 1);
                if next.lines.len() < start + 2 * left {
                    next.lines.resize(2 * (start + 2 * left), 0);
                }
                let child = self.place(parent, lines, queen, &mut next.lines[start..]);
                next.members.extend(child.map(|it| Member {
                    weight: it.weight * SURE as f64 / chances[across] as f64,
                    ..it
                }));
            }
        }
        is_whole
    }
}

struct Probe<'a>(&'a Prober, u64, &'a mut [Population; 2]);

impl Task for Probe<'_> {
    type Output = Probed;

    /// It takes no vectors, only the instructions for bits that come with them.
    fn run<S: Simd>(self, simd: S) -> Probed {
        let Self(prober, seed, [population, next]) = self;
        let lines = bits(prober.free[0]).zip(&prober.lines);
        let tightest = lines.map(|(line, open)| (open.count_ones(), prober.ties[line])).min();
        let root = Member {
            weight: 1.0,
            promise: 0.0,
            tightest: tightest.map_or(0, |it| it.1 as u8),
            free: prober.free,
        };
        population.members.splice(.., [root]);
        population
            .lines
            .splice(..prober.lines.len().min(population.lines.len()), prober.lines.iter().copied());
        let (mut random, mut is_whole) = (Random::new(seed), true);
        hot_loop!(probe_the_tree, simd, {
            for left in (1..=prober.lines.len() / 2).rev() {
                next.members.clear();
                is_whole &= prober.step(population, left, &mut random, next);
                std::mem::swap(population, next);
            }
            Probed { solutions: population.members.iter().map(|it| it.weight).sum(), is_whole }
        })
    }
}

//! One solution of a large empty board, by swapping queens' rows, after Sosič and Gu.

use super::Random;

/// A greedy start tries so many rows for a queen. Only the last few queens then stand attacked.
const TRIES: usize = 200;
/// A repair that takes more swaps for each of those is stuck.
const SWAPS: usize = 2000;

struct Queens {
    rows: Vec<u32>,
    /// How many stand on each falling diagonal, then on each rising one.
    loads: Vec<u32>,
}

impl Queens {
    fn diagonals(&self, column: usize) -> [usize; 2] {
        let (size, row) = (self.rows.len(), self.rows[column] as usize);
        [row + column, 3 * size + row - column]
    }

    fn load(&self, column: usize) -> u32 {
        self.diagonals(column).iter().map(|&line| self.loads[line]).sum()
    }

    fn put(&mut self, column: usize) {
        self.diagonals(column).into_iter().for_each(|line| self.loads[line] += 1);
    }

    fn lift(&mut self, column: usize) {
        self.diagonals(column).into_iter().for_each(|line| self.loads[line] -= 1);
    }

    fn is_attacked(&self, column: usize) -> bool {
        self.load(column) > 2
    }

    fn swap(&mut self, columns: [usize; 2]) {
        columns.into_iter().for_each(|column| self.lift(column));
        self.rows.swap(columns[0], columns[1]);
        columns.into_iter().for_each(|column| self.put(column));
    }

    /// Swaps a queen's row with another's until both are safe.
    fn repair(&mut self, column: usize, random: &mut Random) -> bool {
        for _ in 0..SWAPS.min(4 * self.rows.len()) {
            let other = random.below32(self.rows.len() as u32) as usize;
            if !self.is_attacked(column) {
                return true;
            }
            if other != column {
                self.swap([column, other]);
                if self.is_attacked(column) || self.is_attacked(other) {
                    self.swap([column, other]);
                }
            }
        }
        false
    }
}

/// The size must have a solution.
pub fn solve(size: usize, seed: u64) -> Vec<u32> {
    let mut random = Random::new(seed);
    loop {
        let mut queens = Queens { rows: (0..size as u32).collect(), loads: vec![0; 4 * size] };
        let mut attacked = Vec::new();
        for column in 0..size {
            let is_safe = (0..TRIES).any(|_| {
                queens.rows.swap(column, column + random.below32((size - column) as u32) as usize);
                queens.load(column) == 0
            });
            attacked.extend((!is_safe).then_some(column));
            queens.put(column);
        }
        if attacked.into_iter().all(|column| queens.repair(column, &mut random)) {
            return queens.rows;
        }
    }
}

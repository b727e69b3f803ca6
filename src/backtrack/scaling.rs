//! Fractions of queens, scaled so that each column and row has one, and no diagonal has more.

use crate::board::Residue;

pub const COLUMNS: usize = 0;
pub const ROWS: usize = 1;

/// What a diagonal is scaled to.
#[derive(Clone, Copy)]
pub enum Diagonals {
    /// It is left alone while it has less than one queen.
    AtMostOne,
    /// Its factor is its chance to stay empty. A fraction is then about the share of the solutions
    /// that have a queen there.
    Likely,
}

/// A square's fraction is the product of its lines' factors.
pub struct Scaling {
    diagonals: Diagonals,
    /// Each open square's column, row and diagonals.
    pub squares: Vec<[u8; 4]>,
    /// For each family of lines that attacks.
    pub factors: Vec<[f64; 256]>,
}

impl Scaling {
    pub fn new(residue: &Residue, diagonals: Diagonals) -> Self {
        let lines = |square: crate::Square| {
            let mut diagonals = residue.rules.diagonals(square, residue.size);
            let [rising, falling] = [(); 2].map(|()| diagonals.next().unwrap_or(0));
            [square.column, square.row, rising, falling].map(|line| line as u8)
        };
        let factors = vec![[1.0; 256]; 2 + residue.rules.families()];
        Self { diagonals, squares: residue.open_squares().map(lines).collect(), factors }
    }

    pub fn fractions(&self) -> Vec<f64> {
        let fraction = |lines: &[u8; 4]| {
            self.factors
                .iter()
                .zip(lines)
                .map(|(factors, &line)| factors[usize::from(line)])
                .product()
        };
        self.squares.iter().map(fraction).collect()
    }

    /// Scales each family so many times, and returns how far they were from their aims at last.
    pub fn scale(&mut self, rounds: usize) -> f64 {
        let (mut fractions, mut missed) = (self.fractions(), 0.0);
        for _ in 0..rounds {
            let families = (0..self.factors.len()).rev();
            missed = families.map(|family| self.scale_family(family, &mut fractions)).sum();
        }
        missed
    }

    /// Scales each line of a family to its aim, and returns how far they were from it.
    fn scale_family(&mut self, family: usize, fractions: &mut [f64]) -> f64 {
        let mut loads = [0.0; 256];
        for (lines, fraction) in self.squares.iter().zip(&*fractions) {
            loads[usize::from(lines[family])] += fraction;
        }
        let mut changes = [1.0; 256];
        let mut missed = 0.0;
        for line in (0..256).filter(|&line| loads[line] > 0.0) {
            let factor = &mut self.factors[family][line];
            changes[line] = match self.diagonals {
                _ if family <= ROWS => 1.0 / loads[line],
                Diagonals::AtMostOne => 1.0 / loads[line].max(*factor),
                Diagonals::Likely => 1.0 / (loads[line] + *factor),
            };
            *factor *= changes[line];
            missed += loads[line] * (changes[line] - 1.0).abs();
        }
        for (lines, fraction) in self.squares.iter().zip(fractions) {
            *fraction *= changes[usize::from(lines[family])];
        }
        missed
    }
}

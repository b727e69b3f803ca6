//! Fractions of queens, scaled so that each column and row has one, and no diagonal has more.
//!
//! This is Sinkhorn's method. Where not even fractions fit, its factors give a proof, which
//! `docs/backtracking.md` derives.

use crate::board::Residue;

const COLUMNS: usize = 0;
const ROWS: usize = 1;

/// The rounds of scaling between two looks at the bound.
const ROUNDS: usize = 16;
/// A line's weight is the logarithm of its factor, in whole units of one over this.
const UNITS: f64 = 1e9;
/// Loads that miss their aims by less than this in all show that no proof is coming.
const SETTLED: f64 = 0.02;

/// For the columns, the rows and each family of diagonals, a weight for each line.
pub type Weights = Vec<[i64; 256]>;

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

/// Weights that prove that not even fractions of queens fit, if the factors come to give some.
pub fn overloading_weights(residue: &Residue) -> Option<Weights> {
    let mut scaling = Scaling::new(residue, Diagonals::AtMostOne);
    // Rounding can only spoil a certificate, never forge one.
    let rounded = |factors: &[f64; 256]| factors.map(|factor| (factor.ln() * UNITS) as i64);
    for _ in 0..residue.queens_left().pow(2) / 4 {
        let missed = scaling.scale(ROUNDS);
        let weights = Weights::from_iter(scaling.factors.iter().map(rounded));
        if is_certificate(&scaling.squares, &weights) {
            return Some(weights);
        }
        if missed < SETTLED || !missed.is_finite() {
            break;
        }
    }
    None
}

/// Whether weights on the lines prove that no solution exists. Any whole numbers may be tried.
///
/// A queen weighs as much as her lines. A solution uses each free column and row once, and each
/// diagonal at most once, so it weighs at least `least`. It also weighs at most `most`, the sum of
/// each column's heaviest square. Every free column and row must have an open square.
fn is_certificate(squares: &[[u8; 4]], weights: &[[i64; 256]]) -> bool {
    let mut heaviest = [None; 64];
    let mut is_used = [[false; 256]; 4];
    for lines in squares {
        let mut weight = 0;
        for (family, weights) in weights.iter().enumerate() {
            is_used[family][usize::from(lines[family])] = true;
            weight += i128::from(weights[usize::from(lines[family])]);
        }
        let column = &mut heaviest[usize::from(lines[COLUMNS])];
        *column = Some(weight).max(*column);
    }
    let mut least = 0;
    for (family, weights) in weights.iter().enumerate() {
        for (&weight, _) in weights.iter().zip(is_used[family]).filter(|&(_, is_used)| is_used) {
            least += i128::from(if family > ROWS { weight.min(0) } else { weight });
        }
    }
    let most: i128 = heaviest.into_iter().flatten().sum();
    most < least
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_weights_at_all_certify_a_board_with_a_solution() {
        let (squares, mut random) = (
            Scaling::new(&Residue::empty(5), Diagonals::AtMostOne).squares,
            fastrand::Rng::with_seed(1),
        );
        for bound in [1, 3, i64::MAX].repeat(1000) {
            let weights = [(); 4].map(|()| [(); 256].map(|()| random.i64(-bound..=bound)));
            assert!(!is_certificate(&squares, &weights));
        }
    }

    #[test]
    fn two_queens_confined_to_one_diagonal_have_a_certificate() {
        let mut weights = [[0; 256]; 4];
        weights[2][7] = -1;
        assert!(is_certificate(&[[0, 0, 7, 0], [1, 1, 7, 2]], &weights));
        assert!(!is_certificate(&[[0, 0, 7, 0], [1, 1, 8, 2]], &weights));
    }
}

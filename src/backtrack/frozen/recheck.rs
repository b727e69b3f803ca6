//! A second proof that a board has no solution, by plain code that shares no search with the first.
//!
//! `audit` and `confirm` rest on it. So does a ledger that has no chunks, which is why its limit
//! may only rise, and nothing else here may change.

use super::scaling::{Weights, overloading_weights};
use crate::bits::{bits, low_bits};
use crate::board::Residue;
use crate::{Rules, Square};
use std::collections::BTreeMap;

/// The queens that the search may place: some seconds' worth.
const MAX_NODES: usize = 20_000_000;
/// Most boards show a solution within so many, which spares them the look for weights.
const FIRST_NODES: usize = 10_000;

/// How it was shown that there is no solution, or `None` if there is one or that was not shown.
pub(crate) fn recheck(residue: &Residue) -> Option<&'static str> {
    if residue.rules == Rules::Torus && !sums_fit_a_torus(residue.size) {
        return Some("the sums that Pólya's theorem rests on do not fit");
    }
    if residue.is_empty_board() && residue.size > 12 {
        return None;
    }
    let mut search = Search::new(residue);
    let found = search.restarts(FIRST_NODES);
    if found.is_none() && overloading_weights(residue).is_some_and(|it| are_proof(residue, &it)) {
        return Some("weights on the lines were added up square by square");
    }
    let found = found.or_else(|| search.restarts(MAX_NODES))?;
    (!found).then_some("a plain search tried every way to fill some lines")
}

/// Rows, columns and both diagonals each take every value modulo n once. With sums s and sums of
/// squares q of 0 to n − 1, Σ(row − column) gives s ≡ 0, and the diagonals' squares give 2q ≡ 4q.
fn sums_fit_a_torus(size: usize) -> bool {
    let sum = |power: u32| (0..size).map(|line| line.pow(power)).sum::<usize>();
    sum(1).is_multiple_of(size) && (2 * sum(2)).is_multiple_of(size)
}

/// A solution takes one square of each column, and with those each row once and no diagonal twice.
fn are_proof(residue: &Residue, weights: &Weights) -> bool {
    let weight = |family: usize, line: usize| i128::from(weights[family][line]);
    let of_square = |square: Square| {
        let diagonals = (2..).zip(residue.rules.diagonals(square, residue.size));
        let on_diagonals = diagonals.map(|(family, line)| weight(family, line).min(0));
        weight(1, square.row) + on_diagonals.sum::<i128>()
    };
    let heaviest = bits(residue.columns).map(|at| residue.column_squares(at).map(of_square).max());
    let rows: i128 = bits(residue.rows).map(|row| weight(1, row)).sum();
    let diagonals: i128 = weights[2..].iter().flatten().map(|&it| i128::from(it.min(0))).sum();
    heaviest.sum::<Option<i128>>().is_none_or(|most| most < rows + diagonals)
}

/// Backtracking with restarts, in the order known as dom/wdeg: it fills the line with the fewest
/// open squares for the times that it failed.
struct Search<'a> {
    residue: &'a Residue,
    /// For each free column and row, the squares that are open at first.
    lines: Vec<Vec<Square>>,
    /// By a queen's square: for every line, its squares that she spares, unless she stands in it.
    spared: BTreeMap<Square, Vec<Option<u64>>>,
    failures: Vec<u64>,
    nodes_left: usize,
}

impl<'a> Search<'a> {
    fn new(residue: &'a Residue) -> Self {
        let row = |row| residue.open_squares().filter(|square| square.row == row).collect();
        let columns = bits(residue.columns).map(|column| residue.column_squares(column).collect());
        let lines: Vec<Vec<Square>> = columns.chain(bits(residue.rows).map(row)).collect();
        Self {
            residue,
            failures: vec![1; lines.len()],
            lines,
            spared: BTreeMap::new(),
            nodes_left: 0,
        }
    }

    /// Whether there is a solution, if so many nodes tell.
    fn restarts(&mut self, nodes: usize) -> Option<bool> {
        let all = self.lines.iter().map(|line| low_bits(line.len())).enumerate();
        let (open, mut budget, mut spent) = (Vec::from_iter(all), 100, 0);
        while spent < nodes {
            self.nodes_left = budget;
            if let Some(found) = self.fill(&open) {
                return Some(found);
            }
            (spent, budget) = (spent + budget, budget + budget / 4);
        }
        None
    }

    /// `open` has each line that lacks a queen, with a bit for each of its squares that is open.
    fn fill(&mut self, open: &[(usize, u64)]) -> Option<bool> {
        let order = |&&(line, squares): &&(usize, u64)| {
            let choices = u64::from(squares.count_ones());
            (choices.min(2), (choices << 32) / self.failures[line])
        };
        let Some(&(line, squares)) = open.iter().min_by_key(order) else { return Some(true) };
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        for place in bits(squares) {
            let next = self.after(self.lines[line][place], open);
            if self.fill(&next)? {
                return Some(true);
            }
        }
        self.failures[line] += 1;
        Some(false)
    }

    fn after(&mut self, queen: Square, open: &[(usize, u64)]) -> Vec<(usize, u64)> {
        let is_safe =
            |square: &Square| !self.residue.rules.attack(queen, *square, self.residue.size);
        let spare = |line: &Vec<Square>| {
            let squares =
                line.iter().rfold(0, |mask, square| mask << 1 | u64::from(is_safe(square)));
            (!line.contains(&queen)).then_some(squares)
        };
        let spared =
            self.spared.entry(queen).or_insert_with(|| self.lines.iter().map(spare).collect());
        open.iter().filter_map(|&(line, squares)| Some((line, squares & spared[line]?))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backtrack::frozen::tightest;

    #[test]
    fn it_proves_just_the_small_boards_that_have_no_solution() {
        let (mut random, mut proved) = (fastrand::Rng::with_seed(1), 0);
        for (rules, size) in
            Rules::all().flat_map(|rules| (0..=260).map(move |it| (rules, it % 14)))
        {
            let mut residue = Residue { rules, ..Residue::empty(size) };
            residue.open.iter_mut().for_each(|open| *open &= random.u64(..));
            let is_proved = recheck(&residue).is_some();
            assert_eq!(is_proved, tightest::count(&residue) == 0, "{residue:?}");
            proved += usize::from(is_proved);
        }
        assert!((100..950).contains(&proved), "{proved}");
    }

    #[test]
    fn no_weights_at_all_prove_that_a_board_with_a_solution_has_none() {
        let mut random = fastrand::Rng::with_seed(1);
        for bound in [1, 3, i64::MAX].repeat(300) {
            let weights = [(); 4].map(|()| [(); 256].map(|()| random.i64(-bound..=bound)));
            assert!(!are_proof(&Residue::empty(5), &weights.into()));
        }
    }

    #[test]
    fn the_sums_fit_just_the_sizes_that_are_prime_to_6() {
        assert!((1..=64).all(|size| sums_fit_a_torus(size) == [1, 5].contains(&(size % 6))));
    }
}

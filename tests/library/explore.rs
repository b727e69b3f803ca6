//! Counts by square, skipping, and samples.

use crate::boards::{boards, solvable, squares};
use crate::{every_counter, oracle, pool};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use queencount::{Board, Control, Counter, Effort, Engine, Rules, Solution, Square, approximate};
use queencount::{random_solutions, solutions, solutions_from};
use std::collections::HashMap;

fn tally(size: usize, solutions: impl Iterator<Item = Vec<u32>>) -> Vec<Vec<u128>> {
    let mut rows = vec![vec![0; size]; size];
    for solution in solutions {
        solution
            .iter()
            .enumerate()
            .for_each(|(column, &row)| rows[size - 1 - row as usize][column] += 1);
    }
    rows
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn counts_by_square_are_the_oracles(board in boards()) {
        let expected = tally(board.size(), oracle::solutions(&board).into_iter());
        for counter in every_counter() {
            prop_assert_eq!(&counter.squares(&board)?.rows(), &expected, "{:?}", counter);
        }
    }
}

#[test]
fn counts_by_square_of_larger_boards_are_those_of_the_list() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut boards = Vec::from_iter([0, 12, 13, 14].map(|size| Board::new(size).unwrap()));
    boards.extend([solvable(20, 16, 20, &mut random), solvable(32, 17, 0, &mut random)]);
    for board in boards {
        let expected = tally(board.size(), solutions(&board).map(|found| found.rows().to_vec()));
        assert_eq!(Counter::new().engine(Engine::Split).squares(&board).unwrap().rows(), expected);
    }
}

/// The second board has too many solutions to visit. The fixtures have cells past 11 and 16 bits.
#[test]
fn every_way_to_count_by_square_agrees() {
    let by = |engine, board: &Board| Counter::new().engine(engine).squares(board).unwrap();
    let board = Board::new(15).unwrap();
    assert_eq!(by(Engine::Split, &board), by(Engine::Backtrack, &board));
    let semiqueens = Board::with_rules(12, Rules::Semiqueens).unwrap();
    assert_eq!(by(Engine::Auto, &semiqueens), by(Engine::Split, &semiqueens));
    let large_cells = include_str!("../fixtures/large-cells-32.txt").parse().unwrap();
    assert_eq!(by(Engine::Split, &large_cells).total(), 24_918_203);
}

#[test]
fn a_skip_lands_where_the_list_does() {
    let mut blocked = Board::new(15).unwrap();
    blocked.place("h3".parse().unwrap()).unwrap();
    for board in [Board::new(8).unwrap(), Board::new(14).unwrap(), blocked] {
        let all = Vec::from_iter(solutions(&board));
        for first in [0, 1, 91, all.len() / 3, all.len() - 2, all.len(), all.len() + 1] {
            let rest = solutions_from(&board, first as u128, &Control::new()).unwrap();
            assert_eq!(
                Vec::from_iter(rest.take(300)),
                all[first.min(all.len())..all.len().min(first + 300)]
            );
        }
    }
}

#[test]
fn a_skip_from_the_end_is_the_mirror_image_of_one_from_the_start() {
    let board = Board::new(16).unwrap();
    let at = |first| solutions_from(&board, first, &Control::new()).unwrap().next().unwrap();
    let mirrored = Vec::from_iter(at(14_772_511 - 5_000_000).rows().iter().map(|row| 15 - row));
    assert_eq!(at(5_000_000).rows(), mirrored);
}

/// Pearson's statistic, in standard deviations from what chance gives.
fn surprise(drawn: &[Solution], all: usize) -> f64 {
    let mut times: HashMap<&Solution, f64> = HashMap::new();
    drawn.iter().for_each(|solution| *times.entry(solution).or_default() += 1.0);
    let (each, freedom) = (drawn.len() as f64 / all as f64, all as f64 - 1.0);
    let statistic =
        times.values().map(|times| times * times / each).sum::<f64>() - drawn.len() as f64;
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn samples_are_uniform_and_the_same_on_any_threads() {
    let mut mirrored = Board::new(13).unwrap();
    squares(13)
        .filter(|square| square.column() == 6 && square.row() < 9)
        .for_each(|square| mirrored.block(square).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    let mut placed = Board::new(15).unwrap();
    placed.place(Square::new(0, 0)).unwrap();
    let empty = [8, 13, 14].map(|size| Board::new(size).unwrap());
    let others = [
        mirrored,
        placed,
        solvable(24, 16, 30, &mut random),
        Board::with_rules(13, Rules::Torus).unwrap(),
    ];
    for board in empty.into_iter().chain(others) {
        let all = Vec::from_iter(solutions(&board));
        let draw = |amount, threads| {
            pool(threads).install(|| random_solutions(&board, amount, 1, &Control::new())).unwrap()
        };
        let drawn = draw(all.len().clamp(10_000, 100_000), 2);
        assert!(drawn.iter().all(|solution| all.binary_search(solution).is_ok()));
        assert!(surprise(&drawn, all.len()).abs() < 4.0, "{board}");
        assert_eq!(draw(50, 1), draw(50, 3));
    }
    assert_eq!(random_solutions(&Board::new(3).unwrap(), 5, 1, &Control::new()), Ok(Vec::new()));
}

#[test]
fn a_local_search_ends_at_every_size() {
    for size in (0..100).chain([100_000]) {
        let found = Solution::from_seed(size, size as u64).unwrap();
        assert_eq!(
            found.map(|solution| solution.rows().len()),
            Some(size).filter(|size| !matches!(size, 2 | 3))
        );
    }
}

#[test]
fn an_approximation_holds_the_count_as_often_as_it_claims() {
    let (mut random, control, mut missed) = (fastrand::Rng::with_seed(1), Control::new(), 0);
    for (rules, seed) in queencount::Rules::all().cycle().zip(0..100) {
        let mut board = Board::with_rules(13, rules).unwrap();
        let blocked = crate::boards::squares(13).filter(|_| random.u8(..10) == 0);
        blocked.for_each(|square| board.block(square).unwrap());
        let count = Counter::new().count(&board).unwrap().total() as f64;
        let found = approximate(&board, Effort::Probes(400), seed, &control).unwrap();
        let [low, high] = found.interval().unwrap();
        assert!(high < 1.2 * low, "{found:?}");
        missed += usize::from(!(low..=high).contains(&count));
    }
    assert!(missed <= 12, "{missed}");
}

#[test]
fn an_approximation_claims_nothing_without_evidence() {
    let by_probes = |size, probes| {
        approximate(&Board::new(size).unwrap(), Effort::Probes(probes), 1, &Control::new()).unwrap()
    };
    assert_eq!(
        [0, 1, 3, 4].map(|size| by_probes(size, 9).estimate()),
        [Some(1.0), Some(1.0), Some(0.0), Some(2.0)]
    );
    assert!(by_probes(64, 9).estimate().is_some() && by_probes(64, 9).interval().is_none());
    assert_eq!(by_probes(8, 0).estimate(), None);
}

#[test]
fn an_approximation_refutes_no_total_for_solutions_that_it_rarely_hits() {
    let board = Board::from_grid(include_str!("../fixtures/rarely-hit-14.txt"), Rules::Superqueens)
        .unwrap();
    let count = Counter::new().count(&board).unwrap().total() as f64;
    let by_seed = |seed| approximate(&board, Effort::Probes(64), seed, &Control::new()).unwrap();
    let all = Vec::from_iter((0..50).map(by_seed));
    assert!(all.iter().all(|found| found.allows(count) != Some(false)));
    assert!(all.iter().any(|found| found.allows(count / 2.0) == Some(false)));
    assert!(all.iter().any(|found| found.wide_interval().is_some_and(|[_, high]| high < count)));
}

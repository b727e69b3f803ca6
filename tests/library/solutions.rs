//! Listing, constructing and checking solutions.

use crate::{oracle, pool};
use queencount::{Board, Solution, solutions};

#[test]
fn the_list_is_the_oracles_on_any_number_of_threads() {
    for size in 0..=12 {
        let board = Board::new(size).unwrap();
        let expected = oracle::solutions(&board);
        for threads in [1, 5] {
            let listed: Vec<Vec<u32>> = pool(threads)
                .install(|| solutions(&board).map(|found| found.rows().to_vec()).collect());
            assert_eq!(listed, expected);
        }
    }
}

#[test]
fn the_first_solution_for_32_is_the_published_one() {
    let from_one = [
        1, 3, 5, 2, 4, 9, 11, 13, 15, 6, 18, 24, 26, 30, 25, 31, 28, 32, 27, 29, 16, 19, 10, 8, 17,
        12, 21, 7, 14, 23, 20, 22,
    ];
    let first = solutions(&Board::new(32).unwrap()).next().unwrap();
    assert_eq!(first.rows(), from_one.map(|row| row - 1));
}

#[test]
fn each_class_has_one_canonical_member() {
    let classes =
        |size| solutions(&Board::new(size).unwrap()).filter(Solution::is_canonical).count();
    assert_eq!([0, 1, 4, 5, 6, 8, 12].map(classes), [1, 1, 1, 2, 1, 12, 1787]);
}

#[test]
fn the_construction_works_for_every_size_to_2000() {
    for size in 0..=2000 {
        let Some(solution) = Solution::construct(size).unwrap() else {
            assert!(size == 2 || size == 3);
            continue;
        };
        for slope in [-1, 0, 1] {
            let lines =
                (0..).zip(solution.rows()).map(|(column, &row)| i64::from(row) + slope * column);
            assert_eq!(std::collections::HashSet::<i64>::from_iter(lines).len(), size);
        }
        assert!(solution.rows().iter().all(|&row| (row as usize) < size));
    }
    assert!(Solution::construct(10_000_001).is_err());
}

#[test]
fn the_check_accepts_the_solutions_and_nothing_else() {
    let candidates = (0..6u32.pow(5))
        .map(|code| Vec::from_iter((0..5).rev().map(|digit| code / 6u32.pow(digit) % 6)));
    let accepted = Vec::from_iter(candidates.filter(|rows| Solution::new(rows.clone()).is_ok()));
    assert_eq!(accepted, oracle::solutions(&Board::new(5).unwrap()));
}

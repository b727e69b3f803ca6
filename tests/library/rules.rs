//! Other pieces, and the solutions that a turn fixes.

use crate::boards::squares;
use crate::counts::term;
use crate::{every_counter, oracle};
use queencount::{Board, Control, Counter, Engine, Error, Job, Rules, Solution, Square, Turn};
use queencount::{solutions, solve};

macro_rules! published {
    ($number:literal) => {
        include_str!(concat!("../../src/bin/queencount/oeis/published/b", $number, ".txt"))
    };
}

fn counters(board: &Board) -> Vec<Counter> {
    every_counter().into_iter().filter(|counter| !counter.schemes(board).is_empty()).collect()
}

#[test]
fn every_counter_matches_the_published_terms() {
    for (rules, last, terms) in [
        (Rules::Superqueens, 14, published!("051223")),
        (Rules::Semiqueens, 11, published!("099152")),
        (Rules::Torus, 13, published!("051906")),
    ] {
        for size in 1..=last {
            let board = Board::with_rules(size, rules).unwrap();
            for counter in counters(&board) {
                assert_eq!(
                    counter.count(&board).unwrap().total(),
                    term(terms, size),
                    "{rules} {size} {counter:?}"
                );
                if rules == Rules::Superqueens {
                    let classes = counter.distinct(true).count(&board).unwrap().distinct();
                    assert_eq!(classes, Some(term(published!("051224"), size)), "n = {size}");
                }
            }
        }
    }
    for size in 14..=16 {
        let count =
            Counter::new().count(&Board::with_rules(size, Rules::Semiqueens).unwrap()).unwrap();
        assert_eq!(
            (count.total(), count.engine()),
            (term(published!("099152"), size), Engine::Split)
        );
    }
}

#[test]
fn the_oracle_agrees_on_random_boards_under_each_rule() {
    let mut random = fastrand::Rng::with_seed(1);
    for (rules, sizes) in [
        (Rules::Superqueens, [1, 10, 11, 12]),
        (Rules::Semiqueens, [3, 7, 8, 9]),
        (Rules::Torus, [6, 7, 11, 11]),
    ] {
        let mut found = 0;
        for size in sizes.repeat(12) {
            let mut board = Board::with_rules(size, rules).unwrap();
            let mut square = || Square::new(random.usize(..size), random.usize(..size));
            let (queens, blocks) = (square().row() % 3, square().row());
            (0..queens).for_each(|_| _ = board.place(square()));
            (0..blocks).for_each(|_| _ = board.block(square()));

            let expected = oracle::solutions(&board);
            for counter in counters(&board) {
                assert_eq!(
                    counter.count(&board).unwrap().total(),
                    expected.len() as u128,
                    "{counter:?}\n{board}"
                );
            }
            assert_eq!(
                Vec::from_iter(solutions(&board).map(|found| found.rows().to_vec())),
                expected
            );
            assert_eq!(
                solve(&board).is_some_and(|one| expected.contains(&one.rows().to_vec())),
                !expected.is_empty()
            );
            let table = Counter::new().squares(&board).unwrap();
            for square in squares(size) {
                let through =
                    expected.iter().filter(|rows| rows[square.column()] as usize == square.row());
                assert_eq!(table.get(square), Some(through.count() as u128));
            }
            found += expected.len();
        }
        assert!(found > 100, "{rules}");
    }
}

#[test]
fn a_check_accepts_what_the_oracle_lists_and_no_other_permutation() {
    // Every solution of the other rules is one for semiqueens.
    for (rules, size) in [(Rules::Superqueens, 10), (Rules::Torus, 7), (Rules::Queens, 8)] {
        let candidates = oracle::solutions(&Board::with_rules(size, Rules::Semiqueens).unwrap());
        assert!(
            candidates
                .iter()
                .all(|rows| Solution::with_rules(rows.clone(), Rules::Semiqueens).is_ok())
        );
        let accepted =
            candidates.into_iter().filter(|rows| Solution::with_rules(rows.clone(), rules).is_ok());
        assert_eq!(
            Vec::from_iter(accepted),
            oracle::solutions(&Board::with_rules(size, rules).unwrap())
        );
    }
    assert!(Solution::with_rules(vec![0, 1], Rules::Semiqueens).is_err());
}

#[test]
fn every_scheme_of_a_turn_matches_and_recounts_alike() {
    for (turn, terms, sizes) in [
        (Turn::Half, published!("032522"), Vec::from_iter(1..=21)),
        (Turn::Quarter, published!("033148"), Vec::from_iter((0..=21).chain([36, 37, 62]))),
    ] {
        for size in sizes {
            let (board, control) = (Board::new(size).unwrap(), Control::new());
            for scheme in Counter::new().fixed_by(turn).schemes(&board) {
                let job = Job::new(&Counter::new().fixed_by(turn).scheme(scheme), &board).unwrap();
                assert_eq!(
                    job.count(&control).unwrap().total(),
                    term(terms, size),
                    "{scheme} {size}"
                );
                for chunk in (0..job.chunks()).take(if size <= 21 { usize::MAX } else { 2 }) {
                    assert_eq!(
                        job.recount_chunk(chunk, &control),
                        job.count_chunk(chunk, &control),
                        "{scheme} {size}"
                    );
                }
            }
        }
    }
}

#[test]
fn superqueens_under_a_turn_match_knuth_and_recount_alike() {
    let control = Control::new();
    let fixed = |turn, size| {
        let board = Board::with_rules(size, Rules::Superqueens).unwrap();
        let job = Job::new(&Counter::new().fixed_by(turn), &board).unwrap();
        for chunk in (0..job.chunks()).take(if size <= 21 { usize::MAX } else { 1 }) {
            assert_eq!(job.recount_chunk(chunk, &control), job.count_chunk(chunk, &control));
        }
        job.count(&control).unwrap().total()
    };
    for size in 2..=21 {
        let [doubly, singly] =
            [published!("352661"), published!("352662")].map(|it| term(it, size));
        assert_eq!(fixed(Turn::Quarter, size), 2 * doubly);
        assert_eq!(fixed(Turn::Half, size), 2 * doubly + 4 * singly);
    }
    // From here on a chunk starts with some pairs.
    fixed(Turn::Quarter, 36);
}

/// Stored ledgers depend on these.
#[test]
fn large_jobs_keep_their_chunks() {
    let chunks = |counter: Counter, size, rules| {
        Job::new(&counter, &Board::with_rules(size, rules).unwrap()).unwrap().chunks()
    };
    let found = [
        [30, 33, 41].map(|size| chunks(Counter::new().fixed_by(Turn::Half), size, Rules::Queens)),
        [44, 57, 64]
            .map(|size| chunks(Counter::new().fixed_by(Turn::Quarter), size, Rules::Queens)),
        [21, 22, 23].map(|size| chunks(Counter::new(), size, Rules::Semiqueens)),
        [20, 24, 27].map(|size| chunks(Counter::new(), size, Rules::Superqueens)),
        [23, 29, 31].map(|size| chunks(Counter::new(), size, Rules::Torus)),
    ];
    assert_eq!(
        found,
        [
            [1024, 4096, 16384],
            [360, 12170, 19632],
            [1524, 2944, 5473],
            [29562, 24759, 15236],
            [32148, 113280, 160220]
        ]
    );
}

#[test]
fn a_question_without_meaning_is_refused() {
    let board = |rules| Board::with_rules(8, rules).unwrap();
    for (counter, board) in [
        (Counter::new().distinct(true), board(Rules::Torus)),
        (Counter::new().distinct(true), board(Rules::Semiqueens)),
        (Counter::new().engine(Engine::Split), board(Rules::Superqueens)),
        (Counter::new().fixed_by(Turn::Half), board(Rules::Torus)),
        (Counter::new().fixed_by(Turn::Half), "x.\n..".parse().unwrap()),
        (Counter::new().fixed_by(Turn::Half).distinct(true), board(Rules::Queens)),
        (Counter::new().fixed_by(Turn::Quarter).engine(Engine::Split), board(Rules::Queens)),
    ] {
        assert!(matches!(counter.count(&board), Err(Error::Unsupported { .. })), "{counter:?}");
    }
}

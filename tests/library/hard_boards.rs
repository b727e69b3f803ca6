//! Boards on which a search from the left would never end.

use crate::boards::squares;
use queencount::{Board, Counter, Job, Rules, Square, solutions, solve};

fn assert_hopeless(size: usize, is_blocked: impl Fn(usize, usize) -> bool) {
    let mut board = Board::new(size).unwrap();
    let blocked = squares(size).filter(|square| is_blocked(square.column(), square.row()));
    blocked.for_each(|square| board.block(square).unwrap());
    assert_no_solution(board);
}

fn assert_no_solution(board: Board) {
    let job = Job::new(&Counter::new(), &board).unwrap();
    assert!(job.second_proof_of_zero().is_some(), "\n{board}");
    let ((sender, outcome), picture) = (std::sync::mpsc::channel(), board.to_string());
    std::thread::spawn(move || {
        let counter = Counter::new();
        let totals =
            [counter.count(&board).unwrap().total(), counter.squares(&board).unwrap().total()];
        sender.send((solve(&board), solutions(&board).next(), totals))
    });
    assert_eq!(outcome.recv_timeout(crate::PATIENCE), Ok((None, None, [0, 0])), "\n{picture}");
}

#[test]
fn one_color_holds_no_solution() {
    for (size, color) in [24, 31, 63, 64].into_iter().flat_map(|size| [(size, 0), (size, 1)]) {
        assert_hopeless(size, |column, row| (column + row) % 2 == color);
    }
}

#[test]
fn three_quadrants_hold_no_solution() {
    assert_hopeless(32, |column, row| column < 16 && row < 16);
    assert_hopeless(64, |column, row| column >= 32 && row < 32);
}

#[test]
fn a_narrow_band_or_ring_holds_no_solution() {
    assert_hopeless(64, |column, row| column.abs_diff(row) > 31);
    assert_hopeless(48, |column, row| (8..40).contains(&column) && (8..40).contains(&row));
}

/// A board on which a few rows, open only in as many columns, cannot be filled. The rest is random.
fn with_a_small_dead_part(size: usize, random: &mut fastrand::Rng) -> Vec<Square> {
    let lines = random.usize(2..=8.min(size));
    let [columns, rows] = [(); 2].map(|()| {
        let span = random.usize(lines..=size);
        let first = random.usize(..=size - span);
        random.choose_multiple(first..first + span, lines)
    });
    let mut part = Vec::from_iter(
        squares(size).filter(|it| columns.contains(&it.column()) && rows.contains(&it.row())),
    );
    // Blocking a square of each way to fill it leaves it only just dead.
    while let Some(queens) = fill(&part, &rows, Vec::new()) {
        let queen = queens[random.usize(..lines)];
        part.retain(|&square| square != queen);
    }
    let open = random.choice([size, size, size / 2, 12, 7]).unwrap();
    let is_blocked = |square: &Square| match rows.contains(&square.row()) {
        true => !part.contains(square),
        false => random.usize(..size) >= open,
    };
    squares(size).filter(is_blocked).collect()
}

fn attacks(one: Square, other: Square) -> bool {
    let across = one.column().abs_diff(other.column());
    across == 0 || across == one.row().abs_diff(other.row())
}

fn fill(open: &[Square], rows: &[usize], queens: Vec<Square>) -> Option<Vec<Square>> {
    let Some(&row) = rows.get(queens.len()) else { return Some(queens) };
    let is_safe = |square: &&Square| {
        square.row() == row && queens.iter().all(|&queen| !attacks(queen, **square))
    };
    let with = |&square| fill(open, rows, [&queens[..], &[square]].concat());
    open.iter().filter(is_safe).find_map(with)
}

#[test]
fn a_small_part_that_cannot_be_filled_is_found_in_every_orientation() {
    let mut random = fastrand::Rng::with_seed(1);
    // Under each of these a piece attacks all that a queen does.
    for rules in [Rules::Queens, Rules::Queens, Rules::Superqueens, Rules::Torus].repeat(8) {
        let size = random.usize(13..=64);
        let blocked = with_a_small_dead_part(size, &mut random);
        for image in 0..8 {
            let mut board = Board::with_rules(size, rules).unwrap();
            for square in &blocked {
                let flip =
                    |bit: usize, at: usize| if image & bit == 0 { at } else { size - 1 - at };
                let (x, y) = (flip(1, square.column()), flip(2, square.row()));
                board
                    .block(if image & 4 == 0 { Square::new(x, y) } else { Square::new(y, x) })
                    .unwrap();
            }
            assert_no_solution(board);
        }
    }
}

#[test]
fn a_board_that_is_tight_on_its_right_is_listed_in_order() {
    let mut listed = 0;
    for seed in 1..=4 {
        let board = crate::bands::banded(24, 5, 9, seed);
        let all = Vec::from_iter(solutions(&board).map(|solution| solution.rows().to_vec()));
        assert!(all.is_sorted_by(|one, next| one < next));
        assert_eq!(all.len() as u128, Counter::new().count(&board).unwrap().total());
        listed += all.len();
    }
    assert!(listed > 1000, "{listed}");
}

//! A seeded family of sparse boards that are tight in no one place. The benchmarks use it too.

use queencount::{Board, Square};

/// Each column is open only in a band of so many rows, at a random height. The first `loose`
/// columns are open everywhere, which misleads a search from the left.
pub fn banded(size: usize, band: usize, loose: usize, seed: u64) -> Board {
    let (mut middles, mut board) = (Vec::from_iter(0..size), Board::new(size).unwrap());
    fastrand::Rng::with_seed(seed).shuffle(&mut middles);
    for (column, middle) in middles.into_iter().enumerate().skip(loose) {
        for row in (0..size).filter(|row| row.abs_diff(middle) > band / 2) {
            board.block(Square::new(column, row)).unwrap();
        }
    }
    board
}

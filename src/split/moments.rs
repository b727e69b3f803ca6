//! The moment bound: queens on distinct diagonals cannot all crowd the center.

/// For q queens of one color, with offsets from the center doubled:
/// Σcolumn² ≥ 4q(q² − 1)/3 − Σrow² + (Σrow)²/q.
pub fn least_column_spread(rows: impl Iterator<Item = i64>) -> i64 {
    let (queens, sum, squares) = rows.fold((0, 0, 0), |(queens, sum, squares), row| {
        (queens + 1, sum + row, squares + row * row)
    });
    4 * queens * (queens * queens - 1) / 3 - squares + sum * sum / i64::max(queens, 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_queens_on_adjacent_diagonals_meet_the_bound_exactly() {
        // The falling and the rising diagonals are each -6, -2, 2 and 6, with no gap.
        let queens = [(-6i64, -2i64), (-2, 6), (2, -6), (6, 2)];
        let rows = queens.iter().map(|(falling, rising)| (falling + rising) / 2);
        let columns = queens.iter().map(|(falling, rising)| (falling - rising) / 2);
        assert_eq!(least_column_spread(rows), columns.map(|column| column * column).sum::<i64>());
    }
}

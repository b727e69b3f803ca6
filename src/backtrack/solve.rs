//! Finding one solution, by always filling the line with the fewest open squares.

use crate::board::{Residue, Square, bits};
use crate::{Board, Solution};

/// The open squares of a column or row that has few. A solution takes exactly one of them.
/// There are none if some line has no open square, or if no line is free.
pub(super) fn tightest_line(residue: &Residue) -> impl Iterator<Item = Square> + use<> {
    // Among equals, a central column attacks the most.
    let rank = |&column: &usize| {
        (residue.open[column].count_ones(), (2 * column + 1).abs_diff(residue.size))
    };
    let column = bits(residue.columns).min_by_key(rank).unwrap_or(0);
    let choices = residue.open[column].count_ones();
    let [one, two, three] = residue.rows_by_choices();
    let row = match () {
        () if residue.rows & !one != 0 => residue.rows & !one,
        () if choices > 1 && one != two => one & !two,
        () if choices > 2 => two & !three,
        () => 0,
    };
    let (columns, rows) = match bits(row).next() {
        Some(row) => {
            (residue.row_squares(row).fold(0, |all, square| all | 1 << square.column), 1 << row)
        }
        None => (1 << column, residue.open[column]),
    };
    bits(columns).flat_map(move |column| bits(rows).map(move |row| Square::new(column, row)))
}

/// The caller keeps the free columns few enough for their factorial to fit a `u64`.
pub(super) fn count(residue: &Residue) -> u64 {
    match residue.columns {
        0 => 1,
        _ => tightest_line(residue).map(|queen| count(&residue.with(queen))).sum(),
    }
}

pub(super) enum Outcome {
    Found,
    Hopeless,
    OutOfNodes,
}

/// A depth-first search that writes its queens into `rows`.
pub(super) struct Search {
    pub rows: [u8; 64],
    pub nodes_left: u64,
    /// Which of a line's squares is tried first.
    pub random: Option<fastrand::Rng>,
}

impl Search {
    pub fn run(&mut self, residue: &Residue) -> Outcome {
        if residue.columns == 0 {
            return Outcome::Found;
        }
        let Some(nodes_left) = self.nodes_left.checked_sub(1) else { return Outcome::OutOfNodes };
        self.nodes_left = nodes_left;
        let skipped = self
            .random
            .as_mut()
            .map_or(0, |random| random.usize(..=tightest_line(residue).count()));
        let wrapped = (skipped > 0).then(|| tightest_line(residue).take(skipped));
        for queen in tightest_line(residue).skip(skipped).chain(wrapped.into_iter().flatten()) {
            self.rows[queen.column] = queen.row as u8;
            match self.run(&residue.with(queen)) {
                Outcome::Hopeless => {}
                outcome => return outcome,
            }
        }
        Outcome::Hopeless
    }
}

/// Whether the free columns can each get a row of their own, diagonals aside. Backtracking
/// takes factorial time to find that several columns are confined to fewer rows.
pub(super) fn has_matching(residue: &Residue) -> bool {
    fn assign(
        residue: &Residue,
        column: usize,
        owners: &mut [Option<usize>; 64],
        tried: &mut u64,
    ) -> bool {
        while let Some(row) = bits(residue.open[column] & !*tried).next() {
            *tried |= 1 << row;
            if owners[row].is_none_or(|owner| assign(residue, owner, owners, tried)) {
                owners[row] = Some(column);
                return true;
            }
        }
        false
    }
    let mut owners = [None; 64];
    bits(residue.columns).all(|column| assign(residue, column, &mut owners, &mut 0))
}

/// The row of each placed queen, and 0 in the free columns.
pub(super) fn placed_rows(board: &Board) -> [u8; 64] {
    let mut rows = [0; 64];
    board.queens().for_each(|queen| rows[queen.column] = queen.row as u8);
    rows
}

/// One completion of the board, if it has any. The same board always gets the same one.
///
/// For an empty board of any size, [`Solution::construct`] needs no search.
///
/// ```
/// let mut board = queencount::Board::new(4)?;
/// board.place("a2".parse()?)?;
/// assert_eq!(queencount::solve(&board).unwrap().rows(), [1, 3, 0, 2]);
/// # Ok::<(), queencount::Error>(())
/// ```
pub fn solve(board: &Board) -> Option<Solution> {
    let residue = Residue::of(board);
    if !has_matching(&residue) {
        return None;
    }
    // One early mistake can cost an age, so start afresh with a growing budget.
    let random = Some(fastrand::Rng::with_seed(0));
    let mut search = Search { rows: placed_rows(board), nodes_left: 0, random };
    let mut budget: u64 = 1000;
    loop {
        search.nodes_left = budget;
        match search.run(&residue) {
            Outcome::Found => return Some(Solution::from_search(&search.rows[..board.size()])),
            Outcome::Hopeless => return None,
            Outcome::OutOfNodes => budget = budget.saturating_add(budget / 2),
        }
    }
}

//! Dividing a board on its tightest lines, until the pieces are small enough for a faster search.

use crate::backtrack::Rows;
use crate::backtrack::frozen::tightest::{Column, Line, free_columns};
use crate::bits::bits;
use crate::board::Residue;
use crate::rules::{Rule, with_rule};
use crate::work::Work;

/// Gives a piece's value. It takes what is left of the board, and the rows of the queens so far.
pub(crate) type Piece<'a> = dyn Fn(&Residue, Rows) -> u64 + Sync + 'a;

/// The sum over pieces of at most `piece_columns` free columns, in parallel. Dead ends are dropped.
pub(crate) fn divide(
    residue: &Residue,
    rows: Rows,
    piece_columns: usize,
    work: Work,
    piece: &Piece,
) -> u128 {
    if residue.queens_left() <= piece_columns {
        return piece(residue, rows).into();
    }
    let node = Node { columns: free_columns(residue), free_rows: residue.rows, rows };
    let division = Division { board: residue, piece_columns, piece };
    with_rule!(residue.rules, R => division.sum::<R>(node, work))
}

struct Division<'a> {
    board: &'a Residue,
    piece_columns: usize,
    piece: &'a Piece<'a>,
}

/// A partial board. On a sparse one nearly all the time goes here, so it holds only the free columns.
#[derive(Clone)]
struct Node {
    columns: Vec<Column>,
    free_rows: u64,
    rows: Rows,
}

impl Node {
    fn place<R: Rule>(&mut self, (place, row): (usize, usize), size: usize) {
        let (queen, at) = (1 << row, self.columns.remove(place).at);
        for column in &mut self.columns {
            column.open &= !R::attacks(queen, [at, column.at], size as u32);
        }
        self.free_rows ^= queen;
        self.rows[at as usize] = row as u8;
    }
}

impl Division<'_> {
    fn sum<R: Rule>(&self, mut node: Node, work: Work) -> u128 {
        while node.columns.len() > self.piece_columns {
            // Most moves are forced, and that shows without counting any line's squares.
            let forced = node.columns.iter().position(|it| it.open & it.open.wrapping_sub(1) == 0);
            let (line, choices) = match forced {
                Some(place) => (Line::Column(place), node.columns[place].open),
                None => Line::tightest(&node.columns, node.free_rows),
            };
            let square = |nth: usize| line.square(bits(choices).nth(nth).expect("it was counted"));
            if !choices.is_power_of_two() {
                return work.sum(choices.count_ones() as usize, |nth, work| {
                    let mut child = node.clone();
                    child.place::<R>(square(nth), self.board.size);
                    self.sum::<R>(child, work)
                });
            }
            // A forced move needs no copy, and no other thread.
            node.place::<R>(square(0), self.board.size);
        }
        let mut left = Residue { columns: 0, rows: node.free_rows, open: [0; 64], ..*self.board };
        for Column { open, at } in node.columns {
            left.columns |= 1 << at;
            left.open[at as usize] = open;
        }
        (self.piece)(&left, node.rows).into()
    }
}

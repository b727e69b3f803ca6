//! The search that always fills the column or row with the fewest open squares.
//!
//! A node costs far more than in the plain search, but dead ends show far sooner.

use crate::Square;
use crate::backtrack::Rows;
use crate::bits::bits;
use crate::board::Residue;
use crate::rules::{Rule, with_rule};

/// A free column, and its open rows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Column {
    pub open: u64,
    pub at: u32,
}

/// The central ones come first, since they attack the most and so should win ties.
pub(crate) fn free_columns(residue: &Residue) -> Vec<Column> {
    let column = |at: usize| Column { open: residue.open[at], at: at as u32 };
    let mut columns: Vec<Column> = bits(residue.columns).map(column).collect();
    columns.sort_by_key(|column| (2 * column.at as usize + 1).abs_diff(residue.size));
    columns
}

/// Squares of which a solution takes exactly one.
pub(crate) enum Line {
    /// The column with this place among the free ones.
    Column(usize),
    Row(usize),
}

impl Line {
    /// A tight line, and a bit for each of its choices. It has none at a dead end.
    pub fn tightest(columns: &[Column], rows: u64) -> (Self, u64) {
        let (mut one, mut two, mut three, mut least) = (0, 0, 0, u32::MAX);
        for (place, &Column { open, .. }) in columns.iter().enumerate() {
            (one, two, three) = (one | open, two | one & open, three | two & open);
            least = least.min(open.count_ones() << 8 | place as u32);
        }
        let (choices, place) = (least >> 8, least as u8 as usize);
        let tighter_rows = match choices {
            _ if one != rows || columns.is_empty() => return (Self::Column(0), 0),
            2.. if one != two => one & !two,
            3.. => two & !three,
            _ => 0,
        };
        match bits(tighter_rows).next() {
            None => (Self::Column(place), columns[place].open),
            Some(row) => {
                let with = |places: u64, column: &Column| places << 1 | column.open >> row & 1;
                (Self::Row(row), columns.iter().rfold(0, with))
            }
        }
    }

    /// The place of a choice's column, and its row.
    pub fn square(&self, choice: usize) -> (usize, usize) {
        match *self {
            Self::Column(place) => (place, choice),
            Self::Row(row) => (choice, row),
        }
    }
}

/// The open squares of a column or row that has few. A solution takes exactly one of them.
/// There are none if some line has no open square, or if no line is free.
pub(crate) fn tightest_line(residue: &Residue) -> Vec<Square> {
    let columns = free_columns(residue);
    let (line, choices) = Line::tightest(&columns, residue.rows);
    let squares = bits(choices).map(|choice| line.square(choice));
    squares.map(|(place, row)| Square::new(columns[place].at as usize, row)).collect()
}

/// Visits every solution, in an order that seeded samples depend on. `rows` has the other queens.
pub(crate) fn visit(residue: &Residue, mut rows: Rows, mut found: impl FnMut(&Rows)) {
    let columns = free_columns(residue);
    let mut room = vec![Column::default(); columns.len() * (columns.len() + 1) / 2];
    let size = residue.size as u32;
    with_rule!(residue.rules, R => fill::<R>(size, &columns, residue.rows, &mut room, &mut rows, &mut found))
}

fn fill<R: Rule>(
    size: u32,
    columns: &[Column],
    free_rows: u64,
    room: &mut [Column],
    rows: &mut Rows,
    found: &mut impl FnMut(&Rows),
) {
    let Some(last) = columns.len().checked_sub(1) else { return found(rows) };
    let (line, choices) = Line::tightest(columns, free_rows);
    let (next, room) = room.split_at_mut(columns.len());
    for (place, row) in bits(choices).map(|choice| line.square(choice)) {
        let (queen, at) = (1u64 << row, columns[place].at);
        for (next, column) in next.iter_mut().zip(columns) {
            let attacked = R::attacks(queen, [at, column.at], size);
            *next = Column { open: column.open & !attacked, ..*column };
        }
        next[place] = next[last];
        rows[at as usize] = row as u8;
        fill::<R>(size, &next[..last], free_rows ^ queen, room, rows, found);
    }
}

/// The caller keeps the free columns few enough for their factorial to fit a `u64`.
pub(crate) fn count(residue: &Residue) -> u64 {
    let mut solutions = 0;
    visit(residue, [0; 64], |_| solutions += 1);
    solutions
}

//! A lattice as the kernels read it: the steps from row to row. `join.cl` has their layout.

use crate::bits::bits;
use crate::split::checkerboard::{Checkerboard, Color, INNER, OUTER, Set};
use crate::split::tables::Rows;

pub type Step = [u32; 4];

#[derive(Clone, Copy)]
struct BoardRow {
    /// The bits of a key that are the two diagonals through its column 0.
    diagonals: [u32; 2],
    open: u32,
}

/// Where a key's diagonals stand before the first row and after the last.
const NO_ROW: BoardRow = BoardRow { diagonals: [0; 2], open: 0 };

/// How the search of a lattice is parted at its top.
#[derive(Clone, Copy)]
pub enum Starts {
    /// Each takes some columns of the first row.
    Stripes(usize),
    /// Each gives this column to another row. Placements without it are then never visited.
    Column(u32),
}

impl Starts {
    pub fn count(self, rows: usize) -> usize {
        match self {
            Self::Stripes(stripes) => stripes,
            Self::Column(_) => rows,
        }
    }
}

/// A set numbers only the free columns, and the kernels number them all.
pub fn columns(board: &Checkerboard, parity: usize, set: Set) -> u32 {
    board.columns[parity].members(set).map(|at| 1 << (at / 2)).sum()
}

pub fn inner(board: &Checkerboard, color: Color, own: Set) -> Vec<Step> {
    script(board, INNER, board.lattice_rows(color, INNER, own), u32::MAX, Starts::Stripes(1))
}

/// Its queens may use the `allowed` columns. Rows near the others are attacked most, and come first.
pub fn outer(
    board: &Checkerboard,
    color: Color,
    rows: Rows,
    allowed: u32,
    starts: Starts,
) -> Vec<Step> {
    let distance = |row: usize, parity: usize, others: Set| -> usize {
        board.rows[color.row_parity(parity)].members(others).map(|it| it.abs_diff(row)).sum()
    };
    let mut own = board.lattice_rows(color, OUTER, rows.outer);
    own.sort_by_cached_key(|&(row, _)| {
        2 * distance(row, INNER, rows.inner) + distance(row, OUTER, rows.outer)
    });
    script(board, OUTER, own, allowed, starts)
}

fn script(
    board: &Checkerboard,
    parity: usize,
    rows: Vec<(usize, Set)>,
    allowed: u32,
    starts: Starts,
) -> Vec<Step> {
    let rows = Vec::from_iter(rows.into_iter().map(|(row, open)| {
        let [falling, rising] = [(parity + row) / 2, (31 + parity - row) / 2].map(|bit| bit as u32);
        // A family that does not attack is left out by naming the other twice.
        let falling = if board.residue.rules.families() == 2 { falling } else { rising };
        BoardRow { diagonals: [falling, rising], open: columns(board, parity, open) & allowed }
    }));
    let mut steps = vec![Step::default(); 1 + starts.count(rows.len())];
    let mut add_path = |start: usize, path: &[BoardRow]| {
        let (mut place, mut from) = (1 + start, NO_ROW);
        for to in path.iter().map(Some).chain([None]) {
            let next = to.map(|_| steps.len());
            // This is `STEP` in join.cl, and no step is a leaf.
            let offset = |place: Option<usize>| place.map_or(0, |place| (place as u32 + 1) << 20);
            let to = to.copied().unwrap_or(NO_ROW);
            let [x, y] = [0, 1].map(|it| from.diagonals[it].wrapping_sub(to.diagonals[it]) % 32);
            steps[place] = [x, y, to.open, offset(next).wrapping_sub(offset(Some(place)))];
            steps.extend(next.map(|_| Step::default()));
            (place, from) = (next.unwrap_or(0), to);
        }
    };
    match starts {
        Starts::Column(column) => (0..rows.len()).for_each(|start| {
            let mut path = rows.clone();
            path[..=start].rotate_right(1);
            path[0].open &= column;
            add_path(start, &path);
        }),
        Starts::Stripes(stripes) => {
            add_path(0, &rows);
            let first = steps[1];
            for (stripe, step) in steps[1..=stripes].iter_mut().enumerate() {
                let own = bits(first[2].into()).skip(stripe).step_by(stripes);
                let further = (stripe as u32) << 20;
                *step = [
                    first[0],
                    first[1],
                    own.map(|it| 1 << it).sum(),
                    first[3].wrapping_sub(further),
                ];
            }
        }
    }
    steps
}

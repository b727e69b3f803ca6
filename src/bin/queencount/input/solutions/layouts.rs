//! The layouts of solutions. Each is a small reader, which fails on what does not fit it.

use super::item::{Item, Kind, check_length, counts_up};
use crate::input::text::MAX_PICTURE;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;
use std::mem::{replace, take};

pub struct Layout {
    pub name: &'static str,
    pub(super) meaning: &'static str,
    pub(super) kind: Kind,
    pub(super) reader: fn() -> Box<dyn Reader>,
}

const fn layout<R>(name: &'static str, kind: Kind, meaning: &'static str) -> Layout
where
    R: Reader + Default + 'static,
{
    Layout { name, meaning, kind, reader: || Box::new(R::default()) }
}

pub static LAYOUTS: &[Layout] = &[
    layout::<Picture>("grid", Kind::Marks, "a picture, top row first"),
    layout::<Pairs>("atoms", Kind::Queens, "each queen by her column and row"),
    layout::<Picture>("matrix", Kind::Numbers, "a picture in 0 and 1, top row first"),
    layout::<Pairs>("pairs", Kind::Numbers, "a column and a row for each queen"),
    layout::<Rows<HEADER>>("headed", Kind::Numbers, "rows under a line of column numbers"),
    layout::<Rows<NUMBER>>("numbered", Kind::Numbers, "a running number, then each column's row"),
    layout::<Rows<SIZE>>("sized", Kind::Numbers, "n, then each column's row"),
    layout::<Rows<NOTHING>>("rows", Kind::Numbers, "each column's row"),
];

/// A claimed solution, which has yet to be checked.
/// It has each column's row from 0, or the reason why some column has not one queen.
pub type Claim = Result<Vec<u32>, String>;

pub trait Reader {
    /// Takes an item of the layout's kind.
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>>;

    /// Ends a solution of several lines. After a mere gap, one that is not whole goes on.
    fn pause(&mut self, _is_gap: bool) -> Result<Vec<Claim>> {
        Ok(Vec::new())
    }
}

#[derive(Default)]
struct Rows<const BEFORE: char> {
    base: u32,
    /// The running number of the last line, or the width of the header.
    seen: Option<usize>,
}

/// What stands before the rows.
const NOTHING: char = ' ';
const SIZE: char = 's';
const NUMBER: char = '#';
const HEADER: char = 'h';

impl<const BEFORE: char> Reader for Rows<BEFORE> {
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>> {
        let all = item.numbers();
        let (first, rest) = all.split_first().map_or((0, all), |it| (*it.0 as usize, it.1));
        let (fits, numbers) = match (BEFORE, self.seen) {
            (SIZE, _) => (rest.len() > 3 && first == rest.len(), rest),
            (NUMBER, None) => {
                (first <= 1 && HashSet::<_>::from_iter(rest).len() >= rest.len().max(4), rest)
            }
            (NUMBER, Some(last)) => (rest.len() > 3 && first == last + 1, rest),
            (HEADER, None) if counts_up(all, 4) => {
                self.seen = Some(all.len());
                return Ok(Vec::new());
            }
            (HEADER, width) => (width == Some(all.len()), all),
            _ => (true, all),
        };
        ensure!(fits, "it lacks the size, the number or the header that this layout has");
        self.seen = Some(if BEFORE == NUMBER { first } else { all.len() });
        // To call such a line an attack would be a guess.
        let has_each_once =
            |base: u32| (base..).take(numbers.len()).all(|row| numbers.contains(&row));
        ensure!(
            numbers.len() > 3 || !numbers.is_empty() && (has_each_once(0) || has_each_once(1)),
            "it is too short for a solution: give a row for each column, with spaces or commas between"
        );
        // A solution has a 0 or an n, never both. A line with neither is read like the one before.
        let size = numbers.len() as u32;
        let base = u32::from((self.base == 1 || numbers.contains(&size)) && !numbers.contains(&0));
        if let Some((place, row)) = (1..).zip(numbers).find(|(_, row)| **row - base >= size) {
            bail!(
                "item {place}, {row}, is no row of a board of {size}: give each column's row only"
            );
        }
        ensure!(
            numbers.iter().any(|&row| row - base >= size / 2)
                || numbers.iter().all(|&row| row == numbers[0]),
            "its {size} numbers are all in the lower half of the rows, as a matrix's or several \
             solutions' would be: give one solution a line, or a square matrix"
        );
        self.base = base;
        Ok(vec![Ok(numbers.iter().map(|row| row - base).collect())])
    }
}

/// The queens of one solution, each a column and a row from 0.
fn claim_of(size: usize, queens: &[[u32; 2]]) -> Result<Claim> {
    let found = queens.len();
    // No solution has fewer than four queens, so up to three more cannot be a second one.
    ensure!(found < size + 4, "it has {found} queens on {size} rows: give one board at a time");
    if found != size {
        return Ok(Err(format!("the board that ends here has {found} of its {size} queens")));
    }
    let mut rows = vec![None; size];
    for &[column, row] in queens {
        if rows[column as usize].replace(row).is_some() {
            return Ok(Err(format!("two queens stand in column {} from the left", column + 1)));
        }
    }
    Ok(Ok(rows.into_iter().flatten().collect()))
}

#[derive(Default)]
struct Pairs {
    queens: Vec<[u32; 2]>,
}

impl Reader for Pairs {
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>> {
        let line = match item {
            Item::Queens(queens) => &queens[..],
            _ => match item.numbers().as_chunks() {
                (pair @ [_], []) => pair,
                _ => bail!("it is not a pair: give a column and a row"),
            },
        };
        self.queens.extend(line);
        check_length(self.queens.len())?;
        if line.len() > 3 { self.pause(true) } else { Ok(Vec::new()) }
    }

    fn pause(&mut self, is_gap: bool) -> Result<Vec<Claim>> {
        let bases = [0, 1].map(|side| u32::from(self.queens.iter().all(|queen| queen[side] > 0)));
        let from_0 = |queen: &[u32; 2]| [queen[0] - bases[0], queen[1] - bases[1]];
        let size = self.queens.iter().flat_map(from_0).max().map_or(0, |last| last as usize + 1);
        let is_whole = self.queens.len().is_multiple_of(size);
        if is_gap && (size < 4 || self.queens.len() < size) {
            return Ok(Vec::new());
        }
        let queens = Vec::from_iter(take(&mut self.queens).iter().map(from_0));
        ensure!(
            size <= 2 * queens.len() && (size > 1 || queens.len() < 2),
            "the pairs above do not fill a board: give a column and a row for each queen"
        );
        // Solutions may follow one another with nothing between.
        let each = if is_whole { size } else { queens.len() };
        queens.chunks(each.max(1)).map(|queens| claim_of(size, queens)).collect()
    }
}

/// Rows of marks, as many as they are long.
#[derive(Default)]
struct Picture {
    rows: Vec<Vec<char>>,
    indent: usize,
}

impl Reader for Picture {
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>> {
        let (row, indent) = match item {
            Item::Marks(marks, indent) => (marks.clone(), *indent),
            _ => {
                let bits =
                    item.numbers().iter().map(|&cell| ['.', 'Q'].get(cell as usize).copied());
                (bits.collect::<Option<_>>().context("it has more than 0 and 1")?, 0)
            }
        };
        let (size, first) = (row.len(), self.rows.first().map_or(row.len(), Vec::len));
        ensure!((1..=MAX_PICTURE).contains(&size), "a picture takes n from 1 to {MAX_PICTURE}");
        ensure!(
            replace(&mut self.indent, indent) == indent || self.rows.is_empty(),
            "its squares do not stand under those above: mark each empty one with a dot"
        );
        ensure!(
            size == first,
            "it has {size} squares, but the row above has {first}: make the rows equal"
        );
        self.rows.push(row);
        if self.rows.len() < size {
            return Ok(Vec::new());
        }
        let rows = take(&mut self.rows);
        // Another mark may stand for a blocked square, so it is a queen only if each row has one.
        let is_queen = |mark: &char| {
            *mark != '.'
                && rows.iter().all(|row| row.iter().filter(|own| *own == mark).count() == 1)
        };
        let has = |mark: char| rows.iter().flatten().any(|&own| own == mark);
        let queen = match Vec::from_iter(rows[0].iter().copied().filter(is_queen))[..] {
            _ if has('Q') || item.kind() == Some(Kind::Numbers) => 'Q',
            [only] => only,
            _ if has('1') => '1',
            _ => bail!(
                "the grid that ends here has no Q, and no one mark in each row: write Q for a queen"
            ),
        };
        let mut queens = Vec::new();
        for (row, marks) in (0..).zip(rows.iter().rev()) {
            queens.extend((0..).zip(marks).filter(|it| *it.1 == queen).map(|it| [it.0, row]));
        }
        Ok(vec![claim_of(size, &queens)?])
    }

    fn pause(&mut self, is_gap: bool) -> Result<Vec<Claim>> {
        ensure!(
            is_gap || self.rows.is_empty(),
            "the grid above is not square: give it as many rows as columns"
        );
        Ok(Vec::new())
    }
}

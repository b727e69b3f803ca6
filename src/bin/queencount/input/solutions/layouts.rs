//! The layouts of solutions. Each is a small reader, which fails on what does not fit it.

use super::item::{Item, Kind, check_length, counts_up};
use anyhow::{Result, bail, ensure};
use std::mem::take;

pub struct Layout {
    pub name: &'static str,
    pub(super) meaning: &'static str,
    pub(super) kind: Kind,
    pub(super) reader: fn() -> Box<dyn Reader>,
}

const fn layout<R: Reader + Default + 'static>(
    name: &'static str,
    kind: Kind,
    meaning: &'static str,
) -> Layout {
    Layout { name, meaning, kind, reader: || Box::new(R::default()) }
}

pub static LAYOUTS: &[Layout] = &[
    layout::<Grid>("grid", Kind::Marks, "a picture, top row first"),
    layout::<Pairs>("atoms", Kind::Queens, "each queen by her column and row"),
    layout::<Matrix>("matrix", Kind::Numbers, "a picture in 0 and 1, top row first"),
    layout::<Pairs>("pairs", Kind::Numbers, "a column and a row for each queen"),
    layout::<Headed>("headed", Kind::Numbers, "rows under a line of column numbers"),
    layout::<Numbered>("numbered", Kind::Numbers, "a running number, then each column's row"),
    layout::<SizeFirst>("sized", Kind::Numbers, "n, then each column's row"),
    layout::<Rows>("rows", Kind::Numbers, "each column's row"),
];

impl Layout {
    /// A file whose every line is a solution as it stands needs no other reading.
    pub(super) fn is_default(&self) -> bool {
        self.name == "rows"
    }
}

/// A claimed solution, which has yet to be checked.
pub enum Claim {
    /// Each column's row from 0, and the number that the file gives the first row.
    Rows { rows: Vec<u32>, base: u32 },
    /// It has not one queen in each column, for this reason.
    Broken(String),
}

pub trait Reader {
    /// Takes an item of the layout's kind.
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>>;

    /// Anything else ends a solution of several lines.
    fn pause(&mut self) -> Result<Vec<Claim>> {
        Ok(Vec::new())
    }
}

#[derive(Default)]
struct Rows {
    base: u32,
}

impl Rows {
    fn claim(&mut self, numbers: &[u32]) -> Result<Vec<Claim>> {
        // To call such a line an attack would be a guess.
        let has_each_once =
            |base: u32| (base..).take(numbers.len()).all(|row| numbers.contains(&row));
        ensure!(
            numbers.len() > 3 || !numbers.is_empty() && (has_each_once(0) || has_each_once(1)),
            "it is too short for a solution: give a row for each column, with spaces or commas between"
        );
        ensure!(
            numbers.len() <= 3 || numbers.iter().max() != Some(&1),
            "it has only 0 and 1: give a square matrix of them, with no labels or other solutions beside it"
        );
        // A solution has a 0 or an n, never both. A line with neither is read like the one before.
        let from_one = self.base == 1 || numbers.contains(&(numbers.len() as u32));
        self.base = u32::from(from_one && !numbers.contains(&0));
        let rows = numbers.iter().map(|row| row - self.base).collect();
        Ok(vec![Claim::Rows { rows, base: self.base }])
    }
}

impl Reader for Rows {
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>> {
        self.claim(item.numbers())
    }
}

#[derive(Default)]
struct SizeFirst(Rows);

impl Reader for SizeFirst {
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>> {
        match item.numbers() {
            [size, rows @ ..] if rows.len() > 3 && *size as usize == rows.len() => {
                self.0.claim(rows)
            }
            _ => bail!("it does not start with the number of its rows"),
        }
    }
}

#[derive(Default)]
struct Numbered {
    rows: Rows,
    last: Option<u32>,
}

impl Reader for Numbered {
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>> {
        let [number, rows @ ..] = item.numbers() else { bail!("it has no number") };
        let is_next = match self.last.replace(*number) {
            Some(last) => last.checked_add(1) == Some(*number),
            None => *number == 1 || *number == 0,
        };
        ensure!(is_next && rows.len() > 3, "it is not the next number, then a solution");
        self.rows.claim(rows)
    }
}

#[derive(Default)]
struct Headed {
    rows: Rows,
    width: Option<usize>,
}

impl Reader for Headed {
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>> {
        let numbers = item.numbers();
        let Some(width) = self.width else {
            ensure!(counts_up(numbers), "it does not number the columns");
            self.width = Some(numbers.len());
            return Ok(Vec::new());
        };
        // One more is an index, as pandas prints it.
        ensure!((width..=width + 1).contains(&numbers.len()), "it is not as wide as the header");
        self.rows.claim(&numbers[numbers.len() - width..])
    }
}

/// The queens of one solution, each a column and a row from 0.
fn claim_of(size: usize, queens: &[[u32; 2]], base: u32) -> Claim {
    if queens.len() != size {
        return Claim::Broken(format!(
            "the board that ends here has {} of its {size} queens",
            queens.len()
        ));
    }
    let mut rows = vec![None; size];
    for &[column, row] in queens {
        if rows[column as usize].replace(row).is_some() {
            return Claim::Broken(format!("two queens stand in column {}", column + base));
        }
    }
    Claim::Rows { rows: rows.into_iter().flatten().collect(), base }
}

#[derive(Default)]
struct Pairs {
    queens: Vec<[u32; 2]>,
}

impl Pairs {
    /// The queens from 0, the size that they span, and the base of their rows.
    fn normalized(mut queens: Vec<[u32; 2]>) -> (Vec<[u32; 2]>, usize, u32) {
        let bases = [0, 1].map(|side| u32::from(queens.iter().all(|queen| queen[side] > 0)));
        queens.iter_mut().for_each(|queen| *queen = [queen[0] - bases[0], queen[1] - bases[1]]);
        let size = queens.iter().flatten().max().map_or(0, |&last| last as usize + 1);
        (queens, size, bases[1])
    }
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
        let is_whole = line.len() > 3 && Self::normalized(self.queens.clone()).1 == line.len();
        if is_whole { self.pause() } else { Ok(Vec::new()) }
    }

    fn pause(&mut self) -> Result<Vec<Claim>> {
        let (queens, size, base) = Self::normalized(take(&mut self.queens));
        ensure!(size <= 2 * queens.len().max(2), "the pairs are far too few for their numbers");
        // Solutions may follow one another with nothing between.
        let each = if queens.len().is_multiple_of(size) { size } else { queens.len() };
        Ok(queens.chunks(each.max(1)).map(|queens| claim_of(size, queens, base)).collect())
    }
}

/// Lines that are as many as they are long.
struct Picture<T>(Vec<Vec<T>>);

impl<T> Default for Picture<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Picture<T> {
    const MAX_SIZE: usize = 4096;

    /// Returns the picture, if this line completes it.
    fn add(&mut self, line: &[T]) -> Result<Option<Vec<Vec<T>>>> {
        let (size, first) = (line.len(), self.0.first().map_or(line.len(), Vec::len));
        ensure!(size <= Self::MAX_SIZE, "a picture takes n up to {}", Self::MAX_SIZE);
        ensure!(
            size == first,
            "it has {size} squares, but the row above has {first}: make the rows equal"
        );
        self.0.push(line.to_vec());
        Ok((self.0.len() == size).then(|| take(&mut self.0)))
    }

    fn check_closed(&self) -> Result<Vec<Claim>> {
        ensure!(self.0.is_empty(), "the grid above is not square: give it as many rows as columns");
        Ok(Vec::new())
    }
}

fn claim_of_picture<T: Copy>(picture: &[Vec<T>], is_queen: impl Fn(T) -> bool) -> Vec<Claim> {
    let mut queens = Vec::new();
    for (row, line) in (0..).zip(picture.iter().rev()) {
        queens.extend(
            (0..).zip(line).filter(|&(_, &mark)| is_queen(mark)).map(|(column, _)| [column, row]),
        );
    }
    vec![claim_of(picture.len(), &queens, 0)]
}

#[derive(Default)]
struct Matrix(Picture<u32>);

impl Reader for Matrix {
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>> {
        ensure!(item.numbers().iter().all(|&cell| cell <= 1), "it has more than 0 and 1");
        let picture = self.0.add(item.numbers())?;
        Ok(picture.map_or(Vec::new(), |picture| claim_of_picture(&picture, |cell| cell == 1)))
    }

    fn pause(&mut self) -> Result<Vec<Claim>> {
        self.0.check_closed()
    }
}

#[derive(Default)]
struct Grid(Picture<char>);

impl Reader for Grid {
    fn take(&mut self, item: &Item) -> Result<Vec<Claim>> {
        let Item::Marks(marks) = item else { bail!("it is not a row of a grid") };
        let Some(picture) = self.0.add(marks)? else { return Ok(Vec::new()) };
        let has = |mark: char| picture.iter().flatten().any(|&own| own == mark);
        let is_once_a_row = |mark: char| {
            picture.iter().all(|line| line.iter().filter(|&&own| own == mark).count() == 1)
        };
        // Another mark may stand for a blocked square, so it is a queen only if each row has one.
        let candidates =
            picture[0].iter().copied().filter(|&mark| mark != '.' && is_once_a_row(mark));
        let queen = match Vec::from_iter(candidates)[..] {
            _ if has('Q') => 'Q',
            [only] => only,
            _ if has('1') => '1',
            _ => bail!(
                "the grid that ends here has no Q, and no one mark in each row: write Q for a queen"
            ),
        };
        Ok(claim_of_picture(&picture, |mark| mark == queen))
    }

    fn pause(&mut self) -> Result<Vec<Claim>> {
        self.0.check_closed()
    }
}

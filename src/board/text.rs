//! Boards as grids of text, and squares by their names.

use super::Board;
use crate::{Error, Rules, Square};
use std::{fmt, str::FromStr};

const CELLS: &str = ".QqXx";

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in (0..self.size()).rev() {
            for column in 0..self.size() {
                f.write_str(match self.queens[column] {
                    Some(queen) if queen == row => "Q",
                    _ if self.is_blocked(Square::new(column, row)) => "x",
                    _ => ".",
                })?;
            }
            f.write_str("\n")?;
        }
        Ok(())
    }
}

/// A line of the file, with each cell's place in it. Both count from 1.
struct Line {
    number: usize,
    cells: Vec<(usize, char)>,
}

impl Line {
    fn has_open_square(&self) -> bool {
        self.cells.iter().any(|&(_, cell)| cell == '.')
    }

    fn stranger(&self) -> Option<&(usize, char)> {
        self.cells.iter().find(|(_, cell)| !CELLS.contains(*cell))
    }
}

fn grid_lines(text: &str) -> Vec<Line> {
    let is_cell = |&(_, cell): &(usize, char)| !cell.is_whitespace() && !",;|".contains(cell);
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let mut lines: Vec<Line> = lines
        .filter(|(_, line)| !line.trim_start().starts_with('#'))
        .map(|(number, line)| Line {
            number,
            cells: (1..).zip(line.chars()).filter(is_cell).collect(),
        })
        .filter(|line| !line.cells.is_empty())
        .collect();
    // A first line made of cells alone is a row, however wrong its length.
    if let [title, rest @ ..] = &lines[..]
        && title.stranger().is_some()
        && rest.first().is_some_and(|row| row.cells.len() == rest.len())
    {
        lines.remove(0);
    }
    lines
}

/// The first line with a gap that could be a square. Dropping those would leave a smaller board.
fn blank_square(text: &str) -> Option<usize> {
    let has_gap = |line: &str| {
        let cells = Vec::from_iter(line.trim_matches('|').split([',', ';', '|', '\t']));
        line.contains("  ") || cells.len() > 1 && cells.iter().any(|cell| cell.trim().is_empty())
    };
    text.lines().position(|line| !line.starts_with('#') && has_gap(line)).map(|place| place + 1)
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_grid(text, Rules::Queens)
    }
}

impl Board {
    /// Reads a grid, as [`str::parse`] does for queens. A grid does not name its rules.
    /// # Errors
    /// If the text is no square grid of up to 64 columns, or its queens attack each other.
    pub fn from_grid(text: &str, rules: Rules) -> Result<Self, Error> {
        let refuse = |message: String| Err(Error::Parse { message });
        if text.lines().any(|line| line.trim().contains('\r')) {
            return refuse("lines end in CR alone: save the file with LF or CRLF".into());
        }
        let lines = grid_lines(text);
        let Some(size) = lines.first().map(|line| line.cells.len()) else {
            return refuse("there is no grid: write a line of . Q and x for each row".into());
        };
        for line @ Line { number, cells } in &lines {
            if let Some((place, cell)) = line.stranger() {
                return refuse(format!(
                    "line {number}, character {place}: {cell:?} is not a square: \
                     write . (open), Q (a queen) or x (blocked)"
                ));
            }
            if cells.len() != size {
                return refuse(format!(
                    "line {number} has {} squares, but line {} has {size}: make the rows equal",
                    cells.len(),
                    lines[0].number
                ));
            }
        }
        if lines.len() != size {
            return refuse(format!(
                "the grid has {} rows of {size} squares: give one square board",
                lines.len()
            ));
        }
        if let Some(number) =
            blank_square(text).filter(|_| !lines.iter().any(Line::has_open_square))
        {
            return refuse(format!("line {number} has a blank square: write . for an open one"));
        }
        let mut board = Self::with_rules(size, rules)?;
        for (row, line) in lines.iter().rev().enumerate() {
            for (column, (_, cell)) in line.cells.iter().enumerate() {
                match cell.to_ascii_lowercase() {
                    'q' => board.place(Square::new(column, row))?,
                    'x' => board.block(Square::new(column, row))?,
                    _ => {}
                }
            }
        }
        Ok(board)
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_ascii_lowercase();
        let rank = name.trim_start_matches(|letter: char| letter.is_ascii_lowercase());
        let file = name[..name.len() - rank.len()].bytes().try_fold(0usize, |file, letter| {
            file.checked_mul(26)?.checked_add(usize::from(letter - b'a') + 1)
        });
        match (file, rank.parse::<usize>()) {
            (Some(file @ 1..), Ok(row @ 1..)) if !rank.starts_with('+') => {
                Ok(Self::new(file - 1, row - 1))
            }
            _ => Err(Error::Parse {
                message: format!(
                    "{text:?} is not a square: write a file and a rank from 1, such as b4"
                ),
            }),
        }
    }
}

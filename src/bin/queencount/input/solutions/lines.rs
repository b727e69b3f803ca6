//! Sorting lines by what they hold, and taking off their labels.

use super::item::{Item, counts_up};
use super::nested;
use super::words::{looks_like_data, marks, normal_mark, number, split_words, words};
use crate::files::excerpt;
use crate::input::cells;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;
use std::io::{BufRead, Read};

const MAX_LINE: u64 = 128 << 20;

pub struct Lines<R> {
    input: R,
    number: usize,
    /// By the number of a line's cells, how many were filled.
    filled: HashMap<usize, usize>,
    /// Whether some list was labelled as rows, and some as columns.
    has_named: [bool; 2],
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self { input, number: 0, filled: HashMap::new(), has_named: [false; 2] }
    }

    pub fn last(&self) -> usize {
        self.number
    }

    /// The next line's number and items. A line goes on until its brackets close.
    pub fn next(&mut self) -> Result<Option<(usize, Vec<Item>)>> {
        let (first, mut bytes, mut depth) = (self.number + 1, Vec::new(), 0);
        loop {
            let start = bytes.len();
            let room = MAX_LINE + 1 - start as u64;
            if self.input.by_ref().take(room).read_until(b'\n', &mut bytes)? == 0 {
                ensure!(
                    start == 0,
                    "line {first}: a bracket is never closed: is the file cut short?"
                );
                return Ok(None);
            }
            self.number += 1;
            ensure!(
                bytes.len() as u64 <= MAX_LINE,
                "line {first} is over 128 MiB: give one solution a line"
            );
            let count = |marks: &[u8]| {
                bytes[start..].iter().filter(|byte| marks.contains(byte)).count() as isize
            };
            depth += count(b"[{") - count(b"]}");
            if depth <= 0 || bytes.starts_with(b"# ") || bytes.starts_with(b"%") {
                break;
            }
        }
        let items = self.items(&String::from_utf8_lossy(&bytes));
        Ok(Some((first, items.with_context(|| format!("line {first}"))?)))
    }

    fn items(&mut self, whole: &str) -> Result<Vec<Item>> {
        let line = whole.trim();
        if line.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') {
            return Ok(vec![words(line)?]);
        }
        line.lines().try_for_each(cells::check_line_end)?;
        if cells::starts_with_error(line) {
            bail!("{} is a spreadsheet's error: mend that cell", excerpt(line));
        }
        if cells::is_rule(line) {
            // One may stand between the rows of a grid.
            return Ok(Vec::new());
        }
        if line.starts_with(['#', '%']) && marks(line).is_none() && split_label(line).is_none() {
            return Ok(vec![if line.contains(char::is_numeric) { Item::Text } else { Item::Gap }]);
        }
        if line.starts_with("?-") {
            return Ok(vec![Item::Text]);
        }
        if let Some((size, rest)) = stated_size(line) {
            return Ok(match rest {
                "" => vec![Item::Text, Item::Size(Some(size))],
                _ => [vec![Item::Size(Some(size))], self.data(rest)?, vec![Item::Size(None)]]
                    .into_iter()
                    .flatten()
                    .collect(),
            });
        }
        self.data(whole)
    }

    fn data(&mut self, whole: &str) -> Result<Vec<Item>> {
        let line = whole.trim();
        if let Some(queens) = atoms(line)? {
            return Ok(vec![Item::Queens(queens)]);
        }
        let first_word = line.split(|mark: char| !mark.is_alphabetic()).next().unwrap_or_default();
        self.has_named[0] |= first_word == "rows" && line.contains('[');
        self.has_named[1] |= ["cols", "columns"].contains(&first_word) && line.contains('[');
        ensure!(
            self.has_named != [true; 2],
            "it has both rows and columns: give each column's row only"
        );
        if let Some(items) = nested::items(line)? {
            return Ok(items);
        }
        let Some((label, rest)) = split_label(line) else {
            return Ok(vec![self.cells(whole.trim_matches([' ', '\r', '\n']))?]);
        };
        // What is too short for a solution is a total, a time or a date, or else one queen's row.
        Ok(vec![match (number(label.trim()), number(rest)) {
            (Some(column), Some(row)) => Item::Queens(vec![[column, row]]),
            _ if split_words(rest).nth(2).is_none() && marks(rest).is_none() => Item::Text,
            _ => self.cells(rest)?,
        }])
    }

    /// Blank cells may pad a table at its sides, as long as they do so on every line.
    fn cells(&mut self, line: &str) -> Result<Item> {
        if !cells::has_delimiter(line) {
            return words(line);
        }
        let cells = cells::split(line)?;
        let filled =
            Vec::from_iter(cells.iter().map(AsRef::as_ref).filter(|cell| !cell.is_empty()));
        let has_blanks = filled.len() < cells.len();
        let is_one_mark = matches!(filled[..], [cell] if cell == "1" || marks(cell).is_some_and(|marks| marks.len() == 1));
        if is_one_mark && cells.len() > 3 {
            let mark = |cell: &str| cell.chars().next().map_or('.', normal_mark);
            return Ok(Item::Marks(cells.iter().map(|cell| mark(cell)).collect()));
        }
        let is_label = filled.first().is_some_and(|cell| cell.to_lowercase().starts_with("sol"));
        let item = words(&filled[usize::from(is_label && filled.len() > 4)..].join(" "))?;
        let is_header = cells[0].is_empty() && counts_up(item.numbers());
        if matches!(item, Item::Numbers(_)) {
            let from_first = cells.iter().skip_while(|cell| cell.is_empty());
            let has_hole = from_first.take(filled.len()).any(|cell| cell.is_empty());
            let usual =
                *self.filled.entry(cells.len()).or_insert(filled.len() + usize::from(is_header));
            ensure!(
                is_header || !has_hole && usual == filled.len(),
                "a cell is empty here or in a line above: give each column's row"
            );
        } else if matches!(item, Item::Text) && !has_blanks {
            self.filled.insert(cells.len(), filled.len());
        }
        Ok(if is_header { Item::Text } else { item })
    }
}

/// The size that a line such as `n = 8;` or `n=8: …` states, and the rest of it.
fn stated_size(line: &str) -> Option<(usize, &str)> {
    let value = line.strip_prefix(['n', 'N'])?.trim_start().strip_prefix('=')?;
    let (size, rest) = value.split_once([';', ':']).unwrap_or((value, ""));
    Some((size.trim().parse().ok()?, rest.trim()))
}

/// A label such as `Solution 3:`, `Qs =`, `3)`, `3.` or `#3`, and what follows it.
fn split_label(line: &str) -> Option<(&str, &str)> {
    let is_ordinal = |word: &str| word.trim_matches(['#', ' ']).parse::<u64>().is_ok();
    let by_mark = [':', '=', ')'].into_iter().filter_map(|mark| line.split_once(mark)).find(
        |(label, rest)| {
            let is_word = label.starts_with(char::is_alphabetic) && !looks_like_data(label);
            (is_word || is_ordinal(label))
                && !(rest.contains('=') && looks_like_data(line) && !line.contains(':'))
        },
    );
    let by_word = line.split_once([' ', '\t']).filter(|(word, _)| {
        word.strip_suffix('.').or(word.strip_prefix('#')).is_some_and(is_ordinal)
    });
    by_mark.or(by_word).map(|(label, rest)| (label, rest.trim()))
}

/// Prolog's and clingo's `queen(1,3)`, under any name that starts with q.
fn atoms(line: &str) -> Result<Option<Vec<[u32; 2]>>> {
    let mut queens = Vec::new();
    for (before, inside) in line.split(')').filter_map(|atom| atom.rsplit_once('(')) {
        let name = before.rsplit(|mark: char| !mark.is_alphabetic() && mark != '_').next();
        let Some((column, row)) = inside.split_once(',') else { continue };
        if name.is_some_and(|name| name.starts_with(['q', 'Q'])) {
            let queen = number(column.trim()).zip(number(row.trim()));
            queens.push(
                queen
                    .with_context(|| format!("{} is not a column and a row", excerpt(inside)))?
                    .into(),
            );
        }
    }
    Ok(Some(queens).filter(|queens| !queens.is_empty()))
}

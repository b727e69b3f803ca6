//! The layouts that draw a board. Each is rewritten, line for line, as the library's grid.

use crate::files::excerpt;
use crate::input::text::{self, pattern};
use anyhow::{Context, Result};
use queencount::{Board, Rules};

/// The library's mark for one that people use.
fn square(mark: char) -> Option<char> {
    match mark {
        '.' | '_' | '-' | '·' => Some('.'),
        'Q' | 'q' | '♛' | '♕' => Some('Q'),
        'X' | 'x' | '*' | '#' | '×' => Some('x'),
        _ => None,
    }
}

fn marks(line: &str) -> impl Iterator<Item = char> + Clone {
    line.chars().filter(|&mark| !mark.is_whitespace() && !",;|\"".contains(mark))
}

/// A row has only squares. A title has words, and a row with a slip in it has neither.
fn is_title(line: &str) -> bool {
    let strangers = marks(line).filter(|&mark| square(mark).is_none() && mark.is_alphanumeric());
    let has_error = line.split([',', ';', '\t']).any(text::starts_with_error);
    2 * strangers.count() >= marks(line).count().max(1) && !has_error
}

/// The letters or numbers of the files.
fn is_footer(line: &str) -> bool {
    let labels = String::from_iter(marks(line)).to_lowercase();
    let all = ["abcdefghijklmnopqrstuvwxyz", "123456789", "0123456789"];
    labels.len() > 1 && all.iter().any(|all| all.starts_with(&labels))
}

/// The lines, with `None` for each title, comment and rule.
fn rows(text: &str) -> Vec<Option<&str>> {
    let is_row = |line: &&str| marks(line).all(|mark| square(mark).is_some());
    // A line of # or of - may be a row, if it is as long as the plainer ones.
    let is_data = |line: &&str| !line.trim_start().starts_with('#') && !text::is_rule(line);
    let mut widths = text.lines().filter(is_row).filter(is_data).map(|line| marks(line).count());
    let width = widths.find(|&width| width > 0);
    let dotted = text.lines().filter(is_row).rfind(|line| line.contains('.'));
    let mut has_begun = false;
    let row = |line| {
        let is_doubtful_row = is_row(&line)
            && width.is_none_or(|width| width == marks(line).count() || line.contains([',', ';']))
            && !(dotted.is_some() && text::is_rule(line));
        let is_aside = !is_data(&line) && !is_doubtful_row && !text::starts_with_error(line.trim());
        let is_underline = pattern!(r"^\s*__+\s*$").is_match(line)
            && dotted.is_some_and(|row| marks(row).count() != marks(line).count());
        if is_aside || is_footer(line) || !has_begun && (is_underline || is_title(line)) {
            return None;
        }
        has_begun |= marks(line).next().is_some();
        Some(line)
    };
    text.lines().map(row).collect()
}

/// Blanks the number of a row's rank.
pub fn without_rank(line: String) -> String {
    let is_row = |row: &&str| marks(row).all(|mark| square(mark).is_some());
    match text::unranked(&line).filter(is_row) {
        Some(row) if text::has_delimiter(row) => row.into(),
        Some(row) => format!("{row:>0$}", line.chars().count()),
        None => line,
    }
}

pub fn read_fen(text: &str, rules: Rules) -> Result<Board> {
    let row = |line: &str| text::fen(line).map_or(line.into(), |rows| rows.join("\n"));
    read_marks(&Vec::from_iter(text.lines().map(row)).join("\n"), rules)
        .context("counting each rank of the FEN as a line")
}

pub fn read_marks(text: &str, rules: Rules) -> Result<Board> {
    let grid = Vec::from_iter(rows(text).into_iter().map(Option::unwrap_or_default)).join("\n");
    let grid = String::from_iter(grid.chars().map(|mark| square(mark).unwrap_or(mark)));
    Ok(Board::from_grid(&grid, rules)?)
}

pub fn resembles_cells(text: &str) -> bool {
    rows(text).into_iter().flatten().any(text::has_delimiter)
}

/// A blank cell is an open square. Where open squares are marked, blank rows are only padding.
pub fn read_cells(text: &str, rules: Rules) -> Result<Board> {
    let mut table: Vec<Vec<char>> = Vec::new();
    for (number, row) in (1..).zip(rows(text)) {
        let row = row.filter(|row| text::has_delimiter(row) || !row.trim().is_empty());
        let cells = row.map(text::cells).transpose()?.unwrap_or_default();
        let cell = |(place, cell): (usize, &str)| {
            let mark = if cell.is_empty() { Some(' ') } else { cell.parse().ok().and_then(square) };
            let advice = "leave it blank, or write . (open), Q (a queen) or x (blocked)";
            mark.context(format!(
                "line {number}, cell {place}: {} is not a square: {advice}",
                excerpt(cell)
            ))
        };
        table.push((1..).zip(cells.iter().map(AsRef::as_ref)).map(cell).collect::<Result<_>>()?);
    }
    let is_padded = table.iter().flatten().any(|&cell| cell == '.');
    let widest = table.iter().map(Vec::len).max().unwrap_or(0);
    let is_used =
        |column: &usize| table.iter().any(|row| row.get(*column).is_some_and(|&cell| cell != ' '));
    let columns = Vec::from_iter((0..widest).filter(|column| !is_padded || is_used(column)));
    let line = |row: &Vec<char>| -> String {
        let is_padding = is_padded && row.iter().all(|&cell| cell == ' ');
        let cells = columns.iter().filter_map(|&column| row.get(column)).filter(|_| !is_padding);
        cells.map(|&cell| if cell == ' ' { '.' } else { cell }).collect()
    };
    Ok(Board::from_grid(&Vec::from_iter(table.iter().map(line)).join("\n"), rules)?)
}

/// Where a list of rows starts, after any title, comments and `name =`.
pub fn list_in(text: &str) -> Option<&str> {
    let found = pattern!(r#"(?m)^\s*(\w+\s*=\s*)?([\[(]\s*[\[("'])"#).captures(text)?.get(2)?;
    let is_blank = |row: &str| row.trim().is_empty() || row.contains('=');
    rows(&text[..found.start()]).into_iter().flatten().all(is_blank).then(|| &text[found.start()..])
}

/// A list as JSON or Python writes it, with a string or a list of marks for each row.
pub fn read_json(text: &str, rules: Rules) -> Result<Board> {
    let list = list_in(text).unwrap_or(text).replace('\'', "\"").replace('(', "[");
    let list = pattern!(r"(,\s*)?[\])]").replace_all(&list, "]");
    let by_cells = serde_json::from_str::<Vec<Vec<char>>>(&list);
    let rows = by_cells.map(|rows| Vec::from_iter(rows.iter().map(String::from_iter)));
    let rows = rows.or_else(|_| serde_json::from_str(&list));
    let rows = rows.context(r#"write one board as [".Q..","....","....","...x"]"#)?;
    read_marks(&rows.join("\n"), rules).context("counting each row as a line")
}

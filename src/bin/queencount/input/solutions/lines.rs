//! Cutting a file into lines, and taking off their labels, headings and indices.

use super::item::{Item, check_memory, counts_up};
use super::lists;
use super::words::{data, data_or_words, is_prose, number};
use crate::files::excerpt;
use crate::input::text::{self, pattern, split_words};
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;
use std::io::{BufRead, Read};

const MAX_LINE: usize = 128 << 20;
/// How many times its bytes a line may need, while each layout reads it.
const LINE_FACTOR: usize = 8;
const MAX_IDLE_LINES: usize = 100_000;

struct Line {
    number: usize,
    text: String,
    /// A blank line or a rule comes before it.
    follows_gap: bool,
}

pub struct Lines<R> {
    input: R,
    read: usize,
    last_data: usize,
    ahead: Option<Line>,
    /// The heading above has this many names, and a column of indices beside them.
    indexed: Option<usize>,
    follows_picture: bool,
    /// By the number of a table's cells, how many are filled.
    filled: HashMap<usize, usize>,
    /// The lines of words since the last data, without their digits, and how often each came.
    phrases: HashMap<String, usize>,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        let (read, last_data, ahead, indexed, follows_picture, filled, phrases) =
            Default::default();
        Self { input, read, last_data, ahead, indexed, follows_picture, filled, phrases }
    }

    /// The next line that is more than a gap.
    fn physical(&mut self) -> Result<Option<Line>> {
        let first = self.read + 1;
        while self.ahead.is_none() {
            let (number, mut line) = (self.read + 1, Vec::new());
            // A long line is read in steps, since its items take many times its bytes.
            while self.input.by_ref().take(1 << 20).read_until(b'\n', &mut line)? == 1 << 20
                && !line.ends_with(b"\n")
            {
                check_line(number, line.len())?;
            }
            if line.is_empty() {
                break;
            }
            self.read = number;
            ensure!(
                number - self.last_data <= MAX_IDLE_LINES,
                "line {number}: no solution in {MAX_IDLE_LINES} lines"
            );
            let text = text::clean(&String::from_utf8_lossy(&line))
                .with_context(|| format!("line {number}"))?;
            let is_only = |marks: &str| text.trim().chars().all(|mark| marks.contains(mark));
            if !text::is_rule(&text) && ![",; \t\"", "*", "#", "_", "~"].into_iter().any(is_only) {
                return Ok(Some(Line { number, text, follows_gap: number > first }));
            }
        }
        Ok(self.ahead.take())
    }

    /// The next line's number and items. A line goes on until its brackets close, and as far as R
    /// wraps its vector.
    pub fn next(&mut self) -> Result<Option<(usize, Vec<Item>)>> {
        let Some(Line { number, mut text, follows_gap }) = self.physical()? else {
            return Ok(None);
        };
        let opened = |text: &str| {
            let is_comment = text.starts_with("# ") || text.starts_with('%');
            let count = |marks| if is_comment { 0 } else { text.matches(marks).count() as isize };
            count(['[', '{']) - count([']', '}'])
        };
        let (mut depth, is_vector) = (opened(&text), text.trim_start().starts_with("[1] "));
        while let Some(next) = self.physical()? {
            let wrapped = is_vector.then(|| pattern!(r"^ *\[([2-9]|\d\d+)\] ").find(&next.text));
            match wrapped.flatten() {
                Some(index) => text += &next.text[index.end() - 1..],
                None if depth > 0 => text += &format!(" {}", next.text),
                None => {
                    self.ahead = Some(next);
                    break;
                }
            }
            depth += opened(&next.text);
            self.last_data = self.read;
            check_line(number, text.len())?;
        }
        ensure!(depth <= 0, "line {number}: a bracket is never closed: is the file cut short?");
        let mut items = self.items(&text).with_context(|| format!("line {number}"))?;
        if items.iter().any(Item::is_data) {
            self.last_data = number;
            self.phrases.clear();
        }
        self.follows_picture = matches!(items.last(), Some(Item::Marks(..)));
        items.splice(..0, follows_gap.then_some(Item::Gap));
        Ok(Some((number, items)))
    }

    fn items(&mut self, line: &str) -> Result<Vec<Item>> {
        if self.is_heading(line) {
            return Ok(vec![Item::Words]);
        }
        if let Some(names) = self.indexed
            && let words = Vec::from_iter(split_words(line))
            && words.len() == names + 1
            && let Some(row) = data(&words[1..].join(" "))?
        {
            return Ok(vec![row]);
        }
        self.indexed = None;
        if line.bytes().all(|byte| byte.is_ascii_digit() || byte == b' ') {
            // 1000 is a picture's row only beside another, and else a row's number.
            let (own, below) = (line.trim(), self.ahead.as_ref().map_or("", |it| it.text.trim()));
            let is_drawn = own.starts_with('0') || below.starts_with('0') && below.len() > 1;
            if let (Ok(row), false) = (own.parse(), is_drawn || self.follows_picture) {
                return Ok(vec![Item::Lone(row)]);
            }
            return Ok(vec![data_or_words(line)?]);
        }
        if let Some(items) = lists::flat(line)? {
            return Ok(items);
        }
        let line = if text::has_delimiter(line) { line } else { line.trim_end() };
        if text::starts_with_error(line.trim()) {
            bail!("{} is a spreadsheet's error: mend that cell", excerpt(line));
        }
        if let Some(stated) = pattern!(r"^\s*[nN] *= *(\d+) *($|[;:])").captures(line) {
            let size = Item::Size(Some(stated[1].parse()?));
            return Ok(match line[stated[0].len()..].trim() {
                "" => vec![Item::Words, size],
                rest => [vec![size], self.labelled(rest)?, vec![Item::Size(None)]].concat(),
            });
        }
        self.labelled(line)
    }

    /// Whether a line names the columns of a picture or a table. It notes a column of indices.
    fn is_heading(&mut self, line: &str) -> bool {
        // Almost every line of a long file is a solution, and leaves here.
        let start = Vec::from_iter(split_words(line).take(3).map_while(number));
        if matches!(start[..], [first, second, third] if ![[0, 1, 2], [1, 2, 3]].contains(&[first, second, third]))
        {
            return false;
        }
        let (bare, below) = (line.replace("[,", " ").replace(']', " "), self.ahead.as_ref());
        let (names, below) = (Vec::from_iter(split_words(&bare)), below.map_or("", |it| &it.text));
        if line.starts_with("[[") && names.len() == 1 && below.starts_with("[1] ") {
            return true;
        }
        let is_blank_corner = pattern!(r#"^("")?[,;\t]|^\| +\|"#).is_match(line)
            || line.starts_with(' ') && line.trim_end().len() == below.trim_end().len();
        let cells = split_words(&below.replace(",]", "")).count();
        let is_named_corner = cells == names.len()
            && cells > 1
            && numbers_columns(&names[1..])
            && !numbers_columns(&names)
            && !names[0].contains(char::is_numeric);
        let is_words = || matches!(data_or_words(line), Ok(Item::Words));
        if is_named_corner
            || is_blank_corner
                && cells == names.len() + 1
                && (numbers_columns(&names) || is_words())
        {
            self.indexed = Some(cells - 1);
            return true;
        }
        // At the top, c1 c2 are names and no squares, unless squares follow.
        let is_first = self.last_data == 0 && pattern!(r"^\W*[a-zA-Z][01]\W").is_match(line);
        numbers_columns(&names)
            && match data(below) {
                Ok(Some(Item::Marks(..))) => true,
                Ok(Some(Item::Numbers(_))) if number(names[0]).is_none() => {
                    self.filled.insert(names.len(), names.len());
                    true
                }
                Ok(Some(Item::Queens(_))) => self.follows_picture,
                _ => self.follows_picture || is_first,
            }
    }

    /// A line that may start with a label, such as `Solution 3:`, `Qs =`, `3)`, `#3` or R's `[3,]`.
    fn labelled(&mut self, line: &str) -> Result<Vec<Item>> {
        if let Some(queen) = pattern!(r"^\s*(\d+) *: *(\d+)$").captures(line) {
            return Ok(vec![Item::Queens(vec![[queen[1].parse()?, queen[2].parse()?]])]);
        }
        let label = pattern!(
            r"^\s*(#? ?\d+ *[:)]|#\d+\s|\d+\.\s+[^.]|\[\d+,?\]\s|(?i:sol)\w* ?\d* *[,;\t]|[A-Za-z]([^:=\[{(]|\([^)]*\))*[:=])"
        );
        let label = label.find(line).map(|label| label.as_str()).filter(|label| {
            is_prose(label) && !pattern!(r"^\s*(\d+\.\s+)+\d+\.\s*$").is_match(line)
        });
        let ordinal = label.and_then(|label| pattern!(r"^\s*\d+\.\s").find(label));
        let label = ordinal.map(|it| it.as_str()).or(label).unwrap_or_default();
        let rest = if label.is_empty() { line } else { line[label.len()..].trim() };
        if label.is_empty() && pattern!(r"^\s*([#%]|\?-)").is_match(line) {
            let row = data(line).ok().flatten().filter(|item| matches!(item, Item::Marks(..)));
            return Ok(vec![row.unwrap_or(Item::Words)]);
        }
        let bare = if label.contains('[') { rest.trim_matches('"') } else { rest };
        if let Some(rows) = text::fen(bare) {
            let rows = rows.iter().map(|row| Item::Marks(row.chars().collect(), 0));
            return Ok([vec![Item::End], rows.collect(), vec![Item::End]].concat());
        }
        let item = data(rest);
        if !matches!(item, Ok(Some(_)))
            && let Some(items) = lists::items(rest)?
        {
            return Ok(items);
        }
        // After a label, what is too short for a solution is a total, a time or a date.
        let is_long = split_words(rest).nth(3).is_some() || label.contains(char::is_numeric);
        Ok(vec![match item {
            Ok(Some(Item::Lone(packed @ 1000..))) if is_long && !label.is_empty() => {
                bail!("{packed} could be a solution: put spaces or commas between its rows")
            }
            Ok(Some(Item::Numbers(numbers))) if label.is_empty() || is_long => {
                self.check_cells(rest, numbers.len())?;
                Item::Numbers(numbers)
            }
            Ok(Some(Item::Marks(marks, _))) if !label.is_empty() && marks.len() > 3 => {
                Item::Marks(marks, 0)
            }
            Ok(Some(Item::Queens(queens))) if is_long || rest.contains('(') => Item::Queens(queens),
            _ if !label.is_empty() && is_prose(line) => self.words(line)?,
            _ => match data_or_words(rest)? {
                Item::Words if label.is_empty() => self.words(line)?,
                item if label.is_empty() => item,
                _ => data_or_words(line)?,
            },
        }])
    }

    /// One phrase again and again with other numbers is a layout, such as a line for each queen.
    fn words(&mut self, line: &str) -> Result<Item> {
        let phrase = line.replace(char::is_numeric, "");
        let repeats = self.phrases.entry(phrase.trim().into()).or_default();
        *repeats += usize::from(phrase.len() < line.len());
        ensure!(
            *repeats < 4,
            "lines like {} repeat with numbers, in no known layout: write a solution as 1 3 0 2, \
             or start a comment with #",
            excerpt(line.trim())
        );
        Ok(Item::Words)
    }

    /// Blank cells may pad a table at its sides, as long as they do so on every line.
    fn check_cells(&mut self, line: &str, numbers: usize) -> Result<()> {
        if text::has_delimiter(line) {
            let cells = text::cells(line)?;
            let mut filled = cells.iter().skip_while(|cell| cell.is_empty()).take(numbers);
            ensure!(
                filled.all(|cell| !cell.is_empty())
                    && numbers == *self.filled.entry(cells.len()).or_insert(numbers),
                "a cell is empty here or in a line above: give each column's row"
            );
        }
        Ok(())
    }
}

fn check_line(number: usize, bytes: usize) -> Result<()> {
    ensure!(bytes < MAX_LINE, "line {number} is over 128 MiB: give one solution a line");
    check_memory(LINE_FACTOR * bytes).with_context(|| format!("line {number}"))
}

/// Whether names count up, as `0 1 2 3`, `q1 q2 q3 q4` and `a b c d` do.
fn numbers_columns(names: &[&str]) -> bool {
    let stem = names.first().map_or("", |name| name.trim_end_matches(char::is_numeric));
    let place = |name: &&str| match name.to_ascii_lowercase().as_bytes() {
        &[letter @ b'a'..=b'z'] => Some(u32::from(letter - b'a')),
        _ => name.strip_prefix(stem)?.parse().ok(),
    };
    let places = names.iter().map(place).collect::<Option<Vec<u32>>>().unwrap_or_default();
    counts_up(&places, if stem.is_empty() || stem == names[0] { 4 } else { 2 })
}

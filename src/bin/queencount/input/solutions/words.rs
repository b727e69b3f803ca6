//! Telling numbers, marks, squares and plain text apart, within one list or line.

use super::item::{Item, check_length};
use crate::files::excerpt;
use anyhow::{Result, bail};
use queencount::Square;

/// Marks for a square that is empty or blocked, or for a queen where there is no Q.
const OTHER_MARKS: &str = "Xx*#Oo@+×";

pub fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    let is_separator = |mark: char| mark.is_whitespace() || ",;|[](){}\"".contains(mark);
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A spreadsheet may write 3 as 3.0.
pub fn number(word: &str) -> Option<u32> {
    let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
    whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

/// Too many numbers, squares or missing values for a title: three in a row, or most of the words.
pub fn looks_like_data(text: &str) -> bool {
    const MISSING: [&str; 5] = ["na", "n/a", "nan", "null", "none"];
    // A heading such as `q1 q2 q3 q4` repeats one name.
    let mut names = split_words(text)
        .map(|word| word.trim_end_matches(char::is_numeric))
        .filter(|name| !name.is_empty());
    let name = names.next_back().filter(|name| {
        !MISSING.contains(&&*name.to_lowercase()) && !name.contains(char::is_numeric)
    });
    let repeats = name.map_or(0, |name| names.filter(|other| *other == name).count());
    if repeats > 1
        && repeats + 2 >= split_words(text).count()
        && split_words(text).all(|word| number(word).is_none())
    {
        return false;
    }
    let (mut all, mut numbers, mut run) = (0, 0, 0);
    for word in split_words(text) {
        let is_number =
            word.ends_with(char::is_numeric) || MISSING.contains(&&*word.to_lowercase());
        all += 1;
        numbers += usize::from(is_number);
        run = if is_number || run > 2 { run + 1 } else { 0 };
    }
    run > 2 || numbers > 2 && 2 * numbers > all
}

pub fn normal_mark(mark: char) -> char {
    match mark {
        'Q' | 'q' | '♛' | '♕' | '👑' => 'Q',
        '.' | '_' | '-' | '·' | '□' | '■' | '⬜' | '⬛' => '.',
        other => other.to_ascii_uppercase(),
    }
}

/// A row of a grid, less any number of its rank.
pub fn marks(text: &str) -> Option<Vec<char>> {
    let unlabelled = text.trim_matches(|mark: char| mark.is_ascii_digit());
    let is_labelled = unlabelled.starts_with([' ', '|']) || unlabelled.ends_with([' ', '|']);
    let row = if is_labelled && !unlabelled.contains('0') { unlabelled } else { text };
    let marks = Vec::from_iter(
        split_words(row).flat_map(str::chars).filter(|&mark| mark != '│').map(normal_mark),
    );
    let is_mark = |mark: &char| "Q.0".contains(*mark) || OTHER_MARKS.contains(*mark);
    // Rules of stars or hashes have one mark only.
    let is_varied = marks.iter().any(|mark| *mark != marks[0] || "Q.".contains(*mark));
    (marks.iter().all(is_mark) && is_varied && !text.contains("0.0")).then_some(marks)
}

/// A line without brackets, delimiters or a label.
pub fn words(line: &str) -> Result<Item> {
    let words = split_words(line);
    check_length(words.clone().count())?;
    if line.len() > 3 && line.contains('1') && line.bytes().all(|digit| b"01".contains(&digit)) {
        return Ok(Item::Marks(line.chars().collect()));
    }
    if let Some(numbers) = words.clone().map(number).collect::<Option<Vec<u32>>>() {
        return Ok(match numbers[..] {
            [] => Item::Gap,
            [lone] => Item::Lone(lone),
            _ => Item::Numbers(numbers),
        });
    }
    if let Some(marks) = marks(line) {
        return Ok(Item::Marks(marks));
    }
    if let Some(queens) = squares(words.clone()) {
        return Ok(Item::Queens(queens));
    }
    let has_words = line.contains(char::is_alphabetic) || !line.contains(char::is_numeric);
    if has_words && !looks_like_data(line) {
        return Ok(Item::Text);
    }
    let (place, word) =
        (1..).zip(words).find(|(_, word)| number(word).is_none()).expect("one failed");
    bail!("item {place}, {}, is not a row: write whole numbers from 0 or 1", excerpt(word))
}

/// Chess names, unless they only head columns as `q1 q2 q3 q4` do.
fn squares<'a>(words: impl Iterator<Item = &'a str>) -> Option<Vec<[u32; 2]>> {
    let squares: Vec<Square> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let is_heading = squares.iter().all(|square| square.column() == squares[0].column());
    let is_on_board = |square: &Square| square.column() < squares.len().max(26);
    let queen = |square: &Square| {
        Some([square.column() as u32 + 1, u32::try_from(square.row()).ok()?.checked_add(1)?])
    };
    (!is_heading && squares.iter().all(is_on_board)).then(|| squares.iter().map(queen).collect())?
}

//! What every reader needs to know of a line: its decoration, its cells, and a row of a picture.

use anyhow::{Result, ensure};
use std::borrow::Cow;

const DELIMITERS: [char; 4] = ['\t', ';', ',', '|'];
/// The largest picture of a solution.
pub const MAX_PICTURE: usize = 4096;

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("it is tested"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

pub fn split_words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_separator = |mark: char| mark.is_whitespace() || ",;|\"".contains(mark);
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A line without color codes, with ASCII bars for a box's sides. A Markdown fence becomes blank.
pub fn clean(line: &str) -> Result<String> {
    ensure!(!line.trim().contains('\r'), "lines end in CR alone: save the file with LF or CRLF");
    let line = line.trim_end_matches(['\r', '\n']);
    let fenced = line.trim().strip_prefix("```").or(line.trim().strip_prefix("~~~"));
    Ok(match fenced {
        Some(name) if name.chars().all(|mark| mark.is_alphabetic() || mark == '`') => String::new(),
        _ if line.is_ascii() && !line.contains('\x1b') => line.into(),
        _ => anstream::adapter::strip_str(line).to_string().replace(['│', '┃', '║'], "|"),
    })
}

pub fn has_delimiter(line: &str) -> bool {
    line.contains(DELIMITERS)
}

/// A line's cells, trimmed. A blank one is kept, and bars at both ends are a border.
pub fn cells(line: &str) -> Result<Vec<Cow<'_, str>>> {
    let bordered = line.trim().strip_prefix('|').and_then(|inside| inside.strip_suffix('|'));
    let line = bordered.unwrap_or(line);
    let delimiter = DELIMITERS.into_iter().find(|&mark| line.contains(mark)).unwrap_or(',');
    if !line.contains('"') {
        // Starting a CSV reader would take far longer than checking the line's solution.
        return Ok(line.split(delimiter).map(|cell| cell.trim().into()).collect());
    }
    let mut format = csv::ReaderBuilder::new();
    let mut reader =
        format.delimiter(delimiter as u8).has_headers(false).from_reader(line.as_bytes());
    let record = reader.records().next().transpose()?.unwrap_or_default();
    Ok(record.iter().map(|cell| cell.trim().trim_matches('"').to_owned().into()).collect())
}

/// Whether a line starts with what a spreadsheet shows for a failed formula or a narrow column.
pub fn starts_with_error(line: &str) -> bool {
    line.contains('#')
        && pattern!(r##"^"?#([A-Z][A-Z0-9]*[!?/][^a-z\s,;]*($|[\s,;])|##+"?[\t,;|]\d)"##)
            .is_match(line)
}

/// Whether a line only rules off others, as `+---+---+` or `=====` do.
pub fn is_rule(line: &str) -> bool {
    let is_stroke = |mark: char| "-=+|: ".contains(mark) || ('─'..='╿').contains(&mark);
    line.chars().all(is_stroke)
        && (line.contains("--") || line.contains("+-") || line.contains(['=', '─', '═', '━']))
}

/// A picture's row without the number of its rank, at its left and maybe at its right too.
pub fn unranked(line: &str) -> Option<&str> {
    let rest = line.trim_start().trim_start_matches(|mark: char| mark.is_ascii_digit());
    let rank = line.trim_start().strip_suffix(rest).filter(|rank| !rank.is_empty())?;
    let row = rest.trim_end().strip_suffix(rank).unwrap_or(rest);
    let row = row.strip_prefix([',', ';', '\t', ':']).unwrap_or(row);
    (row.chars().count() > 3 && !row.contains(char::is_numeric)).then_some(row)
}

/// The rows of a position in FEN, top first. What follows the placement says nothing of queens.
pub fn fen(line: &str) -> Option<Vec<String>> {
    let (placement, state) = line.trim().split_once(' ').unwrap_or((line.trim(), "w "));
    let row = |rank: &str| {
        let gap = |gap: &str| if gap.is_empty() { Some(0) } else { gap.parse().ok() };
        let gaps: Vec<usize> = rank.split(['Q', 'q']).map(gap).collect::<Option<_>>()?;
        let width = gaps.iter().try_fold(0usize, |sum, &gap| sum.checked_add(gap))?;
        (width <= MAX_PICTURE)
            .then(|| Vec::from_iter(gaps.iter().map(|&gap| ".".repeat(gap))).join("Q"))
    };
    let is_fen = (3..MAX_PICTURE).contains(&placement.matches('/').count())
        && (state.starts_with("w ") || state.starts_with("b "))
        && !state.contains('/');
    is_fen.then(|| placement.split('/').map(row).collect())?
}

//! What one line or list holds: numbers, a row of a picture, named queens, or prose.

use super::item::{Item, check_length};
use crate::files::excerpt;
use crate::input::text::{self, pattern, split_words};
use anyhow::{Result, bail, ensure};
use queencount::Square;

/// Programs write 3 as `3.0` or `3e+00` too, and 1 as `true`.
pub fn number(word: &str) -> Option<u32> {
    let truth = || ["false", "true"].iter().position(|name| word.eq_ignore_ascii_case(name));
    word.parse().ok().or_else(|| {
        let real: f64 = word.parse().ok().or(truth().map(|truth| truth as f64))?;
        (f64::from(real as u32) == real).then_some(real as u32)
    })
}

/// Whether a text could not hide a solution. It has at most three whole numbers, marks or missing
/// values, among more words than one, and no word that packs a row or a solution.
pub fn is_prose(text: &str) -> bool {
    let packed =
        pattern!(r"(/[\dQq]+){3}|[._*#-]{3}[Qq]\b|\b[Qq][._*#-]{3}|[._*#-][Qq][._*#-]|[♛♕]");
    let measure = pattern!(
        r"\d{4}-\d\d-\d\d(T[\d:]+)?|\b\d\d?:\d\d:\d\d(\.\d+)?|\b\d{1,3}(,\d{3})+\b|\d+(\.\d+)*\.\d*[1-9]\d*|\d+\.0+ ?[mµn]?s"
    );
    let item = pattern!(r"(?i)\d+(\.0*)?|\b(nan?|null|none|true|false|[b-hq])\b|(^|\s)[._*]");
    let text = measure.replace_all(text, "~");
    let items = Vec::from_iter(item.find_iter(&text).take(4));
    let is_run = matches!(items[..], [first, _, last]
        if !item.replace_all(&text[first.end()..last.start()], "").contains(char::is_alphabetic));
    let has_each_row_once = |digits: &str| {
        let from = |first: u8| (first..).take(digits.len()).all(|row| digits.contains(row as char));
        (4..=10).contains(&digits.len()) && (from(b'0') || from(b'1'))
    };
    items.len() < 4
        && !is_run
        && (items.len() < 3 || split_words(&text).filter(|word| number(word).is_none()).count() > 1)
        && !packed.is_match(&text)
        && !items.iter().any(|item| has_each_row_once(item.as_str()))
}

/// `Q` for a queen, `.` for a square that is surely empty, and the mark itself if it may be either.
fn mark(mark: char) -> Option<char> {
    match mark {
        'Q' | 'q' | '♛' | '♕' | '👑' => Some('Q'),
        '.' | '_' | '-' | '·' | '□' | '■' | '⬜' | '⬛' => Some('.'),
        _ => "Xx*#Oo@+×01".contains(mark).then(|| mark.to_ascii_uppercase()),
    }
}

/// A row of a picture. Only delimiters can show a blank square.
fn picture_row(line: &str) -> Result<Option<Item>> {
    // Before squares that are all alike, a 1 is the queen and no rank.
    let is_ranked = |row: &&str| {
        let (mut marks, is_bit) = (row.chars().filter_map(mark), pattern!(r"^\s*[01]\D"));
        !is_bit.is_match(line)
            || marks.next().is_some_and(|it| it == 'Q' || marks.any(|own| own != it))
    };
    let unranked = text::unranked(line).filter(is_ranked);
    let row = unranked.unwrap_or(line).replace("][", "|").replace(['[', ']'], "|");
    let cell = |cell: &str| match Vec::from_iter(cell.chars().take(2))[..] {
        [] => Some('.'),
        [only] => mark(only),
        _ => None,
    };
    let cells = text::cells(&row)?;
    if let Some(marks) = cells.iter().map(|own| cell(own)).collect::<Option<Vec<char>>>()
        && text::has_delimiter(&row)
    {
        // A spreadsheet may pad a row whose open squares are marked.
        let is_padded = cells.iter().any(|cell| cell == ".");
        let kept = marks.into_iter().zip(&cells).filter(|(_, cell)| !is_padded || !cell.is_empty());
        return Ok(Some(Item::Marks(kept.map(|(mark, _)| mark).collect(), 0)));
    }
    let placed =
        (0..).zip(row.chars()).filter(|&(_, own)| !own.is_whitespace() && !"|\",".contains(own));
    let placed: Option<Vec<(usize, char)>> =
        placed.map(|(place, own)| Some((place, mark(own)?))).collect();
    let Some(placed) = placed.filter(|placed| !placed.is_empty()) else { return Ok(None) };
    let mut steps = placed.windows(2).map(|pair| pair[1].0 - pair[0].0);
    let step = steps.next();
    ensure!(
        steps.all(|own| Some(own) == step) && (step.is_some() || row == "Q"),
        "its squares are not evenly spaced: mark each empty one with a dot, and give one board at a time"
    );
    let indent = if unranked.is_some() || step == Some(1) { 0 } else { placed[0].0 };
    Ok(Some(Item::Marks(placed.into_iter().map(|(_, mark)| mark).collect(), indent)))
}

/// Names as in chess, or as in Prolog and clingo under any name that starts with q.
fn named_queens(line: &str) -> Option<Vec<[u32; 2]>> {
    let atom = pattern!(r"\b[qQ]\w*\( *(\d+) *, *(\d+) *\)");
    if atom.is_match(line) {
        let queens = atom.captures_iter(line).map(|at| Some([number(&at[1])?, number(&at[2])?]));
        let rest = atom.replace_all(line, "").replace('.', "");
        return is_prose(&rest).then(|| queens.collect())?;
    }
    let most = split_words(line).count().max(26);
    let queen = |word: &str| {
        let square = word.parse().ok().filter(|square: &Square| square.column() < most)?;
        Some([square.column() as u32 + 1, u32::try_from(square.row()).ok()?.checked_add(1)?])
    };
    split_words(line).map(queen).collect()
}

/// The data in a text without a label or nested lists, if that is what it is.
pub fn data(line: &str) -> Result<Option<Item>> {
    let words = split_words(line);
    check_length(words.clone().count())?;
    let is_bits = |word: &str| word.len() > 3 && word.bytes().all(|digit| b"01".contains(&digit));
    match words.clone().map(number).collect::<Option<Vec<u32>>>() {
        Some(numbers) if numbers.len() > 1 => return Ok(Some(Item::Numbers(numbers))),
        Some(numbers) if numbers.is_empty() => return Ok(None),
        Some(_) if line.contains(char::is_alphabetic) && !line.contains('+') => return Ok(None),
        Some(lone) if !is_bits(line.trim()) && line.matches([',', ';', '|']).count() < 3 => {
            return Ok(Some(Item::Lone(lone[0])));
        }
        _ => {}
    }
    Ok(picture_row(line)?.or_else(|| named_queens(line).map(Item::Queens)))
}

/// The one rule: what is not data must be prose.
pub fn data_or_words(line: &str) -> Result<Item> {
    if let Some(item) = data(line)? {
        return Ok(item);
    }
    if line.contains(char::is_alphabetic) && is_prose(line) {
        return Ok(Item::Words);
    }
    let strangers =
        Vec::from_iter((1..).zip(split_words(line)).filter(|word| number(word.1).is_none()));
    match strangers[..] {
        [(place, word), ..] if 2 * strangers.len() <= split_words(line).count() => {
            bail!("item {place}, {}, is not a row: write whole numbers from 0 or 1", excerpt(word))
        }
        _ => bail!(
            "{} is in no known layout, and is more than prose: write a solution as 1 3 0 2, \
             or start a comment with #",
            excerpt(line.trim())
        ),
    }
}

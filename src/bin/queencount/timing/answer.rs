//! Which number in another program's output is its count.
//!
//! Labels only rule numbers out, and those that are left must agree. The value that is hoped for
//! only tells whether `14 200` is one number or two.

use std::collections::HashSet;

pub struct Expected<'a> {
    pub n: &'a str,
    pub count: &'a str,
    pub distinct: bool,
}

const COUNT_WORDS: &[&str] = &["count", "total", "solution", "result", "answer", "found", "got"];
const DISTINCT_WORDS: &[&str] = &["distinct", "unique", "fundamental"];
const OTHER_WORDS: &[&str] =
    &["time", "elapsed", "took", "thread", "node", "expected", "size", "core", "step"];
const UNITS: &[&str] =
    &["s", "ms", "us", "µs", "ns", "sec", "secs", "seconds", "threads", "cores", "nodes", "mb"];
const SEPARATORS: &str = ",._' \u{a0}\u{2009}\u{202f}’";

/// A whole number, with the text of its line between it and its neighbors.
struct Number<'a> {
    digits: String,
    before: &'a str,
    after: &'a str,
}

fn leading_digits(text: &str) -> &str {
    &text[..text.find(|mark: char| !mark.is_ascii_digit()).unwrap_or(text.len())]
}

/// The digits of the number at the start of `text`, and its length there.
fn grouped(text: &str, expected: &Expected) -> (String, usize) {
    let first = leading_digits(text);
    let mut readings = vec![(first.to_owned(), first.len())];
    let separator = text[first.len()..].chars().next().filter(|&mark| SEPARATORS.contains(mark));
    while let Some((digits, length)) =
        readings.last().filter(|_| first.len() <= 3 && readings.len() < 14)
        && let Some(rest) = separator.and_then(|mark| text[*length..].strip_prefix(mark))
        && let group = leading_digits(rest)
        && group.len() == 3
    {
        readings.push((format!("{digits}{group}"), text.len() - rest.len() + 3));
    }
    let hoped_for = readings.iter().rposition(|(digits, _)| digits == expected.count);
    let longest = readings.len() - 1;
    let place = match separator {
        _ if hoped_for == Some(longest) => longest,
        Some(' ') => hoped_for.unwrap_or(0),
        Some('.') if longest < 2 => 0,
        _ if first == expected.n => 0,
        _ => longest,
    };
    readings.swap_remove(place)
}

/// Leaves out fractions, times of day, and digits within a word.
fn numbers<'a>(line: &'a str, expected: &Expected) -> Vec<Number<'a>> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(gap) = line[at..].find(|mark: char| mark.is_ascii_digit()) {
        let (digits, length) = grouped(&line[at + gap..], expected);
        let (before, rest) = (&line[at..at + gap], &line[at + gap + length..]);
        let after = &rest[..rest.find(|mark: char| mark.is_ascii_digit()).unwrap_or(rest.len())];
        let is_joined = at > 0
            && [".", ":"].contains(&before)
            && !line.contains(&format!("{}:{digits}", expected.n))
            || after == "." && rest.len() > 1;
        let is_in_word = before.ends_with(char::is_alphabetic)
            || after.starts_with(char::is_alphabetic)
            || at > 0 && ["e-", "e+"].contains(&before);
        let is_negative = line[..at + gap]
            .strip_suffix('-')
            .is_some_and(|start| start.is_empty() || start.ends_with([' ', '=', ':']));
        if !is_joined && !is_in_word {
            let digits = if is_negative { format!("-{digits}") } else { digits };
            found.push(Number { digits, before, after });
        }
        at += gap + length;
    }
    found
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Distinct,
    Total,
    /// It is n, and is not called a count.
    Size,
    Other,
}

/// `None` if the number is surely no count.
fn label(number: &Number, expected: &Expected) -> Option<Label> {
    let words = |text: &str| -> Vec<String> {
        let words = text.split(|mark: char| !mark.is_alphabetic()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect()
    };
    let has = |label: &[String], stems: &[&str]| {
        label.iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)))
    };
    let before = words(number.before.rsplit([',', ';']).next().unwrap_or_default());
    // Words that lead up to a colon or an equals sign label the next number.
    let after =
        number.after.split([',', ';', '(']).next().filter(|text| !text.contains([':', '=']));
    let after = words(after.unwrap_or_default());
    let last = &before[before.len().saturating_sub(1)..];
    if after.first().is_some_and(|word| UNITS.contains(&&**word)) || has(last, OTHER_WORDS) {
        return None;
    }
    let next = &after[..after.len().min(1)];
    let is_count = has(last, COUNT_WORDS) || has(next, COUNT_WORDS);
    Some(match number.digits == expected.n && expected.n != expected.count {
        true if !is_count => Label::Size,
        _ if has(last, &["total"]) && !has(&before, DISTINCT_WORDS) => Label::Total,
        _ if has(&before, DISTINCT_WORDS) || has(next, DISTINCT_WORDS) => Label::Distinct,
        _ if has(&before, &["total"]) || has(next, &["total"]) => Label::Total,
        _ => Label::Other,
    })
}

/// Each different number that could be the answer, with its line. With `marker`, each is the first
/// after that text.
pub fn find<'a>(
    output: &'a str,
    expected: &Expected,
    marker: Option<&str>,
) -> Vec<(String, &'a str)> {
    let on_line = |line: &'a str| {
        let numbers = numbers(line, expected).into_iter();
        numbers.map(move |number| (label(&number, expected), number.digits, line.trim()))
    };
    let mut found: Vec<_> = match marker {
        Some(marker) => {
            let first = |after: &'a str| after.lines().flat_map(on_line).next();
            output.split(marker).skip(1).filter_map(first).collect()
        }
        None => {
            let mut all = Vec::from_iter(output.lines().flat_map(on_line));
            let has = |label| all.iter().any(|found| found.0 == Some(label));
            // A total beside a distinct count answers another question.
            let unasked = if expected.distinct { Label::Total } else { Label::Distinct };
            let has_both = has(Label::Total) && has(Label::Distinct);
            let has_more = has(Label::Total) || has(Label::Distinct) || has(Label::Other);
            all.retain(|found| match found.0 {
                Some(Label::Size) => !has_more,
                label => label.is_some_and(|label| label != unasked || !has_both),
            });
            all
        }
    };
    let mut seen = HashSet::new();
    found.retain(|found| seen.insert(found.1.clone()));
    found.into_iter().map(|(_, digits, line)| (digits, line)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(output: &str, n: &str, count: &str) -> String {
        let found = find(output, &Expected { n, count, distinct: false }, None);
        Vec::from_iter(found.into_iter().map(|found| found.0)).join(" or ")
    }

    #[test]
    fn a_count_is_found_with_or_without_separators() {
        for text in [
            "14772512\n",
            "Q(16) = 14,772,512.",
            "16 14 772 512",
            "14_772_512",
            "14.772.512",
            "16,14772512,0.25",
            "Models : 14772512\nTime : 0.02s (1st Model: 0.01s)",
            "N: 16  Total: 14772512  Unique: 1846955  Time: 00:00:01.50",
            "total 14772512 distinct 1846955",
            "Found 14772512 solutions for 16 queens\nTook 250 ms on 4 threads",
            r#"{"n":16,"count":"14772512","kernel":"avx512","threads":2,"seconds":1e-3}"#,
        ] {
            assert_eq!(answer(text, "16", "14772512"), "14772512", "{text}");
        }
        assert_eq!(answer("10 724", "10", "724"), "724");
    }

    #[test]
    fn the_right_number_elsewhere_is_not_the_answer() {
        for text in ["91 solutions in 92 ms", "expected 92, got 91", "count=91 nodes=92", "92.5 91"]
        {
            assert_eq!(answer(text, "8", "92"), "91", "{text}");
        }
        for text in [
            "91 92",
            "Total: 91\n92",
            "counted solutions: 91\ncorrect solutions: 92",
            "mine: 91, known: 92 solutions",
            "Found 91 distinct solutions (should be 92)",
        ] {
            assert_eq!(answer(text, "8", "92"), "91 or 92", "{text}");
        }
        for text in ["", "192", "920", "0.92 s", "92.5", "92,000", "x92", "-92", "Q = -92"] {
            assert_ne!(answer(text, "8", "92"), "92", "{text}");
        }
        assert_eq!(answer("1,365,596", "14", "365596"), "1365596");
    }

    #[test]
    fn a_label_overrules_the_rest() {
        let expected = Expected { n: "8", count: "92", distinct: false };
        assert_eq!(find("total 7\nboards:\n 92 of 100", &expected, Some("boards"))[0].0, "92");
    }
}

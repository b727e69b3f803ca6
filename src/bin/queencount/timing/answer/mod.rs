//! Which number in another program's output is its count. `docs/benchmarking.md` states the rule.
//!
//! The count that is hoped for only tells whether `14,200` is one number or two.

use crate::input::text::pattern;
use regex_lite::{Regex, escape};
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct Expected<'a> {
    pub n: &'a str,
    pub count: &'a str,
    pub distinct: bool,
}

/// The text before `{count}` in a pattern, and the text after it.
pub type Pattern = [String; 2];
/// In a pattern, all up to the next number but the n of "8 queens". No argument can hold it.
pub const SKIP: &str = "\0";

/// A number's value, and where its digits stand.
pub type Number = (String, std::ops::Range<usize>);

/// The output between line breaks, without color codes or wide digits.
pub fn clean(output: &str) -> String {
    let narrow = |mark: char| char::from_digit((mark as u32).checked_sub('０' as u32)?, 10);
    let output = format!("\n{}\n", anstream::adapter::strip_str(output.trim()));
    output.replace("\r\n", "\n").chars().map(|mark| narrow(mark).unwrap_or(mark)).collect()
}

/// The first number from `at` on: as it is best read, and without any further groups of digits.
fn number(text: &str, at: usize, count: &str) -> Option<[Number; 2]> {
    let form = pattern!(r"\d+((:\d\d)+\.\d+|:\d\d:\d\d|(\.\d+)*(e[-+]?\d+)?)");
    let (start, own) = form.find_at(text, at).map(|it| (it.start(), it.as_str()))?;
    let sign = text[..start].strip_suffix('-').filter(|it| it.ends_with([' ', '=', ':', '\n']));
    let read = |digits, end| (format!("{}{digits}", sign.map_or("", |_| "-")), start..start + end);
    let whole = own.parse().ok().filter(|it: &f64| it.fract() == 0.0 && *it < 9e15);
    let digits = whole.map_or(own.trim_end_matches(".0").into(), |it| it.to_string());
    let groups = pattern!(r"^(\d{1,3}([,._' \xa0\x{2009}\x{202f}’]\d{3}){1,13})\D");
    let groups = groups.captures(&text[start..]).map_or("", |it| &text[start..][..it[1].len()]);
    let joined = |end: usize| groups[..end].replace(|mark: char| !mark.is_ascii_digit(), "");
    let mut ends = groups.match_indices([',', ' ']).map(|it| it.0).chain([groups.len()]);
    let is_one = !groups.contains(' ') && groups.matches('.').count() != 1 && !groups.is_empty();
    let is_one = is_one && !joined(groups.len()).contains(count);
    let end = ends.find(|&end| joined(end) == count).or(is_one.then_some(groups.len()));
    let alone = read(digits, own.len());
    Some([end.map_or(alone.clone(), |end| read(joined(end), end)), alone])
}

fn numbers(text: &str, at: usize, count: &str) -> impl Iterator<Item = Number> {
    let next = move |at: usize| number(text, at, count).map(|[best, _]| best);
    std::iter::successors(next(at), move |last| next(last.1.end))
}

/// The words beside a number, unless it is n, a fraction, or is marked as something else.
fn label(text: &str, (digits, span): &Number, expected: &Expected) -> Option<String> {
    let counts = pattern!(r"(count|total|solution|result|answer|found|got)[a-z]*\W*$");
    let others = pattern!(r"(time|elapsed|took|thread|node|expected|size|core|step)[a-z]*\W*$");
    let units = pattern!(r"^([mµun]?s|secs?|seconds|threads?|cores?|nodes|[kmg]i?b)\b");
    let is_edge = |mark: char| mark.is_ascii_digit() || "\n\r,;".contains(mark);
    let before = text[..span.start].rsplit(is_edge).next()?.to_lowercase();
    let after = text[span.end..].split(|it| is_edge(it) || it == '(').next()?.to_lowercase();
    let (is_count, is_other) = (counts.is_match(&before), others.is_match(&before));
    // A word between two numbers belongs to the second, if labels come first.
    let is_led = is_count || is_other || before.contains("distinct");
    let leads_on = is_led && pattern!(r"^ +\w+ +\d").is_match(&text[span.end..]);
    let next = after.split_whitespace().next().filter(|_| !leads_on && !after.contains([':', '=']));
    let (next, is_letter) = (next.unwrap_or_default(), |mark: char| mark.is_ascii_alphabetic());
    let is_size = digits == expected.n && digits != expected.count;
    let is_fraction = digits.contains(['.', ':', 'e']) || digits == "0" && span.len() > 1;
    let is_in_word = before.ends_with(is_letter) || after.starts_with(is_letter);
    let is_out = (is_size || is_other || is_fraction || is_in_word) && !counts.is_match(next);
    let is_out = is_out && !is_count || units.is_match(next) || is_size && next.contains("queen");
    (!is_out).then(|| before + next)
}

/// One side of a pattern. A number in it matches no part of a longer one.
fn regex(start: &str, text: &str, n: &str) -> Regex {
    let text = escape(&text.replace("{n}", n).replace(r"\n", "\n"));
    let text = pattern!(r"^\d").replace(&text, r"\b$0");
    let text = pattern!(r"\d$").replace(&text, r"$0\b");
    let text = pattern!(" +").replace_all(&text, r"\s+").replace('\n', r"[ \t]*\n[ \t]*");
    let marks = [(r"\{\*\}", ".*?"), (r"\{start\}", r"^\s*"), (r"\{end\}", r"\s*$")];
    let text = marks.iter().fold(text, |text, (mark, meaning)| text.replace(mark, meaning));
    let text = text.replace(SKIP, &format!(r"\D*({n}\W*[qQ]ueen\D*)?"));
    Regex::new(&format!("{start}{text}")).expect("it is escaped, and short")
}

fn by_labels(text: &str, expected: &Expected) -> Vec<Number> {
    let is_distinct = |label: &str| pattern!("distinct|unique|fundamental").is_match(label);
    let is_total = |label: &str| label.contains("total") && !is_distinct(label);
    let labelled = |number| Some((label(text, &number, expected)?, number));
    let mut all = Vec::from_iter(numbers(text, 0, expected.count).filter_map(labelled));
    // A total beside a distinct count answers another question.
    if all.iter().any(|it| is_total(&it.0)) && all.iter().any(|it| is_distinct(&it.0)) {
        all.retain(|it| !if expected.distinct { is_total(&it.0) } else { is_distinct(&it.0) });
    }
    all.into_iter().map(|(_, number)| number).collect()
}

fn by_pattern(text: &str, [before, after]: &Pattern, expected: &Expected) -> Vec<Number> {
    let (Expected { n, count, .. }, mut found) = (*expected, Vec::new());
    let (ahead, behind) = (regex("", before, n), regex("^", after, n));
    let starts: Vec<usize> = match before.is_empty() {
        true => numbers(text, 0, count).map(|it| it.1.start).collect(),
        false => ahead.find_iter(text).map(|it| it.end()).collect(),
    };
    for at in starts.into_iter().filter(|&at| pattern!(r"^[ \t]*-?\d").is_match(&text[at..])) {
        let fits = |it: &Number| behind.is_match(&text[it.1.end..]);
        let Some(own) = number(text, at, count).into_iter().flatten().find(fits) else { continue };
        // The 92 of 92,417 may go on, and a marker may have led to n. The next number says so.
        let is_cut = !before.ends_with(',') && pattern!(r"^,\d{3}\D").is_match(&text[own.1.end..]);
        let is_unsure =
            is_cut && after.is_empty() || before.ends_with(SKIP) && own.0 == n && n != count;
        found.extend(numbers(text, own.1.end, count).take(is_unsure.into()).chain([own]));
    }
    found
}

/// Each different number in a [`clean`] output that could be the answer.
pub fn find(text: &str, expected: &Expected, pattern: Option<&Pattern>) -> Vec<Number> {
    let all = pattern.map(|pattern| by_pattern(text, pattern, expected));
    let (mut all, mut seen) = (all.unwrap_or_else(|| by_labels(text, expected)), HashSet::new());
    all.sort_by_key(|number| number.1.start);
    all.retain(|number| seen.insert(number.0.clone()));
    all
}

#[cfg(test)]
mod tests;

//! Reading tables of terms: b-files, OEIS entries, and what this program prints.

use super::Sequence;
use crate::files::excerpt;
use crate::input::text::{self, pattern, split_words as words};
use anyhow::{Context, Result, bail, ensure};
use num_bigint::BigInt;
use serde_json::Value;
use std::ops::Range;

const MAX_INDEX: usize = 100_000_000;
/// The OEIS itself asks for no more than 1000 digits.
const MAX_LINE: usize = 10_000;

/// At least one term, with no gap between the indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    first: usize,
    values: Vec<BigInt>,
}

impl Terms {
    pub fn indices(&self) -> Range<usize> {
        self.first..self.first + self.values.len()
    }

    pub fn get(&self, index: usize) -> Option<&BigInt> {
        self.values.get(index.checked_sub(self.first)?)
    }

    pub fn all_of(&self, indices: Range<usize>) -> Option<&[BigInt]> {
        self.values.get(indices.start.checked_sub(self.first)?..indices.end - self.first)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &BigInt)> {
        self.indices().zip(&self.values)
    }
}

/// A line's number, an index and a term.
type Row = (usize, String, String);

/// What stands in a list's brackets: terms from the first on, or pairs of an index and a term.
fn in_brackets(list: &str, line: usize, sequence: &Sequence) -> Result<Vec<Row>> {
    let list = list.replace(['"', '\''], "");
    let pair = pattern!(r"[\[({]\s*(\d+)[\s,]+(-?\d+)\s*[\])}]|(\d+)\s*:\s*(-?\d+)");
    if !list.contains(['[', '(', '{', ':']) {
        ensure!(
            !pattern!(r",\s*,").is_match(&list),
            "line {line}: the list has an empty place: give every term"
        );
        let row = |(index, term): (usize, &str)| (line, index.to_string(), term.into());
        return Ok((sequence.offset..).zip(words(&list)).map(row).collect());
    }
    ensure!(
        words(&pair.replace_all(&list, "")).next().is_none(),
        "line {line}: the list has more than pairs: give an index and a term in each"
    );
    let row = |found: regex_lite::Captures| {
        let mut numbers = found.iter().skip(1).flatten().map(|it| it.as_str().into());
        (line, numbers.next().unwrap_or_default(), numbers.next().unwrap_or_default())
    };
    Ok(pair.captures_iter(&list).map(row).collect())
}

/// The terms of an OEIS entry, if the text is one: its JSON, its internal format, its data lines
/// or a list.
fn entry(lines: &[(usize, &str)], sequence: &Sequence) -> Result<Option<Vec<Row>>> {
    let all = String::from_iter(lines.iter().map(|line| line.1));
    let bracketed = pattern!(r#"^(\w+ *:?= *)?[\[({]([-\d\s,:"'()\[\]{}]*)[\])}][;,.]?$"#);
    if let Some(list) =
        bracketed.captures(String::from_iter(lines.iter().flat_map(|it| [" ", it.1])).trim())
    {
        return in_brackets(&list[2], lines[0].0, sequence).map(Some);
    }
    let json = serde_json::from_str(&all).unwrap_or(Value::Null);
    let mut entries = [&json, &json[0], &json["results"][0]].into_iter();
    // A line of the internal format is a tag, the sequence's name and a text.
    let tagged = |tags: &'static [&str]| {
        let parts = lines.iter().filter_map(|line| line.1.split_once(' '));
        parts.filter(|(tag, _)| tags.contains(tag)).filter_map(|(_, rest)| rest.split_once(' '))
    };
    let is_list = pattern!(r"^[01]\d*( *, *\d*){3,}$").is_match(&all)
        && lines.iter().rev().skip(1).all(|line| line.1.ends_with(','))
        && (lines.len() == 1 || lines[0].1.matches(',').count() > 3);
    let (name, data, offset) = match entries.find(|entry| entry["data"].is_string()) {
        Some(entry) => {
            let name = entry["number"].as_u64().map(|number| format!("A{number:06}"));
            (name, entry["data"].as_str().unwrap_or_default().into(), entry["offset"].as_str())
        }
        None if is_list => (None, all.clone(), None),
        None => {
            let (names, data): (Vec<&str>, String) = tagged(&["%S", "%T", "%U"]).unzip();
            let Some(&name) = names.iter().max_by_key(|name| **name != sequence.id) else {
                return Ok(None);
            };
            if let Some((line, _)) = lines.iter().find(|line| !line.1.starts_with('%')) {
                bail!("line {line} is no line of an OEIS entry: give the entry alone");
            }
            (Some(name.into()), data, tagged(&["%O"]).next().map(|(_, offset)| offset))
        }
    };
    if let Some(name) = name.filter(|name| name != sequence.id) {
        bail!("it is the entry of {}: verify that sequence", excerpt(&name));
    }
    let first = offset.map(|offset| offset.split(',').next().unwrap_or_default().parse::<u32>());
    let first = first.transpose().context("its offset is not a whole number from 0")?;
    let indices = first.map_or(sequence.offset, |first| first as usize)..;
    let row = |(index, term): (usize, &str)| (lines[0].0, index.to_string(), term.trim().into());
    Ok(Some(indices.zip(data.trim_end_matches(',').split(',')).map(row).collect()))
}

/// The index and the term on a line: named in JSON, in `name=value` words or by a table's `header`,
/// or else its first two words, which only a remark in words may follow.
fn pair(line: &str, header: &[String], sequence: &Sequence) -> Result<(String, String)> {
    ensure!(line.len() <= MAX_LINE, "it is over {MAX_LINE} characters, which is the limit");
    let fields: Vec<(String, String)> = match serde_json::from_str(line) {
        Ok(Value::Object(fields)) => {
            fields.into_iter().map(|it| (it.0, it.1.to_string().replace('"', ""))).collect()
        }
        _ if line.starts_with("n=") => {
            let pairs = words(line).filter_map(|word| word.split_once('='));
            pairs.map(|(name, value)| (name.into(), value.into())).collect()
        }
        _ => {
            let cells = Some(text::cells(line)?).filter(|cells| cells.len() == header.len());
            header.iter().cloned().zip(cells.into_iter().flatten().map(String::from)).collect()
        }
    };
    let field = |names: &[&str]| {
        names.iter().find_map(|name| Some(fields.iter().find(|field| field.0 == *name)?.1.clone()))
    };
    let index = field(&["index", "n"]);
    let column = match sequence.id {
        "A002562" | "A051224" => "distinct",
        // The one solution for n = 1 is a class by itself, which the OEIS counts as fourfold.
        "A260318" if index.as_deref() == Some("1") => "distinct",
        "A260318" => "size2",
        "A260319" => "size4",
        "A260320" => "size8",
        _ => "total",
    };
    match (index.zip(field(&[column, "term", "count"])), &Vec::from_iter(words(line))[..]) {
        (Some(pair), _) => Ok(pair),
        (None, &[index, term]) => Ok((index.into(), term.into())),
        (None, &[index, term, remark, ..])
            if !remark.contains(char::is_numeric)
                && [index, term].iter().all(|it| it.parse::<BigInt>().is_ok()) =>
        {
            Ok((index.into(), term.into()))
        }
        _ => bail!(
            "{} is not an index and a term: write them as `8 92`, with no digit separators, and \
             name any further columns in a header such as `n,count,seconds`",
            excerpt(line)
        ),
    }
}

/// A word and a number, as in `a(0) 1`, is a term in another notation, and must not go unseen.
fn is_title(line: &str) -> bool {
    let term = pattern!(r#"^[#{]|^n=|(^|[,;\t])[" ]*-?\d+[" ]*($|[,;\t])"#);
    let words = Vec::from_iter(words(line).flat_map(|word| word.split_terminator('=')));
    let numbers = words.iter().filter(|it| !it.is_empty()).map(|it| it.parse::<BigInt>().is_ok());
    let is_term = match &Vec::from_iter(numbers)[..] {
        [index, term] => (index | term) && !["Table", "Sheet", "Page"].contains(&words[0]),
        numbers => numbers.windows(2).any(|pair| pair == [true; 2]),
    };
    line.contains(char::is_alphabetic) && !is_term && !term.is_match(line)
}

/// A spreadsheet's error starts as a comment does, but stands for an index.
fn without_comment(line: &str) -> &str {
    let line = line.trim();
    if text::starts_with_error(line) { line } else { line.split('#').next().unwrap_or("") }
}

impl Terms {
    /// `sequence` says where a list without indices starts, and which column of several to take.
    pub fn read(text: &str, sequence: &Sequence) -> Result<Self> {
        let clean = text.split('\n').map(text::clean).collect::<Result<Vec<_>>>()?;
        let mut lines = Vec::from_iter((1..).zip(clean.iter().map(|line| line.trim())));
        lines.retain(|(_, line)| {
            words(without_comment(line)).next().is_some() && !text::is_rule(line)
        });
        let is_title = |line: &str| line.len() <= MAX_LINE && is_title(without_comment(line));
        let titles = lines.iter().take_while(|line| {
            !pattern!(r"^[%\[]|=\s*[\[({]").is_match(line.1) && is_title(line.1)
        });
        let (titles, lines) = lines.split_at(titles.count());
        let last_title = titles.last().map(|title| title.1);
        let header = text::cells(last_title.unwrap_or_default())?;
        let header = Vec::from_iter(header.iter().map(|name| name.to_lowercase()));
        let row = |&(number, line): &(usize, &str)| {
            let pair = pair(without_comment(line), &header, sequence);
            pair.map(|(index, term)| (number, index, term)).context(format!("line {number}"))
        };
        // Appending one output to another repeats the header.
        let rows = || lines.iter().filter(|line| Some(line.1) != last_title).map(row).collect();
        let mut terms = Self { first: 0, values: Vec::new() };
        for (number, index, term) in entry(lines, sequence)?.map_or_else(rows, Ok)? {
            terms.push(&index, &term).with_context(|| format!("line {number}"))?;
        }
        ensure!(
            !terms.values.is_empty(),
            "it has no terms: write an index and a term on each line"
        );
        Ok(terms)
    }

    fn push(&mut self, index: &str, term: &str) -> Result<()> {
        let Some(index) = index.parse().ok().filter(|&index| index <= MAX_INDEX) else {
            bail!("{} is not an index: write a whole number from 0 to {MAX_INDEX}", excerpt(index));
        };
        let Some(term) = (term.len() <= MAX_LINE).then(|| term.parse().ok()).flatten() else {
            bail!("{} is not a term: write a whole number with all its digits", excerpt(term));
        };
        if self.values.is_empty() {
            self.first = index;
        }
        let next = self.indices().end;
        ensure!(self.get(index).is_none(), "index {index} is repeated: give each index once");
        ensure!(index >= next, "index {index} is out of order: sort the lines");
        ensure!(index == next, "there is a gap before index {index}: add index {next}");
        self.values.push(term);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Terms> {
        Terms::read(text, Sequence::find("A000170")?)
    }

    #[test]
    fn an_oeis_entry_reads_in_each_of_its_forms() {
        for text in [
            "%I A000170 M1958\n%S A000170 1,1,0,\n%T A000170 0,2\n%N A000170 Ways, 8 x 8\n%O A000170 0,5",
            "[\n{\n\"number\": 170,\n\"data\": \"1,1,0,0,2\",\n\"offset\": \"0,5\"\n}\n]",
            r#"{"results": [{"number": 170, "data": "1,1,0,0,2"}]}"#,
            "```\n1, 1, 0, 0, 2\n```",
            "[1, 1, 0, 0, 2]",
            "Q = {1, 1,\n 0, 0, 2};",
            "[(0, 1), (1, 1), (2, 0), (3, 0), (4, 2)]",
            r#"{"0": 1, "1": 1, "2": 0, "3": 0, "4": 2}"#,
        ] {
            assert_eq!(read(text).unwrap(), read("0 1\n1 1\n2 0\n3 0\n4 2").unwrap(), "{text}");
        }
        assert!(read("%S A002562 1,0,0,1").unwrap_err().to_string().contains("A002562"));
    }

    #[test]
    fn titles_and_empty_rows_are_passed_over() {
        for text in [
            "Table 1: n and Q(n)\n,\n4,2\n,\n5,10",
            "8-queens counts\nn;count\n4;2\n5;10 # ten",
            "size,Q(n),remark\n4,2,by hand in 2020\n5,10,",
            "| n | Q |\n|---|---|\n| 4 | 2 |\n| 5 | 10 |",
        ] {
            assert_eq!(read(text).unwrap(), read("4 2\n5 10").unwrap(), "{text}");
        }
    }

    #[test]
    fn a_row_with_a_bad_cell_is_refused_wherever_it_stands() {
        for row in [
            "#DIV/0!,11",
            "#N/A,#N/A",
            "###,10",
            "5,#REF!",
            "5,",
            "NaN,10",
            "5,NaN",
            "about 5,10",
            "5,about 10",
            "about 5 10",
        ] {
            for (text, line) in
                [(format!("4,2\n{row}"), "line 2"), (format!("{row}\n6,4"), "line 1")]
            {
                assert_eq!(read(&text).unwrap_err().to_string(), line, "{text}");
            }
        }
    }

    #[test]
    fn a_term_of_millions_of_digits_is_refused_unread() {
        let error = read(&format!("a(1) {}", "7".repeat(4_000_000))).unwrap_err();
        assert!(format!("{error:#}").contains("over 10000 characters"));
    }
}

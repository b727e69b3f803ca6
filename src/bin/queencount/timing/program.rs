//! Another program to time: a rival, or the subject in this one's place.

use super::answer::{self, Expected, Number, Pattern};
use super::case::Case;
use super::process::{self, Run};
use crate::failure::fail_check;
use crate::files::excerpt;
use crate::input::text::pattern;
use crate::render::table::printable;
use anyhow::{Context, Result, bail, ensure};
use std::str::FromStr;
use std::time::Duration;

#[derive(Clone)]
pub struct Program {
    pub command: String,
    pub name: Option<String>,
    /// Where its count stands, unless the labels are to tell.
    pub answer: Option<Pattern>,
    words: Vec<String>,
}

/// Splits as a shell does, but a backslash in a Windows path stays.
fn split(command: &str) -> Result<Vec<String>> {
    // No argument can hold a NUL, so it can stand in for those backslashes.
    let mut guarded = String::new();
    let mut marks = command.chars().peekable();
    while let Some(mark) = marks.next() {
        let is_escaped =
            |next: &char| cfg!(unix) && !next.is_alphanumeric() && !"._-".contains(*next);
        match mark {
            '\\' => guarded
                .extend(marks.next_if(is_escaped).map_or(vec!['\0'], |next| vec![mark, next])),
            _ => guarded.push(mark),
        }
    }
    let words = shell_words::split(&guarded).context("close the command's quotes")?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

impl FromStr for Program {
    type Err = anyhow::Error;

    fn from_str(command: &str) -> Result<Self> {
        let words = split(command)?;
        ensure!(!words.is_empty(), "give a command, such as 'old/queencount {{n}}'");
        Ok(Self { command: command.into(), name: None, answer: None, words })
    }
}

impl Program {
    /// One run that gave the case's count, and a sentence on where that stood. `role` names it.
    pub(super) fn time(
        &self,
        role: &str,
        case: &Case,
        limit: Option<Duration>,
    ) -> Result<(Run, String)> {
        let (n, settings) = (case.problem.n.to_string(), &case.settings);
        let threads = settings.threads.map(|threads| threads.to_string());
        let values = [
            ("{threads}", &threads),
            ("{engine}", &settings.engine),
            ("{kernel}", &settings.kernel),
        ];
        let fill = |word: &String| {
            let filled = |word: String, (name, value): &(&str, &Option<String>)| {
                word.replace(name, value.as_deref().unwrap_or_default())
            };
            values.iter().fold(word.replace("{n}", &n), filled)
        };
        let words: Vec<String> = self.words.iter().map(fill).collect();
        let role =
            self.name.as_ref().map_or(role.into(), |name| format!("{role} {}", excerpt(name)));
        let name = printable(&format!("{role}, `{}`,", shell_words::join(&words)));
        let run = process::run(&words, &name, limit)?;
        let expected = Expected { n: &n, count: &case.count, distinct: case.problem.distinct };
        let output = answer::clean(&run.stdout);
        let answers = answer::find(&output, &expected, self.answer.as_ref());
        let lack = match self.command.contains("{n}") {
            true => "",
            false => "write {n} where it takes the size; ",
        };
        let (answer, line) = match &answers[..] {
            [only] => (&only.0, around(&output, only)),
            [] => {
                let last = excerpt(output.trim().lines().last().unwrap_or_default());
                match self.answer {
                    None => fail_check!(
                        "{name} printed no count: its stdout ends with {last}; {lack}make it print one there"
                    ),
                    _ => bail!(
                        "{name} printed no count where --answer or --answer-after says: its stdout ends with {last}; mend that text"
                    ),
                }
            }
            several => {
                // The right count must be among those shown.
                let mut shown = Vec::from_iter(several);
                shown.sort_by_key(|number| number.0 != case.count);
                shown.truncate(4);
                shown.sort_by_key(|number| number.1.start);
                let lines = shown.iter().map(|number| offer(&output, number, &n));
                bail!(
                    "{name} printed {} numbers that could be its count; {lack}say which it is, or make it print the count alone:{}",
                    several.len(),
                    String::from_iter(lines)
                );
            }
        };
        if *answer != case.count {
            let mend = match case.problem.distinct && !self.command.contains("distinct") {
                true => "tell it too to count distinct solutions; ",
                false => "",
            };
            fail_check!(
                "{name} gave a wrong count: {}, not {}, in {}; {lack}{mend}if its count stands elsewhere, say where with --answer",
                excerpt(answer).replace('"', ""),
                case.count,
                quoted(line)
            );
        }
        let sentence = format!("{name} answered {answer}, in {}", quoted(line));
        Ok((run, sentence))
    }
}

/// A number's line, as the text before it, its own and the text after it. A long one is cut.
fn around<'a>(output: &'a str, (_, span): &Number) -> [&'a str; 3] {
    let before = output[..span.start].rsplit(['\n', '\r']).next().unwrap_or_default();
    let after = output[span.end..].split(['\n', '\r']).next().unwrap_or_default();
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(48))..];
    let own = &output[span.start..span.end.min(output.floor_char_boundary(span.start + 60))];
    [before.trim_start(), own, after[..after.floor_char_boundary(32)].trim_end()]
}

fn quoted(line: [&str; 3]) -> String {
    format!("{:?}", line.concat())
}

/// A line that shows a number, and a pattern that points to it.
fn offer(output: &str, number: &Number, n: &str) -> String {
    let line @ [before, own, after] = around(output, number);
    let general = |text: &str| {
        let mark = |it: &regex_lite::Captures| if &it[0] == n { "{n}" } else { "{*}" };
        pattern!(r"\d+(\.\d+)?").replace_all(text, mark).into_owned()
    };
    let is_first =
        output[..number.1.start - before.len()].trim_end_matches([' ', '\t']).ends_with('\n');
    let (start, end) =
        (if is_first { r"\n" } else { "" }, if after.is_empty() { r"\n" } else { "" });
    let pattern = format!("{start}{}{{count}}{}{end}", general(before), general(after));
    format!("\n  {own} in {}: --answer {}", quoted(line), shell_words::quote(&printable(&pattern)))
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let words = split(r#"..\old\queens.exe "C:\Program Files\2.txt" {n}"#).unwrap();
        assert_eq!(words, [r"..\old\queens.exe", r"C:\Program Files\2.txt", "{n}"]);
        #[cfg(unix)]
        assert_eq!(split(r"my\ queens 'a\b' a1\,b2").unwrap(), ["my queens", r"a\b", "a1,b2"]);
    }
}

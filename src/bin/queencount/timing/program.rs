//! Another program to time: a rival, or the subject in this one's place.

use super::answer::{self, Expected};
use super::case::Case;
use super::process::{self, Run};
use crate::failure::fail_check;
use crate::files::excerpt;
use anyhow::{Context, Result, bail, ensure};
use std::process::Command;
use std::str::FromStr;
use std::time::Duration;

#[derive(Clone)]
pub struct Program {
    pub command: String,
    pub name: Option<String>,
    /// Its answer is the first number after this text.
    pub answer_after: Option<String>,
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
        Ok(Self { command: command.into(), name: None, answer_after: None, words })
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
        let name = format!("{role}, `{}`,", shell_words::join(&words));
        let run = process::run(Command::new(&words[0]).args(&words[1..]), &name, limit)?;
        let expected = Expected { n: &n, count: &case.count, distinct: case.problem.distinct };
        let answers = answer::find(&run.stdout, &expected, self.answer_after.as_deref());
        let lack = match self.command.contains("{n}") {
            true => "",
            false => "write {n} where it takes the size; ",
        };
        if let [(one, line), (other, other_line), ..] = &answers[..] {
            bail!(
                "{name} offers different answers: {} in {}, and {} in {}; {lack}give --answer-after the text that stands before its count alone",
                excerpt(one).replace('"', ""),
                excerpt(line),
                excerpt(other).replace('"', ""),
                excerpt(other_line)
            );
        }
        let Some((answer, line)) = answers.into_iter().next() else {
            let last = run.stdout.trim().lines().last().unwrap_or_default();
            fail_check!("{name} gave no count: its output ends with {}", excerpt(last));
        };
        if answer != case.count {
            let mend = match case.problem.distinct && !self.command.contains("distinct") {
                true => "tell it too to count distinct solutions; ",
                false => "",
            };
            fail_check!(
                "{name} gave a wrong count: {}, not {}, in {}; {lack}{mend}if its count stands elsewhere, say where with --answer-after",
                excerpt(&answer).replace('"', ""),
                case.count,
                excerpt(line)
            );
        }
        let sentence = format!("{name} answered {answer}, in {}", excerpt(line));
        Ok((run, sentence))
    }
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

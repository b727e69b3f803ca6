//! CSPLib's parameter files: `letting n = 5`, with `blocks` or with the queens of `init`.

use crate::files::excerpt;
use crate::input::text::pattern;
use anyhow::{Context, Result, bail, ensure};
use queencount::{Board, Rules, Square};

pub fn resembles(text: &str) -> bool {
    pattern!(r"(?im)^\s*letting ").is_match(text)
}

/// Each statement's first line, its name and its value.
fn statements(text: &str) -> Result<Vec<(usize, String, String)>> {
    let mut statements: Vec<(usize, String, String)> = Vec::new();
    for (number, line) in (1..).zip(text.to_lowercase().lines()) {
        let line = line.split('$').next().unwrap_or_default().trim();
        match (pattern!(r"^letting +(.*?) *(=| be)(.*)").captures(line), statements.last_mut()) {
            (Some(parts), _) => statements.push((number, parts[1].into(), parts[3].into())),
            (None, Some((.., value))) => *value += &format!(" {line}"),
            (None, None) => ensure!(
                line.is_empty() || line.starts_with("language"),
                "line {number}: {} is no statement: write `letting n = 8`, or start a comment with $",
                excerpt(line)
            ),
        }
    }
    Ok(statements)
}

/// A block is a column and a row from 1, as in problem 80. A queen counts from 0, as in problem 79.
pub fn read(text: &str, rules: Rules) -> Result<Board> {
    let mut size: Option<usize> = None;
    let mut lists: Vec<(usize, String, Vec<[usize; 2]>)> = Vec::new();
    for (line, name, value) in statements(text)? {
        let advice = |form: &str| format!("line {line}: write {name} as {form}");
        match name.as_str() {
            "n" if size.is_none() => {
                size = Some(value.trim().parse().ok().context(advice("a whole number"))?)
            }
            "blocks" | "init" if lists.iter().all(|list| list.1 != name) => {
                // Some generators leave a comma after the last pair.
                let value = String::from_iter(value.split_whitespace()).replace(",]", "]");
                let pairs = serde_json::from_str(&value).ok().context(advice("[[1,2],[3,3]]"))?;
                lists.push((line, name, pairs));
            }
            // CSPLib's model calls the number of blocks so.
            "blocked_squares" if value.trim().parse::<usize>().is_ok() => {}
            _ => bail!(
                "line {line}: {} is not expected: give n, blocks and init, once each",
                excerpt(&name)
            ),
        }
    }
    let size = size.context("it has no size: add a line `letting n = 8`")?;
    let mut board = Board::with_rules(size, rules)?;
    for (line, name, pairs) in lists {
        let (kind, first) = if name == "init" { ("queen", 0) } else { ("block", 1) };
        for [column, row] in pairs {
            ensure!(
                [column, row].iter().all(|line| (first..size + first).contains(line)),
                "line {line}: the {kind} [{column},{row}] is off the board: {name} counts {size} lines from {first}"
            );
            let square = Square::new(column - first, row - first);
            let put = if name == "init" { board.place(square) } else { board.block(square) };
            put.with_context(|| format!("line {line}"))?;
        }
    }
    Ok(board)
}

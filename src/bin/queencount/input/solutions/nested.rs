//! Lists in brackets: JSON, and the like from Python, Prolog, MiniZinc and Mathematica.
//!
//! Each innermost list becomes an item, as if it had a line of its own.

use super::item::{Item, check_length};
use super::words::{looks_like_data, number, words};
use crate::files::excerpt;
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};

/// A JSON value takes some 40 times the room of its text.
const MAX_NESTED: usize = 16 << 20;
const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];

/// A line of `list --format json`, which may be far longer.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    n: Option<usize>,
    rows: Vec<u32>,
}

/// `None` if the line has no list, though it may have words in brackets.
pub fn items(line: &str) -> Result<Option<Vec<Item>>> {
    let Some(list) = without_label(line) else { return Ok(None) };
    if let Ok(Listed { n, rows }) = serde_json::from_str(list)
        .or_else(|_| serde_json::from_str(list).map(|rows| Listed { n: None, rows }))
    {
        check_length(rows.len())?;
        let is_declared = n.is_some_and(|size| size > 0);
        let rows = if rows.is_empty() && !is_declared { Item::Text } else { Item::Numbers(rows) };
        return Ok(Some(match n {
            Some(_) => vec![Item::Size(n), rows, Item::Size(None)],
            None => vec![rows],
        }));
    }
    ensure!(
        list.len() <= MAX_NESTED,
        "nested lists may have up to 16 MiB: give one solution a line"
    );
    let value = serde_json::from_str(list).or_else(|error| {
        let is_object = list.contains("\":");
        let loose = (!is_object).then(|| serde_json::from_str(&as_json(list)).ok()).flatten();
        loose.ok_or(error)
    });
    let mut items = Vec::new();
    walk(&value.context("the list cannot be read: check its brackets and commas")?, &mut items)?;
    Ok(Some(items))
}

/// The bracketed part of `Qs = [1,3,0,2] ;` or of `q = array1d(1..4, [2,4,1,3]);`.
fn without_label(line: &str) -> Option<&str> {
    // After words, round brackets are part of the label if square ones follow.
    let is_labelled =
        line.starts_with(char::is_alphabetic) && line.contains('[') && !line.contains('{');
    let start = if is_labelled { line.find('[') } else { line.find(OPENERS) }?;
    let end = if is_labelled { line.rfind(']') } else { line.rfind(CLOSERS) }? + 1;
    let (before, list, after) = (&line[..start], line.get(start..end)?, &line[end..]);
    let is_data = list.contains(['"', '\'', '[']) && !list.contains(char::is_alphabetic)
        || list.starts_with(['[', '{']) && list.contains(['"', '\'', ','])
        || list.contains(char::is_numeric) && !list.contains(char::is_alphabetic);
    let is_alone = !looks_like_data(before) && !looks_like_data(after);
    // In a title, `(8)` or `[1]` is no list of one.
    let is_aside = list.trim_matches(|mark: char| !mark.is_ascii_digit()).parse::<u64>().is_ok()
        && list.len() < line.len();
    let is_grid =
        list.contains("][") && !list.contains(char::is_numeric) && !list.contains(['"', '\'']);
    (is_data && is_alone && !is_aside && !is_grid).then_some(list)
}

/// Rewrites any brackets and separators as one JSON array. A pair may be written `1/3` or `1-3`.
fn as_json(list: &str) -> String {
    let spaced = list
        .replace(": ", ":")
        .replace(OPENERS, " [ ")
        .replace(CLOSERS, " ] ")
        .replace([',', ';'], " , ");
    let mut json = String::from("[");
    let mut tokens = spaced.split_whitespace().peekable();
    while let Some(token) = tokens.next() {
        let is_value = !matches!(token, "," | "]");
        if is_value && !json.ends_with(['[', ',']) {
            json.push(',');
        }
        let word = token.trim_matches(['"', '\'']);
        let pair = word.split_once(['/', '-', ':']).and_then(|(x, y)| number(x).zip(number(y)));
        json += &match (token, number(word), pair) {
            (",", ..) if tokens.peek() == Some(&"]") && !json.ends_with(',') => String::new(),
            ("[" | "]" | ",", ..) => token.into(),
            ("True" | "true" | "False" | "false", ..) => token.to_lowercase(),
            (_, Some(number), _) if word == token => number.to_string(),
            (_, _, Some((column, row))) => format!("[{column},{row}]"),
            _ => Value::from(word).to_string(),
        };
    }
    json + "]"
}

fn walk(value: &Value, items: &mut Vec<Item>) -> Result<()> {
    match value {
        Value::Object(fields) => walk_object(fields, items),
        Value::Array(list) if list.is_empty() => {
            items.push(Item::Text);
            Ok(())
        }
        Value::Array(list) if list.iter().all(|value| value.is_array() || value.is_object()) => {
            list.iter().try_for_each(|value| walk(value, items))?;
            // One list in brackets may be a line of a larger whole.
            items.extend((list.len() > 1).then_some(Item::Gap));
            Ok(())
        }
        Value::Array(list) => walk_leaves(list, items),
        other => bail!("{} is not a list of rows", excerpt(&other.to_string())),
    }
}

/// Strings of several marks are a grid's rows. Anything else is one line.
fn walk_leaves(list: &[Value], items: &mut Vec<Item>) -> Result<()> {
    let word = |value: &Value| match value {
        Value::String(text) if text.trim().is_empty() => ".".into(),
        Value::String(text) => text.clone(),
        Value::Bool(is_queen) => u8::from(*is_queen).to_string(),
        other => other.to_string(),
    };
    ensure!(
        !list.iter().any(Value::is_array),
        "a number stands beside a list: give the list alone"
    );
    let all = Vec::from_iter(list.iter().map(word));
    let is_row = |text: &String| {
        text.chars().count() > 1 && matches!(words(text), Ok(Item::Marks(_) | Item::Numbers(_)))
    };
    let lines =
        if all.iter().all(is_row) && list[0].is_string() { all } else { vec![all.join(" ")] };
    for line in lines {
        items.push(match words(&line)? {
            Item::Lone(row) => Item::Numbers(vec![row]),
            Item::Text => {
                bail!("{} is not a list of rows: write whole numbers from 0 or 1", excerpt(&line))
            }
            item => item,
        });
    }
    Ok(())
}

fn walk_object(fields: &Map<String, Value>, items: &mut Vec<Item>) -> Result<()> {
    let field = |names: &[&str]| {
        fields
            .iter()
            .find(|(name, _)| names.contains(&&*name.to_lowercase()))
            .map(|(_, value)| value)
    };
    let whole = |value: &Value| number(value.to_string().trim_matches('"'));
    let [column, row] =
        [field(&["column", "col", "x"]), field(&["row", "y"])].map(|value| whole(value?));
    if let Some(queen) = column.zip(row) {
        items.push(Item::Queens(vec![queen.into()]));
        return Ok(());
    }
    let size = field(&["n", "size"])
        .map(|size| whole(size).context("n is not a whole number"))
        .transpose()?;
    items.extend(size.map(|size| Item::Size(Some(size as usize))));
    let lists =
        Vec::from_iter(fields.values().filter(|value| value.is_array() || value.is_object()));
    let solutions = field(&["rows", "solutions", "solution", "queens", "board"])
        .filter(|value| value.is_array());
    match (solutions, field(&["columns", "cols"]).filter(|value| value.is_array()), &lists[..]) {
        (Some(_), Some(_), _) => bail!("it has both rows and columns: give each column's row only"),
        (Some(list), ..) | (None, _, &[list]) => walk(list, items)?,
        _ => bail!(r#"write an object as {{"rows":[1,3,0,2]}}"#),
    }
    items.extend((lists.len() > 1).then_some(Item::Text));
    items.extend(size.map(|_| Item::Size(None)));
    Ok(())
}

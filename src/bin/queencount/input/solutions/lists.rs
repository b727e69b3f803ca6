//! Lists in brackets: JSON, and the like from Python, numpy, Prolog, MiniZinc and Mathematica.
//!
//! Each innermost list becomes an item, as if it had a line of its own.

use super::item::{Item, check_length, check_memory};
use super::words::{data, data_or_words, is_prose, number};
use crate::files::excerpt;
use crate::input::text::pattern;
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

/// A line that is one flat list of rows. It is read without the room that a JSON value takes.
pub fn flat(line: &str) -> Result<Option<Vec<Item>>> {
    let listed = serde_json::from_str(line)
        .or_else(|_| serde_json::from_str(line).map(|rows| Listed { n: None, rows }));
    let Some(Listed { n, rows }) = listed.ok().filter(|it| !it.rows.is_empty()) else {
        return Ok(None);
    };
    check_length(rows.len())?;
    Ok(Some(match n {
        Some(_) => vec![Item::Size(n), Item::Numbers(rows), Item::Size(None)],
        None => vec![Item::Numbers(rows)],
    }))
}

/// `None` if the line is no list with prose around it.
pub fn items(line: &str) -> Result<Option<Vec<Item>>> {
    // After a name, as in `array1d(1..4, [2,4,1,3])`, round brackets are part of it.
    let is_call =
        line.starts_with(char::is_alphabetic) && line.contains('[') && !line.contains('{');
    let start = if is_call { line.find('[') } else { line.find(OPENERS) };
    let end = if is_call { line.rfind(']') } else { line.rfind(CLOSERS) };
    let Some((start, end)) = start.zip(end).filter(|(start, end)| start < end) else {
        return Ok(None);
    };
    let (before, list, after) = (&line[..start], &line[start..=end], &line[end + 1..]);
    let name = pattern!(r"array\dd\(.*").replace(before, "");
    let is_aside = !list.contains(['"', '\''])
        && !pattern!(r"^\W+\d+\W+\d+\W+$").is_match(line)
        && is_prose(line)
        && is_prose(list)
        && !pattern!(r"\d, ?\d, ?\d").is_match(list);
    if is_aside || !is_prose(&name) || !is_prose(after) {
        return Ok(None);
    }
    ensure!(
        list.len() <= MAX_NESTED,
        "nested lists may have up to 16 MiB: give one solution a line"
    );
    check_memory(60 * list.len())?;
    let value = serde_json::from_str(list).or_else(|error| {
        let loose = (!list.contains("\":")).then(|| serde_json::from_str(&as_json(list)).ok());
        loose.flatten().ok_or(error)
    });
    let mut items = Vec::new();
    walk(&value.context("the list cannot be read: check its brackets and commas")?, &mut items)?;
    if let ([Item::Numbers(all)], true) = (&items[..], before.contains("array2d")) {
        items = all.chunks(all.len().isqrt()).map(|row| Item::Numbers(row.into())).collect();
    }
    Ok(Some(items))
}

/// Rewrites any brackets and separators as one JSON array. A pair may be written `1/3` or `1-3`.
fn as_json(list: &str) -> String {
    let list = pattern!(r"np\.\w+\(([^)]*)\)|array\((\[[^)]*\])[^)]*\)").replace_all(list, "$1$2");
    let mut list = pattern!(r"([\[, ])' '").replace_all(&list, "$1.").into_owned();
    if list.starts_with("[|") {
        // MiniZinc parts the rows with bars, and may give each row and column its index.
        let bare = pattern!(r"\w+:").replace_all(&list[1..list.len() - 1], "").into_owned();
        let rows = bare.split('|').filter(|row| !row.trim().is_empty());
        list = rows.map(|row| format!("[{row}]")).collect();
    }
    let spaced = list.replace(": ", ":").replace(OPENERS, " [ ").replace(CLOSERS, " ] ");
    let spaced = spaced.replace([',', ';'], " , ");
    let mut json = String::from("[");
    let mut tokens = spaced.split_whitespace().peekable();
    while let Some(token) = tokens.next() {
        if !matches!(token, "," | "]") && !json.ends_with(['[', ',']) {
            json.push(',');
        }
        let word = token.trim_matches(['"', '\'']);
        let pair = word.split_once(['/', '-', ':']).and_then(|(x, y)| number(x).zip(number(y)));
        json += &match (token, number(token), pair) {
            (",", ..) if tokens.peek() == Some(&"]") && !json.ends_with(',') => String::new(),
            ("[" | "]" | ",", ..) => token.into(),
            (_, Some(number), _) => number.to_string(),
            (_, _, Some((column, row))) => format!("[{column},{row}]"),
            _ => Value::from(word).to_string(),
        };
    }
    json + "]"
}

fn walk(value: &Value, items: &mut Vec<Item>) -> Result<()> {
    match value {
        Value::Object(fields) => walk_object(fields, items)?,
        Value::Array(list) if list.iter().all(|value| value.is_array() || value.is_object()) => {
            list.iter().try_for_each(|value| walk(value, items))?;
            // One list in brackets may be a line of a larger whole.
            items.extend((list.len() > 1).then_some(Item::End));
        }
        Value::Array(list) => walk_leaves(list, items)?,
        Value::String(text) => items.extend(
            data_or_words(&format!("{text} "))
                .map(|item| Some(item).filter(|item| !matches!(item, Item::Lone(_) | Item::Words)))
                .or_else(|error| if is_prose(text) { Ok(None) } else { Err(error) })?,
        ),
        _ => {}
    }
    Ok(())
}

/// Strings of several marks are a grid's rows. Anything else is one line.
fn walk_leaves(list: &[Value], items: &mut Vec<Item>) -> Result<()> {
    ensure!(
        !list.iter().any(Value::is_array),
        "a number stands beside a list: give the list alone"
    );
    let word = |value: &Value| match value {
        Value::String(text) if text.trim().is_empty() => ".".into(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let all = Vec::from_iter(list.iter().map(word));
    let is_row = |text: &String| {
        text.chars().count() > 1
            && matches!(data(text), Ok(Some(Item::Marks(..) | Item::Numbers(_))))
    };
    let has_rows = list[0].is_string() && all.iter().all(is_row);
    for line in if has_rows { all } else { vec![all.join(" ")] } {
        items.push(match data_or_words(&line)? {
            Item::Lone(row) => Item::Numbers(vec![row]),
            Item::Words => {
                bail!("{} is not a list of rows: write whole numbers from 0 or 1", excerpt(&line))
            }
            item => item,
        });
    }
    Ok(())
}

/// An object is a queen, or each of its values is read like a line.
fn walk_object(fields: &Map<String, Value>, items: &mut Vec<Item>) -> Result<()> {
    let field = |names: &[&str]| {
        fields.iter().find(|(name, _)| names.contains(&&*name.to_lowercase())).map(|field| field.1)
    };
    // The rest of clingo's report has its files and times.
    if let Some(calls) = field(&["solver"]).and(field(&["call"])) {
        let witnesses =
            calls.as_array().into_iter().flatten().flat_map(|it| it["Witnesses"].as_array());
        return witnesses.flatten().try_for_each(|witness| walk(&witness["Value"], items));
    }
    let whole = |value: &Value| number(value.to_string().trim_matches('"'));
    let [column, row] = [field(&["column", "col", "x"]), field(&["row", "y"])].map(|it| whole(it?));
    if let Some(queen) = column.zip(row) {
        items.push(Item::Queens(vec![queen.into()]));
        return Ok(());
    }
    let is_list = |names: &[&str]| field(names).is_some_and(Value::is_array);
    ensure!(
        !is_list(&["rows"]) || !is_list(&["columns", "cols"]),
        "it has both rows and columns: give each column's row only"
    );
    let size = field(&["n", "size"]).map(|size| whole(size).context("n is not a whole number"));
    let (size, before) = (size.transpose()?, items.len());
    items.extend(size.map(|size| Item::Size(Some(size as usize))));
    fields.values().try_for_each(|value| walk(value, items))?;
    ensure!(
        items[before..].iter().any(Item::is_data)
            || size.map_or(!is_list(&["rows"]), |size| size == 0)
                && fields.values().filter_map(whole).count() < 4,
        r#"write an object as {{"rows":[1,3,0,2]}}"#
    );
    items.extend(size.map(|_| Item::Size(None)));
    Ok(())
}

//! `queencount check`

use super::{note, print};
use crate::failure::fail_check;
use crate::files::{self, excerpt};
use crate::render::units;
use anyhow::{Context, Result, bail, ensure};
use queencount::internal::MAX_SOLUTION_SIZE;
use queencount::{Board, Error, Solution};
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, Read};
use std::path::PathBuf;

/// Check solutions, as this or another program prints them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount list 8 | queencount check
  echo '[2, 4, 1, 3]' | queencount check

Each line gives the row of each column's queen, from 0 or from 1, with spaces or commas and with or
without brackets. Grids of . and Q work too. It exits 1 on an attack or a repeated solution.
Limits: n up to 10000000, 128 MiB a line, and 50000000 solutions.")]
pub struct Args {
    /// The file of solutions; - is stdin
    #[arg(default_value = "-")]
    file: PathBuf,
}

const MAX_LINE: u64 = 128 << 20;
const MAX_SOLUTIONS: usize = 50_000_000;
const MAX_IDLE_LINES: usize = 100_000;

#[derive(Default)]
struct Checker {
    /// A 128-bit hash of each solution, with its line.
    seen: HashMap<[u64; 2], usize>,
    hasher: RandomState,
    sizes: BTreeSet<usize>,
    from_one: bool,
    /// The rows of a grid so far, top first.
    grid: Vec<String>,
    /// The number of the first line of text, and how many there were.
    remarks: Option<(usize, usize)>,
}

/// A line of `list --format json`.
#[derive(Deserialize)]
struct Object {
    rows: Vec<u32>,
}

/// What follows a label such as `Solution 3:` or `3:`.
fn after_label(line: &str) -> Option<&str> {
    let (label, rest) = line.split_once(':')?;
    let is_label = label.starts_with(char::is_alphabetic) || label.parse::<u64>().is_ok();
    is_label.then_some(rest)
}

/// A title, a heading or a total: words, with too few numbers to be a solution.
fn is_remark(line: &str) -> bool {
    let has = |text: &str, least: usize| {
        let mut numbers = text.split(is_separator).filter(|word| word.contains(char::is_numeric));
        numbers.nth(least - 1).is_some()
    };
    line.trim_start_matches('"').starts_with(char::is_alphabetic)
        && !after_label(line).map_or_else(|| has(line, 4), |rest| has(rest, 2))
}

fn is_separator(mark: char) -> bool {
    mark.is_whitespace() || ",;|[](){}\"".contains(mark)
}

fn numbers(text: &str) -> Result<Vec<u32>> {
    let mut rows = Vec::new();
    for word in text.split(is_separator).filter(|word| !word.is_empty()) {
        ensure!(
            rows.len() < MAX_SOLUTION_SIZE,
            "it has over {MAX_SOLUTION_SIZE} queens, which is the limit"
        );
        let Ok(row) = word.parse::<u32>() else {
            bail!(
                "item {}, {}, is not a row: write whole numbers from 0 or 1",
                rows.len() + 1,
                excerpt(word)
            );
        };
        rows.push(row);
    }
    Ok(rows)
}

impl Args {
    pub fn run(self) -> Result<()> {
        let checker =
            check(files::open_text(&self.file)?).with_context(|| files::name(&self.file))?;
        if let Some((first, lines)) = checker.remarks {
            let lines = units::counted(lines, "line");
            note(format_args!("note: skipped {lines} of text, starting with line {first}"));
        }
        let sizes: Vec<String> = checker.sizes.iter().map(usize::to_string).collect();
        print(format!(
            "ok: {} for n = {}\n",
            units::counted(checker.seen.len(), "solution"),
            sizes.join(", ")
        ))
    }
}

fn check(mut input: impl BufRead) -> Result<Checker> {
    let (mut checker, mut bytes, mut last_solution) = (Checker::default(), Vec::new(), 0);
    for number in 1.. {
        bytes.clear();
        let length = input.by_ref().take(MAX_LINE + 1).read_until(b'\n', &mut bytes)?;
        ensure!(
            length as u64 <= MAX_LINE,
            "line {number} is over 128 MiB: give one solution a line"
        );
        ensure!(
            number - last_solution <= MAX_IDLE_LINES,
            "line {number}: no solution in {MAX_IDLE_LINES} lines"
        );
        let solution = checker.read(String::from_utf8_lossy(&bytes).trim(), number);
        if let Some(rows) = solution.with_context(|| format!("line {number}"))? {
            checker.add(rows, number).with_context(|| format!("line {number}"))?;
            last_solution = number;
        }
        if length == 0 {
            break;
        }
    }
    ensure!(!checker.seen.is_empty(), "there are no solutions: give one a line, such as 1 3 0 2");
    Ok(checker)
}

impl Checker {
    /// The rows from 0, if the line completes a solution.
    fn read(&mut self, line: &str, number: usize) -> Result<Option<Vec<u32>>> {
        ensure!(!line.contains('\r'), "lines end in CR alone: save the file with LF or CRLF");
        let cells = || line.chars().filter(|&mark| !is_separator(mark));
        if cells().next().is_some() && cells().all(|cell| ".QqXx".contains(cell)) {
            return self.read_grid(cells().collect());
        }
        ensure!(
            self.grid.is_empty(),
            "the grid above is not square: give it as many rows as columns"
        );
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        if is_remark(line) {
            self.remarks.get_or_insert((number, 0)).1 += 1;
            return Ok(None);
        }
        let mut rows = if line.starts_with('{') && line.contains(':') {
            let object = serde_json::from_str::<Object>(line);
            object.context(r#"write an object as {"rows":[1,3,0,2]}"#)?.rows
        } else {
            numbers(after_label(line).unwrap_or(line))?
        };
        // A solution has a 0 or an n, never both. A line with neither is read like the one before.
        self.from_one =
            !rows.contains(&0) && (self.from_one || rows.contains(&(rows.len() as u32)));
        rows.iter_mut().for_each(|row| *row -= u32::from(self.from_one));
        Ok(Some(rows).filter(|rows| !rows.is_empty()))
    }

    fn read_grid(&mut self, row: String) -> Result<Option<Vec<u32>>> {
        let size = Board::new(row.len())?.size();
        let first = self.grid.first().map_or(size, String::len);
        ensure!(
            size == first,
            "it has {size} squares, but the row above has {first}: make the rows equal"
        );
        self.grid.push(row);
        if self.grid.len() < size {
            return Ok(None);
        }
        let board: Board = match std::mem::take(&mut self.grid).join("\n").parse() {
            Err(attack @ Error::Attack(..)) => fail_check!("{attack}"),
            parsed => parsed?,
        };
        let rows: Vec<u32> = board.queens().map(|queen| queen.row() as u32).collect();
        if rows.len() < size {
            fail_check!("the grid that ends here has {} of its {size} queens", rows.len());
        }
        Ok(Some(rows))
    }

    fn add(&mut self, rows: Vec<u32>, number: usize) -> Result<()> {
        ensure!(
            self.seen.len() < MAX_SOLUTIONS,
            "there are over {MAX_SOLUTIONS} solutions: check them in parts"
        );
        let base = usize::from(self.from_one);
        let solution = match Solution::new(rows) {
            Ok(solution) => solution,
            Err(attack @ Error::Attack(one, other)) => {
                fail_check!("{attack} (items {} and {})", one.column() + 1, other.column() + 1)
            }
            Err(Error::OffBoard { square, size, .. }) => fail_check!(
                "item {}, {}, is off the board: {size} rows run from {base} to {}",
                square.column() + 1,
                square.row() + base,
                size - 1 + base
            ),
            Err(other) => return Err(other.into()),
        };
        self.sizes.insert(solution.rows().len());
        let hash = [0u8, 1].map(|half| self.hasher.hash_one((half, &solution)));
        match self.seen.insert(hash, number) {
            Some(earlier) => fail_check!("it repeats the solution on line {earlier}"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzzed_solutions_pass_or_are_refused_with_a_place() {
        let samples =
            ["Title\n1 3 0 2\n[3, 1, 4, 2]\n", ".Q..\n...Q\nQ...\n..Q.\n", r#"{"n":1,"rows":[0]}"#];
        crate::fuzz::mutations(&samples, |text| match check(text.as_bytes()) {
            Ok(checker) => assert!(!checker.sizes.contains(&2) && !checker.sizes.contains(&3)),
            Err(error) => assert!(error.to_string().contains("line"), "{error}"),
        });
    }
}

//! Reading and checking solutions, as this or another program prints them.
//!
//! ```text
//! lines → items: numbers, marks, queens or text     lines.rs, nested.rs, words.rs
//! items → claims, by each layout that fits          layouts.rs
//! claims → a verdict for each layout                reading.rs
//! verdicts → one, if they agree                     here
//! ```
//!
//! It all streams. Most layouts stop fitting within two lines, so they cost little.

mod item;
mod layouts;
mod lines;
mod nested;
mod reading;
#[cfg(test)]
mod tests;
mod words;

pub use layouts::LAYOUTS;

use anyhow::{Context, Result, bail, ensure};
use item::{Item, Kind, counts_up};
use lines::Lines;
use queencount::Rules;
use reading::{Fault, Reading};
use std::collections::{BTreeSet, HashSet};
use std::hash::RandomState;
use std::io::BufRead;

const MAX_IDLE_LINES: usize = 100_000;
/// After a fault, so many more items may yet show that the layout was the wrong one.
const ITEMS_PAST_A_FAULT: usize = 1000;

#[derive(Default)]
pub struct Report {
    pub solutions: usize,
    pub sizes: BTreeSet<usize>,
    /// Each layout in which some of the file was read, and what that means.
    pub layouts: Vec<(&'static str, &'static str)>,
    pub fault: Option<Fault>,
    /// The lines that held no solution, such as titles: the first, and how many.
    pub remarks: Option<(usize, usize)>,
}

struct Checker {
    /// The layouts that still fit.
    readings: Vec<Reading>,
    /// The size that an enclosing JSON object gives.
    declared: Option<usize>,
    /// Runs of lines with one number each, and where each run starts.
    lone: Vec<(usize, Vec<u32>)>,
    /// It is in one of those runs.
    after_lone: bool,
    /// A line that counts up, which may be the heading of a grid on the next.
    heading: Option<(usize, Item)>,
    after_marks: bool,
    remarks: Option<(usize, usize)>,
}

/// `chosen` names the one layout to try for lines of its kind.
pub fn check(input: impl BufRead, rules: Rules, chosen: Option<&str>) -> Result<Report> {
    let chosen = LAYOUTS
        .iter()
        .find(|layout| chosen.is_some_and(|name| layout.name.eq_ignore_ascii_case(name)));
    let tried = LAYOUTS.iter().filter(|layout| {
        chosen.is_none_or(|own| own.kind != layout.kind || own.name == layout.name)
    });
    let hasher = RandomState::new();
    let mut checker = Checker {
        readings: tried.map(|layout| Reading::new(layout, rules, hasher.clone())).collect(),
        declared: None,
        lone: Vec::new(),
        after_lone: false,
        heading: None,
        after_marks: false,
        remarks: None,
    };
    let mut lines = Lines::new(input);
    let (mut last_data, mut past_fault) = (0, 0);
    while let Some((line, items)) = lines.next()? {
        for item in items {
            if !matches!(item, Item::Gap | Item::Text) {
                last_data = line;
            }
            checker.take(line, item)?;
            past_fault += usize::from(checker.has_failed());
        }
        ensure!(
            line - last_data <= MAX_IDLE_LINES,
            "line {line}: no solution in {MAX_IDLE_LINES} lines"
        );
        if past_fault > ITEMS_PAST_A_FAULT {
            return checker.report();
        }
    }
    checker.finish(lines.last())?;
    checker.report()
}

impl Checker {
    fn take(&mut self, line: usize, item: Item) -> Result<()> {
        let is_marks = matches!(item, Item::Marks(_));
        match self.heading.take() {
            Some((line, _)) if is_marks => self.remark(line),
            Some((line, numbers)) => self.offer(line, &numbers)?,
            None => {}
        }
        let after_marks = std::mem::replace(&mut self.after_marks, is_marks);
        let after_lone = std::mem::replace(&mut self.after_lone, matches!(item, Item::Lone(_)));
        match item {
            Item::Numbers(ref numbers) if counts_up(numbers) => match after_marks {
                true => self.remark(line),
                false => self.heading = Some((line, item)),
            },
            Item::Lone(number) => {
                self.offer(line, &Item::Gap)?;
                if !after_lone {
                    self.lone.push((line, Vec::new()));
                }
                let (_, run) = self.lone.last_mut().expect("one was started");
                run.push(number);
                item::check_length(run.len().max(self.lone.len()))
                    .context(format!("line {line}"))?;
            }
            Item::Size(size) => {
                self.offer(line, &Item::Gap)?;
                self.declared = size;
            }
            Item::Text => {
                self.remark(line);
                self.offer(line, &Item::Gap)?;
            }
            _ => self.offer(line, &item)?,
        }
        Ok(())
    }

    fn remark(&mut self, line: usize) {
        let (first, lines) = self.remarks.get_or_insert((line, 0));
        *first = line.min(*first);
        *lines += 1;
    }

    /// Drops the layouts that the item does not fit. One of each kind must be left.
    fn offer(&mut self, line: usize, item: &Item) -> Result<()> {
        let mut misfits = Vec::new();
        self.readings.retain_mut(|reading| {
            let taken = reading.take(line, item, self.declared);
            taken.map_err(|error| misfits.push((reading.layout, error))).is_ok()
        });
        let is_left = |kind: Kind| self.readings.iter().any(|reading| reading.layout.kind == kind);
        // The table has the most general layout of a kind last.
        match misfits.into_iter().rfind(|(layout, _)| !is_left(layout.kind)) {
            Some((_, error)) => Err(error.context(format!("line {line}"))),
            None => Ok(()),
        }
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Reading> {
        self.readings.iter().filter(move |reading| reading.layout.kind == kind)
    }

    fn has_failed(&self) -> bool {
        Kind::ALL.into_iter().any(|kind| self.of_kind(kind).all(|reading| reading.fault.is_some()))
    }

    /// Lone numbers are solutions written downward if there is nothing else. Otherwise each must
    /// be a size, or number or total the solutions.
    fn finish(&mut self, last_line: usize) -> Result<()> {
        self.take(last_line, Item::Gap)?;
        let claims = self.readings.iter().map(|reading| reading.claims).max().unwrap_or(0);
        let lone = std::mem::take(&mut self.lone);
        let is_smallest_board = matches!(&lone[..], [(_, run)] if run[..] == [0] || run[..] == [1]);
        for (line, run) in lone {
            if claims == 0 || is_smallest_board {
                self.offer(line, &Item::Numbers(run))?;
                self.offer(line, &Item::Gap)?;
                continue;
            }
            for (line, number) in (line..).zip(run) {
                let is_size =
                    self.readings.iter().any(|reading| reading.sizes.contains(&(number as usize)));
                ensure!(
                    is_size || number as usize <= claims,
                    "line {line}: {number} is neither the size of a solution here nor a count of \
                     them: remove it, or put a word before it"
                );
                self.remark(line);
            }
        }
        Ok(())
    }

    fn report(self) -> Result<Report> {
        let mut report = Report { remarks: self.remarks, ..Report::default() };
        let mut chosen = Vec::new();
        for kind in Kind::ALL {
            chosen
                .extend(agreed(self.of_kind(kind).filter(|reading| reading.claims > 0).collect())?);
        }
        ensure!(!chosen.is_empty(), "there are no solutions: give one a line, such as 1 3 0 2");
        let faulty = chosen.iter().filter_map(|&reading| Some((reading.fault.as_ref()?, reading)));
        if let Some((fault, reading)) = faulty.min_by_key(|(fault, _)| fault.line) {
            report.fault = Some(fault.clone());
            chosen = vec![reading];
        }
        // A file may show each solution twice, as a list and as a grid.
        report.solutions = match &chosen[..] {
            [only] => only.seen.len(),
            _ => {
                HashSet::<_>::from_iter(chosen.iter().flat_map(|reading| reading.seen.keys())).len()
            }
        };
        for Reading { layout, sizes, .. } in chosen {
            report.sizes.extend(sizes);
            report.layouts.push((layout.name, layout.meaning));
        }
        Ok(report)
    }
}

/// The reading that speaks for all those of one kind. They come in the table's order.
fn agreed(readings: Vec<&Reading>) -> Result<Option<&Reading>> {
    let (passed, failed): (Vec<&Reading>, Vec<&Reading>) =
        readings.into_iter().partition(|reading| reading.fault.is_none());
    let Some(&pass) = passed.last() else {
        // All fail, and the one that makes the most sense of the file says why.
        return Ok(failed.into_iter().rev().max_by_key(|reading| reading.likelihood()));
    };
    // A line of rows from 0 that starts with 0 also looks like a number and rows from 1.
    let is_plain =
        |other: &&Reading| other.layout.is_default() && other.permutations == other.claims;
    if let Some(plain) =
        failed.iter().copied().find(is_plain).filter(|_| pass.layout.name == "numbered")
    {
        return Ok(Some(plain));
    }
    // By chance a line seldom has each row once, and two lines next to never.
    let is_rival = |other: &&Reading| {
        !pass.layout.is_default() && (other.permutations == other.claims || pass.lines == 1)
    };
    let Some(rival) = failed.into_iter().rfind(is_rival) else { return Ok(Some(pass)) };
    let Fault { line, message } = rival.fault.as_ref().expect("it failed");
    bail!(
        "line {line} reads two ways: as {} ({}) all is well, but as {} ({}) {message}; choose with --layout",
        pass.layout.name,
        pass.layout.meaning,
        rival.layout.name,
        rival.layout.meaning
    )
}

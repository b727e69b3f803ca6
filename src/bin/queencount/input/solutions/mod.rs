//! Reading and checking solutions, as this or another program prints them.
//!
//! A verdict needs every line to be accounted for, by a layout or as prose.
//!
//! ```text
//! lines → items: numbers, marks, queens or words    lines.rs, lists.rs, words.rs
//! items → claims, by each layout that fits them all  layouts.rs
//! claims → a verdict for each layout                reading.rs
//! verdicts → one, if they agree                     here
//! ```
//!
//! It all streams. Most layouts stop fitting within two lines, so they cost little.

mod item;
mod layouts;
mod lines;
mod lists;
mod reading;
#[cfg(test)]
mod tests;
mod words;

pub use layouts::LAYOUTS;

use anyhow::{Context, Result, bail, ensure};
use item::{Item, Kind};
use lines::Lines;
use queencount::Rules;
use reading::{Fault, Reading};
use std::collections::{BTreeSet, HashSet};
use std::hash::RandomState;
use std::io::BufRead;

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

#[derive(Default)]
struct Checker {
    /// The layouts that still fit.
    readings: Vec<Reading>,
    /// The size that an enclosing JSON object gives.
    declared: Option<usize>,
    /// The latest lines with one number each, and where they start.
    run: (usize, Vec<u32>),
    /// Each number that stood alone, and its line.
    lone: Vec<(usize, u32)>,
    remarks: Option<(usize, usize)>,
}

/// `chosen` names the one layout to try for lines of its kind.
pub fn check(input: impl BufRead, rules: Rules, chosen: Option<&str>) -> Result<Report> {
    let chosen = chosen.unwrap_or_default();
    let chosen = LAYOUTS.iter().find(|layout| layout.name.eq_ignore_ascii_case(chosen));
    let tried = LAYOUTS.iter().filter(|layout| {
        chosen.is_none_or(|own| own.kind != layout.kind || own.name == layout.name)
    });
    let hasher = RandomState::new();
    let readings = tried.map(|layout| Reading::new(layout, rules, hasher.clone())).collect();
    let mut checker = Checker { readings, ..Checker::default() };
    let mut lines = Lines::new(input);
    let (mut last_line, mut past_fault) = (1, 0);
    while let Some((line, items)) = lines.next()? {
        last_line = line;
        for item in items {
            checker.take(line, item)?;
            past_fault += usize::from(checker.has_failed());
        }
        if past_fault > ITEMS_PAST_A_FAULT {
            return checker.report();
        }
    }
    checker.finish(last_line)?;
    checker.report()
}

impl Checker {
    fn take(&mut self, line: usize, item: Item) -> Result<()> {
        if let Item::Lone(number) = item {
            self.run.0 = if self.run.1.is_empty() { line } else { self.run.0 };
            self.run.1.push(number);
            item::check_length(self.run.1.len().max(self.lone.len()))
                .context(format!("line {line}"))?;
            return self.offer(line, &Item::End);
        }
        // Four numbers or more, one under another, are a solution.
        match std::mem::take(&mut self.run) {
            (first, run) if run.len() > 3 => self.offer(first, &Item::Numbers(run))?,
            (first, run) => self.lone.extend((first..).zip(run)),
        }
        self.offer(line, &item)?;
        match item {
            Item::Size(size) => self.declared = size,
            Item::Words => self.remark(line),
            _ => {}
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
        let last = misfits.into_iter().rfind(|(layout, _)| !is_left(layout.kind));
        last.map_or(Ok(()), |(_, error)| Err(error.context(format!("line {line}"))))
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Reading> {
        self.readings.iter().filter(move |reading| reading.layout.kind == kind)
    }

    fn has_failed(&self) -> bool {
        Kind::ALL.into_iter().any(|kind| self.of_kind(kind).all(|reading| reading.fault.is_some()))
    }

    /// A number alone must be a size, or number or total the solutions, unless it is one for n = 1.
    fn finish(&mut self, last_line: usize) -> Result<()> {
        self.take(last_line, Item::End)?;
        let claims = self.readings.iter().map(|reading| reading.claims).max().unwrap_or(0);
        if let [(line, row @ (0 | 1))] = self.lone[..]
            && (claims == 0 || row == 0)
        {
            return self.offer(line, &Item::Numbers(vec![row]));
        }
        for (line, number) in std::mem::take(&mut self.lone) {
            let is_size = |reading: &Reading| reading.sizes.contains(&(number as usize));
            ensure!(
                number as usize <= claims || self.readings.iter().any(is_size),
                "line {line}: {number} is neither the size of a solution here nor a count of them: \
                 put spaces between a solution's rows, or a word before any other number"
            );
            self.remark(line);
        }
        Ok(())
    }

    fn report(self) -> Result<Report> {
        let mut report = Report { remarks: self.remarks, ..Report::default() };
        let mut chosen = Vec::new();
        for kind in Kind::ALL {
            let readings = self.of_kind(kind).filter(|reading| reading.claims > 0);
            chosen.extend(agreed(readings.collect())?);
        }
        ensure!(!chosen.is_empty(), "there are no solutions: give one a line, such as 1 3 0 2");
        let faulty = chosen.iter().filter_map(|&reading| Some((reading.fault.as_ref()?, reading)));
        if let Some((fault, reading)) = faulty.min_by_key(|(fault, _)| fault.line) {
            report.fault = Some(fault.clone());
            chosen = vec![reading];
        }
        // A file may show each solution twice, as a list and as a picture that lies any way up.
        let (first, mut more) = (&chosen[0].seen, HashSet::<&[u64; 2]>::new());
        for Reading { images, seen, sizes, .. } in &chosen[1..] {
            let repeats = |way: usize| images.iter().all(|it| first.contains_key(&it[way]));
            if *sizes != chosen[0].sizes || !(0..8).any(repeats) {
                more.extend(seen.keys().filter(|&hash| !first.contains_key(hash)));
            }
        }
        report.solutions = first.len() + more.len();
        for Reading { layout, sizes, .. } in chosen {
            report.sizes.extend(sizes);
            report.layouts.push((layout.name, layout.meaning));
        }
        Ok(report)
    }
}

/// The reading that speaks for all those of one kind. They come in the table's order.
///
/// Lines that are solutions as they stand need no other reading. Otherwise all must agree.
fn agreed(readings: Vec<&Reading>) -> Result<Option<&Reading>> {
    let (passed, failed): (Vec<&Reading>, Vec<&Reading>) =
        readings.into_iter().partition(|reading| reading.fault.is_none());
    let (pass, rival) = match (passed.last(), failed.last()) {
        (Some(pass), Some(rival)) if pass.layout.name != "rows" => (pass, rival),
        (pass, rival) => return Ok(pass.or(rival).copied()),
    };
    let Fault { line, message } = rival.fault.as_ref().expect("it failed");
    bail!(
        "line {line} reads two ways: as {} ({}) all is well, but as {} ({}) {message}; choose with --layout",
        pass.layout.name,
        pass.layout.meaning,
        rival.layout.name,
        rival.layout.meaning
    )
}

//! Each case of several timing files over time, and the steps in it.

use super::case::Case;
use super::comparison::Comparison;
use super::export::Format;
use super::file::Timings;
use super::pairing::pair;
use super::plots::point;
use super::statistics::{ERROR_RATE, Estimate, Verdict, median};
use crate::render::plot::{Across, Plot, Point, Scale};
use crate::render::records::{Record, csv_lines, json_line, record};
use crate::render::{table::Table, units};
use anyhow::Result;

/// A timing file, and the name that it was given by.
pub type File = (String, Timings);

/// One case in one file.
pub struct Entry<'a> {
    /// The file's place.
    pub file: usize,
    pub case: &'a Case,
    /// With the entry before.
    change: Option<Comparison>,
}

pub struct History<'a> {
    files: &'a [File],
    /// The entries of each case, the oldest first.
    pub lines: Vec<Vec<Entry<'a>>>,
}

impl Entry<'_> {
    /// The verdict, if the time has surely moved past the margin.
    fn step(&self) -> Option<String> {
        let verdict = self.change.as_ref()?.verdict;
        matches!(verdict, Verdict::Slower | Verdict::Faster).then(|| verdict.to_string())
    }
}

impl<'a> History<'a> {
    /// The oldest file comes first. A case goes on from the last file that had it.
    pub fn new(files: &'a [File], margin: f64) -> Self {
        let mut lines: Vec<Vec<Entry>> = Vec::new();
        for (file, (_, timings)) in files.iter().enumerate() {
            let latest = Vec::from_iter(lines.iter().map(|line| line[line.len() - 1].case));
            let pairing = pair(latest.iter().copied(), &timings.cases);
            let error_rate = ERROR_RATE / ((files.len() - 1) * pairing.pairs.len()).max(1) as f64;
            for [before, case] in pairing.pairs {
                let change = Some(Comparison::of_saved(before, case, error_rate, margin));
                let line = latest.iter().position(|&other| std::ptr::eq(other, before));
                lines[line.expect("it came from there")].push(Entry { file, case, change });
            }
            lines.extend(
                pairing.added.into_iter().map(|case| vec![Entry { file, case, change: None }]),
            );
        }
        Self { files, lines }
    }

    fn label(&self, file: usize) -> String {
        let (name, timings) = &self.files[file];
        timings.label.as_ref().unwrap_or(name).clone()
    }

    /// Each entry with the name of its line, which is that of the latest case.
    fn entries(&self) -> impl Iterator<Item = (String, &[Entry<'a>], &Entry<'a>)> {
        let name = |line: &[Entry]| line[line.len() - 1].case.name();
        self.lines
            .iter()
            .flat_map(move |line| line.iter().map(move |it| (name(line), &line[..], it)))
    }

    fn record(&self, name: String, entry: &Entry) -> Record {
        let (Entry { case, change, .. }, (file, timings)) = (entry, &self.files[entry.file]);
        let (wall, ratio) = (median(&case.wall_seconds), change.as_ref().map(|it| it.ratio));
        let end = |of: Option<Estimate>, end: usize| Some(of?.interval?[end]);
        record! {
            "name": name, "n": case.problem.n, "count": case.count, "file": file,
            "label": self.label(entry.file), "date": timings.date, "runs": case.wall_seconds.len(),
            "seconds": wall.value, "seconds_low": end(Some(wall), 0), "seconds_high": end(Some(wall), 1),
            "ratio": ratio.map(|it| it.value), "ratio_low": end(ratio, 0), "ratio_high": end(ratio, 1),
            "verdict": change.as_ref().map(|it| it.verdict.to_string()), "step": entry.step(),
        }
    }

    fn table(&self) -> Table {
        let row = |(name, _, entry): (String, &[Entry], &Entry)| {
            let (wall, date) = (median(&entry.case.wall_seconds), &self.files[entry.file].1.date);
            [
                name,
                self.label(entry.file),
                date.iter()
                    .flat_map(|date| date.chars().take(16))
                    .collect::<String>()
                    .replace('T', " "),
                entry.case.wall_seconds.len().to_string(),
                units::time(wall.value),
                wall.interval.map(units::time_range).unwrap_or_default(),
                entry.change.as_ref().map(|it| units::figure(it.ratio.value)).unwrap_or_default(),
                entry.step().unwrap_or_default(),
            ]
        };
        let header = ["case", "label", "date", "runs", "median", "95% interval", "ratio", "step"];
        Table::new(header, self.entries().map(row))
    }

    /// github-action-benchmark keeps a history of its own, so that format is not for this.
    pub fn export(&self, heading: &[String], format: Format) -> Result<String> {
        let records =
            Vec::from_iter(self.entries().map(|(name, _, entry)| self.record(name, entry)));
        Ok(match format {
            Format::Text => self.table().text_below(heading),
            Format::Markdown => self.table().markdown_below(heading),
            Format::Csv => csv_lines(&records, true)?,
            Format::Json | Format::GithubBenchmark => records.iter().map(json_line).collect(),
        })
    }

    fn plot(&self, y_name: &'static str, scale: Scale, unit: fn(&[Entry]) -> f64) -> Plot {
        let place = |(name, line, entry): (String, &[Entry], &Entry)| {
            let height = median(&entry.case.wall_seconds).scaled(1.0 / unit(line));
            Point { is_marked: entry.step().is_some(), ..point(name, entry.file, height) }
        };
        let across = Across::Names((0..self.files.len()).map(|file| self.label(file)).collect());
        Plot {
            across,
            y_name,
            scale,
            points: self.entries().map(place).collect(),
            has_ideal: false,
        }
    }

    pub fn times(&self) -> Plot {
        self.plot("wall time; a ring marks a step", Scale::Seconds, |_| 1.0)
    }

    pub fn ratios(&self) -> Plot {
        let first = |line: &[Entry]| median(&line[0].case.wall_seconds).value;
        self.plot("time over the first; a ring marks a step", Scale::Linear, first)
    }
}

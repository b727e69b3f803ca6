//! Timings and comparisons, in each output format.

use super::case::{Case, Problem, Settings};
use super::comparison::Comparison;
use super::statistics::{Estimate, median};
use crate::render::records::{Record, csv_lines, for_json_log, json_line, record};
use crate::render::table::Table;
use crate::render::units;
use anyhow::Result;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// A table
    Text,
    /// An object a line
    Json,
    /// A header, then a row for each case
    Csv,
    /// A table for a job's step summary
    Markdown,
    /// The customSmallerIsBetter list of github-action-benchmark
    GithubBenchmark,
}

/// A case, and how it compares with an older timing or another program.
pub struct Row<'a> {
    pub case: &'a Case,
    /// The other program, where there are several or it has a name.
    pub rival: Option<&'a str>,
    /// The other program's command, unless the comparison is with a saved timing.
    pub command: Option<&'a str>,
    pub comparison: Option<Comparison>,
}

impl Row<'_> {
    pub fn name(&self) -> String {
        self.case.name() + &self.rival.map_or(String::new(), |rival| format!(" against {rival}"))
    }
}

/// What the formats show of a row.
struct Figures<'a> {
    row: &'a Row<'a>,
    wall: Estimate,
    cpu: Option<f64>,
    /// Its time over that of the same case at n − 1.
    growth: Option<f64>,
    /// Its speed for each thread, over that of the same case on the fewest threads.
    efficiency: Option<f64>,
}

impl<'a> Figures<'a> {
    fn new(row: &'a Row<'a>, all: &[Row]) -> Self {
        let (case, wall) = (row.case, median(&row.case.wall_seconds));
        let (Problem { n, .. }, Settings { threads, .. }) = (&case.problem, &case.settings);
        let others = || all.iter().map(|row| row.case);
        let smaller = others().find(|other| {
            n.checked_sub(1) == Some(other.problem.n) && other.series() == case.series()
        });
        let alike = |other: &&Case| {
            other.problem == case.problem
                && Settings { threads: *threads, ..other.settings.clone() } == case.settings
        };
        let fewest = others()
            .filter(alike)
            .min_by_key(|other| other.settings.threads)
            .filter(|other| other.settings.threads < *threads);
        let thread_seconds =
            |of: &Case| median(&of.wall_seconds).value * of.settings.threads.unwrap_or(1) as f64;
        Self {
            row,
            wall,
            cpu: (!case.cpu_seconds.is_empty()).then(|| median(&case.cpu_seconds).value),
            growth: smaller.map(|smaller| wall.value / median(&smaller.wall_seconds).value),
            efficiency: fewest.map(|fewest| thread_seconds(fewest) / thread_seconds(case)),
        }
    }

    fn count(&self) -> f64 {
        self.row.case.count.parse().unwrap_or_default()
    }

    fn record(&self) -> Record {
        let (case, end) =
            (self.row.case, |of: &Estimate, end: usize| of.interval.map(|ends| ends[end]));
        let Settings { engine, kernel, threads, .. } = &case.settings;
        let mut fields = record! {
            "name": case.name(), "n": case.problem.n, "count": case.count, "engine": engine, "kernel": kernel,
            "threads": threads, "runs": case.wall_seconds.len(), "seconds": self.wall.value,
            "seconds_low": end(&self.wall, 0), "seconds_high": end(&self.wall, 1), "cpu_seconds": self.cpu,
            "solutions_per_second": self.count() / self.wall.value, "peak_memory_bytes": case.peak_memory_bytes,
            "growth": self.growth, "efficiency": self.efficiency,
        };
        if let Some(Comparison { baseline, ratio, verdict, .. }) = &self.row.comparison {
            fields.extend(record! {
                "baseline_seconds": median(baseline).value, "ratio": ratio.value, "ratio_low": end(ratio, 0),
                "ratio_high": end(ratio, 1), "verdict": verdict.to_string(),
            });
        }
        if let Some(rival) = self.row.rival {
            fields.extend(record! { "against": rival });
        }
        if let Some(comparison) = &self.row.comparison {
            fields.extend(record! { "ratio_of_means": comparison.ratio_of_means });
        }
        if let Some(subject) = &case.settings.subject {
            fields.extend(record! { "subject": subject.name });
        }
        fields
    }

    fn timing_cells(&self, label: String) -> [String; 10] {
        let case = self.row.case;
        [
            case.problem.n.to_string(),
            label,
            case.wall_seconds.len().to_string(),
            units::time(self.wall.value),
            self.wall.interval.map(units::time_range).unwrap_or_default(),
            self.cpu.map(units::time).unwrap_or_default(),
            units::rate(self.count(), self.wall.value),
            units::megabytes(case.peak_memory_bytes),
            self.growth.map(|growth| format!("{growth:.1}x")).unwrap_or_default(),
            self.efficiency
                .map(|efficiency| format!("{:.0}%", 100.0 * efficiency))
                .unwrap_or_default(),
        ]
    }

    fn comparison_cells(&self, label: String) -> Option<[String; 9]> {
        let Comparison { baseline, ratio, verdict, .. } = self.row.comparison.as_ref()?;
        let interval = ratio
            .interval
            .map(|[low, high]| format!("{}-{}", units::figure(low), units::figure(high)));
        Some([
            self.row.case.problem.n.to_string(),
            label,
            self.row.rival.unwrap_or_default().into(),
            self.row.case.wall_seconds.len().to_string(),
            units::time(self.wall.value),
            units::time(median(baseline).value),
            units::figure(ratio.value),
            interval.unwrap_or("too few runs".into()),
            verdict.to_string(),
        ])
    }
}

/// One time, as github-action-benchmark takes it.
pub fn benchmark_entry(name: String, time: Estimate, heading: &[String]) -> Record {
    let mut entry =
        record! { "name": name, "unit": "s", "value": time.value, "extra": heading.join("\n") };
    if let Some([low, high]) = time.interval {
        entry.extend(record! { "range": format!("± {}", units::figure((high - low) / 2.0)) });
    }
    entry
}

/// The table, and a line for above it with what all cases share, which keeps the table narrow.
fn table(figures: &[Figures]) -> (Table, Option<String>) {
    const TIMINGS: [&str; 10] = [
        "n",
        "case",
        "runs",
        "median",
        "95% interval",
        "CPU",
        "solutions/s",
        "memory",
        "growth",
        "efficiency",
    ];
    const COMPARISONS: [&str; 9] =
        ["n", "case", "against", "runs", "median", "baseline", "ratio", "interval", "verdict"];
    let traits: Vec<_> = figures.iter().map(|of| of.row.case.traits()).collect();
    let is_shared = |place: usize| traits.iter().all(|own| own[place] == traits[0][place]);
    let label = |of: &Figures| of.row.case.describe(|place| !is_shared(place));
    let compared = figures.iter().map(|of| of.comparison_cells(label(of)));
    let table = match compared.collect::<Option<Vec<_>>>() {
        Some(rows) => Table::new(COMPARISONS, rows),
        None => Table::new(TIMINGS, figures.iter().map(|of| of.timing_cells(label(of)))),
    };
    let shared = figures.first().map(|first| {
        first.row.case.describe(|place| is_shared(place) && place != Case::SUBJECT_TRAIT)
    });
    (table, shared.filter(|shared| !shared.is_empty()).map(|shared| format!("with {shared}")))
}

/// A name without the kernel and the threads, unless they tell the case from another of the run.
fn stable_name(case: &Case, rows: &[Row]) -> String {
    let varies =
        |place: usize| rows.iter().any(|row| row.case.traits()[place] != case.traits()[place]);
    format!(
        "n={} {}",
        case.problem.n,
        case.describe(|place| !Case::MACHINE_TRAITS.contains(&place) || varies(place))
    )
}

/// `heading` has a line for each thing to say above a table.
pub fn export(
    rows: &[Row],
    heading: &[String],
    format: Format,
    stable_names: bool,
) -> Result<String> {
    let figures: Vec<Figures> = rows.iter().map(|row| Figures::new(row, rows)).collect();
    let records = || figures.iter().map(Figures::record).collect::<Vec<Record>>();
    let (table, shared) = table(&figures);
    let above = Vec::from_iter(heading.iter().cloned().chain(shared));
    Ok(match format {
        Format::Text => table.text_below(&above),
        Format::Markdown => table.markdown_below(&above),
        Format::Json => records().iter().map(json_line).collect(),
        Format::Csv => csv_lines(&records(), true)?,
        Format::GithubBenchmark => {
            let entries: Vec<Record> = figures
                .chunk_by(|one, next| std::ptr::eq(one.row.case, next.row.case))
                .map(|rivals| {
                    let case = rivals[0].row.case;
                    let name = if stable_names { stable_name(case, rows) } else { case.name() };
                    benchmark_entry(name, rivals[0].wall, heading)
                })
                .collect();
            for_json_log(serde_json::to_string_pretty(&entries)? + "\n")
        }
    })
}

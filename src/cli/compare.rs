//! `queencount compare`, and the output flags that it shares with `bench`.

use super::{note, print, sizes};
use crate::failure::fail_check;
use crate::files;
use crate::render::{plot, table::printable};
use crate::timing::case::Case;
use crate::timing::export::{Comparison, Format, Row, export, plot_lines};
use crate::timing::file::Timings;
use crate::timing::statistics::{ERROR_RATE, Verdict, median, unpaired_ratio};
use anyhow::Result;
use std::path::PathBuf;

/// Compare two files that `bench --save` wrote
#[derive(clap::Args)]
#[command(after_help = "Example:
  queencount compare old.json new.json --fail-if-slower 5

A machine's speed drifts between runs, which no saved samples show. On a shared runner, prefer
`queencount bench --against`, which times both programs in turn.")]
pub struct Args {
    /// The baseline's timings
    old: PathBuf,
    /// The timings to judge
    new: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub(super) struct Output {
    /// Exit 1 if a case is surely more than P percent slower; P is the verdicts' margin [default margin: 5]
    #[arg(long, value_name = "P", value_parser = sizes::percent, allow_negative_numbers = true)]
    pub fail_if_slower: Option<f64>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    /// Draw time against n, on a log scale
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
}

pub(super) const DEBUG_WARNING: &str =
    "WARNING: THIS IS A DEBUG BUILD. ITS TIMINGS MEAN NOTHING. Build with --release.";

impl Output {
    pub fn margin(&self) -> f64 {
        self.fail_if_slower.unwrap_or(5.0)
    }

    pub fn finish(&self, rows: &[Row], heading: &[String], title: &str) -> Result<()> {
        if let Some(path) = &self.plot {
            let svg = plot::draw(title, &plot_lines(rows))?;
            files::replace(path, |out| out.write_all(svg.as_bytes()))?;
        }
        let printed = print(export(rows, heading, self.format)?);
        let is_slower = |row: &&Row| {
            row.comparison.as_ref().is_some_and(|comparison| comparison.verdict == Verdict::Slower)
        };
        let slower: Vec<String> =
            rows.iter().filter(is_slower).map(|row| printable(&row.case.name())).collect();
        if let Some(percent) = self.fail_if_slower.filter(|_| !slower.is_empty()) {
            fail_check!("surely more than {percent}% slower: {}", slower.join(", "));
        }
        printed
    }
}

/// The old case with the same settings, or else the only one of its problem on both sides.
fn partner<'a>(case: &Case, old: &'a [Case], new: &[Case]) -> Option<&'a Case> {
    let alike = |other: &&Case| other.problem == case.problem;
    let is_alone = [old, new].iter().all(|cases| cases.iter().filter(alike).count() == 1);
    old.iter().filter(alike).find(|other| is_alone || other.settings == case.settings)
}

impl Args {
    pub fn run(self) -> Result<()> {
        let (old, new) = (Timings::load(&self.old)?, Timings::load(&self.new)?);
        let mut warnings = old.environment.differences(&new.environment);
        if old.environment.is_debug() || new.environment.is_debug() {
            warnings.push("timings from a debug build mean nothing".into());
        }
        let mut pairs: Vec<(&Case, &Case)> = Vec::new();
        for case in &new.cases {
            match partner(case, &old.cases, &new.cases) {
                Some(before) => pairs.push((before, case)),
                None => {
                    warnings.push(format!("only {} has {}", files::name(&self.new), case.name()))
                }
            }
        }
        let unpaired = old
            .cases
            .iter()
            .filter(|&case| !pairs.iter().any(|&(before, _)| std::ptr::eq(before, case)));
        warnings.extend(
            unpaired.map(|case| format!("only {} has {}", files::name(&self.old), case.name())),
        );
        for (before, case) in &pairs {
            if before.count != case.count {
                fail_check!(
                    "the counts for n = {} differ: {:?}, then {:?}",
                    case.problem.n,
                    before.count,
                    case.count
                );
            }
            if before.settings != case.settings {
                warnings.push(format!(
                    "the settings differ: {}, then {}",
                    before.name(),
                    case.name()
                ));
            }
            if before.against.is_some() != case.against.is_some() {
                warnings.push(format!("only one side timed {} as a whole process", case.name()));
            }
        }
        warnings.iter().for_each(|warning| note(format_args!("warning: {}", printable(warning))));
        if pairs.is_empty() {
            fail_check!(
                "the two files share no case: run `queencount bench` with the same arguments for both"
            );
        }
        let row = |&(before, case): &(&Case, _)| {
            let case: &Case = case;
            let ratio = unpaired_ratio(
                &case.wall_seconds,
                &before.wall_seconds,
                ERROR_RATE / pairs.len() as f64,
            );
            let (baseline_seconds, verdict) =
                (median(&before.wall_seconds).value, Verdict::of(&ratio, self.output.margin()));
            Row { case, comparison: Some(Comparison { baseline_seconds, ratio, verdict }) }
        };
        let heading =
            [new.environment.describe(), format!("baseline: {}", old.environment.describe())];
        self.output.finish(
            &pairs.iter().map(row).collect::<Vec<Row>>(),
            &heading,
            &new.environment.processor,
        )
    }
}

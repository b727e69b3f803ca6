//! `queencount compare`

use super::note;
use super::timing_output::Output;
use crate::failure::fail_check;
use crate::files;
use crate::render::table::printable;
use crate::timing::case::Case;
use crate::timing::comparison::{Comparison, drift};
use crate::timing::export::{Format, Row};
use crate::timing::file::Timings;
use crate::timing::history::{File, History};
use crate::timing::pairing::{Pairing, pair};
use crate::timing::statistics::ERROR_RATE;
use anyhow::{Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount compare old.json new.json --fail-if-slower 5
  queencount compare --history timings/*.json --plot history.svg

A machine's speed drifts between runs, and ratios are corrected by a reference that each run timed.
`queencount bench --against` is sharper, since it times both programs in turn.")]
pub struct Args {
    /// Two files: the baseline, and the one to judge. Any other number: a history, by their dates
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Read two files as a history too, by their dates and not by their order
    #[arg(long)]
    history: bool,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.output.check_files(None)?;
        let load = |path: &PathBuf| Ok((files::name(path), Timings::load(path)?));
        let files: Vec<File> = self.files.iter().map(load).collect::<Result<_>>()?;
        let ([old, new], false) = (&files[..], self.history) else { return self.history(files) };
        if old.1.time().zip(new.1.time()).is_some_and(|(baseline, other)| baseline > other) {
            note("warning: the baseline is the later file: to go by their dates, add --history");
        }
        let (rows, lost) = self.output.in_summary(self.judge(old, new))?;
        let heading = [new.1.describe(), format!("baseline: {}", old.1.describe())];
        self.output.finish(&rows, &heading, &new.1.title(), &lost)
    }

    /// A row for each case that both have, and the cases that only the old one has.
    fn judge<'a>(&self, old: &'a File, new: &'a File) -> Result<(Vec<Row<'a>>, Vec<&'a Case>)> {
        let Pairing { pairs, lost, added } = pair(&old.1.cases, &new.1.cases);
        let mut warnings = differences(&old.1, &new.1);
        let name =
            |case: &Case| case.name() + if case.against.is_some() { " with --against" } else { "" };
        for (file, cases) in [(&new.0, &added), (&old.0, &lost)] {
            warnings.extend(cases.iter().map(|case| format!("only {file} has {}", name(case))));
        }
        for [before, case] in &pairs {
            warnings.extend(unlike_settings(before, case)?);
            let drift =
                drift(before, case).filter(|it| 100.0 * it.ln().abs() > self.output.margin());
            warnings.extend(drift.map(|drift| {
                format!("the machine drifted: beside {} the reference took {drift:.2} times as long, which the ratio allows for", case.name())
            }));
        }
        warnings.iter().for_each(|warning| note(format_args!("warning: {}", printable(warning))));
        if pairs.is_empty() {
            fail_check!(
                "the two files share no case: give `queencount bench` the same arguments for both"
            );
        }
        let error_rate = ERROR_RATE / pairs.len() as f64;
        let rows = pairs.iter().map(|&[before, case]| {
            let comparison = Comparison::of_saved(before, case, error_rate, self.output.margin());
            Row { case, rival: None, command: None, comparison: Some(comparison) }
        });
        Ok((rows.collect(), lost))
    }

    fn history(&self, mut files: Vec<File>) -> Result<()> {
        ensure!(
            self.output.plot_threads.is_none() && self.output.format != Format::GithubBenchmark,
            "--plot-threads and --format github-benchmark are not for a history: give two files"
        );
        ensure!(
            files.len() > 1 || self.output.fail_if_slower.is_none(),
            "--fail-if-slower needs a baseline: give the older file too"
        );
        // Files without a date are older than any that has one, and stay in their order.
        files.sort_by_key(|(_, timings)| timings.time());
        let history = History::new(&files, self.output.margin());
        ensure!(!history.lines.is_empty(), "no file has a case: save them with `queencount bench`");
        let warn = |file: &File, warning: String| {
            note(printable(&format!("warning: from {} on, {warning}", file.0)))
        };
        for [old, new] in files.array_windows() {
            differences(&old.1, &new.1).into_iter().for_each(|warning| warn(new, warning));
        }
        for [old, new] in history.lines.iter().flat_map(|line| line.array_windows()) {
            self.output
                .in_summary(unlike_settings(old.case, new.case))?
                .into_iter()
                .for_each(|it| warn(&files[new.file], it));
        }
        let latest = &files[files.len() - 1].1;
        let shown = self.output.show(&history, &[latest.describe()], &latest.title());
        match &files[..] {
            [.., old, new] if self.output.fail_if_slower.is_some() => {
                let (rows, lost) = self.output.in_summary(self.judge(old, new))?;
                self.output.gate(&rows, &lost).and(shown)
            }
            _ => shown,
        }
    }
}

fn differences(old: &Timings, new: &Timings) -> Vec<String> {
    let mut warnings = old.environment.differences(&new.environment, new.subject().is_none());
    if old.is_debug() || new.is_debug() {
        warnings.push("timings from a debug build mean nothing".into());
    }
    warnings
}

/// A warning if a case has changed. It fails if the count has.
fn unlike_settings(before: &Case, case: &Case) -> Result<Option<String>> {
    let n = case.problem.n;
    if before.count != case.count {
        fail_check!("the counts for n = {n} differ: {:?}, then {:?}", before.count, case.count);
    }
    let differences = before.settings.differences(&case.settings).join("; ");
    Ok((!differences.is_empty()).then(|| format!("the settings for n = {n} differ: {differences}")))
}

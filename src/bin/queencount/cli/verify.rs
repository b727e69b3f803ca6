//! `queencount verify`

use super::options::{OnDevice, Threads};
use super::progress::Watch;
use super::report::TextOrJson;
use super::{print, sizes};
use crate::failure::fail_check;
use crate::files;
use crate::oeis::bfile::Terms;
use crate::oeis::verify::{Report, verify};
use crate::oeis::{Calculator, SEQUENCES, Sequence};
use crate::render::units;
use crate::self_test;
use anyhow::{Context, Result};
use queencount::Control;
use serde::Serialize;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount verify
  queencount verify A000170 --bfile b000170.txt --max-n 20

Terms past --max-n are not recomputed. They get cheap checks, which are reported apart.
It exits 1 on a mismatch.")]
pub struct Args {
    /// One sequence, such as A000170 or a170 [default: all, and the self-test]
    #[arg(value_parser = Sequence::find)]
    sequence: Option<&'static Sequence>,
    /// Check this b-file, of up to 16 MiB, in place of the embedded terms; - is stdin
    #[arg(long, value_name = "FILE", requires = "sequence")]
    bfile: Option<PathBuf>,
    /// Recompute only from this n, or a triangle's row
    #[arg(long, value_name = "N", value_parser = sizes::size, requires = "sequence", allow_negative_numbers = true)]
    min_n: Option<usize>,
    /// Recompute up to this n, or a triangle's row [default: as far as is quick]
    #[arg(long, value_name = "N", value_parser = sizes::size, allow_negative_numbers = true)]
    max_n: Option<usize>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: TextOrJson,
    #[command(flatten)]
    on: OnDevice,
    #[command(flatten)]
    threads: Threads,
}

const MAX_SHOWN: usize = 20;

fn summary(report: &Report) -> String {
    let recomputed =
        report.recomputed.map(|[first, last]| format!("recomputed n = {first} to {last}"));
    let checks = [
        (report.compared, "compared with embedded terms"),
        (report.in_identities, "checked by identities"),
        (report.unchecked, "unchecked"),
    ];
    let checks = checks.iter().filter(|(terms, _)| *terms > 0);
    let checks: Vec<String> = checks.map(|(terms, how)| format!("{terms} {how}")).collect();
    let others = (report.not_recomputed > 0).then(|| {
        format!(
            "{} not recomputed ({})",
            units::counted(report.not_recomputed, "term"),
            checks.join(", ")
        )
    });
    recomputed.into_iter().chain(others).collect::<Vec<String>>().join("; ")
}

/// A closed pipe ends a run with success, which must not hide a failed check.
fn unless_failed(error: anyhow::Error, failures: usize) -> Result<()> {
    if failures > 0 { Ok(()) } else { Err(error) }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let read = |(path, sequence): (&PathBuf, &Sequence)| {
            let text = files::read_text(path, "a b-file", 16)?;
            Terms::read(&text, sequence).with_context(|| files::name(path))
        };
        let table = self.bfile.as_ref().zip(self.sequence).map(read).transpose()?;
        self.sequence.map_or(Ok(()), |sequence| sequence.check_suits(&self.on.device))?;
        let sequences = self.sequence.map_or(SEQUENCES, std::slice::from_ref);
        let sequences = Vec::from_iter(sequences.iter().filter(|it| it.suits(&self.on.device)));
        let range = |sequence: &&Sequence| {
            sequence.range(self.min_n, self.max_n.map(|n| n.max(sequence.offset)))
        };
        let ranges: Vec<_> = sequences.iter().map(range).collect::<Result<_>>()?;
        let needs =
            sequences.iter().zip(&ranges).map(|(it, range)| it.memory_per_thread(*range.end()));
        let (pool, control) =
            (self.threads.pool_with(needs.max().unwrap_or(0), 0)?, Control::new());
        let (mut calculator, mut failures) = (Calculator::new(&control, self.on.device.clone()), 0);
        for (sequence, range) in sequences.iter().zip(ranges) {
            let watch =
                Watch { label: format!("{}, the term at hand", sequence.id), ..Watch::default() };
            let report = watch.run(&control, || {
                pool.install(|| verify(sequence, table.as_ref(), range, &mut calculator))
            })?;
            let shown = report.compared + report.in_identities;
            if report.recomputed.is_none() && shown == 0 && report.passed() {
                fail_check!(
                    "no term could be checked: {}",
                    match table {
                        Some(_) => "the table starts past every known term, and past --max-n",
                        None =>
                            "the embedded terms end before --min-n; give later ones with --bfile",
                    }
                );
            }
            let mismatches = report.mismatches.iter().map(|mismatch| mismatch.describe(sequence));
            let faults: Vec<String> =
                mismatches.chain(report.broken_identities.iter().cloned()).collect();
            failures += usize::from(!report.passed());
            self.print(sequence.id, &summary(&report), &faults, &report)
                .or_else(|error| unless_failed(error, failures))?;
        }
        if self.sequence.is_none() {
            let report = pool.install(|| self_test::run(&self.on.device))?;
            let summary = format!(
                "split and backtrack on {}, over {} boards",
                report.kernels.join(", "),
                report.boards
            );
            failures += usize::from(!report.disagreements.is_empty());
            self.print("engines", &summary, &report.disagreements, &report)
                .or_else(|error| unless_failed(error, failures))?;
        }
        if failures > 0 {
            fail_check!("{} failed", units::counted(failures, "check"));
        }
        Ok(())
    }

    fn print(
        &self,
        name: &str,
        summary: &str,
        faults: &[String],
        report: &impl Serialize,
    ) -> Result<()> {
        if self.format == TextOrJson::Json {
            let mut object = serde_json::to_value(report)?;
            object["ok"] = faults.is_empty().into();
            return print(format!("{object}\n"));
        }
        let mut text =
            format!("{name}  {}  {summary}\n", if faults.is_empty() { "ok" } else { "FAILED" });
        text.extend(faults.iter().take(MAX_SHOWN).map(|fault| format!("  {fault}\n")));
        if faults.len() > MAX_SHOWN {
            text +=
                &format!("  and {} more; --format json has them all\n", faults.len() - MAX_SHOWN);
        }
        print(text)
    }
}

//! `queencount approx`

use super::options::{Constraints, Threads, random_seed};
use super::progress::Watch;
use super::report::RecordFormat;
use super::{print, sizes};
use crate::failure::fail_check;
use crate::render::records::{Record, csv_lines, json_line, record};
use crate::render::units;
use anyhow::{Result, ensure};
use queencount::{Approximation, Board, Control, Effort, approximate};
use std::ops::RangeInclusive;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount approx 28..32
  queencount approx 40 --place a1 --budget 30s --format json
  queencount approx 24 --expect 227514171973736")]
pub struct Args {
    /// The size, or an inclusive range such as 28..32, up to 64
    #[arg(value_name = "N", value_parser = sizes::sizes, allow_negative_numbers = true)]
    sizes: Option<RangeInclusive<usize>>,
    /// How long to probe each n [default: 10s, or 30s with --expect]
    #[arg(long, value_name = "TIME", value_parser = sizes::duration)]
    budget: Option<Duration>,
    /// Take exactly this many probes; with --seed, that repeats a result
    #[arg(long, value_name = "K", value_parser = sizes::positive, conflicts_with = "budget", allow_negative_numbers = true)]
    probes: Option<usize>,
    /// Repeat an earlier order of probes [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Exit 1 unless this total lies within the 99.9% interval
    #[arg(long, value_name = "TOTAL", value_parser = total, allow_negative_numbers = true)]
    expect: Option<f64>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: RecordFormat,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    constraints: Constraints,
}

fn total(text: &str) -> Result<f64, &'static str> {
    let total = text.trim().parse().ok().filter(|total| (0.0..f64::MAX).contains(total));
    total.ok_or("give a count in digits, with no separators, such as 92")
}

impl Args {
    pub fn run(self) -> Result<()> {
        let last = self.sizes.as_ref().map_or(0, |sizes| *sizes.end());
        ensure!(
            last <= Board::MAX_SIZE,
            "n = {last} is too large: an approximation takes n up to {}",
            Board::MAX_SIZE
        );
        let boards = self.constraints.boards(self.sizes.as_ref(), Board::MAX_SIZE)?;
        ensure!(
            self.expect.is_none() || boards.len() == 1,
            "--expect checks one total: give one n"
        );
        let budget =
            self.budget.unwrap_or(Duration::from_secs(if self.expect.is_some() { 30 } else { 10 }));
        let effort =
            self.probes.map_or(Effort::Time(budget), |probes| Effort::Probes(probes as u64));
        let (seed, pool) = (self.seed.unwrap_or_else(random_seed), self.threads.pool()?);
        for (place, board) in boards.iter().enumerate() {
            let (size, control) = (board.size(), Control::new());
            let watch = Watch { label: format!("n = {size}"), ..Watch::default() };
            let found = watch
                .run(&control, || pool.install(|| approximate(board, effort, seed, &control)))?;
            let verdict = self.expect.map(|total| check(total, &found));
            let can_tell = self.expect.is_some_and(|total| found.allows(total).is_some());
            let mut fields = fields(board, &found, seed);
            fields.extend(
                verdict
                    .iter()
                    .map(|verdict| ("ok".into(), can_tell.then_some(verdict.is_ok()).into())),
            );
            let printed = print(match self.format {
                RecordFormat::Text => {
                    let passed = verdict.iter().flatten().map(|line| format!("ok: {line}\n"));
                    format!("n = {size}: {}\n{}", sentence(&found), String::from_iter(passed))
                }
                RecordFormat::Json => json_line(&fields),
                RecordFormat::Csv => csv_lines(&[fields], place == 0)?,
            });
            verdict.transpose().and(printed)?;
        }
        Ok(())
    }
}

/// No exact count is ever written with an exponent.
fn scientific(value: f64) -> String {
    format!("{value:.6e}")
}

fn fields(board: &Board, found: &Approximation, seed: u64) -> Record {
    let end = |end: usize| found.interval().map(|ends| scientific(ends[end]));
    record! {
        "n": board.size(), "estimate": found.estimate().map(scientific), "low": end(0), "high": end(1),
        "probes": found.probes(), "successes": found.successes(), "seed": seed,
        "rules": board.rules().to_string(),
    }
}

fn sentence(found: &Approximation) -> String {
    let probes = units::counted(found.probes() as usize, "probe");
    match (found.estimate(), found.interval()) {
        (Some(0.0), _) => "no solution: a probe searched the whole board".into(),
        (Some(estimate), Some([low, high])) => format!(
            "an estimate of {estimate:.4e} ± {}% (95% interval {low:.4e} to {high:.4e}), from {probes}",
            units::figure(100.0 * (high / estimate - 1.0))
        ),
        (Some(estimate), None) => format!(
            "a rough estimate of {estimate:.1e}, with no interval: too few successful probes ({} of {}); raise --budget",
            found.successes(),
            found.probes()
        ),
        (None, _) => format!(
            "no estimate: no successful probe in {}, which proves nothing; `queencount solve` looks for a solution",
            found.probes()
        ),
    }
}

/// A check passes only on evidence.
fn check(total: f64, found: &Approximation) -> Result<String> {
    let (Some(is_allowed), Some(estimate), Some([low, high])) =
        (found.allows(total), found.estimate(), found.wide_interval())
    else {
        fail_check!(
            "cannot tell whether the total is right: the probes hit too few solutions; raise --budget or --probes, or count it"
        );
    };
    let interval = format!("the 99.9% interval, {low:.5e} to {high:.5e}");
    if estimate == 0.0 && total > 0.0 {
        fail_check!("the total is not 0, and the board has no solution");
    }
    if !is_allowed {
        let (percent, side) =
            (100.0 * (total / estimate - 1.0).abs(), if total < low { "below" } else { "above" });
        fail_check!(
            "the total is {}% {side} the estimate, and outside {interval}",
            units::figure(percent)
        );
    }
    Ok(format!("the total lies within {interval}"))
}

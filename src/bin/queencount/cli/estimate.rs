//! `queencount estimate`

use super::options::{Constraints, random_seed, start_threads, stored_file};
use super::question::Question;
use super::report::{Asked, RecordFormat, device_fields, runs_on};
use super::{note, print, sizes};
use crate::render::records::{Record, csv_lines, json_line, record};
use crate::render::units;
use crate::timing::estimate::{Forecast, forecast, shards_needed};
use crate::timing::statistics::Estimate;
use anyhow::{Result, ensure};
use queencount::ledger::{Request, Shard};
use queencount::{Board, Control, Counter, Effort, Job, Turn, approximate};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount estimate 26 --budget 30s
  queencount estimate 27 --distinct --cores 32 --time-limit 24h

The intervals are for 95%, and cover the sampling only, not a machine whose speed changes.")]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// How long to sample each n
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = sizes::duration)]
    budget: Duration,
    /// Repeat an earlier order of samples [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: RecordFormat,
    /// Estimate only what this ledger lacks; it is not changed
    #[arg(long, value_name = "FILE", value_parser = stored_file(), help_heading = "Long runs")]
    ledger: Option<PathBuf>,
    /// Leave out the chunks that these ledgers hold
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Long runs")]
    done: Vec<PathBuf>,
    /// Estimate only shard I of K
    #[arg(long, value_name = "I/K", help_heading = "Long runs")]
    shard: Option<Shard>,
    /// Say how many shards to use, if each job may run this long, such as 24h or 1-00:00:00
    #[arg(long, value_name = "TIME", value_parser = sizes::time_limit, help_heading = "Long runs")]
    #[arg(conflicts_with_all = ["ledger", "shard"])]
    time_limit: Option<Duration>,
    /// The cores or devices that each job has, taken to be like this machine's [default: as here]
    #[arg(long, value_name = "C", value_parser = sizes::positive, requires = "time_limit")]
    #[arg(allow_negative_numbers = true, help_heading = "Long runs")]
    cores: Option<usize>,
    #[command(flatten)]
    constraints: Constraints,
}

/// A plan of shards may take so many times the budget.
const MORE_FOR_A_PLAN: u32 = 4;

/// How to spread a count over a cluster's jobs.
struct Sharding {
    /// `None` if the samples are too few to say.
    shards: Option<usize>,
    cores: usize,
    limit: Duration,
}

struct Report {
    size: usize,
    job: Job,
    asked: Asked,
    /// The chunks that are to be counted.
    chunks_left: usize,
    threads: usize,
    seed: u64,
    forecast: Forecast,
    /// On this machine.
    seconds: Estimate,
    core_seconds: Estimate,
    sharding: Option<Sharding>,
    /// Part of a job has none, and neither have the solutions that a turn fixes.
    solutions: Option<Estimate>,
    distinct: Option<Estimate>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let boards = self.question.boards(&self.constraints)?;
        ensure!(
            self.ledger.is_none() && self.done.is_empty() || boards.len() == 1,
            "a ledger holds one count: give one n"
        );
        for (place, board) in boards.iter().enumerate() {
            let report = self.estimate(board)?;
            print(match self.format {
                RecordFormat::Text => {
                    format!("{}{}", if place > 0 { "\n" } else { "" }, report.text())
                }
                RecordFormat::Json => json_line(&report.fields()),
                RecordFormat::Csv => csv_lines(&[report.fields()], place == 0)?,
            })?;
        }
        Ok(())
    }

    fn estimate(&self, board: &Board) -> Result<Report> {
        let (counter, shard) = (self.question.counter(board)?, self.shard.unwrap_or(Shard::WHOLE));
        let request = Request::new(&counter, board).shard(shard).done(&self.done);
        let (job, chunks) = request.work_left(self.ledger.as_deref())?;
        self.question.note_an_idle_device(&job);
        let pool = self.question.threads.pool_for(&job)?;
        let (seed, threads) = (self.seed.unwrap_or_else(random_seed), pool.current_num_threads());
        if io::stderr().is_terminal() {
            let budget = units::rough_time(self.budget.as_secs_f64());
            note(format_args!("sampling for up to {budget}…"));
        }
        // A device is timed with one part at a time, so that no sample includes another's.
        let devices = job.devices().len();
        let pool = if devices > 0 { start_threads(1)? } else { pool };
        let sample = |budget: Duration| forecast(&job, &chunks, &pool, budget, seed);
        let mut forecast = sample(self.budget)?;
        if self.time_limit.is_some() && !forecast.can_plan() {
            let budget = MORE_FOR_A_PLAN * self.budget;
            note(format_args!(
                "note: too few samples to plan shards by, so this samples for {} more",
                units::rough_time(budget.as_secs_f64())
            ));
            forecast = sample(budget)?;
        }
        // Threads past the machine's cores only take turns.
        let busy_cores = if devices > 0 { devices } else { threads.min(crate::timing::cores()) };
        let core_seconds = forecast.core_seconds;
        let seconds = core_seconds.scaled(1.0 / busy_cores as f64);
        let sharding = self.time_limit.map(|limit| {
            let cores = self.cores.unwrap_or(busy_cores);
            let shards = forecast.can_plan().then(|| shards_needed(core_seconds, cores, limit));
            Sharding { shards, cores, limit }
        });
        if let Some(Sharding { shards: Some(shards), .. }) = sharding {
            ensure!(
                shards <= chunks.len().max(1),
                "it would take {shards} shards, but has only {}: raise --cores or --time-limit",
                units::counted(chunks.len(), "chunk")
            );
        }
        let (size, asked, chunks_left) = (board.size(), self.question.asked(), chunks.len());
        let effort = Effort::Time(
            (self.budget / 20).min(Duration::from_secs_f64(seconds.value.clamp(0.1, 1e6))),
        );
        let is_whole = chunks_left == job.chunks() && self.question.fixed_by.is_none();
        let found =
            is_whole.then(|| pool.install(|| approximate(board, effort, seed, &Control::new())));
        let solutions = found
            .transpose()?
            .and_then(|it| Some(Estimate { value: it.estimate()?, interval: it.interval() }));
        let by_class = solutions.filter(|_| matches!(asked, Asked::Distinct | Asked::Classes));
        let distinct = by_class.map(|all| pool.install(|| classes(board, all))).transpose()?;
        Ok(Report {
            size,
            job,
            asked,
            chunks_left,
            threads,
            seed,
            forecast,
            seconds,
            core_seconds,
            sharding,
            solutions,
            distinct,
        })
    }
}

/// By Burnside's lemma. Past n = 20 under one solution in 100,000 is symmetric, which no estimate shows.
fn classes(board: &Board, solutions: Estimate) -> Result<Estimate> {
    let fixed = |turn: Turn| match board.size() {
        ..=20 => Counter::new().fixed_by(turn).count(board).map(|count| count.total() as f64),
        _ => Ok(0.0),
    };
    let (added, images) = (
        fixed(Turn::Half)? + 2.0 * fixed(Turn::Quarter)?,
        if board.size() < 2 { 4.0 } else { 8.0 },
    );
    let classes = |solutions: f64| (solutions + added) / images;
    Ok(Estimate {
        value: classes(solutions.value),
        interval: solutions.interval.map(|ends| ends.map(classes)),
    })
}

fn rough_count(count: f64) -> String {
    if count < 1e6 { format!("{count:.0}") } else { format!("{count:.3e}") }
}

/// `whole` says why an interval may have no width.
fn line(name: &str, estimate: Estimate, show: fn(f64) -> String, whole: &str) -> String {
    let interval = match estimate.interval {
        Some([low, high]) if low == high => whole.into(),
        Some([low, high]) if low > 0.0 => format!("{} to {}", show(low), show(high)),
        _ => "too few samples for an interval; raise --budget".into(),
    };
    format!("{name:<11} about {} ({interval})\n", show(estimate.value))
}

impl Report {
    fn is_whole(&self) -> bool {
        self.chunks_left == self.job.chunks()
    }

    /// What its hours are hours of.
    fn worker(&self) -> &'static str {
        if self.job.devices().is_empty() { "core" } else { "device" }
    }

    fn core_hours(&self) -> Estimate {
        self.core_seconds.scaled(1.0 / 3600.0)
    }

    fn fields(&self) -> Record {
        let Self { job, seconds, forecast, .. } = self;
        let count = if self.asked == Asked::Distinct { self.distinct } else { self.solutions };
        let digits = |count: f64| format!("{count:.0}");
        let mut fields = record! {
            "n": self.size, "engine": job.engine().to_string(), "kernel": job.kernel().to_string(),
            "threads": self.threads, "samples": forecast.samples, "seed": self.seed,
            "seconds": seconds.value, "seconds_interval": seconds.interval,
        };
        let (name, hours) = (format!("{}_hours", self.worker()), self.core_hours());
        fields.insert(name.clone(), hours.value.into());
        fields.insert(name + "_interval", hours.interval.map(Vec::from).into());
        fields.extend(record! {
            "estimated_count": count.map(|count| digits(count.value)),
            "estimated_count_interval": count.and_then(|count| Some(count.interval?.map(digits))),
            "peak_memory_bytes": forecast.peak_memory_bytes, "chunks": job.chunks(),
            "counted": self.asked.name(), "scheme": job.scheme().name(), "chunks_left": self.chunks_left,
            "memory_per_thread_bytes": job.memory_per_thread(),
        });
        fields.extend(device_fields(job));
        if let Some(Sharding { shards, cores, limit }) = self.sharding {
            fields.extend(record! { "shards": shards, "cores": cores, "time_limit_seconds": limit.as_secs_f64() });
        }
        fields
    }

    fn text(&self) -> String {
        let Self { size, job, forecast, .. } = self;
        let mut text = format!(
            "estimate for n = {size} ({}, {}, {}), from {}\n",
            job.engine(),
            runs_on(job),
            units::counted(self.threads, "thread"),
            units::counted(forecast.samples, "sample")
        );
        let whole = "every chunk was sampled";
        text += &line("run time", self.seconds, units::time, whole);
        text += &line(&format!("{}-hours", self.worker()), self.core_hours(), units::figure, whole);
        for (name, count) in [("solutions", self.solutions), ("distinct", self.distinct)] {
            text.extend(count.map(|it| line(name, it, rough_count, "a probe took every branch")));
        }
        if let Some(bytes) = forecast.peak_memory_bytes {
            text += &format!("memory      about {}\n", units::megabytes(bytes));
        }
        text += &format!("ledger      {}\n", units::counted(job.chunks(), "chunk"));
        if !self.is_whole() {
            text += &format!("to count    {}\n", units::counted(self.chunks_left, "chunk"));
        }
        if let Some(Sharding { shards: None, .. }) = self.sharding {
            text += "shards      no plan, since the samples are too few; raise --budget\n";
        }
        if let Some(Sharding { shards: Some(shards), cores, .. }) = self.sharding {
            let threads = if job.devices().is_empty() { cores } else { self.threads };
            let planned = job.memory_per_thread().saturating_mul(threads as u64);
            // A driver's own memory shows only in what was measured.
            let driver = forecast.peak_memory_bytes.filter(|_| !job.devices().is_empty());
            text += &format!(
                "shards      {shards}, each about {} on {}, with up to {}\n",
                units::time(self.core_seconds.value / (shards as f64 * cores as f64)),
                units::counted(cores, self.worker()),
                units::megabytes(planned.saturating_add(driver.unwrap_or(0)))
            );
        }
        text
    }
}

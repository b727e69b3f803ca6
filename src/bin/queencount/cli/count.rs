//! `queencount count`

use super::options::{Constraints, stored_file};
use super::progress::Watch;
use super::question::Question;
use super::report::{
    Asked, Format, Printer, count_fields, counted_device_fields, recounts, runs_on,
};
use super::signals::Signals;
use super::{note, print, warn};
use crate::oeis::published;
use crate::render::records::record;
use crate::render::units;
use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;
use queencount::ledger::{Request, Run, Shard};
use queencount::{Board, Control, Count, Job};
use rayon::ThreadPool;
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount count 8 --distinct
  queencount count 4..12 --format csv
  queencount count 8 --place b4,d5
  queencount count 13 --rules torus
  queencount count 22 --device gpu
  queencount count 26 --ledger part-7.ledger --shard 7/64")]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    /// Report wall time, CPU time and solutions a second, on stderr
    #[arg(long)]
    time: bool,
    /// Record each finished chunk in FILE, and resume from it if it exists
    #[arg(long, value_name = "FILE", value_parser = stored_file(), help_heading = "Long runs")]
    ledger: Option<PathBuf>,
    /// Count only shard I of K, from 1; `queencount merge` adds the shards up
    #[arg(long, value_name = "I/K", requires = "ledger", help_heading = "Long runs")]
    shard: Option<Shard>,
    /// Skip the chunks that these ledgers hold; --shard then cuts up what is left
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = "Long runs")]
    done: Vec<PathBuf>,
    #[command(flatten)]
    constraints: Constraints,
}

struct Stopwatch(Instant, ProcessTime);

impl Stopwatch {
    fn start() -> Self {
        Self(Instant::now(), ProcessTime::now())
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.format != Format::Bfile
                || self.question.asked() != Asked::Classes && self.shard.is_none(),
            "a b-file has one whole count a line: with --classes or --shard, choose another format"
        );
        let has_ledger = self.ledger.is_some() || !self.done.is_empty();
        let signals = has_ledger.then(Signals::catch).transpose()?;
        let mut boards = self.question.boards(&self.constraints)?;
        self.format.trim(self.question.asked(), &mut boards)?;
        let mut printer = Printer::new(self.format, boards.len() > 1);
        if let Some(signals) = signals {
            ensure!(boards.len() == 1, "a ledger holds one count: give one n");
            return match &self.ledger {
                Some(path) => self.run_with_ledger(&boards[0], path, signals, &mut printer),
                None => {
                    let unnamed = tempfile::NamedTempFile::new()?;
                    self.run_with_ledger(&boards[0], unnamed.path(), signals, &mut printer)
                }
            };
        }
        let mut pool: Option<ThreadPool> = None;
        let mut room_per_thread = 0;
        for board in &boards {
            let (stopwatch, control) = (Stopwatch::start(), Control::new());
            let job = self.question.job(board)?;
            if job.is_parallel() && job.memory_per_thread() > room_per_thread {
                pool = Some(self.question.threads.pool_for(&job)?);
                room_per_thread = job.memory_per_thread();
            }
            let (count, threads) = match pool.as_ref().filter(|_| job.is_parallel()) {
                None => (job.count(&control)?, 1),
                Some(pool) => {
                    let watch = Watch {
                        label: format!("n = {}", board.size()),
                        unsaved: true,
                        ..Watch::default()
                    };
                    (
                        watch.run(&control, || pool.install(|| job.count(&control)))?,
                        pool.current_num_threads(),
                    )
                }
            };
            self.report(board, (&job, &count), threads, &stopwatch, false, &mut printer)?;
        }
        Ok(())
    }

    fn report(
        &self,
        board: &Board,
        (job, count): (&Job, &Count),
        threads: usize,
        stopwatch: &Stopwatch,
        resumed: bool,
        printer: &mut Printer,
    ) -> Result<()> {
        let (wall, cpu) =
            (stopwatch.0.elapsed().as_secs_f64(), stopwatch.1.elapsed().as_secs_f64());
        published::check(board, self.question.fixed_by, count)?;
        let mut fields = count_fields(board, count, self.question.asked());
        let kernel = count.kernel();
        fields.extend(record! { "kernel": kernel.to_string(), "threads": threads });
        fields.extend(record! { "seconds": wall, "cpu_seconds": cpu });
        if self.ledger.is_some() || !self.done.is_empty() {
            fields.extend(record! { "resumed": resumed });
        }
        fields.extend(counted_device_fields(job));
        printer.print(&fields)?;
        if self.time {
            let rate = match resumed {
                false => format!("{} solutions/s", units::rate(count.total() as f64, wall)),
                true => "resumed".into(),
            };
            note(format_args!(
                "n = {}: {} wall, {} CPU, {rate} ({}, {}, {}){}",
                board.size(),
                units::time(wall),
                units::time(cpu),
                count.engine(),
                runs_on(job),
                units::counted(threads, "thread"),
                recounts(job),
            ));
        }
        Ok(())
    }

    fn run_with_ledger(
        &self,
        board: &Board,
        path: &Path,
        signals: Signals,
        printer: &mut Printer,
    ) -> Result<()> {
        let stopwatch = Stopwatch::start();
        let (counter, shard) = (self.question.counter(board)?, self.shard.unwrap_or(Shard::WHOLE));
        let mut run =
            Run::open(path, &Request::new(&counter, board).shard(shard).done(&self.done))?;
        run.warnings().iter().for_each(warn);
        self.question.note_an_idle_device(run.job());
        let pool = self.question.threads.pool_for(run.job())?;
        let all = run.chunks();
        let done = all - run.missing().len();
        let resumed = done > 0;
        if done < all {
            if resumed {
                note(format_args!("resuming: {done} of {all} chunks are done"));
            }
            let head_start = done as f64 / all as f64;
            let (label, unsaved) = (format!("n = {}", board.size()), self.ledger.is_none());
            let watch = Watch { label, head_start, unsaved, interrupted: signals.defer() };
            let control = Control::new();
            let warned = run.warnings().len();
            let completed = watch.run(&control, || pool.install(|| run.complete(&control)));
            run.warnings()[warned..].iter().for_each(warn);
            completed.with_context(|| {
                if unsaved {
                    return "stopped, and its chunks are not saved (--ledger FILE saves them)"
                        .into();
                }
                let (done, name) = (all - run.missing().len(), path.display());
                format!("stopped with {done} of {all} chunks in {name} (the same command resumes)")
            })?;
        }
        let Some(shard) = self.shard else {
            let count = run.count()?;
            return self.report(
                board,
                (run.job(), &count),
                pool.current_num_threads(),
                &stopwatch,
                resumed,
                printer,
            );
        };
        let seconds = stopwatch.0.elapsed().as_secs_f64();
        if self.time {
            let cpu = units::time(stopwatch.1.elapsed().as_secs_f64());
            note(format_args!(
                "shard {shard}: {} wall, {cpu} CPU{}",
                units::time(seconds),
                recounts(run.job())
            ));
        }
        if self.format == Format::Text {
            return print(format!("shard {shard} is done; `queencount merge` gives the total\n"));
        }
        let mut fields = record! {
            "n": board.size(), "shard": shard.to_string(), "chunks": all, "seconds": seconds,
            "resumed": resumed,
        };
        fields.extend(counted_device_fields(run.job()));
        printer.print(&fields)
    }
}

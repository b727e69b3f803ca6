//! The flags that say what to count and how, which `count` and `estimate` share.

use super::options::{Constraints, OnDevice, Threads, engine_parser, kernel_parser, turn_parser};
use super::report::Asked;
use super::{note, sizes};
use crate::files;
use anyhow::{Result, bail, ensure};
use queencount::{Board, Counter, Engine, Job, Kernel, Scheme, Turn};
use std::ops::RangeInclusive;

#[derive(clap::Args)]
pub struct Question {
    /// The size, or an inclusive range such as 4..12: up to 32, or 64 with queens or blocks
    #[arg(value_name = "N", value_parser = sizes::sizes, allow_negative_numbers = true)]
    sizes: Option<RangeInclusive<usize>>,
    /// Count turned and mirrored solutions as one
    #[arg(long)]
    distinct: bool,
    /// Print the total, the distinct count, and the classes of 2, 4 and 8 solutions
    #[arg(long)]
    classes: bool,
    /// Count only the solutions that this turn leaves unchanged, for n up to 64
    #[arg(long, value_name = "TURN", value_parser = turn_parser(), ignore_case = true)]
    #[arg(conflicts_with_all = ["distinct", "classes"])]
    pub fixed_by: Option<Turn>,
    /// The algorithm: split takes n up to 32, and backtrack takes constrained boards up to 64
    #[arg(long, default_value = "auto", value_parser = engine_parser(), ignore_case = true)]
    engine: Engine,
    /// How to cut the count into chunks, such as stars-1 or necklaces-1 [default: a ledger's own, or the fastest]
    #[arg(long, value_name = "NAME")]
    scheme: Option<String>,
    /// The instruction set
    #[arg(long, default_value = "auto", value_parser = kernel_parser(), ignore_case = true)]
    kernel: Kernel,
    #[command(flatten)]
    on: OnDevice,
    #[command(flatten)]
    pub threads: Threads,
    /// Use no symmetry to save work; the answer is the same
    #[arg(long)]
    no_symmetry: bool,
}

impl Question {
    pub fn asked(&self) -> Asked {
        Asked::by_flags(self.distinct, self.classes, self.fixed_by)
    }

    /// The boards to count. If one of a range would be refused, that comes before any result.
    pub fn boards(&self, constraints: &Constraints) -> Result<Vec<Board>> {
        let limit = if self.fixed_by.is_some() { Board::MAX_SIZE } else { Counter::MAX_EMPTY_SIZE };
        ensure!(
            self.fixed_by != Some(Turn::Quarter)
                || self.sizes.as_ref().is_none_or(|it| *it.end() <= limit),
            "a board has up to {limit} columns: `queencount oeis A033148 --min-n N` goes on to n = 67, with no ledger"
        );
        let boards = constraints.boards(self.sizes.as_ref(), limit)?;
        // A scheme may suit only some sizes. Otherwise the largest is the first to be refused.
        let doubtful = if self.scheme.is_some() { boards.len() } else { 1 };
        // A job also opens and tunes its devices, which is no part of any count's time.
        let is_needed = boards.len() > 1 || !self.on.device.is_cpu();
        for board in boards.iter().rev().take(doubtful).filter(|_| is_needed) {
            Job::new(&self.counter(board)?, board)?;
        }
        super::devices::note_left_out(&self.on.device);
        Ok(boards)
    }

    /// Says so if the CPU is to count a job with a ledger, though a device was chosen.
    pub fn note_an_idle_device(&self, job: &Job) {
        if !self.on.device.is_cpu() && job.devices().is_empty() {
            note(format_args!(
                "note: the CPU counts this job, since its scheme is {}; to use the device, give every shard --engine split",
                job.scheme()
            ));
        }
    }

    /// The job of a count without a ledger.
    pub fn job(&self, board: &Board) -> Result<Job> {
        Ok(self.counter(board)?.whole_job(board)?)
    }

    pub fn counter(&self, board: &Board) -> Result<Counter> {
        let counter = Counter::new()
            .engine(self.engine)
            .kernel(self.kernel)
            .device(self.on.device.clone())
            .symmetry(!self.no_symmetry)
            .distinct(self.distinct || self.classes);
        let counter = self.fixed_by.into_iter().fold(counter, Counter::fixed_by);
        let Some(name) = &self.scheme else { return Ok(counter) };
        let Ok(scheme) = name.parse() else {
            // With none that fits, the board is past the engine's limit, and the job says so.
            Job::new(&counter, board)?;
            let usable: Vec<&str> = counter.schemes(board).into_iter().map(Scheme::name).collect();
            bail!("{} is not a scheme: choose {}", files::excerpt(name), usable.join(" or "));
        };
        Ok(counter.scheme(scheme))
    }
}

//! `queencount list`

use super::options::{Constraints, Threads, random_seed};
use super::progress::Watch;
use super::{note, sizes};
use crate::render::solutions::{self, Format};
use anyhow::{Result, ensure};
use queencount::{Board, Control, Counter, Error, Job, Solution, memory};
use queencount::{random_solutions, solutions, solutions_from};
use std::io;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount list 8 --limit 3
  queencount list 8 --distinct --format svg > eight.svg
  queencount list 18 --skip 400000000 --limit 1
  queencount list 18 --sample 1000 --seed 1

Past about n = 40 the first line can take very long. `queencount solve` finds one solution at once.")]
pub struct Args {
    /// The size, up to 64
    #[arg(value_name = "N", value_parser = sizes::size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Print only the least of each class of turned and mirrored solutions
    #[arg(long)]
    distinct: bool,
    /// Stop after K solutions
    #[arg(long, value_name = "K", value_parser = sizes::amount, allow_negative_numbers = true)]
    limit: Option<usize>,
    /// Start at solution K, from 0, by counting those before it
    #[arg(long, value_name = "K", value_parser = sizes::rank, allow_negative_numbers = true)]
    skip: Option<u128>,
    /// Draw K solutions uniformly, with replacement, up to 10000000
    #[arg(long, value_name = "K", value_parser = sizes::amount, allow_negative_numbers = true)]
    #[arg(conflicts_with_all = ["distinct", "skip"])]
    sample: Option<usize>,
    /// Repeat an earlier sample [default: random]
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
    /// How to print each solution
    #[arg(long, value_enum, default_value = "rows", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    constraints: Constraints,
}

/// Past this size, solutions come slowly enough that each should be shown at once.
const SLOW: usize = 20;

impl Args {
    pub fn run(self) -> Result<()> {
        let board = self.constraints.board(self.size)?;
        if self.distinct && !board.is_empty() {
            return Err(Error::DistinctNeedsEmptyBoard.into());
        }
        ensure!(
            !self.distinct || board.rules().has_distinct_solutions(),
            "the rules {} have other symmetries than the board's eight: leave --distinct out",
            board.rules()
        );
        if board.size() > 40 && board.is_empty() && self.sample.is_none() {
            note(
                "note: the first line can take very long; `queencount solve` finds one solution at once",
            );
        }
        let counts = self.sample.is_some() || self.skip.is_some() && !self.distinct;
        let job = counts.then(|| Job::new(&Counter::new(), &board).ok()).flatten();
        let sample = memory::for_sample(board.size(), self.sample.unwrap_or(0));
        let each = job.map_or(16_000_000, |job| job.memory_per_thread());
        self.threads.pool_with(each, sample)?.install(|| {
            let found = self.solutions(&board)?.take(self.limit.unwrap_or(usize::MAX));
            let eager = board.size() > SLOW && self.sample.is_none();
            solutions::write(found, Some(&board), self.format, eager, io::stdout().lock())
        })
    }

    fn solutions(&self, board: &Board) -> Result<Box<dyn Iterator<Item = Solution>>> {
        let control = Control::new();
        let watch = Watch { label: "counting".into(), ..Watch::default() };
        if let Some(amount) = self.sample {
            let seed = self.seed.unwrap_or_else(random_seed);
            let drawn = watch.run(&control, || random_solutions(board, amount, seed, &control))?;
            if self.seed.is_none() {
                note(format_args!("note: --seed {seed} repeats this sample"));
            }
            return Ok(Box::new(drawn.into_iter()));
        }
        if self.distinct {
            // The mirror image of a solution that starts in the upper half sorts before it.
            let size = board.size() as u32;
            let may_be_least = move |solution: &Solution| {
                solution.rows().first().is_none_or(|&row| 2 * row < size)
            };
            let least = solutions(board).take_while(may_be_least).filter(Solution::is_canonical);
            return Ok(Box::new(
                least.skip(self.skip.unwrap_or(0).try_into().unwrap_or(usize::MAX)),
            ));
        }
        Ok(Box::new(match self.skip {
            Some(first) => watch.run(&control, || solutions_from(board, first, &control))?,
            None => solutions(board),
        }))
    }
}

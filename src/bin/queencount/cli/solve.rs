//! `queencount solve`

use super::options::{Constraints, Threads};
use super::progress::spinner;
use super::sizes;
use crate::failure::fail_check;
use crate::render::solutions::{self, Format};
use anyhow::Result;
use queencount::{Control, Rules, Solution, memory, solve, solve_from_seed};
use std::io;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  queencount solve 1000000
  queencount solve 100000 --seed 7
  queencount solve 8 --place b4 --format board

It exits 1 if there is no solution.")]
pub struct Args {
    /// The size: up to 10000000, or 64 with queens, blocks or other rules
    #[arg(value_name = "N", value_parser = sizes::size, allow_negative_numbers = true)]
    size: Option<usize>,
    /// Find a solution that varies with the seed; it is not uniform, as `list --sample` is
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How to print the solution
    #[arg(long, value_enum, default_value = "rows", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    constraints: Constraints,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let is_classic = self.constraints.is_none() && self.constraints.rules == Rules::Queens;
        let of_empty_board = |size: usize| match self.seed {
            Some(seed) => Solution::from_seed(size, seed),
            None => Solution::construct(size),
        };
        let (solution, board) = if let Some(size) = self.size.filter(|_| is_classic) {
            self.format.check_size(size)?;
            if size <= Solution::MAX_SIZE {
                memory::threads_that_fit(1, 0, memory::for_solution(size))?;
            }
            (of_empty_board(size)?, None)
        } else {
            let board = self.constraints.board(self.size)?;
            let _spinner = spinner("searching");
            let solution = self.threads.pool()?.install(|| match self.seed {
                _ if board.is_empty() && board.rules() == Rules::Queens => {
                    of_empty_board(board.size())
                }
                Some(seed) => solve_from_seed(&board, seed, &Control::new()),
                None => Ok(solve(&board)),
            })?;
            (solution, Some(board))
        };
        let Some(solution) = solution else { fail_check!("this board has no solution") };
        solutions::write(
            std::iter::once(solution),
            board.as_ref(),
            self.format,
            false,
            io::stdout().lock(),
        )
    }
}

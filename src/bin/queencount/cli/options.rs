//! The flags that mean the same in several subcommands.

use super::{sizes, warn};
use crate::files;
use crate::input::board;
use crate::timing::cores;
use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use queencount::{Board, Device, Engine, Job, Kernel, Rules, Square, Turn, memory};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

/// Parses a value by the name that it prints.
fn by_name<T>(values: impl Iterator<Item = T>) -> impl TypedValueParser<Value = T>
where
    T: Display + FromStr<Err = queencount::Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(values.map(|value| value.to_string())).try_map(|name| name.parse())
}

pub fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    by_name(Engine::all())
}

pub fn kernel_parser() -> impl TypedValueParser<Value = Kernel> {
    by_name(Kernel::all())
}

pub fn rules_parser() -> impl TypedValueParser<Value = Rules> {
    by_name(Rules::all())
}

pub fn turn_parser() -> impl TypedValueParser<Value = Turn> {
    by_name(Turn::all())
}

/// A file to keep. Elsewhere `-` is stdin, so here it would surprise as a name.
pub fn stored_file() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.as_os_str() == "-" {
        true => Err("name a file: this one cannot be stdin or stdout"),
        false => Ok(path),
    })
}

/// A seed that a user can type again, and that JSON holds exactly.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(()) % 1_000_000_000
}

#[derive(clap::Args)]
pub struct OnDevice {
    /// What counts: cpu, gpu for every GPU, or numbers from `queencount devices`, such as 0,1
    #[arg(long, default_value = "cpu")]
    pub device: Device,
}

#[derive(clap::Args, Default)]
pub struct Threads {
    /// Threads to use [default: all, honoring RAYON_NUM_THREADS and CPU quotas]
    #[arg(long, value_name = "T", value_parser = sizes::threads, allow_negative_numbers = true)]
    pub threads: Option<usize>,
}

impl Threads {
    pub fn wanted(&self) -> Result<usize> {
        let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
        let threads = self.threads.or(asked.filter(|&asked| asked > 0)).unwrap_or_else(cores);
        let limit = sizes::MAX_THREADS;
        ensure!(threads <= limit, "RAYON_NUM_THREADS is over {limit}: lower it");
        Ok(threads)
    }

    /// For searches that need next to no memory.
    pub fn pool(&self) -> Result<ThreadPool> {
        self.pool_with(2_000_000, 0)
    }

    pub fn pool_for(&self, job: &Job) -> Result<ThreadPool> {
        self.pool_with(job.memory_per_thread(), 0)
    }

    /// As many of the threads as have room, if each needs so many bytes and they share so many more.
    pub fn pool_with(&self, each: u64, shared: u64) -> Result<ThreadPool> {
        let (threads, shortage) = memory::threads_that_fit(self.wanted()?, each, shared)?;
        shortage.inspect(|shortage| warn(shortage));
        start_threads(threads)
    }
}

pub fn start_threads(threads: usize) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    pool.context("cannot start the threads: ask for fewer with --threads")
}

// What is on the board. A doc comment here would replace the summary of each command.
#[derive(clap::Args)]
#[command(next_help_heading = "Board")]
pub struct Constraints {
    /// How the pieces attack
    #[arg(long, default_value = "queens", value_parser = rules_parser(), ignore_case = true)]
    pub rules: Rules,
    /// Read a grid of . (open), Q (a queen) and x (blocked), a CSV or a CSPLib file; - is stdin
    #[arg(long, value_name = "FILE")]
    pub board: Option<PathBuf>,
    /// Read the board file in this layout [default: whichever fits]
    #[arg(
        long,
        value_name = "NAME",
        requires = "board",
        ignore_case = true,
        hide_short_help = true
    )]
    #[arg(value_parser = PossibleValuesParser::new(board::LAYOUTS.iter().map(|layout| layout.name)))]
    board_layout: Option<String>,
    /// Place queens, such as b4,d5
    #[arg(long, value_name = "SQUARES", value_parser = squares)]
    place: Vec<Vec<Square>>,
    /// Block squares, such as a1,h8
    #[arg(long, value_name = "SQUARES", value_parser = squares)]
    block: Vec<Vec<Square>>,
}

fn squares(text: &str) -> Result<Vec<Square>, queencount::Error> {
    text.split([',', ';', ' ']).filter(|name| !name.is_empty()).map(str::parse).collect()
}

impl Constraints {
    pub fn is_none(&self) -> bool {
        self.board.is_none() && self.place.is_empty() && self.block.is_empty()
    }

    pub fn board(&self, size: Option<usize>) -> Result<Board> {
        let mut board = match (&self.board, size) {
            (Some(path), _) => {
                let text = files::read_text(path, "a board", 1)?;
                board::read(&text, self.rules, self.board_layout.as_deref())
                    .with_context(|| files::name(path))?
            }
            (None, Some(size)) => Board::with_rules(size, self.rules)?,
            (None, None) => bail!("give the board's size, such as 8, or --board FILE"),
        };
        let own = board.size();
        ensure!(
            size.is_none_or(|size| size == own),
            "the board file is {own} by {own}: leave n out"
        );
        for &square in self.place.iter().flatten() {
            board.place(square)?;
        }
        for &square in self.block.iter().flatten() {
            board.block(square)?;
        }
        Ok(board)
    }

    /// The boards to count. `limit` is the largest empty one.
    pub fn boards(
        &self,
        sizes: Option<&RangeInclusive<usize>>,
        limit: usize,
    ) -> Result<Vec<Board>> {
        let Some(sizes) = sizes else { return Ok(vec![self.board(None)?]) };
        let last = *sizes.end();
        ensure!(
            last <= limit || !self.is_none(),
            "n = {last} is too large: counting an empty board takes n up to {limit}"
        );
        ensure!(
            self.board.is_none() || *sizes.start() == last,
            "a board file has one size: leave the range out"
        );
        sizes.clone().map(|size| self.board(Some(size))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fuzz;

    #[test]
    fn fuzzed_squares_that_read_print_back() {
        fuzz::mutations(&["b4,d5", "aa27 Z26"], |text| {
            for square in squares(text).unwrap_or_default() {
                assert_eq!(square.to_string().parse(), Ok(square));
                assert!(
                    Board::new(8).unwrap().place(square).is_ok()
                        || square.row().max(square.column()) > 7
                );
            }
        });
    }
}

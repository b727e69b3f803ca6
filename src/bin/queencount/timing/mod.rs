//! Timing whole processes, comparing timings, scoring a machine, and estimating a long count.

pub mod answer;
pub mod case;
pub mod comparison;
pub mod estimate;
pub mod export;
pub mod file;
mod frozen {
    pub mod reference;
}
pub mod history;
pub mod ladder;
pub mod load;
pub mod measure;
pub mod pairing;
pub mod plots;
pub mod process;
mod program;
mod schedule;
pub mod score;
pub mod statistics;

pub use program::Program;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

//! Timing whole processes, comparing timings, and estimating a long count.

mod answer;
pub mod case;
pub mod estimate;
pub mod export;
pub mod file;
pub mod load;
pub mod measure;
pub mod pairing;
pub mod plots;
mod process;
mod rival;
pub mod statistics;

pub use rival::Rival;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

//! The library, through its public API.

mod bands;
mod boards;
mod counts;
mod explore;
mod hard_boards;
mod jobs;
mod oracle;
mod rules;
mod solutions;

use queencount::{Counter, Engine, Kernel};
use std::time::Duration;

/// How long a test waits for another thread before it fails.
const PATIENCE: Duration = Duration::from_secs(120);

/// A counter for each engine, kernel and symmetry setting.
fn every_counter() -> Vec<Counter> {
    let mut counters = Vec::new();
    for kernel in Kernel::available() {
        for engine in [Engine::Split, Engine::Backtrack] {
            let counter = Counter::new().engine(engine).kernel(kernel);
            counters.extend([counter.clone().symmetry(false), counter]);
        }
    }
    counters
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

//! A machine's score: how fast it repeats a fixed set of chunks.

use crate::failure::fail_check;
use anyhow::Result;
use queencount::{Board, Control, Counter, Error, Job};
use rayon::ThreadPool;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Other chunks would need another name.
pub const WORKLOAD: &str = "necklaces-22-1";
pub const UNIT: &str = "million solutions a second";

/// Evenly spaced chunks of n = 22, each with the value that it must have, in thirds.
const CHUNKS: [(usize, u64); 12] = [
    (21, 15220838364),
    (65, 20103348336),
    (109, 27039374556),
    (153, 31646237016),
    (197, 30142922724),
    (241, 36142416108),
    (285, 39014090052),
    (329, 741844488),
    (373, 1308977172),
    (417, 1272292056),
    (461, 1983173976),
    (505, 756132),
];

pub fn job(counter: Counter) -> Result<Job> {
    Ok(Job::new(&counter.scheme("necklaces-1".parse()?), &Board::new(22)?)?)
}

/// Each thread takes one chunk after another, until the time is up and each has been timed.
///
/// The chunks differ in length, so the score comes from each one's mean time. Chunks that the end
/// cuts short do not count.
pub fn measure(job: &Job, pool: &ThreadPool, budget: Duration) -> Result<f64> {
    let (start, next, control) = (Instant::now(), AtomicUsize::new(0), Control::new());
    let times = Mutex::new([(0.0, 0.0); CHUNKS.len()]);
    let repeat = || -> Result<()> {
        loop {
            let (place, begun) = (next.fetch_add(1, Relaxed) % CHUNKS.len(), Instant::now());
            let (chunk, thirds) = CHUNKS[place];
            let value = match job.count_chunk(chunk, &control) {
                Err(Error::Cancelled) => return Ok(()),
                subtotal => format!("{:#}", subtotal?),
            };
            if !value.split(' ').any(|field| field == format!("thirds={thirds}")) {
                fail_check!(
                    "chunk {chunk} of n = 22 came out as {value}, not thirds={thirds}: do not trust this machine's counts"
                );
            }
            let mut times = times.lock().expect("no thread panics");
            times[place] = (times[place].0 + begun.elapsed().as_secs_f64(), times[place].1 + 1.0);
            if start.elapsed() >= budget && times.iter().all(|&(_, runs)| runs > 0.0) {
                return Ok(());
            }
        }
    };
    let outcomes = pool.broadcast(|_| (repeat(), control.cancel()).0);
    outcomes.into_iter().collect::<Result<()>>()?;
    let seconds: f64 = times.into_inner()?.iter().map(|(seconds, runs)| seconds / runs).sum();
    let solutions: f64 = CHUNKS.iter().map(|&(_, thirds)| thirds as f64 / 3.0).sum();
    Ok(pool.current_num_threads() as f64 * solutions / seconds / 1e6)
}

/// The first core's caches, such as `L1d 48 KiB`, as Linux lists them.
pub fn caches() -> Vec<String> {
    let cache = |number: usize| {
        let read = |name: &str| {
            std::fs::read_to_string(format!(
                "/sys/devices/system/cpu/cpu0/cache/index{number}/{name}"
            ))
            .ok()
        };
        let kind = match read("type")?.trim() {
            "Data" => "d",
            "Instruction" => "i",
            _ => "",
        };
        Some(format!(
            "L{}{kind} {}",
            read("level")?.trim(),
            read("size")?.trim().replace('K', " KiB")
        ))
    };
    (0..).map_while(cache).collect()
}

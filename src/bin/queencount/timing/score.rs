//! A machine's score: how fast it repeats a fixed set of chunks.

use super::case::{Case, Problem, Settings};
use super::statistics::{Estimate, median};
use crate::failure::fail_check;
use anyhow::Result;
use queencount::{Board, Control, Counter, DeviceInfo, Error, Job};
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
/// The chunks differ in length, so a sample is a whole round of them: the sum of each one's k-th time,
/// over the threads. Rounds that the end cuts short do not count.
pub fn measure(job: &Job, pool: &ThreadPool, budget: Duration) -> Result<Case> {
    let (start, next, control) = (Instant::now(), AtomicUsize::new(0), Control::new());
    let times = Mutex::new(CHUNKS.map(|_| Vec::new()));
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
            times[place].push(begun.elapsed().as_secs_f64());
            if start.elapsed() >= budget && times.iter().all(|own| !own.is_empty()) {
                return Ok(());
            }
        }
    };
    let outcomes = pool.broadcast(|_| (repeat(), control.cancel()).0);
    outcomes.into_iter().collect::<Result<()>>()?;
    let (times, threads) = (times.into_inner()?, pool.current_num_threads());
    let round = |round: usize| times.iter().map(|own| own.get(round)).sum::<Option<f64>>();
    let (device, driver) = DeviceInfo::names(job.devices()).unzip();
    let (engine, kernel) = (Some(job.engine().to_string()), Some(job.kernel().to_string()));
    let problem = Problem {
        n: 22,
        board: None,
        distinct: false,
        rules: None,
        workload: Some(WORKLOAD.into()),
    };
    let settings = Settings {
        engine,
        kernel,
        threads: Some(threads),
        symmetry: true,
        device,
        driver,
        subject: None,
    };
    let wall_seconds = (0..).map_while(round).map(|seconds| seconds / threads as f64).collect();
    Ok(Case { count: solutions().to_string(), wall_seconds, ..Case::new(problem, settings) })
}

fn solutions() -> u64 {
    CHUNKS.iter().map(|&(_, thirds)| thirds / 3).sum()
}

/// The score of the median round, with a 95% interval if there are enough rounds.
pub fn of(case: &Case) -> Estimate {
    median(&Vec::from_iter(
        case.wall_seconds.iter().map(|seconds| solutions() as f64 / seconds / 1e6),
    ))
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

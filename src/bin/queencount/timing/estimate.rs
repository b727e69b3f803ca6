//! Estimating a count's time and memory from random samples of its real work.

use super::statistics::{Estimate, skewed_mean};
use queencount::{Error, Job, Random, Sample};
use rayon::ThreadPool;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Whole chunks are sampled if this many fit the budget. Otherwise pieces of them are.
const ENOUGH_CHUNKS: f64 = 60.0;
const PILOT_SAMPLES: usize = 30;
const MAX_SAMPLES: usize = 1_000_000;
/// A plan of shards rests on at least so many samples, unless every chunk was one.
const SAMPLES_TO_PLAN: usize = 20;
/// How much longer than the mean the slowest shard may take.
const UNEVEN_SHARDS: f64 = 1.25;

pub struct Forecast {
    pub samples: usize,
    /// The time summed over all threads, or over all devices.
    pub core_seconds: Estimate,
    pub peak_memory_bytes: Option<u64>,
}

impl Forecast {
    /// Whether it is sure enough to plan shards by.
    pub fn can_plan(&self) -> bool {
        let is_sure = |[low, high]: [f64; 2]| {
            low == high || self.samples >= SAMPLES_TO_PLAN && high <= 3.0 * self.core_seconds.value
        };
        self.core_seconds.interval.is_some_and(is_sure)
    }
}

/// Takes the numbered samples on every thread, as a real count would load the machine, until the
/// time is up. Each one that starts is finished.
fn collect<T: Send>(
    pool: &ThreadPool,
    numbers: Range<usize>,
    end: Instant,
    take: impl Fn(usize) -> T + Sync,
) -> Vec<(usize, T)> {
    let next = AtomicUsize::new(numbers.start);
    let claim =
        || (next.load(Relaxed) == 0 || Instant::now() < end).then(|| next.fetch_add(1, Relaxed));
    let per_thread = pool.broadcast(|_| {
        let own = std::iter::from_fn(claim).take_while(|&number| number < numbers.end);
        own.map(|number| (number, take(number))).collect::<Vec<_>>()
    });
    per_thread.into_iter().flatten().collect()
}

/// Runs `work`, and notes the most memory that this process holds meanwhile.
fn with_peak_memory<T>(work: impl FnOnce() -> T) -> (T, Option<u64>) {
    let done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let watcher = scope.spawn(|| {
            let (pid, mut system, mut peak) =
                (sysinfo::get_current_pid().ok()?, System::new(), None);
            while peak.is_none() || !done.load(Relaxed) {
                let memory = ProcessRefreshKind::nothing().with_memory();
                system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory);
                peak = peak.max(Some(system.process(pid)?.memory()));
                std::thread::sleep(Duration::from_millis(50));
            }
            peak
        });
        let output = work();
        done.store(true, Relaxed);
        (output, watcher.join().ok().flatten())
    })
}

/// Every chunk once, from a random start. Costs change slowly along the chunks, so a stride near
/// the golden section spreads any run of these over all costs.
fn spread_out(chunks: &[usize], random: &mut Random) -> Vec<usize> {
    let count = chunks.len();
    let is_coprime = |&stride: &usize| {
        let (mut larger, mut smaller) = (count, stride);
        while smaller > 0 {
            (larger, smaller) = (smaller, larger % smaller);
        }
        larger == 1
    };
    let stride = ((0.618_034 * count as f64).round() as usize..).find(is_coprime).unwrap_or(1);
    let places = std::iter::successors(Some(random.below(count)), |at| Some((at + stride) % count));
    places.take(count).map(|place| chunks[place]).collect()
}

/// The samples in the order of their chunks, and the share of the chunks that were counted whole.
///
/// A short pilot of pieces tells how long a chunk takes. What its samples show never decides
/// whether they are kept.
fn sample(
    job: &Job,
    chunks: &[usize],
    pool: &ThreadPool,
    budget: Duration,
    seed: u64,
) -> Result<(Vec<Sample>, f64), Error> {
    let start = Instant::now();
    if chunks.is_empty() {
        return Ok((vec![Sample::default()], 1.0));
    }
    let mut random = Random::new(seed);
    let order = spread_out(chunks, &mut random);
    let chunk = |number: usize| order[number % order.len()];
    let first_seed = random.draw();
    let failure = OnceLock::new();
    let take = |number, seed| {
        let sample = failure.get().is_none().then(|| job.sample(chunk(number), seed));
        sample.and_then(|it| it.map_err(|error| failure.set(error)).ok()).unwrap_or_default()
    };
    let piece = |number: usize| take(number, Some(first_seed.wrapping_add(number as u64)));

    let mut samples = collect(pool, 0..PILOT_SAMPLES.min(chunks.len()), start + budget / 10, piece);
    let next = samples.len();
    let chunk_seconds = samples.iter().map(|(_, sample)| sample.seconds).sum::<f64>()
        / (next * job.chunks()) as f64;
    let core_seconds = budget.as_secs_f64() * pool.current_num_threads() as f64;
    let mut whole_share = 0.0;
    if chunk_seconds * ENOUGH_CHUNKS.min(chunks.len() as f64) > core_seconds {
        // A long piece is likelier to be the one under way when time is up, so that one would
        // raise a mean of few. Those that end in time are a fair sample.
        let in_time = |number| Some(piece(number)).filter(|_| start.elapsed() <= budget);
        let pieces = collect(pool, next..MAX_SAMPLES, start + budget, in_time);
        samples.extend(pieces.into_iter().filter_map(|(number, sample)| Some((number, sample?))));
        // Each thread's first piece paid for memory that a count gets from the system only once.
        let threads = pool.current_num_threads();
        if samples.len() >= 2 * threads {
            samples.retain(|&(number, _)| number >= threads);
        }
    } else {
        let whole = collect(pool, next..next + chunks.len(), start + budget, |at| take(at, None));
        whole_share = whole.len() as f64 / chunks.len() as f64;
        samples.retain(|&(number, _)| number + chunks.len() >= next + whole.len());
        samples.extend(whole);
    }
    samples.sort_by_key(|&(number, _)| chunk(number));
    let samples = samples.into_iter().map(|(_, sample)| sample).collect();
    failure.into_inner().map_or(Ok((samples, whole_share)), Err)
}

/// Estimates the time of some of a job's chunks.
pub fn forecast(
    job: &Job,
    chunks: &[usize],
    pool: &ThreadPool,
    budget: Duration,
    seed: u64,
) -> Result<Forecast, Error> {
    let (sampled, peak_memory_bytes) = with_peak_memory(|| sample(job, chunks, pool, budget, seed));
    let (samples, whole_share) = sampled?;
    // A sample stands for the whole job.
    let part = chunks.len() as f64 / job.chunks().max(1) as f64;
    let seconds = Vec::from_iter(samples.iter().map(|sample| sample.seconds));
    Ok(Forecast {
        samples: if chunks.is_empty() { 0 } else { samples.len() },
        core_seconds: skewed_mean(&seconds, whole_share).scaled(part),
        peak_memory_bytes,
    })
}

/// The fewest shards that should each end within the limit, even at the top of the interval.
pub fn shards_needed(core_seconds: Estimate, cores: usize, limit: Duration) -> usize {
    let most = core_seconds.interval.map_or(core_seconds.value, |[_, high]| high);
    let jobs = most / (cores as f64 * limit.as_secs_f64());
    if jobs <= 1.0 { 1 } else { (UNEVEN_SHARDS * jobs).ceil() as usize }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_has_each_chunk_once_and_any_ten_reach_each_quarter() {
        for count in [1, 2, 63, 290, 1000, 1024] {
            let chunks = Vec::from_iter(0..count);
            let mut order = spread_out(&chunks, &mut Random::new(1));
            let reaches =
                |ten: &[usize], quarter| ten.iter().any(|chunk| 4 * chunk / count == quarter);
            assert!(order.windows(10).all(|ten| (0..4).all(|quarter| reaches(ten, quarter))));
            order.sort_unstable();
            assert_eq!(order, chunks);
        }
    }

    #[test]
    fn shards_leave_room_for_the_interval_and_for_unevenness() {
        let hours = Estimate { value: 700.0, interval: Some([600.0, 800.0]) }.scaled(3600.0);
        let limit = Duration::from_secs(10 * 3600);
        assert_eq!([8, 80].map(|cores| shards_needed(hours, cores, limit)), [13, 1]);
    }
}

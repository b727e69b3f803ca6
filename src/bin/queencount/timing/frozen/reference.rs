//! A fixed piece of work, whose time shows how fast the machine was during a run.
//!
//! Saved timings hold those times, so the work must never change.

use std::hint::black_box;
use std::time::Instant;

fn completions(free: u32, rising: u32, falling: u32) -> u64 {
    let (mut open, mut found) = (free & !(rising | falling), u64::from(free == 0));
    while open != 0 {
        let queen = open & open.wrapping_neg();
        open ^= queen;
        found += completions(free ^ queen, (rising | queen) << 1, (falling | queen) >> 1);
    }
    found
}

/// The wall time in which each of so many threads counts n = 12 three times. That is long enough
/// to be interrupted, as a real run is on a busy machine.
pub fn seconds(threads: usize) -> f64 {
    let work = || (0..3).for_each(|_| _ = black_box(completions(black_box(0xfff), 0, 0)));
    let start = Instant::now();
    std::thread::scope(|scope| {
        (1..threads.min(crate::timing::cores())).for_each(|_| _ = scope.spawn(work));
        work();
    });
    start.elapsed().as_secs_f64()
}

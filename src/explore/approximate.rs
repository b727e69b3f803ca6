//! An unbiased estimate of a count, with its interval.

use crate::backtrack::Prober;
use crate::board::Residue;
use crate::{Board, Control, Error, Random};
use rayon::prelude::*;
use std::time::{Duration, Instant};

/// An interval needs as much evidence as this many probes with equal results would give. Uneven
/// results need the most, since their variance shows only late.
const ENOUGH: [f64; 2] = [50.0, 200.0];
/// Results are uneven if each is worth less than this share of such a probe.
const EVEN: f64 = 0.8;
/// Solutions that probes rarely hit leave an estimate too low, with nothing to show for it. So a
/// higher total is refuted only past the worth of so many more probes, and so many more solutions.
const UNSEEN_PROBES: f64 = 100.0;
const UNSEEN_SOLUTIONS: f64 = 10.0;
/// The probes between two looks at the clock: at first, and at most for each thread.
const FIRST_BATCH: u64 = 64;
const BATCH_PER_THREAD: u64 = 64;

/// How long [`approximate`] goes on, unless the first probe searches the whole board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// About this long, and for at least 64 probes.
    Time(Duration),
    /// For so many probes. On one machine, a seed then gives one result on any number of threads.
    Probes(u64),
}

/// An estimate of a count. It is never a proof.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Approximation {
    probes: u64,
    successes: u64,
    /// The sums of the probes' results, and of their squares.
    sums: [f64; 2],
    /// Whether a probe left nothing to chance.
    is_whole: bool,
}

impl Approximation {
    /// The mean of the probes, unless chance may be why none of them found a solution.
    pub fn estimate(&self) -> Option<f64> {
        (self.successes > 0 || self.is_whole).then(|| self.sums[0] / self.probes as f64)
    }

    /// Its 95% interval, unless too few probes found solutions, or a few found nearly all.
    pub fn interval(&self) -> Option<[f64; 2]> {
        self.within(1.96)
    }

    /// The 99.9% interval, for checking a total.
    pub fn wide_interval(&self) -> Option<[f64; 2]> {
        self.within(3.291)
    }

    /// Whether a total agrees with it, or `None` if the probes hit too few solutions to tell.
    pub fn allows(&self, total: f64) -> Option<bool> {
        let ([low, high], [sum, squares]) = (self.wide_interval()?, self.sums);
        let most = high * (1.0 + UNSEEN_PROBES * squares / (sum * sum)) + UNSEEN_SOLUTIONS;
        let is_doubtful = !self.is_whole && high < total && total <= most;
        (!is_doubtful).then_some((low..=high).contains(&total))
    }

    /// The independent random searches that it rests on.
    pub fn probes(&self) -> u64 {
        self.probes
    }

    /// Those of them that found a solution.
    pub fn successes(&self) -> u64 {
        self.successes
    }

    /// `deviations` is the normal distribution's quantile.
    fn within(&self, deviations: f64) -> Option<[f64; 2]> {
        let (mean, [sum, squares]) = (self.estimate()?, self.sums);
        if self.is_whole {
            return Some([mean; 2]);
        }
        let (probes, evidence) = (self.probes as f64, sum * sum / squares);
        // What no probe has met may still be worth about one of them.
        let variance = (1.0 / evidence - 1.0 / probes).max(0.0) + (1.0 / probes).powi(2);
        // The first term of Student's correction. The results skew high, so it applies to their logarithm.
        let reach =
            deviations * (1.0 + (deviations.powi(2) + 1.0) / (4.0 * evidence)) * variance.sqrt();
        (evidence >= ENOUGH[usize::from(evidence < EVEN * probes)])
            .then(|| [mean / reach.exp(), mean * reach.exp()])
    }
}

/// Estimates the solutions of any board by random searches, on the caller's rayon pool.
///
/// It shares nothing with the color split, so it is a cheap check of a long count.
///
/// ```
/// use queencount::{Board, Control, Effort, approximate};
///
/// let found = approximate(&Board::new(20)?, Effort::Probes(200), 1, &Control::new())?;
/// let [low, high] = found.wide_interval().unwrap();
/// assert!(low < 39029188884.0 && 39029188884.0 < high && high < 1.1 * low);
/// # Ok::<(), queencount::Error>(())
/// ```
/// # Errors
/// If it is cancelled.
pub fn approximate(
    board: &Board,
    effort: Effort,
    seed: u64,
    control: &Control,
) -> Result<Approximation, Error> {
    let (start, prober) = (Instant::now(), Prober::new(&Residue::of(board)));
    let (mut found, mut seeds) = (Approximation::default(), Random::new(seed));
    loop {
        let (probes, elapsed) = (found.probes as f64, start.elapsed().as_secs_f64());
        let (done, left) = match effort {
            Effort::Probes(all) => (probes / all as f64, all - found.probes),
            Effort::Time(_) if found.probes == 0 => (0.0, FIRST_BATCH),
            Effort::Time(all) => {
                (elapsed / all.as_secs_f64(), (probes * (all.as_secs_f64() / elapsed - 1.0)) as u64)
            }
        };
        let is_over = left == 0 || found.is_whole;
        control.set_progress(if is_over { 1.0 } else { done });
        control.unless_cancelled(())?;
        if is_over {
            return Ok(found);
        }
        let batch = left.min(BATCH_PER_THREAD * rayon::current_num_threads() as u64);
        let seeds = Vec::from_iter((0..batch).map(|_| seeds.draw()));
        let results: Vec<_> =
            seeds.into_par_iter().with_max_len(1).map(|seed| prober.probe(seed)).collect();
        for probed in results {
            found.probes += 1;
            found.successes += u64::from(probed.solutions > 0.0);
            found.sums =
                [found.sums[0] + probed.solutions, found.sums[1] + probed.solutions.powi(2)];
            if probed.is_whole {
                found.is_whole = true;
                break;
            }
        }
    }
}

//! Following one random path down the pieces of a count, and scaling what lies there.

use super::lock;
use crate::Random;
use cpu_time::ThreadTime;
use std::sync::Mutex;
use std::time::Duration;

pub(crate) struct Sampler(Mutex<State>);

struct State {
    random: Random,
    /// How many pieces the one at hand stands for.
    scale: f64,
    /// The time that the pieces not taken would have cost.
    skipped_seconds: f64,
    /// The processor time of the thread, when it started.
    start: Duration,
}

impl Sampler {
    pub fn new(seed: u64) -> Self {
        let (random, start) = (Random::new(seed), ThreadTime::now().as_duration());
        Self(Mutex::new(State { random, scale: 1.0, skipped_seconds: 0.0, start }))
    }

    pub fn skipped_seconds(&self) -> f64 {
        lock(&self.0).skipped_seconds
    }

    pub(super) fn choose(&self, pieces: usize) -> usize {
        lock(&self.0).random.below(pieces)
    }

    /// Runs one of the pieces, and lets it stand for all.
    pub(super) fn sum(&self, pieces: usize, run: impl Fn(usize) -> u128) -> u128 {
        self.stand_for(pieces, &[self.choose(pieces)], run)
    }

    /// The first piece pays for buffers and cold caches, so it stands for itself alone. A few
    /// more stand for the rest: enough to last half as long as the set-up did.
    pub(super) fn sum_warming(&self, pieces: usize, run: impl Fn(usize) -> u128) -> u128 {
        let mut order = Vec::from_iter(0..pieces);
        let mut state = lock(&self.0);
        state.random.shuffle(&mut order);
        let set_up = ThreadTime::now().as_duration() - state.start;
        drop(state);

        let start = ThreadTime::now();
        let first = run(order[0]);
        let rest = &order[1..];
        if rest.is_empty() {
            return first;
        }
        let more = (set_up.div_duration_f64(2 * start.elapsed()) as usize).clamp(1, rest.len());
        first.saturating_add(self.stand_for(rest.len(), &rest[..more], run))
    }

    /// Runs the chosen pieces, and scales their time and value up to `pieces`.
    fn stand_for(&self, pieces: usize, chosen: &[usize], run: impl Fn(usize) -> u128) -> u128 {
        let factor = pieces as f64 / chosen.len() as f64;
        let outer_scale = lock(&self.0).scale;
        lock(&self.0).scale = outer_scale * factor;

        let start = ThreadTime::now();
        let value = chosen.iter().map(|&index| run(index)).fold(0, u128::saturating_add);
        let seconds = start.elapsed().as_secs_f64();

        let mut state = lock(&self.0);
        state.scale = outer_scale;
        state.skipped_seconds += outer_scale * (factor - 1.0) * seconds;
        value.saturating_mul(pieces as u128) / chosen.len() as u128
    }
}

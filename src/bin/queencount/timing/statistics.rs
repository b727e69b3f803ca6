//! Intervals and verdicts. `docs/benchmarking.md` explains the methods.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};
use std::fmt;

/// The chance, over a whole run, that some interval misses its true value.
pub const ERROR_RATE: f64 = 0.05;
/// Fewer samples than this give no interval.
const MIN_SAMPLES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    pub fn scaled(self, factor: f64) -> Self {
        let interval = self.interval.map(|ends| ends.map(|end| end * factor));
        Self { value: self.value * factor, interval }
    }
}

fn sorted(samples: &[f64]) -> Vec<f64> {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

fn moment(samples: &[f64], power: i32) -> f64 {
    let mean = mean(samples);
    samples.iter().map(|sample| (sample - mean).powi(power)).sum()
}

fn t_quantile(error_rate: f64, freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom)
        .map_or(f64::INFINITY, |t| t.inverse_cdf(1.0 - error_rate / 2.0))
}

/// The median of at least one sample, with a 95% interval from order statistics.
pub fn median(samples: &[f64]) -> Estimate {
    let (sorted, count) = (sorted(samples), samples.len());
    let below = Binomial::new(0.5, count as u64).expect("a half is a probability");
    let rank = (0..count).take_while(|&rank| below.cdf(rank as u64) <= ERROR_RATE / 2.0).last();
    let interval = rank.map(|rank| [sorted[rank], sorted[count - 1 - rank]]);
    Estimate { value: sorted[(count - 1) / 2].midpoint(sorted[count / 2]), interval }
}

/// The mean of samples that are the `sampled` share of their population, with a 95% interval.
///
/// The samples are spread evenly over the population and come in its order, so a trend along it
/// causes no error: the variance is that between neighbors. A few large values carry much of the
/// sum, so Hall's transformation corrects for the skew.
pub fn skewed_mean(samples: &[f64], sampled: f64) -> Estimate {
    let (count, value) = (samples.len() as f64, mean(samples));
    if sampled >= 1.0 {
        return Estimate { value, interval: Some([value; 2]) };
    }
    let steps: f64 = samples.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
    let deviation = (steps / (2.0 * (count - 1.0)) * (1.0 - sampled)).sqrt();
    let skew = moment(samples, 3) / count / (moment(samples, 2) / (count - 1.0)).powf(1.5);
    // Without replacement, the shift and the bend of Student's t shrink at different rates.
    let [shift, bend] =
        [1.0 - 2.0 * sampled, 1.0 - sampled / 2.0].map(|rate| skew * rate / (1.0 - sampled).sqrt());
    let bound = |t: f64| {
        let shifted = t / count.sqrt() - shift / (6.0 * count);
        let root = (1.0 + bend * shifted).cbrt();
        (value - deviation * 3.0 * shifted / (root * root + root + 1.0)).max(0.0)
    };
    let t = t_quantile(ERROR_RATE, 2.0 * count / 3.0);
    Estimate {
        value,
        interval: (samples.len() >= MIN_SAMPLES && deviation > 0.0).then(|| [bound(t), bound(-t)]),
    }
}

/// The most faulty items that a random sample misses at least 5 times in 100.
pub fn most_unseen(sample: usize, all: usize) -> usize {
    let mut missed = 1.0;
    let is_likely_missed = |&faulty: &usize| {
        missed *= (all - sample - faulty) as f64 / (all - faulty) as f64;
        missed >= ERROR_RATE
    };
    (0..all - sample).take_while(is_likely_missed).count()
}

/// A mean without the lowest and highest fifth, which a few disturbed runs cannot move.
struct Trimmed {
    mean: f64,
    variance: f64,
    freedom: f64,
}

impl Trimmed {
    fn of(samples: &[f64]) -> Self {
        let (sorted, cut) = (sorted(samples), samples.len() / 5);
        let kept = &sorted[cut..sorted.len() - cut];
        let clamped: Vec<f64> =
            sorted.iter().map(|sample| sample.clamp(kept[0], kept[kept.len() - 1])).collect();
        let count = kept.len() as f64;
        Self {
            mean: mean(kept),
            variance: moment(&clamped, 2) / (count * (count - 1.0)),
            freedom: count - 1.0,
        }
    }

    fn ratio(&self, error_rate: f64, samples: usize) -> Estimate {
        let margin = t_quantile(error_rate, self.freedom) * self.variance.sqrt();
        let interval = (samples >= MIN_SAMPLES)
            .then(|| [(self.mean - margin).exp(), (self.mean + margin).exp()]);
        Estimate { value: self.mean.exp(), interval }
    }
}

/// One side's times over another's.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    /// Of the usual run, which a few disturbed ones cannot move.
    pub usual: Estimate,
    /// Of the mean times, which shows a program that is slow only now and then.
    pub means: Estimate,
}

/// `variance` is that of the value's relative error. One disturbed run, however long, makes that
/// error about 1, so it alone proves nothing.
fn ratio_of_means(value: f64, variance: f64, samples: usize, error_rate: f64) -> Estimate {
    // This is a second way to be called slower, so it may add only a little to the errors.
    let margin = t_quantile(error_rate / 10.0, samples as f64 - 1.0) * variance.sqrt();
    let interval = (samples >= MIN_SAMPLES).then_some([1.0 - margin, 1.0 + margin]);
    Estimate { value: 1.0, interval }.scaled(value)
}

fn variance_of_mean(samples: &[f64]) -> f64 {
    moment(samples, 2) / (samples.len() * (samples.len().max(2) - 1)) as f64
}

/// The ratio of `ours` to `theirs`, timed in rounds of one run each.
pub fn paired_ratio(ours: &[f64], theirs: &[f64], error_rate: f64) -> Ratio {
    let (rounds, our_mean, their_mean) = (ours.iter().zip(theirs), mean(ours), mean(theirs));
    let logarithms = Vec::from_iter(rounds.clone().map(|(ours, theirs)| (ours / theirs).ln()));
    let errors = Vec::from_iter(rounds.map(|(ours, theirs)| ours / our_mean - theirs / their_mean));
    let (count, variance) = (errors.len(), variance_of_mean(&errors));
    Ratio {
        usual: Trimmed::of(&logarithms).ratio(error_rate, count),
        means: ratio_of_means(our_mean / their_mean, variance, count, error_rate),
    }
}

/// The ratio of `new` to `old`, timed apart. The usual one is by Yuen's method.
///
/// Neighboring runs share their noise, so each side counts as at most ten batches.
pub fn unpaired_ratio(new: &[f64], old: &[f64], error_rate: f64) -> Ratio {
    let batches = |samples: &[f64], summary: fn(&[f64]) -> f64| {
        Vec::from_iter(samples.chunks(samples.len().div_ceil(10)).map(summary))
    };
    let means = [new, old].map(|side| batches(side, mean));
    let spread = means.iter().map(|side| variance_of_mean(side) / mean(side).powi(2)).sum();
    let samples = means[0].len().min(means[1].len());
    let means = ratio_of_means(mean(new) / mean(old), spread, samples, error_rate);

    let [new, old] = [new, old].map(|side| Trimmed::of(&batches(side, |it| median(it).value.ln())));
    let variance = new.variance + old.variance;
    let welch = variance.powi(2)
        / (new.variance.powi(2) / new.freedom + old.variance.powi(2) / old.freedom);
    let usual = Trimmed { mean: new.mean - old.mean, variance, freedom: welch.max(1.0) };
    Ratio { usual: usual.ratio(error_rate, samples), means }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Faster,
    Slower,
    Equivalent,
    Inconclusive,
}

impl Verdict {
    /// Where a ratio of times surely lies, against a margin in percent on both sides of 1.
    pub fn of(ratio: &Ratio, margin: f64) -> Self {
        let limit = 1.0 + margin / 100.0;
        match ratio.usual.interval {
            Some([low, _]) if low > limit => Self::Slower,
            _ if ratio.means.interval.is_some_and(|[low, _]| low > limit) => Self::Slower,
            _ if ratio.means.value > limit => Self::Inconclusive,
            Some([_, high]) if high < 1.0 / limit => Self::Faster,
            Some([low, high]) if low >= 1.0 / limit && high <= limit => Self::Equivalent,
            _ => Self::Inconclusive,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    /// Times with 5% of noise, one in ten of them disturbed by up to a factor of 2.
    fn noisy(random: &mut Rng, center: f64, count: usize) -> Vec<f64> {
        let mut time = || {
            center
                * (0.9 + 0.1 * (random.f64() + random.f64()))
                * if random.u8(..10) == 0 { 1.0 + random.f64() } else { 1.0 }
        };
        (0..count).map(|_| time()).collect()
    }

    #[test]
    fn separate_runs_get_each_verdict() {
        let mut random = Rng::with_seed(2);
        let old = noisy(&mut random, 1.0, 100);
        let mut verdict = |center, count| {
            Verdict::of(&unpaired_ratio(&noisy(&mut random, center, count), &old, ERROR_RATE), 5.0)
        };
        assert_eq!(verdict(1.2, 100), Verdict::Slower);
        assert_eq!(verdict(0.8, 100), Verdict::Faster);
        assert_eq!(verdict(1.0, 100), Verdict::Equivalent);
        assert_eq!(verdict(1.05, 100), Verdict::Inconclusive);
        assert_eq!(verdict(9.0, 2), Verdict::Inconclusive);
        assert_eq!(
            unpaired_ratio(&[2.0; 5], &[2.0; 5], ERROR_RATE).usual.interval,
            Some([1.0, 1.0])
        );
    }

    #[test]
    fn frequent_long_runs_are_slower_and_a_single_one_proves_nothing() {
        let steady = [1.0; 40];
        let spiky = Vec::from_iter((0..40).map(|run| if run % 5 < 2 { 10.0 } else { 1.0 }));
        let once = Vec::from_iter((0..40).map(|run| if run == 7 { 1000.0 } else { 1.0 }));
        for ratio in [paired_ratio, unpaired_ratio] {
            assert_eq!(Verdict::of(&ratio(&spiky, &steady, ERROR_RATE), 5.0), Verdict::Slower);
            assert_eq!(Verdict::of(&ratio(&once, &steady, ERROR_RATE), 5.0), Verdict::Inconclusive);
        }
    }

    #[test]
    fn a_median_has_an_interval_from_six_samples() {
        let samples: Vec<f64> = (1..=20).map(f64::from).collect();
        assert_eq!(median(&samples[..5]), Estimate { value: 3.0, interval: None });
        assert_eq!(median(&samples[..6]).interval, Some([1.0, 6.0]));
        assert_eq!(median(&samples), Estimate { value: 10.5, interval: Some([6.0, 15.0]) });
    }

    #[test]
    fn the_interval_of_a_skewed_mean_holds_it_95_times_in_100() {
        let mut random = Rng::with_seed(3);
        let mut holds = || {
            let samples: Vec<f64> = (0..100).map(|_| random.f64().powi(19)).collect();
            skewed_mean(&samples, 0.0)
                .interval
                .is_some_and(|[low, high]| (low..high).contains(&0.05))
        };
        assert!((3720..=3920).contains(&(0..4000).filter(|_| holds()).count()));
    }

    #[test]
    fn it_holds_as_often_when_much_of_the_population_is_sampled() {
        let mut random = Rng::with_seed(4);
        let mut all = Vec::from_iter((0..150).map(|rank| (f64::from(rank) / 150.0).powi(9)));
        let truth = mean(&all);
        for size in [50, 75, 120] {
            let mut misses = [0, 0];
            for _ in 0..2000 {
                random.shuffle(&mut all);
                let [low, high] = skewed_mean(&all[..size], size as f64 / 150.0).interval.unwrap();
                misses[0] += usize::from(truth < low);
                misses[1] += usize::from(truth > high);
            }
            assert!(misses.iter().all(|misses| (10..=85).contains(misses)), "{size}: {misses:?}");
        }
    }

    #[test]
    fn a_sample_rules_out_about_three_faults_in_its_share() {
        assert_eq!([most_unseen(100, 100), most_unseen(0, 100), most_unseen(50, 100)], [0, 100, 4]);
        assert_eq!(most_unseen(300, 100_000), 992);
    }
}

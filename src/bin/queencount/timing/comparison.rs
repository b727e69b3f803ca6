//! One side's times against another's, and what a gate makes of them.

use super::case::Case;
use super::statistics::{Estimate, Ratio, Verdict, median, unpaired_ratio};

/// A program may feel a machine's drift more than the reference does: up to this power of it.
const MOST_FELT: f64 = 1.5;

pub struct Comparison {
    /// The other side's samples.
    pub baseline: Vec<f64>,
    pub ratio: Estimate,
    pub ratio_of_means: f64,
    pub verdict: Verdict,
    /// Whether more samples could still move it across the margin.
    pub is_open: bool,
    /// Whether the best estimate is past the margin, whatever the machine may have done.
    is_past_margin: bool,
}

/// Why a comparison fails a gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Surely,
    InTheMean,
    /// It is surely slower, and past the margin by the best estimate.
    ByBestEstimate,
    /// It looks slower, and has no interval.
    TooFewRuns,
}

impl Comparison {
    /// `margin` is in percent.
    pub fn new(baseline: &[f64], ratio: Ratio, margin: f64) -> Self {
        let (verdict, limit) = (Verdict::of(&ratio, margin), 1.0 + margin / 100.0);
        let is_within = ratio.usual.interval.is_some_and(|[_, high]| high <= limit);
        Self {
            baseline: baseline.into(),
            ratio: ratio.usual,
            ratio_of_means: ratio.means.value,
            verdict,
            is_open: verdict != Verdict::Slower && !(is_within && ratio.means.value <= limit),
            is_past_margin: ratio.usual.value > limit,
        }
    }

    /// Of two cases that were timed apart. The ratio is corrected for the machine's drift, and its
    /// interval takes in a program that felt none of that and one that felt the most.
    pub fn of_saved(old: &Case, new: &Case, error_rate: f64, margin: f64) -> Self {
        let raw = unpaired_ratio(&new.wall_seconds, &old.wall_seconds, error_rate);
        let drift = drift(old, new).unwrap_or(1.0);
        let [most, least] = [f64::max, f64::min].map(|pick| pick(1.0, drift.powf(MOST_FELT)));
        let corrected = |Estimate { value, interval }: Estimate| Estimate {
            value: value / drift,
            interval: interval.map(|[low, high]| [low / most, high / least]),
        };
        let ratio = Ratio { usual: corrected(raw.usual), means: corrected(raw.means) };
        let is_past_margin = raw.usual.value / most > 1.0 + margin / 100.0;
        Self { is_past_margin, ..Self::new(&old.wall_seconds, ratio, margin) }
    }

    pub fn fault(&self) -> Option<Fault> {
        match (self.verdict, self.is_past_margin, self.ratio.interval) {
            (Verdict::Slower, true, _) => Some(Fault::Surely),
            (Verdict::Slower, false, _) => Some(Fault::InTheMean),
            (_, true, Some([low, _])) if low > 1.0 => Some(Fault::ByBestEstimate),
            (_, true, None) => Some(Fault::TooFewRuns),
            _ => None,
        }
    }
}

/// How many times as long the reference took beside the new case, if both have one.
pub fn drift(old: &Case, new: &Case) -> Option<f64> {
    let usual = |case: &Case| {
        (!case.reference_seconds.is_empty()).then(|| median(&case.reference_seconds).value)
    };
    Some(usual(new)? / usual(old)?)
}

//! Holding a term that nobody knows against the growth of those before it.
//!
//! Each sequence grows about as (2n)! does, or more slowly. So the ratio of neighboring terms hardly
//! falls, and rises at most as n². That can fail a term, but never pass it.

use super::Sequence;
use super::bfile::Terms;
use num_bigint::BigInt;
use std::collections::BTreeMap;

pub(super) struct Growth {
    period: usize,
    /// By n, the natural logarithm of each sound term, or of a triangle's row sum. 0 has −∞.
    logarithms: BTreeMap<usize, f64>,
}

fn logarithm(row: &[BigInt]) -> f64 {
    let sum: BigInt = row.iter().sum();
    let cut = sum.bits().saturating_sub(60);
    (i64::try_from(sum >> cut).unwrap_or(0) as f64).ln() + cut as f64 * std::f64::consts::LN_2
}

impl Growth {
    pub fn of(sequence: &Sequence, known: &Terms) -> Self {
        let row = |n: usize| Some((n, logarithm(known.all_of(sequence.indices(n))?)));
        Self { period: sequence.period, logarithms: (sequence.offset..).map_while(row).collect() }
    }

    /// The logarithms of the least and the greatest term for n that would be no surprise.
    fn bounds(&self, n: usize) -> Option<[f64; 2]> {
        let alike = |&(at, _): &(&usize, &f64)| (n - at).is_multiple_of(self.period);
        let mut earlier = self.logarithms.range(..n).rev().filter(alike);
        let ((&last_n, &last), (&before_n, &before)) = (earlier.next()?, earlier.next()?);
        if last.is_infinite() || before.is_infinite() {
            return (last == before).then_some([last; 2]);
        }
        let (gap, slope) = ((n - last_n) as f64, (last - before) / (last_n - before_n) as f64);
        let rise = 2.0 * ((n + last_n) as f64 / (last_n + before_n) as f64).ln();
        // Small terms are erratic.
        let slack = if before < 1e4_f64.ln() { 4f64.ln() } else { 0.15 * (1 + self.period) as f64 };
        let steps = gap / self.period as f64;
        Some([last + gap * slope - steps * slack, last + gap * (slope + rise) + steps * slack])
    }

    /// Takes the terms for n, unless they are out of line.
    pub fn take(&mut self, n: usize, row: &[BigInt]) -> Result<(), String> {
        let own = logarithm(row);
        if self.logarithms.contains_key(&n) {
            return Ok(());
        }
        if let Some([low, high]) =
            self.bounds(n).filter(|[low, high]| !(*low..=*high).contains(&own))
        {
            let about = |log: f64| {
                let digits = log / std::f64::consts::LN_10;
                format!("{:.1}e{:.0}", 10f64.powf(digits.fract()), digits.trunc())
            };
            let due = if high.is_infinite() {
                "0".into()
            } else {
                format!("{} to {}", about(low), about(high))
            };
            return Err(format!("n = {n} breaks the sequence's growth, which allows {due}"));
        }
        self.logarithms.insert(n, own);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oeis::{SEQUENCES, published};

    #[test]
    fn known_terms_follow_from_any_long_start_of_them_and_small_ones_do_not() {
        for sequence in SEQUENCES {
            let all = Growth::of(sequence, &published::known(sequence));
            let last = *all.logarithms.keys().last().unwrap();
            for end in last * 5 / 6..=last {
                let logarithms = all.logarithms.range(..end).map(|(&n, &log)| (n, log)).collect();
                let start = Growth { logarithms, ..all };
                for (&n, own) in all.logarithms.range(end..) {
                    let [low, high] = start.bounds(n).unwrap_or([*own; 2]);
                    assert!((low..=high).contains(own), "{} at {n} from {end}", sequence.id);
                }
            }
            let mut all = all;
            assert!(all.take(last + 1, &[8.into()]).is_err(), "{}", sequence.id);
        }
    }
}

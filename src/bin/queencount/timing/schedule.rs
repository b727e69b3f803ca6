//! When a run against other programs looks at its verdicts, and when it stops.
//!
//! Each look spends a share of the error rate. The shares sum to 1 at most, so the run may stop at any.

use super::comparison::Comparison;
use super::statistics::Verdict;

/// The share that is kept for the end, where it helps most.
const AT_THE_END: f64 = 0.6;
/// A gate that is still open goes on to so many times the rounds that its budget gave.
const OVERTIME: usize = 8;
/// Else the worst slowdowns would spend a gate's budget before they could be judged.
const GATE_ROUNDS: usize = 8;

pub struct Schedule {
    /// The number of rounds, if that is given in place of a budget.
    exactly: Option<usize>,
    is_gate: bool,
    /// The round that spent the budget.
    spent_at: Option<usize>,
    is_over: bool,
}

impl Schedule {
    pub fn new(exactly: Option<usize>, is_gate: bool) -> Self {
        Self { exactly, is_gate, spent_at: None, is_over: false }
    }

    /// The share of the error rate for a look after so many rounds, if one is due.
    pub fn look(&mut self, rounds: usize, is_budget_spent: bool) -> Option<f64> {
        if let Some(all) = self.exactly {
            self.is_over = rounds == all;
            return self.is_over.then_some(AT_THE_END);
        }
        let least = if self.is_gate { GATE_ROUNDS } else { 2 };
        if self.spent_at.is_some() || is_budget_spent && rounds >= least {
            let spent_at = *self.spent_at.get_or_insert(rounds);
            self.is_over = !self.is_gate || rounds == OVERTIME * spent_at;
            match (self.is_over, self.is_gate) {
                (true, false) => return Some(AT_THE_END),
                (true, true) => return Some(AT_THE_END * 2.0 / 3.0),
                _ if rounds == spent_at => return Some(AT_THE_END / 3.0),
                _ => {}
            }
        }
        // The other looks come after 8, 12, 18, 27… rounds. Look j has 1/(j(j + 1)) of the rest.
        let looks = std::iter::successors(Some(8), |rounds: &usize| rounds.checked_add(rounds / 2));
        let earlier = looks.take_while(|&look| look <= rounds).position(|look| look == rounds)?;
        Some((1.0 - AT_THE_END) / ((earlier + 1) * (earlier + 2)) as f64)
    }

    /// Whether the look that found these is the last.
    pub fn stops(&self, comparisons: &[Comparison]) -> bool {
        let is_settled = |it: &Comparison| match self.spent_at {
            None => it.verdict != Verdict::Inconclusive,
            Some(_) => !it.is_open,
        };
        self.is_over || comparisons.iter().all(is_settled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::statistics::{ERROR_RATE, paired_ratio};

    /// How many of 1000 gates fail, if each time is off by up to `noise`, and one in ten by far more.
    fn failures(true_ratio: f64, noise: f64, budget: usize, by: fn(&Comparison) -> bool) -> usize {
        let mut random = fastrand::Rng::with_seed(1);
        let mut time = || {
            let disturbance = if random.u8(..10) == 0 { 1.0 + random.f64() } else { 1.0 };
            (1.0 + noise * (random.f64() - random.f64())) * disturbance
        };
        let mut gate = || {
            let (mut schedule, mut ours, mut theirs) = (Schedule::new(None, true), vec![], vec![]);
            loop {
                ours.push(true_ratio * time());
                theirs.push(time());
                let Some(share) = schedule.look(ours.len(), ours.len() >= budget) else { continue };
                let ratio = paired_ratio(&ours, &theirs, share * ERROR_RATE);
                let comparison = [Comparison::new(&theirs, ratio, 5.0)];
                if schedule.stops(&comparison) {
                    return by(&comparison[0]);
                }
            }
        };
        (0..1000).filter(|_| gate()).count()
    }

    #[test]
    fn a_noisy_gate_passes_its_equal_and_fails_a_slowdown() {
        let fails = |it: &Comparison| it.fault().is_some();
        assert!(failures(1.0, 0.3, 20, fails) <= 20);
        assert!(failures(1.15, 0.3, 20, fails) >= 950);
    }

    #[test]
    fn looking_again_and_again_keeps_the_error_rate() {
        // At the margin itself 25 are due.
        assert!(failures(1.05, 0.1, 40, |it| it.verdict == Verdict::Slower) <= 40);
        let mut schedule = Schedule::new(None, true);
        let shares =
            (1..=OVERTIME * 5000).filter_map(|rounds| schedule.look(rounds, rounds >= 5000));
        assert!(shares.sum::<f64>() < 1.0 && schedule.is_over);
    }
}

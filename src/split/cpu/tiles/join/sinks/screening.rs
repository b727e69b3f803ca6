//! Whether to test each finish for a match before weighing it.

/// That pays if few finishes have one. Only a screened sweep shows how many do,
/// so the others slowly earn the credit for another look.
#[derive(Default)]
pub struct Screening {
    credit: isize,
}

impl Screening {
    const BREAK_EVEN_PERCENT: isize = 30;
    /// Many good sweeps must not pay for as many bad ones.
    const MAX_CREDIT: isize = 1 << 20;

    pub fn pays(&mut self, finishes: usize) -> bool {
        self.credit = Self::MAX_CREDIT.min(self.credit + finishes as isize);
        self.credit >= 0
    }

    pub fn observe(&mut self, finishes: usize, hits: usize) {
        self.credit += Self::BREAK_EVEN_PERCENT * finishes as isize - 100 * hits as isize;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn screening_follows_the_share_of_hits() {
        let mut screening = Screening::default();
        let mut screened_of_1000 = |hits| {
            let sweep =
                |_: &usize| screening.pays(1000).then(|| screening.observe(1000, hits)).is_some();
            (0..1000).filter(sweep).count()
        };
        assert_eq!(screened_of_1000(200), 1000);
        // The credit that is saved up lasts for 18 sweeps, and then one in 60 is screened.
        assert!(screened_of_1000(900) < 40);
        assert!(screened_of_1000(200) > 930);
    }
}

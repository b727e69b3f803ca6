//! Sums of chunks, and the checks that turn a whole one into a count.

use crate::Error;

/// The value of one or more chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subtotal {
    /// Three times the weighted solutions, since weights of 8/3 arise.
    pub thirds: u128,
    /// The solutions fixed by a half turn, where distinct ones are counted.
    pub half_turn: u128,
    /// The solutions fixed by a quarter turn, where distinct ones are counted.
    pub quarter_turn: u128,
}

impl Subtotal {
    /// A sum too large for `u128` sticks at its maximum, which [`Self::total`] refuses.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            thirds: self.thirds.saturating_add(other.thirds),
            half_turn: self.half_turn.saturating_add(other.half_turn),
            quarter_turn: self.quarter_turn.saturating_add(other.quarter_turn),
        }
    }

    pub(super) fn total(self) -> Result<u128, Error> {
        exact_share(Some(self.thirds).filter(|&thirds| thirds < u128::MAX), 3)
    }

    /// The classes of 1, 2, 4 and 8 solutions. Their sum is Burnside's (Q + H + 2R) / 8.
    pub(super) fn classes(self, size: usize) -> Result<[u128; 4], Error> {
        let total = self.total()?;
        if size < 2 {
            return Ok([total, 0, 0, 0]);
        }
        Ok([
            0,
            exact_share(Some(self.quarter_turn), 2)?,
            exact_share(self.half_turn.checked_sub(self.quarter_turn), 4)?,
            exact_share(total.checked_sub(self.half_turn), 8)?,
        ])
    }
}

fn exact_share(whole: Option<u128>, parts: u128) -> Result<u128, Error> {
    whole.filter(|whole| whole % parts == 0).map(|whole| whole / parts).ok_or(Error::Inconsistent)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thirds(thirds: u128) -> Subtotal {
        Subtotal { thirds, ..Subtotal::default() }
    }

    #[test]
    fn sums_pass_2_to_the_32_53_and_64() {
        for half in [1 << 31, 1 << 52, 1 << 63] {
            assert_eq!(thirds(3 * half + 1).plus(thirds(3 * half + 2)).total(), Ok(2 * half + 1));
        }
    }

    #[test]
    fn a_remainder_or_an_overflow_is_an_error() {
        assert_eq!(thirds(277).total(), Err(Error::Inconsistent));
        assert_eq!(thirds(u128::MAX - 3).plus(thirds(9)).total(), Err(Error::Inconsistent));
        assert_eq!(thirds(3 * 92).classes(8), Err(Error::Inconsistent));
        assert_eq!(Subtotal { half_turn: 4, ..thirds(3 * 92) }.classes(8), Ok([0, 0, 1, 11]));
    }
}

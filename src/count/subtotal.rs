//! Sums of chunks, and the checks that turn a whole one into a count.

use super::frozen::label::Label;
use crate::Error;
use std::hash::{Hash, Hasher};
use std::{fmt, str::FromStr};

/// The value of one chunk of a [`Job`](crate::Job). Only the sum of all of them is a count.
///
/// It knows its job and its chunk, so that [`Job::sum`](crate::Job::sum) can refuse a stray one.
/// Its text is how to send or store it, and reads back in every later release. `{:#}` prints the
/// value alone, which reads back as a subtotal that any job takes on trust. Two are equal if their
/// values are.
///
/// ```
/// use queencount::{Board, Control, Counter, Job, Subtotal};
///
/// let job = Job::new(&Counter::new().scheme("openings-1".parse()?), &Board::new(8)?)?;
/// let subtotal = job.count_chunk(0, &Control::new())?;
/// assert!(subtotal.to_string().starts_with("thirds=12 half=0 quarter=0 chunk=0 n=8 scheme="));
/// assert_eq!("thirds=12 half=0 quarter=0".parse::<Subtotal>()?, subtotal);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Subtotal {
    /// Three times the weighted solutions, since weights of 8/3 arise.
    pub(super) thirds: u128,
    /// The solutions fixed by a half turn, where distinct ones are counted.
    pub(super) half_turn: u128,
    /// The solutions fixed by a quarter turn, where distinct ones are counted.
    pub(super) quarter_turn: u128,
    /// Its job and its chunk, unless it was read from its value alone.
    pub(super) source: Option<(Label, usize)>,
}

impl PartialEq for Subtotal {
    fn eq(&self, other: &Self) -> bool {
        self.value() == other.value()
    }
}

impl Eq for Subtotal {}

impl Hash for Subtotal {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.value().hash(hasher);
    }
}

impl Subtotal {
    pub(crate) const ZERO: Self = Self { thirds: 0, half_turn: 0, quarter_turn: 0, source: None };

    pub(crate) fn of_value(thirds: u128, half_turn: u128, quarter_turn: u128) -> Self {
        Self { thirds, half_turn, quarter_turn, source: None }
    }

    fn value(&self) -> [u128; 3] {
        [self.thirds, self.half_turn, self.quarter_turn]
    }

    /// A sum too large for `u128` sticks at its maximum, which [`Self::total`] refuses.
    #[must_use]
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            thirds: self.thirds.saturating_add(other.thirds),
            half_turn: self.half_turn.saturating_add(other.half_turn),
            quarter_turn: self.quarter_turn.saturating_add(other.quarter_turn),
            source: None,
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

impl fmt::Display for Subtotal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "thirds={} half={} quarter={}", self.thirds, self.half_turn, self.quarter_turn)?;
        let Some((Label { size, scheme, digest }, chunk)) = self.source.filter(|_| !f.alternate())
        else {
            return Ok(());
        };
        write!(f, " chunk={chunk} n={size} scheme={scheme} job={digest:016x}")
    }
}

impl FromStr for Subtotal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text).ok_or_else(|| Error::Parse {
            message: "that is not a subtotal: give the whole of one, as it prints".into(),
        })
    }
}

fn parse(text: &str) -> Option<Subtotal> {
    let mut words = text.split_whitespace();
    let is_bare = words.clone().count() == 3;
    let mut field = |name: &str| words.next()?.strip_prefix(name)?.strip_prefix('=');
    let [thirds, half, quarter] =
        ["thirds", "half", "quarter"].map(|name| field(name)?.parse().ok());
    let mut source = None;
    if !is_bare {
        let (chunk, size) = (field("chunk")?.parse().ok()?, field("n")?.parse().ok()?);
        let scheme = field("scheme")?.parse().ok()?;
        let digest = u64::from_str_radix(field("job")?, 16).ok()?;
        source = Some((Label { size, scheme, digest }, chunk));
    }
    let subtotal = Subtotal { thirds: thirds?, half_turn: half?, quarter_turn: quarter?, source };
    words.next().is_none().then_some(subtotal)
}

fn exact_share(whole: Option<u128>, parts: u128) -> Result<u128, Error> {
    whole.filter(|whole| whole % parts == 0).map(|whole| whole / parts).ok_or(Error::Inconsistent)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thirds(thirds: u128) -> Subtotal {
        Subtotal { thirds, ..Subtotal::ZERO }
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

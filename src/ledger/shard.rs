//! Shards: fixed parts of a job's chunks, which need no communication.

use crate::Error;
use std::{fmt, str::FromStr};

const MAX_SHARDS: usize = 10_000_000;

/// One of some even parts of a job. It reads from text such as `7/64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub(super) is_of_rest: bool,
    count: usize,
    number: usize,
}

impl Shard {
    /// The whole job.
    pub const WHOLE: Self = Self { number: 1, count: 1, is_of_rest: false };

    /// Its number, from 1.
    pub fn number(self) -> usize {
        self.number
    }

    /// How many there are.
    pub fn count(self) -> usize {
        self.count
    }

    /// Whether it deals out what earlier ledgers left.
    pub fn is_of_rest(self) -> bool {
        self.is_of_rest
    }

    pub(super) fn of_rest(self) -> Self {
        Self { is_of_rest: self.count > 1, ..self }
    }

    /// The shard of its kind that has a chunk.
    ///
    /// What a lost shard left must not fall to one shard again, so the rest is dealt by a hash.
    /// That depends on no ledger, so shards that start at different times leave no chunk out.
    pub fn owner(self, chunk: usize) -> Self {
        let (round, seat) = (chunk / self.count, chunk % self.count);
        let place = match self.is_of_rest {
            true => (mixed(chunk as u64) % self.count as u64) as usize,
            false => seat + turn(round, self.count),
        };
        Self { number: place % self.count + 1, ..self }
    }

    pub(super) fn chunks(self, all: usize) -> impl Iterator<Item = usize> {
        (0..all).filter(move |&chunk| self.owner(chunk) == self)
    }
}

/// Chunks are dealt in rounds of one to each shard. Costs recur along the chunks, so each round
/// starts further on by the golden ratio, which falls in step with no period.
fn turn(round: usize, count: usize) -> usize {
    let fraction = (round as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(fraction) * count as u128) >> 64) as usize
}

/// The first output of SplitMix64 from this seed.
fn mixed(seed: u64) -> u64 {
    let state = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ state >> 31
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text
            .split_once('/')
            .map(|(number, count)| (number.trim().parse(), count.trim().parse()))
        {
            Some((Ok(number), Ok(count @ 1..=MAX_SHARDS))) if (1..=count).contains(&number) => {
                Ok(Self { number, count, is_of_rest: false })
            }
            _ => Err(Error::Parse {
                message: format!(
                    "write I/K, such as 7/64: shards are numbered from 1 to K, and K goes up to {MAX_SHARDS}"
                ),
            }),
        }
    }
}

//! Shards: fixed shares of a job's chunks, which need no communication.

use queencount::Job;
use std::{fmt, str::FromStr};

const MAX_SHARDS: usize = 10_000_000;

/// Shard `number` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// The number of the shard, out of `count`, that has a chunk.
    pub fn owner(chunk: usize, count: usize) -> usize {
        let (round, seat) = (chunk / count, chunk % count);
        (seat + turn(round, count)) % count + 1
    }

    /// Its chunks of a job that need counting. A job that is proved to be 0 has none.
    pub fn work(self, job: &Job) -> impl Iterator<Item = usize> + use<> {
        self.chunks(if job.proof_of_zero().is_some() { 0 } else { job.chunks() })
    }

    pub fn chunks(self, all: usize) -> impl Iterator<Item = usize> {
        let Self { number, count } = self;
        let chunk =
            move |round: usize| round * count + (number - 1 + count - turn(round, count)) % count;
        (0..all.div_ceil(count)).map(chunk).filter(move |&chunk| chunk < all)
    }
}

/// Chunks are dealt in rounds of one to each shard. Costs recur along the chunks, so each round
/// starts further on by the golden ratio, which falls in step with no period.
fn turn(round: usize, count: usize) -> usize {
    let fraction = (round as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(fraction) * count as u128) >> 64) as usize
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text
            .split_once('/')
            .map(|(number, count)| (number.trim().parse(), count.trim().parse()))
        {
            Some((Ok(number), Ok(count @ 1..=MAX_SHARDS))) if (1..=count).contains(&number) => {
                Ok(Self { number, count })
            }
            _ => Err(format!(
                "write I/K, such as 7/64: shards are numbered from 1 to K, and K goes up to {MAX_SHARDS}"
            )),
        }
    }
}

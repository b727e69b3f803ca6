//! Shards: fixed parts of a job's chunks, which need no communication.

use crate::Error;
use crate::frozen::shards;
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
    pub fn owner(self, chunk: usize) -> Self {
        Self { number: shards::owner(chunk, self.count, self.is_of_rest) + 1, ..self }
    }

    pub(super) fn chunks(self, all: usize) -> impl Iterator<Item = usize> {
        (0..all).filter(move |&chunk| self.owner(chunk) == self)
    }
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

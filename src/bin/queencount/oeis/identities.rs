//! The identities that tie the sequences together. They check terms too large to recompute.

use super::bfile::Terms;
use super::{SEQUENCES, Sequence, published};
use num_bigint::BigInt;
use queencount::Solution;

/// The known terms, with one sequence's replaced by a table under test.
pub(super) struct Tables(Vec<(&'static Sequence, Terms)>);

impl Tables {
    pub fn with(tested: &Sequence, table: &Terms) -> Self {
        let terms = |sequence: &Sequence| {
            if sequence.id == tested.id { table.clone() } else { published::known(sequence) }
        };
        Self(SEQUENCES.iter().map(|sequence| (sequence, terms(sequence))).collect())
    }

    fn row(&self, id: &str, n: usize) -> Option<&[BigInt]> {
        let (sequence, terms) = self.0.iter().find(|(sequence, _)| sequence.id == id)?;
        terms.all_of(sequence.indices(n))
    }

    /// Each identity that names the sequence and has its terms for n, and whether it holds.
    pub fn check(&self, id: &str, n: usize) -> Vec<(&'static Identity, bool)> {
        let check = |identity: &'static Identity| {
            let rows: Option<Vec<&[BigInt]>> =
                identity.ids.iter().map(|id| self.row(id, n)).collect();
            Some((identity, (identity.holds)(&rows?)))
        };
        IDENTITIES
            .iter()
            .filter(|identity| n >= 2 && identity.ids.contains(&id))
            .filter_map(check)
            .collect()
    }
}

/// It holds from n = 2 on.
pub(super) struct Identity {
    pub text: &'static str,
    /// Whether it leaves a term only one value, once the others are known.
    pub is_equation: bool,
    ids: &'static [&'static str],
    /// Takes the row for one n of each of `ids`.
    holds: fn(&[&[BigInt]]) -> bool,
}

/// The sum of each row's terms times its factor.
fn sum(rows: &[&[BigInt]], factors: &[i32]) -> BigInt {
    rows.iter().zip(factors).map(|(row, factor)| row.iter().sum::<BigInt>() * factor).sum()
}

fn is_solution(row: &[BigInt]) -> bool {
    let rows: Option<Vec<u32>> =
        row.iter().map(|term| u32::try_from(term).ok()?.checked_sub(1)).collect();
    match row.len() {
        2 | 3 => row.iter().all(|term| *term == BigInt::ZERO),
        _ => rows.is_some_and(|rows| Solution::new(rows).is_ok()),
    }
}

static IDENTITIES: &[Identity] = &[
    Identity {
        text: "8 A002562 = A000170 + A032522 + 2 A033148",
        is_equation: true,
        ids: &["A002562", "A000170", "A032522", "A033148"],
        holds: |rows| sum(rows, &[-8, 1, 1, 2]) == BigInt::ZERO,
    },
    Identity {
        text: "A000170 - A032522 is a multiple of 8",
        is_equation: false,
        ids: &["A000170", "A032522"],
        holds: |rows| sum(rows, &[1, -1]) % 8 == BigInt::ZERO,
    },
    Identity {
        text: "A032522 - A033148 is a multiple of 4",
        is_equation: false,
        ids: &["A032522", "A033148"],
        holds: |rows| sum(rows, &[1, -1]) % 4 == BigInt::ZERO,
    },
    Identity {
        text: "A033148 = 2 A260318",
        is_equation: true,
        ids: &["A033148", "A260318"],
        holds: |rows| sum(rows, &[-1, 2]) == BigInt::ZERO,
    },
    Identity {
        text: "A032522 = 2 A260318 + 4 A260319",
        is_equation: true,
        ids: &["A032522", "A260318", "A260319"],
        holds: |rows| sum(rows, &[-1, 2, 4]) == BigInt::ZERO,
    },
    Identity {
        text: "A002562 = A260318 + A260319 + A260320",
        is_equation: true,
        ids: &["A002562", "A260318", "A260319", "A260320"],
        holds: |rows| sum(rows, &[-1, 1, 1, 1]) == BigInt::ZERO,
    },
    Identity {
        text: "A000170 = A032522 + 8 A260320",
        is_equation: true,
        ids: &["A000170", "A032522", "A260320"],
        holds: |rows| sum(rows, &[-1, 1, 8]) == BigInt::ZERO,
    },
    Identity {
        text: "A051223 is from 2 to 8 times A051224",
        is_equation: false,
        ids: &["A051223", "A051224"],
        holds: |rows| sum(rows, &[1, -2]) >= BigInt::ZERO && sum(rows, &[-1, 8]) >= BigInt::ZERO,
    },
    Identity {
        text: "A051224 = A352661 + A352662 + A352663",
        is_equation: true,
        ids: &["A051224", "A352661", "A352662", "A352663"],
        holds: |rows| sum(rows, &[-1, 1, 1, 1]) == BigInt::ZERO,
    },
    Identity {
        text: "A051223 = 2 A352661 + 4 A352662 + 8 A352663",
        is_equation: true,
        ids: &["A051223", "A352661", "A352662", "A352663"],
        holds: |rows| sum(rows, &[-1, 2, 4, 8]) == BigInt::ZERO,
    },
    Identity {
        text: "8 A051224 = A051223 + 6 A352661 + 4 A352662",
        is_equation: true,
        ids: &["A051224", "A051223", "A352661", "A352662"],
        holds: |rows| sum(rows, &[-8, 1, 6, 4]) == BigInt::ZERO,
    },
    Identity {
        text: "a row of A059963 sums to A000170",
        is_equation: true,
        ids: &["A059963", "A000170"],
        holds: |rows| sum(rows, &[-1, 1]) == BigInt::ZERO,
    },
    Identity {
        text: "a row of A059963 reads the same backward",
        is_equation: false,
        ids: &["A059963"],
        holds: |rows| rows[0].iter().eq(rows[0].iter().rev()),
    },
    Identity {
        text: "a row of A141843 is a solution",
        is_equation: false,
        ids: &["A141843"],
        holds: |rows| is_solution(rows[0]),
    },
    Identity {
        text: "a row of A319284 sums to A319283",
        is_equation: true,
        ids: &["A319284", "A319283"],
        holds: |rows| sum(rows, &[-1, 1]) == BigInt::ZERO,
    },
    Identity {
        text: "a row of A319284 ends in A000170",
        is_equation: true,
        ids: &["A319284", "A000170"],
        holds: |rows| rows[0].last() == rows[1].first(),
    },
];

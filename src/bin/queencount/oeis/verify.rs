//! Verifying a table of terms: by recomputing the small ones, and by cheap checks on the rest.

use super::bfile::Terms;
use super::growth::Growth;
use super::identities::Tables;
use super::{Calculator, Sequence, Shape, published};
use crate::failure::fail_check;
use crate::files::excerpt;
use anyhow::Result;
use num_bigint::BigInt;
use serde::Serialize;
use std::ops::RangeInclusive;

#[derive(Serialize)]
pub struct Report {
    pub sequence: &'static str,
    /// The first and last n whose terms were computed here.
    pub recomputed: Option<[usize; 2]>,
    /// How many other terms there are.
    pub not_recomputed: usize,
    /// Of those, how many were compared with an embedded one.
    pub compared: usize,
    /// How many an identity fixes. A congruence, a bound or a row's sum can only fail a term.
    pub in_identities: usize,
    /// And how many nothing has shown to be right.
    pub unchecked: usize,
    pub mismatches: Vec<Mismatch>,
    /// With the terms that are out of line with the sequence's growth.
    pub broken_identities: Vec<String>,
}

#[derive(Serialize)]
pub struct Mismatch {
    pub index: usize,
    pub n: usize,
    pub found: String,
    pub expected: String,
    /// Where the expected term came from: "computed", "embedded" or "reported".
    pub source: &'static str,
    pub difference: String,
    pub hint: Option<String>,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.mismatches.is_empty() && self.broken_identities.is_empty()
    }
}

/// The likely cause of a wrong term.
fn hint(found: &BigInt, expected: &BigInt) -> Option<String> {
    let difference = found - expected;
    let is_multiple = |bits: u64| difference.trailing_zeros().is_some_and(|zeros| zeros >= bits);
    if let Some(bits) = [64, 32].into_iter().find(|&bits| is_multiple(bits)) {
        return Some(format!("{} * 2^{bits}, as from a {bits}-bit overflow", &difference >> bits));
    }
    let double: f64 = expected.to_string().parse().ok()?;
    let found = found.to_string();
    let is_rounded =
        |decimals: usize| found.parse::<f64>().ok() == format!("{double:.decimals$e}").parse().ok();
    (expected.bits() > 53 && (14..=16).any(is_rounded))
        .then(|| "it looks like rounding to a double".into())
}

/// Fails if the table's terms are right at other indices, or start before the sequence does.
fn check_offset(sequence: &Sequence, table: &Terms, known: &Terms) -> Result<()> {
    // Zeros and ones recur, so they show nothing about a shift.
    let matches = |shift: isize| {
        let same = |&(index, term): &(usize, &BigInt)| {
            index.checked_add_signed(shift).and_then(|at| known.get(at)) == Some(term)
        };
        table.iter().take(1000).filter(|(_, term)| term.bits() > 1).filter(same).count()
    };
    let best = (-10..=10).max_by_key(|&shift| (matches(shift), -shift.abs())).unwrap_or(0);
    let telling = table.iter().take(1000).filter(|(_, term)| term.bits() > 1).count();
    let (id, offset, first) = (sequence.id, sequence.offset, table.indices().start);
    if best != 0 && matches(best) > 2 * matches(0) && matches(best) >= telling.min(3) {
        let mend =
            if best > 0 { format!("add {best} to") } else { format!("subtract {} from", -best) };
        fail_check!(
            "the offset is shifted: the terms match {id} at other indices, so {mend} each index"
        );
    }
    if first < offset {
        fail_check!(
            "the offset is wrong: the table starts at index {first}, but {id} starts at {offset}"
        );
    }
    Ok(())
}

/// Checks a user's table, or else the embedded one, recomputing it for some n.
pub fn verify(
    sequence: &'static Sequence,
    users: Option<&Terms>,
    recomputed: RangeInclusive<usize>,
    calculator: &mut Calculator,
) -> Result<Report> {
    let (embedded, known) = (published::terms(sequence), published::known(sequence));
    let (table, mut growth) = (users.unwrap_or(&embedded), Growth::of(sequence, &known));
    check_offset(sequence, table, &known)?;
    let tables = Tables::with(sequence, table);
    let mut report = Report {
        sequence: sequence.id,
        recomputed: None,
        not_recomputed: 0,
        compared: 0,
        in_identities: 0,
        unchecked: 0,
        mismatches: Vec::new(),
        broken_identities: Vec::new(),
    };
    for n in sequence.n_of(table.indices().start)..=sequence.n_of(table.indices().end - 1) {
        let computed =
            recomputed.contains(&n).then(|| (sequence.compute)(calculator, n)).transpose()?;
        let identities = if computed.is_some() { Vec::new() } else { tables.check(sequence.id, n) };
        let is_fixed = sequence.shape == Shape::Single
            && identities.iter().any(|(identity, _)| identity.is_equation);
        if computed.is_some() {
            report.recomputed.get_or_insert([n, n])[1] = n;
        }
        for (place, index) in sequence.indices(n).enumerate() {
            let Some(found) = table.get(index) else { continue };
            let expected = match &computed {
                Some(terms) => Some((BigInt::from(terms[place]), "computed")),
                None => {
                    let source =
                        if embedded.get(index).is_some() { "embedded" } else { "reported" };
                    users.and(known.get(index)).map(|term| (term.clone(), source))
                }
            };
            report.not_recomputed += usize::from(computed.is_none());
            report.compared += usize::from(computed.is_none() && expected.is_some());
            report.in_identities += usize::from(is_fixed);
            report.unchecked += usize::from(expected.is_none() && !is_fixed);
            if let Some((expected, source)) = expected.filter(|(expected, _)| expected != found) {
                let (difference, hint) = ((found - &expected).to_string(), hint(found, &expected));
                let (found, expected) = (found.to_string(), expected.to_string());
                report.mismatches.push(Mismatch {
                    index,
                    n,
                    found,
                    expected,
                    source,
                    difference,
                    hint,
                });
            }
        }
        let broken = identities.iter().filter(|(_, holds)| !holds);
        report.broken_identities.extend(
            broken.map(|(identity, _)| format!("n = {n} breaks the identity: {}", identity.text)),
        );
        if let (None, Some(row)) = (&computed, table.all_of(sequence.indices(n))) {
            report.broken_identities.extend(growth.take(n, row).err());
        }
    }
    Ok(report)
}

impl Mismatch {
    pub fn describe(&self, sequence: &Sequence) -> String {
        let Self { index, n, source, .. } = self;
        let place = if sequence.shape == Shape::Single {
            format!("n = {n}")
        } else {
            format!("index {index} (row {n})")
        };
        let [found, expected, difference] = [&self.found, &self.expected, &self.difference]
            .map(|number| if number.len() > 40 { excerpt(number) } else { number.clone() });
        let hint = self.hint.as_ref().map_or(String::new(), |hint| format!(" ({hint})"));
        format!(
            "{place}: the table has {found}, but the {source} term is {expected}; the difference is {difference}{hint}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::oeis::SEQUENCES;
    use queencount::Control;

    #[test]
    fn a_difference_is_put_down_to_an_overflow_or_a_double() {
        let hint = |found: u128, expected: u128| hint(&found.into(), &expected.into());
        assert!(hint(673090552, 4968057848).unwrap().starts_with("-1 * 2^32"));
        assert!(hint(5, 5 + (1 << 64)).unwrap().starts_with("-1 * 2^64"));
        for rounded in [234907967154122530, 234907967154123000] {
            assert!(hint(rounded, 234907967154122528).unwrap().contains("double"));
        }
        assert_eq!(hint(91, 92), None);
    }

    #[test]
    fn the_embedded_terms_start_at_their_offsets_and_keep_every_identity() {
        for sequence in SEQUENCES {
            assert_eq!(published::terms(sequence).indices().start, sequence.offset);
            let report = verify(
                sequence,
                None,
                0..=1,
                &mut Calculator::new(&Control::new(), Default::default()),
            )
            .unwrap();
            assert!(report.passed(), "{:?}", report.broken_identities);
            assert!(report.in_identities > 0 || sequence.id != "A000170");
        }
    }

    #[test]
    fn fuzzed_bfiles_pass_only_with_the_right_terms() {
        let samples =
            ["# A000170\r\n3 0\r\n4\t2 \r\n5 10\r\n6 4", "n,count\n23,24233937684440\n24,1\n"];
        crate::fuzz::mutations(&samples, |text| {
            let Ok(table) = Terms::read(text, &SEQUENCES[0]) else { return };
            for sequence in ["A000170", "A141843"].map(|id| Sequence::find(id).unwrap()) {
                let known = published::terms(sequence);
                let report = verify(
                    sequence,
                    Some(&table),
                    0..=6,
                    &mut Calculator::new(&Control::new(), Default::default()),
                );
                let is_right = table
                    .iter()
                    .all(|(index, term)| known.get(index).is_none_or(|known| known == term));
                assert!(is_right || !report.is_ok_and(|report| report.passed()));
            }
        });
    }
}

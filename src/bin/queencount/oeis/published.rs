//! The embedded OEIS terms. They are only ever compared against.

use super::Sequence;
use super::bfile::Terms;
use crate::failure::fail_check;
use anyhow::Result;
use queencount::{Board, Count, Rules, Turn};

/// Counts that the OEIS does not have, as peterallenwebb/pnqueens reported them in 2026.
/// SergeyChere/colorsplit-nqueens reported the same Q(28).
const REPORTED: [(usize, u128, &str); 2] = [
    (28, 2564269152506723832, "the reported Q(28)"),
    (29, 28898919943828158328, "the reported Q(29)"),
];

pub fn terms(sequence: &Sequence) -> Terms {
    Terms::read(sequence.published, sequence).expect("a test reads every embedded b-file")
}

/// The embedded terms, and after them any that were reported.
pub fn known(sequence: &Sequence) -> Terms {
    let reported = REPORTED.iter().filter(|_| sequence.id == "A000170");
    let lines = String::from_iter(reported.map(|(n, count, _)| format!("\n{n} {count}")));
    Terms::read(&(sequence.published.to_owned() + &lines), sequence).expect("they follow on")
}

/// One term's digits. Reading the whole table would take longer than a small count.
pub fn term(sequence: &Sequence, index: usize) -> Option<&'static str> {
    let start = format!("{index} ");
    sequence.published.lines().find_map(|line| line.strip_prefix(&start))
}

/// The sequences of an empty board's total, and of its distinct count.
fn ids(rules: Rules, fixed_by: Option<Turn>) -> &'static [&'static str] {
    match (rules, fixed_by) {
        (Rules::Queens, None) => &["A000170", "A002562"],
        (Rules::Queens, Some(Turn::Half)) => &["A032522"],
        (Rules::Queens, Some(Turn::Quarter)) => &["A033148"],
        (Rules::Superqueens, None) => &["A051223", "A051224"],
        (Rules::Semiqueens, None) => &["A099152"],
        (Rules::Torus, None) => &["A051906"],
        _ => &[],
    }
}

/// The sequence of an empty board's total, or of its distinct count.
pub fn sequence(rules: Rules, fixed_by: Option<Turn>, distinct: bool) -> Option<&'static Sequence> {
    Sequence::find(ids(rules, fixed_by).get(usize::from(distinct))?).ok()
}

/// The term for a board's solutions, or for its distinct ones.
pub fn of_board(board: &Board, distinct: bool) -> Option<&'static str> {
    term(sequence(board.rules(), None, distinct).filter(|_| board.is_empty())?, board.size())
}

/// Fails if a count differs from a published term. Returns the sequences and reports that it agrees with.
pub fn check(board: &Board, fixed_by: Option<Turn>, count: &Count) -> Result<Vec<&'static str>> {
    let ids = if board.is_empty() { ids(board.rules(), fixed_by) } else { &[] };
    let mut agreeing = Vec::new();
    for (&id, computed) in ids.iter().zip([Some(count.total()), count.distinct()]) {
        let (size, sequence) = (board.size(), Sequence::find(id)?);
        let Some((computed, published)) = computed.zip(term(sequence, size)) else { continue };
        if computed.to_string() != published {
            fail_check!(
                "the count for n = {size} is {computed}, but {id} has {published}: do not use it; \
                 `queencount audit --all` finds a wrong chunk in a ledger, and `queencount verify` \
                 tests this machine"
            );
        }
        agreeing.push(id);
    }
    let is_classic = ids.first() == Some(&"A000170");
    agreeing.extend(if is_classic { check_reported(board.size(), count.total())? } else { None });
    Ok(agreeing)
}

fn check_reported(size: usize, computed: u128) -> Result<Option<&'static str>> {
    let Some(&(_, reported, name)) = REPORTED.iter().find(|it| it.0 == size) else {
        return Ok(None);
    };
    if computed != reported {
        fail_check!(
            "the count for n = {size} is {computed}, but {name}, which is no OEIS term, is {reported}: \
             `queencount audit` and `queencount confirm` test this count"
        );
    }
    Ok(Some(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_past_the_oeis_is_compared_with_its_report() {
        let past_u64 = REPORTED[1].1;
        assert_eq!(check_reported(29, past_u64).unwrap(), Some("the reported Q(29)"));
        let error = check_reported(29, u128::from(past_u64 as u64)).unwrap_err().to_string();
        assert!(error.contains("the reported Q(29), which is no OEIS term"), "{error}");
        assert_eq!(check_reported(30, 1).unwrap(), None);
    }
}

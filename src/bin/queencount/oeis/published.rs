//! The embedded OEIS terms. They are only ever compared against.

use super::Sequence;
use super::bfile::Terms;
use crate::failure::fail_check;
use anyhow::Result;
use queencount::{Board, Count, Rules, Turn};

pub fn terms(sequence: &Sequence) -> Terms {
    Terms::read(sequence.published, sequence).expect("a test reads every embedded b-file")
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

/// Fails if a count differs from a published term. Returns the sequences that it agrees with.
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
    Ok(agreeing)
}

//! Which engine and scheme suit a board.
//!
//! Shards on different machines must agree, so the choice depends on the board alone, and not on the device. Its
//! guesses of cost use only arithmetic that IEEE 754 rounds exactly: no `exp`, `ln` or `powf`.

use super::{Counter, Engine, Scheme};
use crate::board::Residue;
use crate::error::{check_size, unsupported};
use crate::{Error, backtrack, split};

/// With this few queens to place, backtracking is done in about a millisecond.
const FEW_QUEENS: usize = 12;

pub(super) fn usable_schemes(
    counter: &Counter,
    residue: &Residue,
) -> impl Iterator<Item = Scheme> + Clone {
    Scheme::all()
        .filter(|scheme| counter.engine == Engine::Auto || scheme.engine() == counter.engine)
        .filter(|scheme| scheme.definition().fixed_by == counter.fixed_by)
        .filter(|scheme| (scheme.definition().suits)(residue, counter.symmetry))
}

/// Refuses what has no meaning, or could never finish.
pub(super) fn check_question(counter: &Counter, residue: &Residue) -> Result<(), Error> {
    let rules = residue.rules;
    match counter.fixed_by {
        Some(_) if counter.distinct => unsupported(
            "the solutions that a turn fixes are not counted by class: ask for one or the other",
        ),
        Some(_) if !residue.is_empty_board() || !rules.has_distinct_solutions() => unsupported(
            "the solutions that a turn fixes are counted on the empty board of queens or superqueens only",
        ),
        Some(_) => Ok(()),
        None if counter.distinct && !rules.has_distinct_solutions() => unsupported(format!(
            "distinct solutions are defined by the board's eight symmetries, and the rules {rules} \
             have others: ask for all solutions"
        )),
        None if residue.is_empty_board() => {
            check_size(residue.size, Counter::MAX_EMPTY_SIZE, "counting an empty board")
        }
        None if counter.distinct => Err(Error::DistinctNeedsEmptyBoard),
        None => Ok(()),
    }
}

/// The counter's own scheme if it suits, and otherwise the best one.
pub(super) fn scheme(counter: &Counter, residue: &Residue) -> Result<Scheme, Error> {
    if !counter.device.is_cpu() {
        check_device(counter, residue)?;
    }
    if counter.engine == Engine::Split && counter.fixed_by.is_none() {
        check_size(residue.size, split::MAX_SIZE, "the split engine")?;
        if !residue.rules.keeps_color() {
            let rules = residue.rules;
            return unsupported(format!(
                "under the rules {rules} white and black pieces attack each other, so the split \
                 engine cannot count them: choose backtrack"
            ));
        }
    }
    let mut usable = usable_schemes(counter, residue);
    if usable.clone().next().is_none() {
        return unsupported(
            "the split engine takes the half turn of queens only, for n from 2 to 43: choose backtrack",
        );
    }
    if let Some(chosen) = counter.scheme {
        return usable.clone().find(|&scheme| scheme == chosen).ok_or_else(|| {
            let usable = usable.map(Scheme::name).collect();
            Error::UnsuitableScheme { scheme: chosen.name(), usable }
        });
    }
    let engine = (counter.engine == Engine::Auto && counter.fixed_by.is_none())
        .then(|| best_engine(counter, residue));
    let best = usable.find(|scheme| {
        engine.is_none_or(|engine| scheme.engine() == engine)
            && (scheme.definition().is_preferred)(residue)
    });
    Ok(best.expect("each engine's last scheme takes every board within the engine's limit"))
}

fn check_device(counter: &Counter, residue: &Residue) -> Result<(), Error> {
    let reason = if counter.fixed_by.is_some() {
        "a device does not count the solutions that a turn fixes".into()
    } else if counter.engine == Engine::Backtrack {
        "a device runs the split engine, and not backtrack".into()
    } else if !residue.rules.keeps_color() {
        format!("a device runs the split engine, which cannot count the rules {}", residue.rules)
    } else {
        return check_size(residue.size, split::MAX_SIZE, "a device");
    };
    unsupported(format!("{reason}: choose the device cpu"))
}

fn best_engine(counter: &Counter, residue: &Residue) -> Engine {
    // On an empty board of queens, frames give backtracking a head start.
    let few = if residue.is_classic() && counter.symmetry {
        14 - usize::from(counter.distinct)
    } else {
        FEW_QUEENS
    };
    let split_is_cheaper = || {
        let by_split = split::guess_cost(residue);
        by_split < backtrack::guess_cost(residue, by_split)
    };
    let by_split = split::takes(residue)
        && residue.queens_left() > few
        && (residue.is_empty_board() || split_is_cheaper());
    if by_split { Engine::Split } else { Engine::Backtrack }
}

/// How long to search for a proof that the count is 0. The split is quick on some boards that are hard
/// to search, so it spares only a few percent of its time.
pub(super) fn steps_to_search(scheme: Scheme, residue: &Residue) -> usize {
    match scheme.engine() {
        Engine::Split => (split::guess_cost(residue) / 200.0) as usize,
        _ => backtrack::MOST_STEPS,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Square;

    /// Another processor or C library that rounded differently would fail this.
    #[test]
    fn the_guesses_of_cost_are_the_same_to_the_last_bit_everywhere() {
        let residue = Residue::empty(20).with(Square::new(3, 7)).with(Square::new(12, 2));
        let costs = [split::guess_cost(&residue), backtrack::guess_cost(&residue, f64::MAX)];
        assert_eq!(costs, [3603062056.6661, 4863803407.05]);
    }
}

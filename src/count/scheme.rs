//! The table of schemes.

use super::Engine;
use super::backend::AnyPlan;
use crate::backtrack::{Frames, HalfTurnParts, Openings, QuarterTurn, Search, WholeTurn};
use crate::board::Residue;
use crate::error::by_name;
use crate::plan::Plan;
use crate::split::{HalfTurn, Necklaces, RowSets, Split, Stars};
use crate::{Error, Rules, Turn};
use std::{fmt, str::FromStr};

/// Every scheme, each engine's best first. Stored ledgers name them, so none is ever removed.
static SCHEMES: &[Definition] = &[
    Definition { turns: TURNS_BY_SPLIT, ..split::<Stars>("stars-1") },
    Definition { turns: TURNS_BY_SPLIT, ..split::<Necklaces>("necklaces-1") },
    split::<RowSets>("row-sets-1"),
    Definition { turns: &[], ..search::<Frames>("frames-1") },
    search::<Openings>("openings-1"),
    Definition {
        fixed_by: Some(Turn::Half),
        ..define::<HalfTurn>("half-turn-1", Engine::Split, split_half_turn)
    },
    Definition { fixed_by: Some(Turn::Half), ..search::<HalfTurnParts>("half-turn-parts-1") },
    Definition { fixed_by: Some(Turn::Quarter), ..search::<QuarterTurn>("quarter-turn-1") },
];

/// A rule that cuts a count into numbered chunks. Each belongs to one [`Engine`].
///
/// A scheme's chunks have the same values on every machine and in every later release. Which
/// scheme is the default may change, so store its name with any [`Subtotal`](crate::Subtotal).
///
/// ```
/// use queencount::{Board, Counter, Engine, Scheme};
///
/// let scheme: Scheme = "row-sets-1".parse()?;
/// assert_eq!(scheme.engine(), Engine::Split);
/// assert_eq!(Counter::new().scheme(scheme).count(&Board::new(8)?)?.total(), 92);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scheme(usize);

pub(super) struct Definition {
    name: &'static str,
    engine: Engine,
    /// The turn that fixes the solutions that it counts, unless it counts all.
    pub fixed_by: Option<Turn>,
    pub suits: fn(&Residue, bool) -> bool,
    pub is_preferred: fn(&Residue) -> bool,
    pub plan: NewPlan,
    /// What a distinct count adds for Burnside's lemma, unless the scheme's own chunks find it.
    pub turns: &'static [(NewPlan, Turn)],
}

type NewPlan = fn(&Residue, bool) -> AnyPlan;

const QUARTER_TURN: (NewPlan, Turn) = (new_search::<WholeTurn<QuarterTurn>>, Turn::Quarter);
const TURNS_BY_SEARCH: &[(NewPlan, Turn)] = &[QUARTER_TURN, (search_half_turn, Turn::Half)];
const TURNS_BY_SPLIT: &[(NewPlan, Turn)] = &[QUARTER_TURN, (split_half_turn, Turn::Half)];

fn search_half_turn(residue: &Residue, symmetry: bool) -> AnyPlan {
    match residue.rules {
        Rules::Queens => new_search::<HalfTurnParts>(residue, symmetry),
        _ => new_search::<WholeTurn<HalfTurnParts>>(residue, symmetry),
    }
}

fn split_half_turn(residue: &Residue, symmetry: bool) -> AnyPlan {
    AnyPlan::HalfTurn(HalfTurn::new(residue, symmetry))
}

fn new_search<P: Search>(residue: &Residue, symmetry: bool) -> AnyPlan {
    AnyPlan::Search(Box::new(P::new(residue, symmetry)))
}

const fn search<P: Search>(name: &'static str) -> Definition {
    define::<P>(name, Engine::Backtrack, new_search::<P>)
}

const fn split<P: Split>(name: &'static str) -> Definition {
    define::<P>(name, Engine::Split, |residue, symmetry| {
        AnyPlan::Split(Box::new(P::new(residue, symmetry)))
    })
}

const fn define<P: Plan>(name: &'static str, engine: Engine, plan: NewPlan) -> Definition {
    let (suits, is_preferred) = (P::suits, P::is_preferred);
    Definition { name, engine, fixed_by: None, suits, is_preferred, plan, turns: TURNS_BY_SEARCH }
}

impl Scheme {
    /// Every scheme. [`Counter::schemes`](crate::Counter::schemes) has those that suit a board.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..SCHEMES.len()).map(Self)
    }

    /// Its name, such as `row-sets-1`.
    pub fn name(self) -> &'static str {
        self.definition().name
    }

    /// The engine that counts its chunks, never [`Engine::Auto`].
    pub fn engine(self) -> Engine {
        self.definition().engine
    }

    pub(super) fn definition(self) -> &'static Definition {
        &SCHEMES[self.0]
    }
}

impl fmt::Display for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Scheme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scheme").field(&self.name()).finish()
    }
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        by_name(Self::all(), "a scheme", name)
    }
}

//! A job's chunks: those of its scheme, and then any that a distinct count adds for the turns.

use super::backend::{AnyPlan, Backend};
use super::{Scheme, Subtotal};
use crate::board::Residue;
use crate::work::Work;
use crate::{Error, Turn};

pub(super) struct Chunks {
    /// In order, each with the turn that fixes its solutions, if it is one that was added.
    plans: Vec<(AnyPlan, Option<Turn>)>,
    pub distinct: bool,
}

impl Chunks {
    pub fn new(scheme: Scheme, residue: &Residue, symmetry: bool, distinct: bool) -> Self {
        let definition = scheme.definition();
        let turns = definition.turns.iter().filter(|_| distinct);
        let turns = turns.map(|(plan, turn)| (plan(residue, symmetry), Some(*turn)));
        let own = ((definition.plan)(residue, symmetry), None);
        Self { plans: [own].into_iter().chain(turns).collect(), distinct }
    }

    /// The scheme's own, whose chunks come first.
    pub fn own(&self) -> &AnyPlan {
        &self.plans[0].0
    }

    pub fn len(&self) -> usize {
        self.plans.iter().map(|(plan, _)| plan.chunks()).sum()
    }

    pub fn value(&self, mut chunk: usize, on: &Backend, work: Work) -> Result<Subtotal, Error> {
        for (plan, turn) in &self.plans {
            if chunk < plan.chunks() {
                let found = on.value(plan, chunk, self.distinct, work)?;
                return Ok(match turn {
                    None => found,
                    Some(Turn::Half) => Subtotal::of_value(0, found.thirds / 3, 0),
                    Some(Turn::Quarter) => Subtotal::of_value(0, 0, found.thirds / 3),
                });
            }
            chunk -= plan.chunks();
        }
        unreachable!("the job has checked the number")
    }
}

//! The seam between what a chunk is and how a machine works it out.

use crate::Error;
use crate::backtrack::{Census, Lister, Search};
use crate::plan::Plan;
use crate::split::gpu::Gpus;
use crate::split::{Cpu, HalfTurn, Split, Terms, plain};
use crate::work::Work;
use std::sync::Arc;

/// A [`Plan`] of any scheme, by the form of its chunks.
pub(super) enum AnyPlan {
    Split(Box<dyn Split>),
    HalfTurn(HalfTurn),
    Search(Box<dyn Search>),
}

impl AnyPlan {
    pub fn chunks(&self) -> usize {
        match self {
            Self::Split(plan) => plan.chunks(),
            Self::HalfTurn(plan) => plan.chunks(),
            Self::Search(plan) => plan.chunks(),
        }
    }
}

/// Every back end gives a chunk the same value.
pub(super) enum Backend {
    /// Plain search, which audits the others.
    Plain,
    Cpu(Cpu),
    /// The devices sum terms. The CPU checks them, and does the small searches beside.
    Gpu(Arc<Gpus>, Cpu),
}

impl Backend {
    /// Three times a chunk's weighted solutions. Thirds keep weights such as 8/3 whole.
    pub fn thirds(&self, plan: &AnyPlan, chunk: usize, work: Work) -> Result<u128, Error> {
        Ok(match (plan, self.cpu()) {
            (AnyPlan::Split(plan), _) => self.sum(&plan.terms(chunk), work)?,
            (AnyPlan::HalfTurn(plan), Some(cpu)) => cpu.half_turn_sum(&plan.terms(chunk), work),
            (AnyPlan::HalfTurn(plan), None) => plain::half_turn_sum(&plan.terms(chunk), work),
            (AnyPlan::Search(plan), Some(cpu)) => 3 * plan.count(chunk, cpu.kernel, work),
            (AnyPlan::Search(plan), None) => 3 * plan.recount(chunk, work),
        })
    }

    pub fn sum(&self, terms: &Terms, work: Work) -> Result<u128, Error> {
        Ok(match self {
            Self::Plain => plain::sum(terms, work),
            Self::Cpu(cpu) => cpu.sum(terms, work),
            Self::Gpu(gpus, cpu) => gpus.sum(terms, cpu, work)?,
        })
    }

    /// A chunk's solutions by symmetry, if its scheme finds the symmetric ones itself.
    pub fn census(&self, plan: &AnyPlan, chunk: usize, work: &mut Work) -> Option<Census> {
        let AnyPlan::Search(plan) = plan else { return None };
        plan.census(chunk, self.cpu().map_or(Lister::Plain, |it| Lister::Batched(it.kernel)), work)
    }

    fn cpu(&self) -> Option<&Cpu> {
        match self {
            Self::Plain => None,
            Self::Cpu(cpu) | Self::Gpu(_, cpu) => Some(cpu),
        }
    }
}

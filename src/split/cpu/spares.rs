//! What passes from chunk to chunk, since fresh pages are slow.

use super::buffer::Buffer;
use super::fold::Fold;
use super::join::Join;
use super::shared::Weights;
use crate::simd::Simd;
use crate::work::Pool;
use std::any::Any;

#[derive(Default)]
pub struct Spares {
    pub light_tables: Pool<Buffer>,
    pub folds: Pool<Fold>,
    pub weights: Pool<Weights>,
    /// A pool for each slab at hand, whose threads then wait for no others.
    joins: Pool<Box<dyn Any + Send>>,
}

impl Spares {
    /// A count keeps to one kernel, and to one size of board.
    pub fn with_joins<S: Simd, R>(&self, borrower: impl FnOnce(&Pool<Join<S>>) -> R) -> R {
        let make = || Box::new(Pool::<Join<S>>::new()) as _;
        self.joins.lend(make, |joins| borrower(joins.downcast_ref().expect("it has one kernel")))
    }
}

//! What every step of one sum is given.

use super::digits::Digits;
use super::fold::{Fold, Weights};
use super::tuning::Limits;
use crate::split::checkerboard::{Color, Pattern};
use crate::split::cpu::buffer::Buffer;
use crate::work::Pool;
use std::{any::Any, sync::Mutex};

pub struct Context<'a, S> {
    pub simd: S,
    pub limits: &'a Limits,
    pub spares: &'a Spares,
    /// The color whose tables are weighed, by those of the other.
    pub color: Color,
    pub report: Report<'a>,
}

/// What is wanted besides the sum. Only unshared cells can tell more.
#[derive(Clone, Copy)]
pub enum Report<'a> {
    Nothing,
    /// Hears each part of the sum, with white's rows.
    ByRowSet(&'a (dyn Fn(Pattern, u128) + Sync)),
    /// In its place: for each square, column by column, the part of it in which an outer queen of
    /// the weighed color stands there. That becomes `None` if a cell outgrows 16 bits.
    BySquare(&'a Mutex<Option<Vec<u128>>>),
}

/// A tile of a light table, and the weights that it makes.
pub type Room = (Buffer, Digits);

/// What passes from chunk to chunk, since fresh pages are slow.
#[derive(Default)]
pub struct Spares {
    pub light_tables: Pool<Buffer>,
    pub folds: Pool<Fold>,
    pub weights: Pool<Weights>,
    pub rooms: Pool<Room>,
    /// A pool of one kernel's joins for each slab at hand, whose threads then wait for no others.
    pub joins: Pool<Box<dyn Any + Send>>,
}

//! What a scheme must provide: a count cut into numbered chunks.

use crate::board::Residue;

/// One board, cut into chunks by one scheme. `count/scheme.rs` lists the schemes.
///
/// Ledgers store each chunk's value, so a released scheme never changes the number of its chunks
/// or the value of any. How a value is reached is free to change.
pub(crate) trait Plan: Send + Sync + 'static {
    /// Whether the scheme can count this board. Without `symmetry` it must use none, unless
    /// it counts the solutions that a turn fixes.
    fn suits(residue: &Residue, symmetry: bool) -> bool
    where
        Self: Sized;

    /// Whether it beats the later schemes of its engine, on a board that it suits.
    fn is_preferred(_residue: &Residue) -> bool
    where
        Self: Sized,
    {
        true
    }

    fn new(residue: &Residue, symmetry: bool) -> Self
    where
        Self: Sized;

    fn chunks(&self) -> usize;
}

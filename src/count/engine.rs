//! The names of the engines.

/// The algorithm that counts. Both give the same answers, so each checks the other.
///
/// ```
/// use queencount::{Board, Counter, Engine, Kernel};
///
/// let textbook = Counter::new().engine(Engine::Backtrack).kernel(Kernel::Portable).symmetry(false);
/// let split = Counter::new().engine("split".parse()?);
/// assert_eq!(textbook.count(&Board::new(9)?)?.total(), split.count(&Board::new(9)?)?.total());
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Whichever suits the board.
    #[default]
    Auto,
    /// The color split, for n up to 32. It is far faster on large, open boards.
    Split,
    /// Bitmask backtracking, for empty boards up to n = 32 and others up to 64.
    Backtrack,
}

crate::error::named! {
    /// Every value, `Auto` first.
    Engine, "an engine": Auto = "auto", Split = "split", Backtrack = "backtrack"
}

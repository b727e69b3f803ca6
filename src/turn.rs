//! The turns of the board.

/// A rotation of the board. Its name is `half-turn` or `quarter-turn`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}

crate::error::named! {
    /// Every value.
    Turn, "a turn": Half = "half-turn", Quarter = "quarter-turn"
}

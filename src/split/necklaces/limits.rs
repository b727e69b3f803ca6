//! The sizes of the pieces that a block is counted in.

use crate::split::join::WEIGHT_BITS;

/// Where a block is cut, and where a counter is full. They change the speed and never the count.
/// Tests lower them, to take small boards down every path.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The outer placements, about 4 bytes each, that a slab may hold.
    pub slab_placements: f64,
    /// The sets of `c` in a group. Fewer would leave more lanes idle in each panel's last tile.
    pub group_sets: usize,
    /// The lanes of cells that a second panel must save, to pay for its own lists and sweeps.
    pub panel_saving: usize,
    /// The bytes of light tables in a batch. With more, more tables share each sieve's work.
    pub batch_bytes: usize,
    /// The leaves in a stage. Their slices should stay in the cache until each table has used them.
    pub stage_leaves: usize,
    /// A light cell this large may have saturated.
    pub full_cell: u16,
    /// The bits in a weight's low digit.
    pub digit_bits: u32,
}

impl Limits {
    pub const USUAL: Self = Self {
        slab_placements: 48e6,
        group_sets: 320,
        panel_saving: 10,
        batch_bytes: 24 << 20,
        stage_leaves: 48,
        full_cell: u16::MAX,
        digit_bits: WEIGHT_BITS,
    };
}

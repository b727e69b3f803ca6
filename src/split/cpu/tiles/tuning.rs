//! Choices that change the speed and never the count, as measured on Zen 3 to 5, Skylake and Ice Lake.

use super::join::{MAX_TILE, WEIGHT_BITS};
use crate::simd::{MAX_LANES, Simd};
use crate::split::checkerboard::{Checkerboard, Color, INNER};
use crate::split::panels::Sets;
use crate::split::tables::Rows;
use crate::split::terms::{Sharing, Terms};

/// Where terms are cut, and where a counter is full. Tests lower them, to take small boards down
/// every path.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The outer placements, about 4 bytes each, that a slab may hold.
    pub slab_placements: f64,
    /// The sets of `c` that are taken at a time. Fewer would leave more lanes idle in the last tiles.
    pub inner_sets: usize,
    /// The strips that a second panel must save, to pay for its own lists and sweeps.
    pub panel_saving: f64,
    /// The bytes of light tables in a batch. With more, more tables share each sieve's work.
    pub batch_bytes: usize,
    /// The bytes of low digits that the weights of a series may take. A longer one is cut.
    pub series_bytes: usize,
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
        inner_sets: 320,
        panel_saving: 10.0,
        batch_bytes: 24 << 20,
        series_bytes: 96 << 20,
        stage_leaves: 48,
        full_cell: u16::MAX,
        digit_bits: WEIGHT_BITS,
    };
}

/// The most tables that share one sieve's work. More would save little, and keep other threads idle.
pub const GROUP_TABLES: usize = 24;

/// The keys in a tile, unless one vector of column sets has more.
pub const TILE_KEYS: f64 = 8e6;

/// The vectors of column sets in a dense tile. With fewer, more of its last slice is idle.
const DENSE_VECTORS: usize = 4;
const _: () = assert!(DENSE_VECTORS * MAX_LANES <= MAX_TILE);

/// Whether many of this color's tables have the same central rows, and so the same prefixes.
pub fn shares_prefixes(terms: &Terms, color: Color) -> bool {
    terms.sharing == Sharing::CellsAndCentralRows && color == terms.heavy()
}

/// A table shares another's slices if those have at most so many column sets that it does not want.
pub fn spare_sets(terms: &Terms) -> usize {
    if terms.shares_cells() { MAX_TILE } else { 3 }
}

/// Each panel's outer column sets. The second gets some only if it saves more cells than it costs.
///
/// It narrows the tiles, which leaves the more lanes idle the fewer keys a color spares: about a
/// tenth of them for each queen that it has more than the other.
pub fn outer_sets(terms: &Terms, color: Color, needed: i64, limits: &Limits) -> Sets {
    let mut sets = terms.outer_sets(color, needed);
    let strips = terms.inner_sets(color, &sets)[1].len() as f64;
    let saved = strips * (sets[0].len() - sets[1].len()) as f64 / sets[0].len() as f64;
    let surplus = if color == terms.heavy() { terms.surplus() } else { 0 };
    if saved < limits.panel_saving.max(0.099 * surplus as f64 * strips) {
        sets[1].clear();
    }
    sets
}

/// The outer rows that bitsets count, for tables like this one.
///
/// With 5 the keys are filtered and transposed far less often, but about three times as many
/// are swept. That pays when few would survive a longer prefix.
pub fn suffix_rows<S: Simd>(board: &Checkerboard, color: Color, rows: Rows, sparse: bool) -> usize {
    let pairs = rows.inner.count_ones() * rows.outer.count_ones().saturating_sub(4);
    let survivors =
        board.typical_placements(color, INNER, rows.inner) * board.peace(2.05, pairs as usize);
    let enough = match (S::COUNTS_FAST || sparse, S::LANES) {
        (true, _) => 15.0,
        (false, 16..) => 8.5,
        (false, _) => 6.0,
    };
    if survivors < enough { 5 } else { 4 }
}

/// The inner rows whose placements are kept for every column set. More take time and memory at first,
/// and make each tile cheaper, so they pay where many tiles follow.
pub fn kept_rows(terms: &Terms) -> usize {
    if terms.columns[INNER].len() > 1000 { 6 } else { 5 }
}

/// The first bit of the tag, if the heavy color's matches are rare enough to pick one by one.
///
/// With one family of diagonals they never are. A key needs spare bits for its tag, which rules out
/// the largest boards.
pub fn tag<S: Simd>(terms: &Terms) -> Option<u32> {
    let (residue, percent) = (&terms.board.residue, if S::COUNTS_FAST { 35 } else { 25 });
    let pays = terms.surplus() >= (percent * residue.size).div_ceil(100).min(8)
        && residue.rules.families() == 2;
    (pays && widest_tile(residue.size) >= S::LANES).then_some(2 * residue.size as u32)
}

/// The most column sets that a key's spare bits can name.
fn widest_tile(size: usize) -> usize {
    1 << (64 - 2 * size as u32).min(MAX_TILE.ilog2())
}

/// The width that cuts so many of the heavy color's column sets into even tiles. Unshared light
/// cells lie beside them, in whole vectors.
pub fn tile_width<S: Simd>(
    terms: &Terms,
    tag: Option<u32>,
    keys_per_set: f64,
    sets: usize,
) -> usize {
    let size = terms.board.residue.size;
    let widest = if tag.is_some() { widest_tile(size) } else { DENSE_VECTORS * S::LANES };
    let widest = widest
        .min(((TILE_KEYS / keys_per_set) as usize / S::LANES).max(1).saturating_mul(S::LANES));
    let step = if terms.shares_cells() { 8 } else { S::LANES };
    sets.div_ceil(sets.div_ceil(widest).max(1)).max(1).next_multiple_of(step)
}

//! The memory that one thread may need, from the limits that the join keeps.

use super::tuning::{Limits, TILE_KEYS};
use crate::split::cpu::interleave::TABLES;

/// The bytes for a board with so many queens to place. `scripts/measure` compares it with real peaks.
pub fn per_thread(queens: usize) -> u64 {
    let Limits { slab_placements, inner_sets, batch_bytes, series_bytes, .. } = Limits::USUAL;
    let (size, width) = (queens as f64, queens.div_ceil(2));
    let sets = (0..width / 2).fold(1.0, |ways, it| ways * (width - it) as f64 / (it + 1) as f64);
    // The moment bound leaves a lattice about two fifths of the queens at most.
    let rows = (1..=queens * 2 / 5).map(|row| row as f64);
    let placements: f64 = rows.map(|row| row * (-3.2 * (row - 1.0) / size).exp()).product();
    // One shared table of the columns that are taken at a time. A chunk has at most 1024 row sets.
    let table = size_of::<u16>() as f64 * sets * sets.min(inner_sets as f64) / 2.0;
    let chunk = if queens < 18 { 0.0 } else { 1024.0 * table };

    // A list is guessed at 4 bytes a placement, and grows by a quarter at a time.
    let lists = 7.0 * slab_placements.min(8.0 * sets * placements);
    // A batch holds at least one necklace, and a weight may have two digits.
    let light = chunk.min(batch_bytes as f64).max(size * table);
    let weights = chunk.min(series_bytes as f64) * if queens < 28 { 1.0 } else { 2.0 };
    let links_and_fold = (16 + TABLES) as f64 * table;
    // The sieve's levels hold as many keys again.
    let keys = 8.0 * 2.5 * (128.0 * placements).min(TILE_KEYS.max(32.0 * placements));
    ((lists + light + weights + links_and_fold + keys) as u64).max(1).next_multiple_of(16_000_000)
}

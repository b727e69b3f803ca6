//! Where the join by stars cuts its work, and the memory that follows from that.

/// Tests lower these, to take small boards down every path.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The bytes of tables that a chunk may hold at once. One that needs more is cut by `d`, and each
    /// part then makes the lists of states anew.
    pub table_bytes: usize,
    /// A cell this large may have saturated.
    pub full_cell: u16,
}

impl Limits {
    /// Each two lines double the sets of `d`. An even board has some ten times the tables of an odd one.
    /// Few chunks need more than this.
    pub fn usual(size: usize) -> Self {
        let for_28 = if size.is_multiple_of(2) { 600_000_000u64 } else { 100_000_000 };
        let table_bytes = usize::try_from(for_28 << (size / 2) >> 14).unwrap_or(usize::MAX);
        Self { table_bytes, full_cell: u16::MAX }
    }
}

/// The bytes that one thread may need. `scripts/measure` compares it with real peaks.
pub fn memory_per_thread(size: usize) -> u64 {
    // Plans and lists of states, which grow about threefold with each two lines.
    let beside = 120e6 * 3f64.powf((size as f64 - 28.0) / 2.0);
    (Limits::usual(size).table_bytes as u64 + beside as u64 + 24_000_000)
        .next_multiple_of(16_000_000)
}

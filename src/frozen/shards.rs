//! Which shard has a chunk.

/// One of `count` shards, from 0.
///
/// What a lost shard left must not fall to one shard again, so the rest is dealt by a hash.
/// That depends on no ledger, so shards that start at different times leave no chunk out.
pub fn owner(chunk: usize, count: usize, is_of_rest: bool) -> usize {
    match is_of_rest {
        true => (mixed(chunk as u64) % count as u64) as usize,
        false => (chunk % count + turn(chunk / count, count)) % count,
    }
}

/// Chunks are dealt in rounds of one to each shard. Costs recur along the chunks, so each round
/// starts further on by the golden ratio, which falls in step with no period.
fn turn(round: usize, count: usize) -> usize {
    let fraction = (round as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((u128::from(fraction) * count as u128) >> 64) as usize
}

/// The first output of SplitMix64 from this seed.
fn mixed(seed: u64) -> u64 {
    let state = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ state >> 31
}

//! What stored files and seeds rest on, in every layer. Nothing here may give another result.

pub(crate) mod local_search;
mod random;
#[cfg(feature = "ledger")]
pub(crate) mod shards;

pub use random::Random;

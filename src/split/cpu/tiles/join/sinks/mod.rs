//! What a sweep can do with its matches.

mod credit;
mod fill;
mod pick;
mod screening;
mod weigh;
mod weights;

pub use credit::Credit;
pub use fill::Fill;
pub use pick::{Hits, Pick};
pub use screening::Screening;
pub use weigh::Weigh;
pub use weights::{ByDigit, SPARE_WEIGHTS, WEIGHT_BITS, Weights};

//! What tells one job's subtotals from another's. Stored subtotals rest on it.

use crate::board::Residue;
use crate::{Error, Scheme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::count) struct Label {
    pub size: u8,
    pub scheme: Scheme,
    /// Of all else that a chunk's value depends on.
    pub digest: u64,
}

impl Label {
    pub fn new(scheme: Scheme, residue: &Residue, symmetry: bool, distinct: bool) -> Self {
        let options = format!("{} {symmetry} {distinct}", residue.rules);
        let lines = [residue.columns, residue.rows].into_iter().chain(residue.open);
        // FNV-1a, since the standard library's hashes may change.
        let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let digest = options
            .bytes()
            .chain(lines.flat_map(u64::to_le_bytes))
            .fold(0xcbf2_9ce4_8422_2325, mix);
        Self { size: residue.size as u8, scheme, digest }
    }

    /// Refuses the label of a subtotal that was given for `chunk`, unless it is this one.
    pub fn check(self, given: Self, chunk: usize) -> Result<(), Error> {
        let cause = if given.size != self.size {
            format!("was counted for n = {}, not {}", given.size, self.size)
        } else if given.scheme != self.scheme {
            format!("was counted by the scheme {}, not {}", given.scheme, self.scheme)
        } else if given.digest != self.digest {
            "was counted for another board, or with other rules, symmetry or distinct".into()
        } else {
            return Ok(());
        };
        Err(Error::StraySubtotal { chunk, cause })
    }
}

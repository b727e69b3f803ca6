//! Listing the ways to fill a board's last few columns.

use super::batched;
use crate::Kernel;
use crate::backtrack::{Rows, frozen::tightest};
use crate::bits::bits;
use crate::board::Residue;
use crate::simd::{Simd, Task};

pub const MAX_COLUMNS: usize = batched::MAX_LISTED;

struct ListPaths<'a>(&'a Residue);

impl Task for ListPaths<'_> {
    type Output = Vec<u64>;

    fn run<S: Simd>(self, simd: S) -> Vec<u64> {
        batched::list(simd, self.0)
    }
}

/// Each completion of `rows` in lexicographic order, for up to [`MAX_COLUMNS`] free columns.
/// Without a kernel it goes by plain search.
pub fn list(residue: &Residue, rows: Rows, kernel: Option<Kernel>) -> Vec<Rows> {
    let fits = residue.size <= batched::MAX_SIZE && residue.queens_left() >= batched::MIN_STOPS;
    let paths = kernel.filter(|_| fits).and_then(|it| it.dispatch(ListPaths(residue)).ok());
    let Some(mut paths) = paths else {
        let mut found = Vec::new();
        tightest::visit(residue, rows, |rows| found.push(*rows));
        found.sort_unstable();
        return found;
    };
    paths.sort_unstable();
    let columns: Vec<usize> = bits(residue.columns).collect();
    let mut found = vec![rows; paths.len()];
    for (rows, mut path) in found.iter_mut().zip(paths) {
        for &column in columns.iter().rev() {
            rows[column] = (path % (1 << batched::ROW_BITS)) as u8;
            path >>= batched::ROW_BITS;
        }
    }
    found
}

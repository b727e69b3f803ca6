//! Listing the ways to fill a board's last few columns.

use super::{Rows, batched, tightest};
use crate::Kernel;
use crate::bits::bits;
use crate::board::Residue;
use crate::simd::{Simd, Task};

pub(super) const MAX_COLUMNS: usize = batched::MAX_LISTED;

/// What lists the solutions.
#[derive(Clone, Copy)]
pub(crate) enum Lister {
    Plain,
    Batched(Kernel),
}

struct ListPaths<'a>(&'a Residue);

impl Task for ListPaths<'_> {
    type Output = Vec<u64>;

    fn run<S: Simd>(self, simd: S) -> Vec<u64> {
        batched::list(simd, self.0)
    }
}

/// Each completion of `rows` in lexicographic order, for up to [`MAX_COLUMNS`] free columns.
pub(super) fn list(residue: &Residue, rows: Rows, lister: Lister) -> Vec<Rows> {
    let fits = residue.size <= batched::MAX_SIZE && residue.queens_left() >= batched::MIN_STOPS;
    let paths = match lister {
        Lister::Batched(kernel) if fits => kernel.dispatch(ListPaths(residue)).ok(),
        _ => None,
    };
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

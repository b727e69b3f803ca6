//! Lets one outer list serve every move and mirror image of its rows.
//!
//! Moving the rows only renumbers the diagonals, and mirroring them also swaps the two families.

use super::lattice::diagonals;

/// For each bit of a key, the bit that it becomes.
#[derive(Clone)]
pub struct Renaming([u8; 64]);

impl Renaming {
    /// Takes each old row with its new one, on a board of this size.
    pub fn new(size: usize, rows: &[(usize, usize)], columns: &[usize], mirrored: bool) -> Self {
        let mut renaming = Self(std::array::from_fn(|bit| bit as u8));
        for &(old_row, new_row) in rows {
            for &column in columns {
                let new = diagonals(size, new_row, column);
                for (family, old) in diagonals(size, old_row, column).into_iter().enumerate() {
                    renaming.0[usize::from(old)] = new[family ^ usize::from(mirrored)];
                }
            }
        }
        renaming
    }

    #[inline(always)]
    pub fn diagonal(&self, bit: u8) -> usize {
        usize::from(self.0[usize::from(bit % 64)] % 64)
    }

    /// Renames the two diagonals of one queen.
    pub fn queen(&self, key: u64) -> u64 {
        1 << self.diagonal(key.trailing_zeros() as u8) | 1 << self.diagonal(key.ilog2() as u8)
    }
}

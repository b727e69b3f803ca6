//! What a line can hold.

use anyhow::{Result, ensure};
use queencount::Solution;
use std::sync::LazyLock;

/// The items that a layout reads. Only layouts of one kind can disagree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Numbers,
    Marks,
    Queens,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Numbers, Self::Marks, Self::Queens];
}

#[derive(Clone)]
pub enum Item {
    /// A blank line or a rule, which may stand within a solution.
    Gap,
    /// The end of a list or of the file.
    End,
    /// A title, a heading or a total.
    Words,
    /// What follows claims this size, or none.
    Size(Option<usize>),
    Lone(u32),
    Numbers(Vec<u32>),
    /// A row of a picture, and how far it is indented if a blank could be a square.
    Marks(Vec<char>, usize),
    /// Each a column and a row.
    Queens(Vec<[u32; 2]>),
}

impl Item {
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Self::Numbers(_) => Some(Kind::Numbers),
            Self::Marks(..) => Some(Kind::Marks),
            Self::Queens(_) => Some(Kind::Queens),
            _ => None,
        }
    }

    pub fn is_data(&self) -> bool {
        self.kind().is_some() || matches!(self, Self::Lone(_))
    }

    pub fn numbers(&self) -> &[u32] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }
}

pub fn check_length(queens: usize) -> Result<()> {
    let limit = Solution::MAX_SIZE;
    ensure!(queens <= limit, "it has over {limit} queens, which is the limit");
    Ok(())
}

/// Whether the numbers could label columns, of which it takes at least so many.
pub fn counts_up(numbers: &[u32], least: usize) -> bool {
    numbers.len() >= least
        && numbers[0] <= 1
        && (numbers[0]..).zip(numbers).all(|(next, &own)| own == next)
}

/// Refuses before something of so many bytes is made, if this process may not have them.
pub fn check_memory(bytes: usize) -> Result<()> {
    static AVAILABLE: LazyLock<u64> = LazyLock::new(queencount::memory::available);
    ensure!(
        bytes < 1 << 22 || bytes as u64 <= *AVAILABLE,
        "it may need {} MB more than this process has room for: give it more memory",
        (bytes as u64 - *AVAILABLE).div_ceil(1_000_000)
    );
    Ok(())
}

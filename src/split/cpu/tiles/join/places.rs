//! How an outer list names its column sets, which depends on what it is for.

use crate::split::checkerboard::Set;

pub const UNWANTED: u16 = u16::MAX;

/// What a list is made for.
#[derive(Clone, Copy)]
pub enum Purpose {
    FillOrCredit,
    /// With the first bit of the tag, if the inner keys carry their column sets.
    Dot {
        tag: Option<u32>,
    },
}

impl Purpose {
    pub fn tag(self) -> Option<u32> {
        match self {
            Self::FillOrCredit => None,
            Self::Dot { tag } => tag,
        }
    }
}

/// For each column set, its place among those that are wanted.
pub struct Places {
    pub(super) by_set: Vec<u16>,
    /// The number of those, if each leaf is to list its own. Else 0.
    pub(super) listed: usize,
}

impl Places {
    pub fn new(width: usize, sets: &[Set], purpose: Purpose) -> Self {
        // That sink keeps something for each of a leaf's sets, which had better lie together.
        let by_leaf = matches!(purpose, Purpose::Dot { tag: None });
        let mut places = vec![UNWANTED; 1 << width];
        for (place, &set) in sets.iter().enumerate() {
            places[usize::from(set)] = place as u16;
        }
        Self { by_set: places, listed: if by_leaf { sets.len() } else { 0 } }
    }
}

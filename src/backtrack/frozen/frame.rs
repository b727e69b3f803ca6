//! Frames: rules for a board's border that leave one image in eight of each solution.
//!
//! Each side of the border has one queen. Turn and mirror a solution so that the one furthest
//! from a corner stands in the lower half of the first column. Another can be as far out only
//! on a turned image of her square, since the mirrored images attack her.

use crate::bits::low_bits;
use crate::board::Residue;
use crate::{Rules, Square};
use std::cmp::Ordering;

/// Smaller boards have no square on their border but corners and middles.
pub(super) const MIN_SIZE: usize = 4;

pub(crate) struct Frame {
    /// The queens that it places.
    pub queens: Vec<Square>,
    pub residue: Residue,
    /// How many solutions each completion stands for. Below 8, a turn maps the frame to itself.
    pub weight: u32,
}

impl Frame {
    /// The one frame of a search without symmetry.
    pub fn whole(residue: Residue) -> Self {
        Self { queens: Vec::new(), residue, weight: 1 }
    }

    /// Shifts of the torus put the first queen in the corner, and a mirror through her row puts
    /// the next in the lower half. The size is odd wherever there is a solution.
    fn of_torus(empty: &Residue) -> Self {
        let corner = Square::new(0, 0);
        let mut residue = empty.with(corner);
        residue.open[1] &= low_bits(empty.size.div_ceil(2));
        Self { queens: vec![corner], residue, weight: 2 * empty.size as u32 }
    }

    pub fn all(empty: &Residue) -> Vec<Self> {
        if empty.rules == Rules::Torus {
            return vec![Self::of_torus(empty)];
        }
        let size = empty.size;
        let mut frames = Vec::new();
        for row in 1..size / 2 {
            let [first, quarter, half, three_quarters, ..] = Square::new(0, row).images(size);
            // Up to turns, these are all the ways to tie. The first leaves `quarter` open.
            frames.extend([
                Self::new(empty, row, &[first], &[half, three_quarters], 8),
                Self::new(empty, row, &[first, quarter, half], &[three_quarters], 8),
                Self::new(empty, row, &[first, half], &[quarter, three_quarters], 4),
                Self::new(empty, row, &[first, quarter, half, three_quarters], &[], 2),
            ]);
        }
        if size % 2 == 1 {
            // A mirror leaves the middle queen in place, so the next column takes the lower half.
            let middle = size / 2;
            let upper: Vec<Square> = (middle..size).map(|row| Square::new(1, row)).collect();
            frames.push(Self::new(empty, middle, &[Square::new(0, middle)], &upper, 8));
        }
        frames.into_iter().flatten().collect()
    }

    /// No border queen stands further than `furthest` from a corner.
    fn new(
        empty: &Residue,
        furthest: usize,
        queens: &[Square],
        blocked: &[Square],
        weight: u32,
    ) -> Option<Self> {
        let (mut residue, last) = (empty.clone(), empty.size - 1);
        let too_far = low_bits(last - furthest) & !low_bits(furthest + 1);
        residue.open[last] &= !too_far;
        for column in furthest + 1..last - furthest {
            residue.open[column] &= !(1 | 1 << last);
        }
        for square in blocked {
            residue.open[square.column] &= !(1 << square.row);
        }
        for &queen in queens {
            residue = residue.is_open(queen).then(|| residue.with(queen))?;
        }
        Some(Self { queens: queens.to_vec(), residue, weight })
    }

    /// The size of a solution's class, if no turn that keeps the frame gives an earlier image.
    pub fn class_size_if_least(&self, rows: &[u8]) -> Option<u32> {
        let (size, mut fixing) = (rows.len(), 1);
        let (mut image, mut turned) = ([0; 64], [0; 64]);
        image[..size].copy_from_slice(rows);
        for quarters in 1..4 {
            for (column, &row) in image[..size].iter().enumerate() {
                turned[usize::from(row)] = (size - 1 - column) as u8;
            }
            image = turned;
            if quarters == 2 || self.weight == 2 {
                match image[..size].cmp(rows) {
                    Ordering::Less => return None,
                    Ordering::Equal => fixing += 1,
                    Ordering::Greater => {}
                }
            }
        }
        Some(8 / fixing)
    }
}

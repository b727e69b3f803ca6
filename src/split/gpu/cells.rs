//! Where each outer column set has its cell in a strip.
//!
//! If local memory has room, a set's low bits are its place. Otherwise sets with the same high byte
//! lie together, in the order of their low bytes, and two small lookups find one.

use std::collections::BTreeMap;
use std::ops::Range;

/// The most sets with one high byte: 4 columns out of 8. So many spare cells follow a window, and
/// take the matches that it does not want.
pub const SPARE_CELLS: usize = 70;

/// As much of a strip as fits in local memory.
#[derive(Clone)]
pub struct Window {
    pub cells: Range<usize>,
    /// A byte for each low byte, then 16 bits for each high byte. A cell lies at the sum of its two.
    /// With direct places it has their mask.
    pub places: Vec<u8>,
}

#[derive(Clone)]
pub struct Cells {
    pub windows: Vec<Window>,
    /// The bits of a set that are its place, or 0 if places are looked up.
    pub direct_mask: u32,
    by_low: [u8; 256],
    by_high: BTreeMap<u32, usize>,
}

impl Cells {
    /// The mask must tell apart all sets that the search can reach.
    pub fn direct(direct_mask: u32) -> Self {
        let window = Window {
            cells: 0..direct_mask as usize + 1,
            places: direct_mask.to_ne_bytes().repeat(3 * 256 / 4),
        };
        Self { windows: vec![window], direct_mask, by_low: [0; 256], by_high: BTreeMap::new() }
    }

    /// The sets have one size. A window has at most `room` cells, which is at least [`SPARE_CELLS`].
    pub fn looked_up(sets: &[u32], room: usize) -> Self {
        let allowed = sets.iter().fold(0, |all, set| all | set);
        let (mut by_low, mut by_size) = ([0; 256], [0u8; 9]);
        for low in (0..256).filter(|low| low & !allowed == 0) {
            by_low[low as usize] = by_size[low.count_ones() as usize];
            by_size[low.count_ones() as usize] += 1;
        }
        let sizes = sets.iter().map(|set| (set >> 8, by_size[(set % 256).count_ones() as usize]));
        let (mut by_high, mut ranges, mut end) = (BTreeMap::new(), Vec::<Range<usize>>::new(), 0);
        for (high, size) in BTreeMap::from_iter(sizes) {
            let own = end..end + usize::from(size);
            end = own.end;
            by_high.insert(high, own.start);
            match ranges.last_mut() {
                Some(last) if end - last.start <= room => last.end = end,
                _ => ranges.push(own),
            }
        }
        let window = |cells: Range<usize>| {
            let place = |high: u32| match by_high.get(&high) {
                Some(first) if cells.contains(first) => (first - cells.start) as u16,
                _ => cells.len() as u16,
            };
            Window {
                places: by_low
                    .into_iter()
                    .chain((0..256).map(place).flat_map(u16::to_ne_bytes))
                    .collect(),
                cells,
            }
        };
        Self { windows: ranges.into_iter().map(window).collect(), direct_mask: 0, by_low, by_high }
    }

    pub fn len(&self) -> usize {
        self.windows.last().map_or(0, |window| window.cells.end)
    }

    /// The cell of one of the sets.
    pub fn of(&self, set: u32) -> usize {
        if self.direct_mask > 0 {
            return (set & self.direct_mask) as usize;
        }
        self.by_high[&(set >> 8)] + usize::from(self.by_low[set as usize % 256])
    }
}

//! Dealing a tile's keys out to the lanes of slices.

use crate::simd::{KEYS_PER_LANE, MAX_LANES, MAX_WINDOWS, Simd};
use crate::split::cpu::keys::{Keys, make_room};

const STEP: u32 = KEYS_PER_LANE as u32;

/// Up to 16 keys for each lane of a vector.
#[derive(Clone, Copy, Default)]
pub struct Slice {
    pub starts: [u32; MAX_LANES],
    /// The keys left from each start. Only the first 16 belong to this slice.
    pub left: [u32; MAX_LANES],
    /// For each span of lanes that a shuffle can mix, the first column set that they may hold.
    pub windows: [u8; MAX_WINDOWS],
    /// Each lane's column set within its window, as a shuffle's route.
    pub route: [u16; MAX_LANES],
}

/// How keys are laid out in slices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// Each column set keeps its own lane, so the fullest sets the number of slices.
    InPlace,
    /// Each takes as many lanes as it needs, right after the one before.
    Sliding,
    /// Column sets are ignored, and no bit is idle but at the very end.
    Merged,
}

/// The lanes that the keys need, in the order of their column sets.
#[derive(Default)]
pub struct Deal {
    starts: Vec<u32>,
    left: Vec<u32>,
    sets: Vec<u16>,
}

impl Deal {
    /// Appends the slices that hold the keys.
    #[inline(always)]
    pub fn cut<S: Simd>(&mut self, keys: Keys, packing: Packing, slices: &mut Vec<Slice>) {
        match packing {
            Packing::Merged => merged::<S>(keys, slices),
            Packing::Sliding if S::REACH > 1 => self.sliding::<S>(keys, slices),
            Packing::InPlace | Packing::Sliding => in_place::<S>(keys, slices),
        }
    }

    #[inline(always)]
    fn sliding<S: Simd>(&mut self, keys: Keys, slices: &mut Vec<Slice>) {
        let end = self.queue(keys);
        let Self { starts, left, sets } = &*self;
        let mut next = 0;
        while next < end {
            let mut slice = Slice::default();
            for window in 0..S::LANES / S::REACH {
                let sets = &sets[next..][..S::REACH];
                let starts = &starts[next..][..S::REACH];
                let left = &left[next..][..S::REACH];
                // Sets without keys take no lane, so the window may end before the lanes do.
                let mut taken = 0;
                for place in 0..S::REACH {
                    let lane = window * S::REACH + place;
                    let source = sets[place].wrapping_sub(sets[0]);
                    let fits = (next + place < end) & (usize::from(source) < S::REACH);
                    slice.starts[lane] = if fits { starts[place] } else { 0 };
                    slice.left[lane] = if fits { left[place] } else { 0 };
                    slice.route[lane] = S::route(source % S::REACH as u16);
                    taken += usize::from(fits);
                }
                slice.windows[window] = if taken > 0 { sets[0] as u8 } else { 0 };
                next += taken;
            }
            slices.push(slice);
        }
    }

    /// Returns how many lanes that takes. A vector's worth of stale entries follows.
    #[inline(always)]
    fn queue(&mut self, keys: Keys) -> usize {
        // Writing several lanes whether or not a set needs them spares a branch on each.
        const AT_ONCE: usize = 4;
        let most = keys.len() / KEYS_PER_LANE + keys.starts.len() + AT_ONCE;
        make_room(&mut self.starts, most);
        make_room(&mut self.left, most);
        make_room(&mut self.sets, most);
        let mut end = 0;
        for (set, &[mut start, stop]) in keys.starts.array_windows().enumerate() {
            let mut place = end;
            end += (stop - start).div_ceil(STEP) as usize;
            loop {
                let starts: [u32; AT_ONCE] = std::array::from_fn(|lane| start + lane as u32 * STEP);
                self.starts[place..place + AT_ONCE].copy_from_slice(&starts);
                self.left[place..place + AT_ONCE]
                    .copy_from_slice(&starts.map(|start| stop.wrapping_sub(start)));
                self.sets[place..place + AT_ONCE].fill(set as u16);
                place += AT_ONCE;
                start += AT_ONCE as u32 * STEP;
                if place >= end {
                    break;
                }
            }
        }
        end
    }
}

/// The tile must have a whole number of vectors of sets.
#[inline(always)]
fn in_place<S: Simd>(keys: Keys, slices: &mut Vec<Slice>) {
    for first in (0..keys.starts.len() - 1).step_by(S::LANES) {
        let starts = &keys.starts[first..][..=S::LANES];
        let mut slice = Slice { windows: [first as u8; MAX_WINDOWS], ..Slice::default() };
        for lane in 0..S::LANES {
            slice.starts[lane] = starts[lane];
            slice.left[lane] = starts[lane + 1] - starts[lane];
        }
        let fullest = slice.left[..S::LANES].iter().fold(0, |most, &left| left.max(most));
        for _ in 0..fullest.div_ceil(STEP) {
            slices.push(slice);
            for lane in 0..S::LANES {
                let used = slice.left[lane].min(STEP);
                slice.starts[lane] += used;
                slice.left[lane] -= used;
            }
        }
    }
}

#[inline(always)]
fn merged<S: Simd>(keys: Keys, slices: &mut Vec<Slice>) {
    let end = keys.len() as u32;
    for first in (0..end).step_by(S::LANES * KEYS_PER_LANE) {
        let mut slice = Slice::default();
        for lane in 0..S::LANES {
            slice.starts[lane] = end.min(first + lane as u32 * STEP);
            slice.left[lane] = end - slice.starts[lane];
        }
        slices.push(slice);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::tests::kernel_test;
    use crate::split::cpu::tiles::join::{MAX_TILE, SPARE_WEIGHTS};

    kernel_test! { fn each_key_is_dealt_once_to_a_lane_that_fetches_its_own_set(simd: S) {
        let mut random = fastrand::Rng::with_seed(1);
        let names = Vec::from_iter(0..SPARE_WEIGHTS as u16);
        let mut deal = Deal::default();
        // The last ones leave gaps that are wider than any window.
        for (most_keys, one_set_in) in [(200, 1), (16, 1), (40, 3), (40, 20), (70, 60)] {
            let mut owners = Vec::new();
            let mut starts = vec![0];
            for set in 0..MAX_TILE as u16 {
                let has_keys = set == MAX_TILE as u16 - 1 || random.u8(..one_set_in) == 0;
                owners.extend(vec![set; usize::from(has_keys) * random.usize(1..=most_keys)]);
                starts.push(owners.len() as u32);
            }
            let mut slices = Vec::new();
            deal.cut::<S>(Keys { keys: &[], starts: &starts }, Packing::Sliding, &mut slices);

            let mut dealt = vec![Vec::new(); owners.len()];
            for slice in slices {
                let fetched = [simd.gather16(&names, slice.windows.map(usize::from), simd.load(&slice.route))];
                for (lane, &set) in S::lanes16(&fetched).iter().enumerate() {
                    for key in 0..slice.left[lane].min(STEP) {
                        dealt[(slice.starts[lane] + key) as usize].push(set);
                    }
                }
            }
            assert_eq!(dealt, Vec::from_iter(owners.into_iter().map(|set| vec![set])));
        }
    }}
}

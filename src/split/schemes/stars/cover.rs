//! Covering sets of lines by stars.

use crate::bits::bits;
use crate::split::checkerboard::Set;
use crate::split::schemes::pattern::{Axis, complement};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Sets that have all but two of their lines in common.
#[derive(Clone)]
pub struct Star {
    /// The common lines.
    pub hub: Set,
    pub members: Vec<Set>,
}

/// Every star of one color's outer rows in one class.
pub struct Candidates {
    /// For each set, the least of its images. A cover needs only one image of each set.
    name: Vec<Set>,
    /// One image of each star, with one image of each member.
    stars: Vec<Star>,
    most_members: usize,
}

impl Candidates {
    pub fn new(axis: Axis, parity: usize, size: usize) -> Self {
        let all = complement(0, axis.widths[parity]);
        let least = |set: Set| axis.around([set; 2]).map(|image| image[parity]).min();
        let name = Vec::from_iter((0..=all).map(|set| least(set).unwrap_or(set)));
        let is_hub = |&hub: &Set| {
            hub.count_ones() as usize == size.saturating_sub(2) && name[usize::from(hub)] == hub
        };
        let star = |hub: Set| {
            let free = || bits((all ^ hub).into()).map(|line| 1 << line).chain([0]);
            let mut members = Vec::from_iter(free().flat_map(|x| free().map(move |y| hub | x | y)));
            members.retain(|set| set.count_ones() as usize == size);
            members.sort_unstable_by_key(|&set| (name[usize::from(set)], set));
            members.dedup_by_key(|set| name[usize::from(*set)]);
            Star { hub, members }
        };
        let stars = (0..=all).filter(is_hub).map(star).collect();
        // Two vectors of 16 lanes should hold a search's tables. On a circle those are a sixth more.
        let most_members = if axis.is_even() { 27 } else { 32 };
        Self { name, stars, most_members }
    }

    /// Stars that hold one image of each wanted set. The next is always the one with the most new
    /// members, and among equals the one with the least hub.
    pub fn cover(&self, wanted: impl IntoIterator<Item = Set>) -> Vec<Star> {
        let mut is_left = vec![false; self.name.len()];
        for set in wanted {
            is_left[usize::from(self.name[usize::from(set)])] = true;
        }
        // A star's new members only get fewer, so they are counted anew only when it comes first.
        let mut queue =
            BinaryHeap::from_iter((0..self.stars.len()).map(|it| (usize::MAX, Reverse(it))));
        let mut chosen = Vec::new();
        while let Some((promised, Reverse(number))) = queue.pop() {
            let Star { hub, members } = &self.stars[number];
            let name = |set: Set| usize::from(self.name[usize::from(set)]);
            let new = || members.iter().filter(|&&set| is_left[name(set)]).take(self.most_members);
            let count = new().count();
            if count > 0 {
                queue.push((count, Reverse(number)));
            }
            if count == promised {
                let members = Vec::from_iter(new().copied());
                members.iter().for_each(|&set| is_left[name(set)] = false);
                chosen.push(Star { hub: *hub, members });
            }
        }
        chosen
    }
}

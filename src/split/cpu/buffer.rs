//! Memory that any kernel can reuse for its vectors.

use crate::simd::Simd;

/// The most lanes that are reserved ahead. Each move forfeits the pages that were already mapped,
/// but spare ones count against a limit on address space.
const MAX_SPARE: usize = 4 << 20;

#[derive(Default)]
pub struct Buffer(Vec<u16>);

impl Buffer {
    /// They hold whatever was last written there.
    pub fn vectors<S: Simd>(&mut self, count: usize) -> &mut [S::Vector] {
        let with_room_to_align = (count + 1) * S::LANES;
        if self.0.len() < with_room_to_align {
            self.0 = vec![0; with_room_to_align + with_room_to_align.min(MAX_SPARE)];
        }
        &mut bytemuck::pod_align_to_mut(&mut self.0).1[..count]
    }

    /// The same with no spare room, and with every page in memory. A sample that uses little of it
    /// then shows the memory and the speed of a whole chunk.
    pub fn mapped<S: Simd>(&mut self, count: usize) -> &mut [S::Vector] {
        let missing = ((count + 1) * S::LANES).saturating_sub(self.0.len());
        self.0.reserve_exact(missing);
        self.0.resize(self.0.len() + missing, 0);
        self.vectors::<S>(count)
    }
}

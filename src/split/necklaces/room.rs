//! Memory that any kernel can reuse for its vectors.

use crate::simd::Simd;

#[derive(Default)]
pub struct Room(Vec<u16>);

impl Room {
    /// They hold whatever was last written there.
    pub fn vectors<S: Simd>(&mut self, count: usize) -> &mut [S::Vector] {
        let with_room_to_align = (count + 1) * S::LANES;
        if self.0.len() < with_room_to_align {
            // Pages cost nothing until they are written, and each move forfeits those that were.
            self.0 = vec![0; 2 * with_room_to_align];
        }
        &mut bytemuck::pod_align_to_mut(&mut self.0).1[..count]
    }
}

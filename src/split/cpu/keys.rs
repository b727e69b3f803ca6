//! Inner keys by column set, and filtering them.

use crate::simd::Simd;

/// The keys filtered in one step.
const STEP: usize = 32;
/// Every key buffer has this many spare keys at its end, so that whole vectors can be read.
pub const SLACK: usize = STEP;

/// Why offsets into the lists can be narrow.
pub const OFFSETS: &str = "the budgets keep a list far below 2³² entries";

#[inline(always)]
pub fn make_room<T: Clone + Default>(buffer: &mut Vec<T>, size: usize) {
    if buffer.len() < size + SLACK {
        grow(buffer, size + size / 4 + SLACK);
    }
}

#[cold]
fn grow<T: Clone + Default>(buffer: &mut Vec<T>, size: usize) {
    buffer.resize(size, T::default());
}

/// Column set `s` owns `keys[starts[s]..starts[s + 1]]`, and the first starts at 0.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    pub keys: &'a [u64],
    pub starts: &'a [u32],
}

impl Keys<'_> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.starts.last().map_or(0, |&end| end as usize)
    }

    /// Copies out the keys that `queen` does not attack, and their sets' starts.
    ///
    /// One pass packs all sets together and notes in `marks` what it kept, from which the
    /// new starts follow. A loop for each set would cost a mispredicted branch each.
    #[inline(always)]
    pub fn survivors<S: Simd>(
        &self,
        simd: S,
        queen: u64,
        out: &mut Vec<Line>,
        starts: &mut Vec<u32>,
        marks: &mut Vec<Mark>,
    ) {
        let steps = self.len() / STEP + 1;
        make_room(out, STEP / 8 * steps);
        make_room(marks, steps);
        let out: &mut [u64] = bytemuck::must_cast_slice_mut(out);
        let mut size = 0;
        for (keys, mark) in self.keys.as_chunks::<STEP>().0[..steps].iter().zip(marks.iter_mut()) {
            let room: &mut [u64; STEP] = out[size..].first_chunk_mut().expect("room was made");
            let mut kept: u32 = 0;
            for (block, keys) in keys.as_chunks().0.iter().enumerate() {
                let room = room[kept.count_ones() as usize..]
                    .first_chunk_mut()
                    .expect("no more are kept than read");
                kept |= u32::from(simd.keep_disjoint(keys, queen, 0, room)) << (8 * block);
            }
            *mark = Mark { before: size as u32, kept };
            size += kept.count_ones() as usize;
        }
        starts.resize(self.starts.len(), 0);
        for (new, &old) in starts.iter_mut().zip(self.starts) {
            let Mark { before, kept } = marks[old as usize / STEP];
            *new = before + (kept & ((1 << (old as usize % STEP)) - 1)).count_ones();
        }
    }
}

/// How many keys a filter kept before a step, and a bit for each that it kept in it.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    before: u32,
    kept: u32,
}

/// Keys that fill a cache line. A vector that straddles two takes twice as long to load.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Line([u64; 8]);

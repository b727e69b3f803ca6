//! The stack of a depth-first search.
//!
//! A recursive search spends most of its time on mispredicted branches. This stack pushes
//! without a branch, and hands out a few nodes at once so that their work can overlap.

const AT_ONCE: usize = 8;
/// A visit pushes at most two nodes.
const ROOM: usize = 2 * AT_ONCE;

/// The top of the stack.
pub(super) struct Top<'a, T> {
    slots: &'a mut [T; ROOM],
    pushed: usize,
}

impl<T> Top<'_, T> {
    #[inline(always)]
    pub fn push_if(&mut self, keep: bool, node: T) {
        debug_assert!(self.pushed < ROOM);
        self.slots[self.pushed % ROOM] = node;
        self.pushed += usize::from(keep);
    }
}

/// Pops and visits nodes until none are left. The order is only roughly depth first.
#[inline(always)]
pub(super) fn backtrack<T: Copy>(root: T, mut visit: impl FnMut(T, &mut Top<T>)) {
    let (mut stack, mut size) = (vec![root; 4 * ROOM], 1);
    while size > 0 {
        let taken = AT_ONCE.min(size);
        size -= taken;
        if stack.len() < size + ROOM {
            stack.resize(2 * stack.len(), root);
        }
        let slots: &mut [T; ROOM] = stack[size..].first_chunk_mut().expect("room was made");
        let nodes: [T; AT_ONCE] = *slots.first_chunk().expect("the top is longer");
        let mut top = Top { slots, pushed: 0 };
        for &node in &nodes[..taken] {
            visit(node, &mut top);
        }
        size += top.pushed;
    }
}

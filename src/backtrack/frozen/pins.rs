//! `frames-1` and `openings-1` at record sizes, as release 1.0.0 cuts them.

use super::{Frames, HalfTurnParts, Openings, Tree};
use crate::board::Residue;
use crate::pins::Digest;
use crate::plan::Plan;

fn digest<const HAS_FRAMES: bool>(tree: Tree<HAS_FRAMES>) -> (usize, u64) {
    let mut digest = Digest::new();
    for (frame, opening) in &tree.chunks {
        let frame = &tree.frames[*frame];
        digest.add([frame.weight]);
        digest.add(frame.queens.iter().flat_map(|queen| [queen.column, queen.row]));
        digest.add(frame.residue.open);
        digest.add(opening.iter().copied());
    }
    (tree.chunks(), digest.value())
}

#[test]
fn the_chunks_keep_their_order_bounds_and_weights() {
    // The chunks and their digest by frames and by openings, then the half turn's chunks.
    let pins = [
        (23, [(27112, 0xa3e86e3deedc8bf5), (122924, 0xe99cf80641b7180b)], 121),
        (24, [(13475, 0x7b521dda31237edc), (9324, 0xb4dcd348d5f9caca)], 144),
        (25, [(15293, 0x5bc8299df4fba6cd), (10714, 0xa439440c4bb699c8)], 144),
        (26, [(18210, 0xd99df0b9ce43965b), (12236, 0xed6402c32a83dee3)], 169),
        (27, [(20409, 0xcdf8e88639b45223), (13896, 0xafe700e97558ae0c)], 169),
        (28, [(23945, 0x0300105c975596aa), (15700, 0x614fd9950be6bd7f)], 196),
        (29, [(26561, 0x77c5bf2771c8f148), (17654, 0x5e2673fe92527f77)], 196),
        (30, [(30776, 0x0073a7026bff1632), (19764, 0x107401423ea6a50c)], 225),
        (31, [(33845, 0x0e71389312aee052), (22036, 0x1fd2fd0b91ae3119)], 225),
        (32, [(38799, 0x771d67c61c360e7c), (24476, 0xd9f4c371bb063350)], 256),
    ];
    for (size, pinned, half_turn_parts) in pins {
        let residue = Residue::empty(size);
        let trees = [digest(Frames::new(&residue, true)), digest(Openings::new(&residue, false))];
        assert_eq!(trees, pinned, "n = {size}");
        assert_eq!(HalfTurnParts::new(&residue, true).chunks(), half_turn_parts);
    }
}

//! How `necklaces-1` is cut at record sizes.

use super::Necklaces;
use crate::board::Residue;
use crate::pins::Digest;
use crate::plan::Plan;
use crate::split::Split;

/// Every bracelet, every chunk's ranks, and the necklaces and weights of a sample of chunks.
fn digest(plan: &Necklaces) -> u64 {
    let mut digest = Digest::new();
    for sets in plan.classes.iter().flat_map(|class| class.bracelets.iter().flatten()) {
        digest.add(sets.iter().copied());
    }
    for block in &plan.blocks.0 {
        digest.add([block.class, block.a.start, block.b.start, block.b.end, block.chunks.end]);
    }
    for terms in (0..plan.chunks()).step_by(plan.chunks() / 50).map(|chunk| plan.terms(chunk)) {
        let [c, d] = terms.places().map(|places| places.end - 1);
        digest.add([terms.columns[0][c].rank, terms.columns[1][d].rank]);
        digest.add([[0, 0], [0, d], [c, 0]].map(|places| terms.column_weights[0].get(places)));
        for group in terms.groups {
            digest.add([group.weight / 3]);
            digest.add(group.row_sets.concat());
        }
    }
    digest.value()
}

#[test]
fn the_chunks_keep_their_order_bounds_and_weights() {
    let pins = [
        (20, 63, 0xc4c91ed14d14132b),
        (21, 290, 0x9a4e3ea6021de1b1),
        (22, 527, 0x8fcbac5862ddf861),
        (23, 3736, 0x13ff4f98dbc4dc32),
        (24, 1972, 0x9cb22deaad3a9afc),
        (25, 13909, 0x3aa98c13c92170d5),
        (26, 7494, 0x4bf6f159d5094624),
        (27, 52180, 0x759aa8ec35170bad),
        (28, 49431, 0x152f2f0703d2e847),
        (29, 356442, 0x12137a875d0c5e85),
        (30, 183217, 0xaa002c348432c6cc),
        (31, 1372627, 0xd2695d06e9c9055f),
        (32, 697611, 0x303ef161a7aca428),
    ];
    let found = (20..=32).map(|size| {
        let plan = Necklaces::new(&Residue::empty(size), true);
        (size, plan.chunks(), digest(&plan))
    });
    assert_eq!(Vec::from_iter(found), pins);
}

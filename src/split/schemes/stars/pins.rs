//! How `stars-1` is cut at record sizes.

use super::Stars;
use crate::board::Residue;
use crate::pins::Digest;
use crate::plan::Plan;
use crate::split::Split;

/// Every rank and star, and the row sets, columns and weights of a sample of chunks.
fn digest(plan: &Stars) -> u64 {
    let mut digest = Digest::new();
    for class in &plan.classes {
        digest.add(class.ranks.concat().concat());
        for star in class.stars.iter().flatten().flat_map(|stars| stars.iter()) {
            digest.add([star.hub].iter().chain(&star.members).copied());
        }
    }
    digest.add(plan.blocks.0.iter().map(|block| block.chunks.end));
    for terms in (0..plan.chunks()).step_by(plan.chunks() / 8).map(|chunk| plan.terms(chunk)) {
        digest.add(terms.columns.iter().flatten().map(|column| column.set));
        digest.add(terms.places()[1].clone().map(|d| terms.column_weights[0].get([0, d])));
        for group in terms.groups {
            digest.add([group.weight]);
            digest.add(group.row_sets.concat());
        }
    }
    digest.value()
}

#[test]
fn the_chunks_keep_their_order_bounds_and_weights() {
    let pins = [
        (20, 55, 0xe8fa4a3401e52464),
        (21, 1134, 0xc9b000f2968c618e),
        (22, 100, 0x613b98a9cf75b7e3),
        (23, 3273, 0xb5df859b193fe986),
        (24, 1000, 0x8b7abc0189d1d2b2),
        (25, 12618, 0xd61b81a28709c5f5),
        (26, 8563, 0x3626d06438051745),
        (27, 57646, 0xb3e16c54b8ed91e3),
        (28, 179704, 0xb1f2c6647eed8bb9),
        (29, 262992, 0xa1832d8550cf64a9),
        (30, 685770, 0x382fa5ba9af28b95),
        (31, 1388834, 0x04199d58cf95fee8),
        (32, 4299488, 0x5928af1729e49138),
    ];
    let found = (20..=32).map(|size| {
        let plan = Stars::new(&Residue::empty(size), true);
        (size, plan.chunks(), digest(&plan))
    });
    assert_eq!(Vec::from_iter(found), pins);
}

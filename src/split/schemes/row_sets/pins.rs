//! `row-sets-1` at record sizes, as release 1.0.0 cuts and counts it.

use super::RowSets;
use crate::board::Residue;
use crate::pins::Digest;
use crate::plan::Plan;
use crate::split::Cpu;
use crate::work::Work;
use crate::{Control, Kernel};

/// The ranking of every set, the spans and the weights at their edges, and each chunk's bounds.
fn digest(split: &RowSets) -> u64 {
    let mut digest = Digest::new();
    for class in &split.classes {
        digest.add([class.unit()]);
        for sets in class.rows.iter().chain(&class.columns) {
            digest.add(sets.iter().copied());
        }
        for a in class.counted_a() {
            let span = class.span(a);
            let [b, c, d] = [span.b, span.c, span.d]
                .map(|ranks| [ranks.start, ranks.start.midpoint(ranks.end), ranks.end - 1]);
            digest.add([b, c, d].concat());
            for (b, c) in b.into_iter().flat_map(|b| c.map(|c| (b, c))) {
                digest.add(d.map(|d| class.weight([a, b, c], class.ties(a, d))));
            }
        }
    }
    for chunk in 0..split.chunks() {
        let (class, rows) = split.ranks(chunk);
        digest.add([class.rows[1][0]]);
        digest.add(rows.iter().flat_map(|ranks| [ranks.start, ranks.end]));
    }
    digest.value()
}

#[test]
fn the_chunks_keep_their_order_bounds_and_weights() {
    // The chunks and their digest, with symmetry and without.
    let pins = [
        (23, [(5473, 0xe2c1a9cb0302dcc8), (10768, 0x7f8ed26ab6a4b758)]),
        (24, [(5441, 0xb7830785423347a1), (21352, 0x72c93f8ebb289c6e)]),
        (25, [(20884, 0xbe77c19b058a6837), (41060, 0x1fce6dda482e7ef2)]),
        (26, [(20670, 0xc7a7a6eca3dd5d1f), (82024, 0x7df8e10ce34bdf20)]),
        (27, [(79612, 0x38db63998a1bf55e), (158095, 0xb3d69e8b92945976)]),
        (28, [(79257, 0xc26d3114ab0ad567), (315005, 0xf9a6f5cdcb78edf2)]),
        (29, [(306221, 0xb206d161531cb5aa), (608505, 0xea733b05cd5d5a97)]),
        (30, [(304519, 0x58d4f8021b6d983a), (1215002, 0x97c449a73a0d798c)]),
        (31, [(1179940, 0x286c5518514d1372), (2352277, 0x63ddffca013a6423)]),
        (32, [(1176595, 0x48c9f086dc6a7664), (4698393, 0x2f40598223d60297)]),
    ];
    for (size, pinned) in pins {
        let plans = [true, false].map(|symmetry| RowSets::new(&Residue::empty(size), symmetry));
        assert_eq!(plans.map(|plan| (plan.chunks(), digest(&plan))), pinned, "n = {size}");
    }
}

/// A piece is a chunk's last `a` and first `b`, with their last four `c` and every `d`.
#[test]
fn pieces_of_large_chunks_keep_their_values() {
    let pins = [
        (24, 1632, 849342),
        (24, 3264, 344866),
        (24, 4896, 91932),
        (25, 6265, 8855236),
        (25, 12530, 23431644),
        (25, 18795, 7943316),
        (26, 6201, 120561176),
        (26, 12402, 234468),
        (26, 18603, 0),
        (27, 23883, 213312200),
        (27, 47767, 15068556),
        (27, 71650, 21427280),
        (28, 23777, 0),
        (28, 47554, 1059366900),
        (28, 71331, 59274942),
    ];
    for (size, chunk, value) in pins {
        let plan = RowSets::new(&Residue::empty(size), true);
        let (class, [a, b]) = plan.ranks(chunk);
        let terms = plan.terms_of(class, [a.end - 1..a.end, b.start..b.start + 1]);
        let [c, d] = terms.places();
        let piece = terms.within([c.end.saturating_sub(4)..c.end, d]);
        let sum = Cpu::new(Kernel::Portable).sum(&piece, Work::aside(&Control::new()));
        assert_eq!(sum, value * u128::from(class.unit()), "n = {size}");
    }
}

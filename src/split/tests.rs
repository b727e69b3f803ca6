//! The split engine at every vector width, and its narrow counters at their edges.

use super::Split;
use super::class::Class;
use super::inner::Inner;
use super::lattice::{Lattice, Row, Set};
use super::outer::{Outer, Places};
use super::patch::Patch;
use super::reference;
use super::tally::{Cells, Side, Tally};
use super::tuning::MAX_TILE;
use crate::Control;
use crate::board::{Residue, low_bits};
use crate::simd::Simd;
use crate::simd::tests::kernel_test;
use crate::work::{Mode, Work};

fn serial(control: &Control) -> Work<'_> {
    Work::new(control, 1.0, Mode::Serial)
}

kernel_test! { fn each_chunk_equals_its_recount_without_the_moment_bound(simd: S) {
    let control = Control::new();
    for (size, symmetry) in (0..=13).flat_map(|size| [(size, false), (size, true)]) {
        let split = Split::new(&Residue::empty(size), symmetry);
        for chunk in 0..split.chunks() {
            let recount = split.recount(chunk, serial(&control));
            assert_eq!(split.count(simd, chunk, serial(&control)), recount, "n = {size}");
        }
    }
}}

/// A patch is cut up when it is too large, and when a saturated tile falls back.
#[test]
fn the_parts_of_a_patch_add_up_on_either_path() {
    let (split, control) = (Split::new(&Residue::empty(12), true), Control::new());
    for patch in (0..split.chunks()).map(|chunk| split.patch(chunk)) {
        let (mut sum, [c, d]) = (0, patch.columns.each_ref().map(|ranks| ranks.end));
        for (c, d) in [(0..c / 2, 0..d), (c / 2..c, 0..d / 3), (c / 2..c, d / 3..d)] {
            let part = Patch { columns: [c, d], ..patch.clone() };
            let value = reference::count(&part, serial(&control));
            assert_eq!(part.count(crate::simd::portable::Portable::<1>, serial(&control)), value);
            sum += value;
        }
        assert_eq!(sum, reference::count(&patch, serial(&control)));
    }
}

#[test]
fn a_patch_halved_as_far_as_it_goes_keeps_its_sum() {
    fn by_halves(patch: &Patch, control: &Control) -> u128 {
        match patch.halves_if_over(-1.0, -1.0) {
            Some(halves) => halves.iter().map(|half| by_halves(half, control)).sum(),
            None => patch.count(crate::simd::portable::Portable::<1>, serial(control)),
        }
    }
    for size in [10, 11] {
        let (split, control) = (Split::new(&Residue::empty(size), true), Control::new());
        for patch in (0..split.chunks()).map(|chunk| split.patch(chunk)) {
            assert_eq!(by_halves(&patch, &control), reference::count(&patch, serial(&control)));
        }
    }
}

/// Queens that share no diagonal, so that k of them have k! placements on any column set.
fn peaceful(rows: usize, width: usize, first_bit: usize) -> (Lattice, Vec<Set>) {
    let row =
        |row| Row { open: low_bits(width) as Set, diagonals: [[(first_bit + row) as u8; 2]; 16] };
    let sets = (0..=low_bits(width) as Set).filter(|set| set.count_ones() as usize == rows);
    (Lattice { size: 16, width, rows: (0..rows).map(row).collect() }, sets.collect())
}

/// Checks the dense and the sparse dot product at the largest weight. `false` if both gave up.
fn dot_is_exact<S: Simd>(simd: S, inner_rows: [usize; 2], outer_rows: usize, width: usize) -> bool {
    let (control, (outer, sets)) = (Control::new(), peaceful(outer_rows, width, 16));
    let outer = Outer::new(&outer, 5, &Places::new(width, &sets), &control);
    let tile = |rows, tag| {
        let (lattice, sets) = peaceful(rows, 9, 0);
        Inner::new(simd, lattice).tile(simd, &sets[..2], tag)
    };
    let dots = [None, Some(32)].map(|tag| {
        let (light, heavy) = (tile(inner_rows[0], None), tile(inner_rows[1], tag));
        let mut weights = [0; MAX_TILE];
        weights[..2].fill(Class::MAX_WEIGHT);
        let cells = Cells {
            light: Side { inner: &light, outer: &outer },
            heavy: Side { inner: &heavy, outer: &outer },
            wanted: 0..2,
            patterns: [weights; 3],
            rows: &vec![0; sets.len()],
            control: &control,
        };
        let mut tally = Tally::new(simd, 16);
        tally.start_run(1);
        match tag {
            None => tally.dense_dot(&cells),
            Some(tag) => tally.sparse_dot(&cells, tag),
        }
    });
    let factorial = |rows: usize| (1..=rows as u128).product::<u128>();
    let term =
        inner_rows.map(|rows| factorial(rows) * factorial(outer_rows)).iter().product::<u128>();
    let expected = 2 * sets.len() as u128 * u128::from(Class::MAX_WEIGHT) * term;
    assert!(dots == [Some(expected); 2] || dots == [None; 2], "{dots:?}, not {expected}");
    dots[0].is_some()
}

kernel_test! { fn cells_too_large_to_weight_at_once_are_still_exact(simd: S) {
    // The cells are 1440, 2880 and 40320. Weighted, the second passes 2¹⁵ and the third 2¹⁶.
    for (inner, outer) in [(6, 2), (5, 4), (8, 1)] {
        assert!(dot_is_exact(simd, [inner, 4], outer, 6));
    }
}}

kernel_test! { fn a_cell_past_16_bits_is_reported(simd: S) {
    assert!(!dot_is_exact(simd, [6, 1], 5, 6));
}}

kernel_test! { fn the_widest_suffix_overflows_no_mask_number_or_sum(simd: S) {
    // Each band has 240 fillings, each head 32760 finishes, and a lane's sum passes 2³².
    assert!(dot_is_exact(simd, [3, 4], 5, 16));
}}

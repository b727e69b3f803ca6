//! The narrow counters at their edges.

use super::{Cells, MAX_WEIGHT, Tally};
use crate::Control;
use crate::bits::low_bits;
use crate::simd::Simd;
use crate::simd::tests::kernel_test;
use crate::split::join::{Inner, MAX_TILE, Outer, Places, Purpose, Renaming, Side, Stage};
use crate::split::lattice::{Lattice, Row, Set};

/// Queens that share no diagonal, so that k of them have k! placements on any column set.
fn peaceful(rows: usize, width: usize, first_bit: usize) -> (Lattice, Vec<Set>) {
    let row =
        |row| Row { open: low_bits(width) as Set, diagonals: [[(first_bit + row) as u8; 2]; 16] };
    let sets = (0..=low_bits(width) as Set).filter(|set| set.count_ones() as usize == rows);
    (Lattice { families: 2, size: 16, width, rows: (0..rows).map(row).collect() }, sets.collect())
}

/// Checks the dense and the sparse dot product at the largest weight. `false` if both gave up.
fn dot_is_exact<S: Simd>(simd: S, inner_rows: [usize; 2], outer_rows: usize, width: usize) -> bool {
    let control = Control::new();
    let (outer, sets) = peaceful(outer_rows, width, 16);
    let list = |purpose| Outer::new(&outer, 5, &Places::new(width, &sets, purpose), &control);
    let tile = |rows, tag| {
        let (lattice, sets) = peaceful(rows, 9, 0);
        Inner::new(simd, lattice, 6).tile(simd, &sets[..2], tag)
    };
    let dots = [None, Some(32)].map(|tag| {
        let light = tile(inner_rows[0], None);
        let heavy = tile(inner_rows[1], tag);
        let mut weights = [0; MAX_TILE];
        weights[..2].fill(MAX_WEIGHT);
        let cells = Cells {
            light: Side {
                inner: &light,
                outer: &list(Purpose::FillOrCredit),
                stage: Stage::ALL,
                renaming: &Renaming::NONE,
                control: &control,
            },
            heavy: Side {
                inner: &heavy,
                outer: &list(Purpose::Dot { tag }),
                stage: Stage::ALL,
                renaming: &Renaming::NONE,
                control: &control,
            },
            wanted: 0..2,
            patterns: [weights; 3],
            rows: &vec![0; sets.len()],
        };
        let mut tally = Tally::new(simd, 16);
        tally.start_run(1);
        let screened = tally.dot(&cells);
        // Every finish had a match, so the next sweep is not screened.
        assert_eq!(tally.dot(&cells), screened);
        screened
    });
    let factorial = |rows: usize| (1..=rows as u128).product::<u128>();
    let term =
        inner_rows.map(|rows| factorial(rows) * factorial(outer_rows)).iter().product::<u128>();
    let expected = 2 * sets.len() as u128 * u128::from(MAX_WEIGHT) * term;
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
    // Without a head, each set's 24 finishes add 8 to a byte.
    assert!(dot_is_exact(simd, [4, 4], 4, 16));
}}

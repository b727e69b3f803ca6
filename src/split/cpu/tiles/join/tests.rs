//! The narrow counters at their edges.

use super::{Join, Outer, Places, Purpose, SPARE_WEIGHTS, Side, Stage, WEIGHT_BITS, Weights};
use crate::Control;
use crate::bits::low_bits;
use crate::simd::Simd;
use crate::simd::tests::kernel_test;
use crate::split::checkerboard::Set;
use crate::split::cpu::lattice::{Lattice, Row};
use crate::split::cpu::{inner::Inner, renaming::Renaming};

/// Queens that share no diagonal, so that k of them have k! placements on any column set.
fn peaceful(rows: usize, width: usize, first_bit: usize) -> (Lattice, Vec<Set>) {
    let row =
        |row| Row { open: low_bits(width) as Set, diagonals: [[(first_bit + row) as u8; 2]; 16] };
    let sets = (0..=low_bits(width) as Set).filter(|set| set.count_ones() as usize == rows);
    (Lattice { width, rows: (0..rows).map(row).collect() }, sets.collect())
}

/// Checks a table, and its dense and sparse dot products at the largest weight.
fn check<S: Simd>(simd: S, inner_rows: usize, outer_rows: usize, width: usize) {
    const WEIGHT: u16 = (1 << WEIGHT_BITS) - 1;
    let (control, renaming) = (&Control::new(), &Renaming::new(16, &[], &[], false));
    let (outer, sets) = peaceful(outer_rows, width, 16);
    let list = |purpose| Outer::new(&outer, 5, &Places::new(width, &sets, purpose), control);
    let tile = |tag| {
        let (lattice, sets) = peaceful(inner_rows, 9, 0);
        Inner::new(simd, lattice, 1.0, 5).tile(simd, &sets[..2], tag)
    };
    let factorial = |rows: usize| (1..=rows as u128).product::<u128>();
    let (cell, mut join) = (factorial(inner_rows) * factorial(outer_rows), Join::new(simd, 16));

    let side = Side { outer: &list(Purpose::FillOrCredit), stage: Stage::ALL, renaming, control };
    let mut table = vec![simd.zero(); sets.len()];
    let greatest = join.filler(&tile(None), 0, &(0..2), false).fill(side, &mut table);
    assert_eq!(u128::from(greatest), cell.min(u16::MAX.into()));

    let weights = Weights { cells: &vec![WEIGHT; 8 * sets.len() + SPARE_WEIGHTS], width: 8 };
    // Every finish has a match, so only the first sweep is screened.
    for tag in [None, None, Some(32)] {
        let side = Side { outer: &list(Purpose::Dot { tag }), ..side };
        let dot = join.weigher(&tile(tag), &(0..2), false).dot(side, &[(weights, 0)]);
        assert_eq!(dot, 2 * sets.len() as u128 * cell * u128::from(WEIGHT));
    }
}

kernel_test! { fn a_cell_past_16_bits_is_reported(simd: S) {
    check(simd, 8, 1, 6);
    check(simd, 6, 5, 6);
}}

kernel_test! { fn the_widest_suffix_overflows_no_mask_number_or_sum(simd: S) {
    // Each band has 240 fillings, each head 32760 finishes, and a lane's sum passes 2³².
    check(simd, 4, 5, 16);
    // Without a head, each set's 24 finishes add 8 to a byte.
    check(simd, 4, 4, 16);
}}

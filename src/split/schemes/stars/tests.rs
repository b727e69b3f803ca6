//! The weights and the covers on their own.

use super::Stars;
use crate::board::Residue;
use crate::plan::Plan;
use crate::split::checkerboard::Set;
use crate::split::schemes::Split;
use std::collections::BTreeSet;

/// Puts f(a) · f(b) · f(c) · f(d) in the place of each term, for an f that the board's symmetries
/// keep and a turn of the circle does not. Each class of terms must then sum to a square.
#[test]
fn the_weights_stand_for_each_term_once() {
    for size in 12..=22 {
        let plan = Stars::new(&Residue::empty(size), true);
        let [even, odd] = [0, 1].map(|parity| {
            let lines = &plan.board.rows[parity];
            let spread = |set: Set| plan.board.spread(lines, set);
            let f = |set: Set| 1 + u128::from(spread(set).abs_diff(spread(lines.all() ^ set)));
            Vec::from_iter((0..=lines.all()).map(f))
        });
        let f = |[a, b]: [Set; 2]| even[usize::from(a)] * odd[usize::from(b)];
        let mut thirds = 0;
        for terms in (0..plan.chunks()).map(|chunk| plan.terms(chunk)) {
            let (mut rows, mut columns) = (0, 0);
            for group in &terms.groups {
                rows +=
                    u128::from(group.weight) * group.row_sets.iter().copied().map(f).sum::<u128>();
            }
            for (x, c) in terms.columns[0].iter().enumerate() {
                for (y, d) in terms.columns[1].iter().enumerate() {
                    columns += u128::from(terms.column_weights[0].get([x, y])) * f([c.set, d.set]);
                }
            }
            thirds += rows * columns;
        }
        let sum = |f: &[u128], members: usize| -> u128 {
            f.iter()
                .zip(0u32..)
                .filter(|it| it.1.count_ones() as usize == members)
                .map(|it| it.0)
                .sum()
        };
        let class = |k: usize| (sum(&even, k + size % 2) * sum(&odd, k)).pow(2);
        assert_eq!(thirds, 3 * (0..=size / 2).map(class).sum::<u128>(), "n = {size}");
    }
}

/// Large boards have too many row sets to visit, but the weights follow from the covers.
#[test]
fn at_record_sizes_the_images_of_the_stars_have_each_wanted_set_in_just_one_member() {
    for size in [26, 27, 28, 29, 30, 32] {
        for class in Stars::new(&Residue::empty(size), true).classes {
            for top in [class.stars.len() / 2, class.stars.len() - 1] {
                let all_a = class.ranks[0][..=top].concat();
                let wanted = [
                    all_a.iter().map(|&a| super::complement(a, size.div_ceil(2))).collect(),
                    class.all_d(top).concat(),
                ];
                for (parity, mut wanted) in wanted.into_iter().enumerate() {
                    let mut found: Vec<Set> = Vec::new();
                    for star in class.stars[top][parity].iter() {
                        for &set in &star.members {
                            assert!(
                                set & star.hub == star.hub && (set ^ star.hub).count_ones() <= 2
                            );
                            found.extend(BTreeSet::from_iter(
                                class.axis.around([set; 2]).map(|it| it[parity]),
                            ));
                        }
                    }
                    found.sort_unstable();
                    wanted.sort_unstable();
                    assert_eq!(found, wanted, "n = {size}");
                }
            }
        }
    }
}

//! The weights on their own.

use super::class::Class;
use super::{Necklaces, groups};
use crate::board::Residue;
use crate::plan::Plan;
use crate::split::checkerboard::{Pattern, Set};
use crate::split::schemes::pattern::Axis;
use crate::split::schemes::{Block, Split};
use crate::split::terms::RowGroup;
use std::collections::{BTreeMap, BTreeSet};

fn plan(size: usize) -> Necklaces {
    Necklaces::new(&Residue::empty(size), true)
}

/// Both ways to block a board, so that small boards have thin classes too.
fn plans(size: usize) -> [Necklaces; 2] {
    let residue = Residue::empty(size);
    [false, true].map(|has_thin| Necklaces::cut(&residue, has_thin))
}

fn all_patterns(axis: Axis) -> impl Iterator<Item = Pattern> {
    let [even, odd] = axis.widths.map(|width| 0..(1 << width) as Set);
    even.flat_map(move |even| odd.clone().map(move |odd| [even, odd]))
}

/// Takes the images by their definition, on the positions of the lines.
#[test]
fn a_pattern_has_the_ends_of_its_moves_and_mirrors_as_images() {
    for size in 2..=11 {
        let axis = Axis::new(size);
        let size = size as i32;
        for pattern in all_patterns(axis) {
            let has = |&line: &i32| pattern[line as usize % 2] >> (line / 2) & 1 == 1;
            let [mut ends, mut all] = [const { BTreeSet::new() }; 2];
            for sign in [1, -1] {
                let moved = |by: i32| {
                    (0..size).filter(has).try_fold([0; 2], |mut moved: Pattern, line| {
                        let line =
                            Some(sign * line + 2 * by).filter(|line| (0..size).contains(line))?;
                        moved[line as usize % 2] |= 1 << (line / 2);
                        Some(moved)
                    })
                };
                let mut fitting = (-size..size).filter_map(moved);
                all.extend(fitting.clone());
                ends.extend([fitting.next(), fitting.next_back()].into_iter().flatten());
            }
            assert_eq!(BTreeSet::from_iter(axis.images(pattern)), ends);
            assert_eq!(BTreeSet::from_iter(axis.moves_and_mirrors(pattern)), all);
        }
    }
}

/// The sum of weights over columns, each times a function of its two sets.
fn column_sum(class: &Class, rank_of_a: usize, value: impl Fn(usize, Set) -> u128) -> u128 {
    let [c, d] = [0, 1].map(|parity| {
        let sum = |sets: &Vec<Set>| sets.iter().map(|&set| value(parity, set)).sum::<u128>();
        Vec::from_iter(class.columns(rank_of_a)[parity].iter().map(sum))
    });
    let ranks = (0..c.len()).flat_map(|c| (0..d.len()).map(move |d| [c, d]));
    ranks
        .map(|ranks| u128::from(class.column_weight(rank_of_a, ranks)) * c[ranks[0]] * d[ranks[1]])
        .sum()
}

/// Puts f(rows) · f(columns) in the place of each term, for an f that the board's symmetries
/// keep and a necklace's steps do not. Each class of terms must then sum to a square.
#[test]
fn the_weights_stand_for_each_term_once() {
    for (size, plan) in (2..=20).flat_map(|size| plans(size).map(|plan| (size, plan))) {
        let f = |parity: usize, set: Set| {
            let lines = &plan.board.rows[parity];
            let spread = |set: Set| plan.board.spread(lines, set);
            1 + spread(set).abs_diff(spread(lines.all() ^ set)) as u128
        };
        let chunk_sum = |chunk: usize| {
            let terms = plan.terms(chunk);
            let group_sum = |group: &RowGroup| {
                let rows = group.row_sets.iter().map(|&[a, b]| f(0, a) * f(1, b));
                u128::from(group.weight / 3) * rows.sum::<u128>()
            };
            let (block, _) = plan.blocks.find(chunk);
            let columns = column_sum(&plan.classes[block.class], block.a.start, f);
            columns * terms.groups.iter().map(group_sum).sum::<u128>()
        };
        let class_sum = |odd: usize| {
            let lines_sum = |parity: usize, members: usize| {
                let sets = 0..=plan.board.rows[parity].all();
                let sets = sets.filter(|set| set.count_ones() as usize == members);
                sets.map(|set| f(parity, set)).sum::<u128>()
            };
            (lines_sum(0, odd + size % 2) * lines_sum(1, odd)).pow(2)
        };
        let expected: u128 = (0..=size / 2).map(class_sum).sum();
        assert_eq!((0..plan.chunks()).map(chunk_sum).sum::<u128>(), expected, "n = {size}");
    }
}

/// The row sets that a rank of `a` and a set of `b` must stand for: their own, and those that a half
/// turn or a mirror takes to other ranks or to another class.
fn row_sets_stood_for(class: &Class, a: usize, b: Set) -> u128 {
    let even = class.axis.is_even();
    let turns_away = even && class.bracelets[1][a].binary_search(&b).is_err();
    let images = (1 + u128::from(turns_away)) * (1 + u128::from(even && !class.is_balanced()));
    images * class.bracelets[0][a].len() as u128
}

/// The weighted row sets in the necklaces of one rank of `a`.
fn row_sets_found(class: &Class, a: usize) -> u128 {
    let bunches = class.bunches(a);
    let all = bunches.iter().flat_map(|bunch| groups::of_bunch(class, a, bunch));
    all.map(|each| u128::from(each.weight / 3) * each.row_sets.len() as u128).sum()
}

#[test]
#[ignore = "takes a minute"]
fn the_strands_of_every_thin_class_stand_for_their_row_sets() {
    for size in 23..=32 {
        for class in plan(size).classes.iter().filter(|class| class.is_thin) {
            let a = class.bracelets[0].len() / 2;
            let all_b = class.bunches(a).concat();
            let rows: u128 = all_b.into_iter().map(|b| row_sets_stood_for(class, a, b)).sum();
            assert_eq!(row_sets_found(class, a), rows, "n = {size}");
        }
    }
}

/// Large boards have too many row sets to visit. So each rank of `a` is summed whole, and its
/// necklaces are summed for a sample of the ranks.
#[test]
fn the_weights_add_up_to_the_number_of_terms_at_every_size() {
    let choose = |all: usize, some: usize| (0..some).fold(1, |ways, i| ways * (all - i) / (i + 1));
    let mut random = fastrand::Rng::with_seed(1);
    for size in 2..=32 {
        let plan = plan(size);
        let mut by_rank: BTreeMap<_, Vec<&Block>> = BTreeMap::new();
        for block in &plan.blocks.0 {
            by_rank.entry((block.class, block.a.start)).or_default().push(block);
        }
        let mut terms = 0;
        for (&(class, a), blocks) in &by_rank {
            let class = &plan.classes[class];
            let bunches = class.bunches(a);
            let all_b = blocks.iter().flat_map(|block| bunches[block.b.clone()].concat());
            let rows: u128 = all_b.map(|b| row_sets_stood_for(class, a, b)).sum();
            terms += rows * column_sum(class, a, |_, _| 1);
            if random.usize(..by_rank.len()) < 6 && rows < 300_000 {
                assert_eq!(row_sets_found(class, a), rows, "n = {size}");
            }
        }
        let patterns =
            |odd: usize| choose(size.div_ceil(2), odd + size % 2) * choose(size / 2, odd);
        let expected: u128 = (0..=size / 2).map(|odd| (patterns(odd) as u128).pow(2)).sum();
        assert_eq!(terms, expected, "n = {size}");
    }
}

#[test]
fn the_chunks_of_the_self_test_are_thin() {
    let plan = plan(23);
    let classes = [600, 3600].map(|chunk| &plan.classes[plan.blocks.find(chunk).0.class]);
    assert!(classes.iter().all(|class| class.is_thin) && classes[0].heavy != classes[1].heavy);
}

//! The shared cells against plain search, and the weights on their own.

use super::block::Block;
use super::class::Class;
use super::columns::{Layout, outer_sets};
use super::fold::{Digits, Fold, Links};
use super::limits::Limits;
use super::necklace::{Necklace, necklaces};
use super::pattern::{Axis, Pattern};
use super::{Cut, Necklaces, slab};
use crate::board::Residue;
use crate::plan::Plan;
use crate::simd::tests::kernel_test;
use crate::simd::{Simd, Task, portable::Portable};
use crate::split::join::WEIGHT_BITS;
use crate::split::lattice::{Checkerboard, Color, Set};
use crate::split::row_sets::sum_of_terms;
use crate::work::Work;
use crate::{Control, Kernel};
use std::collections::{BTreeMap, BTreeSet};

fn plan(size: usize) -> Necklaces {
    Necklaces::new(&Residue::empty(size), true)
}

/// Both ways to cut a board, so that small boards have thin classes too.
fn plans(size: usize) -> [Necklaces; 2] {
    let residue = Residue::empty(size);
    [false, true].map(|has_thin| Necklaces::with_classes(&residue, Class::all(size, has_thin)))
}

fn blocks(plan: &Necklaces) -> impl Iterator<Item = Block<'_>> {
    (0..plan.chunks()).map(|chunk| plan.block(chunk))
}

fn all_patterns(axis: Axis) -> impl Iterator<Item = Pattern> {
    let [even, odd] = axis.widths.map(|width| 0..(1 << width) as Set);
    even.flat_map(move |even| odd.clone().map(move |odd| [even, odd]))
}

kernel_test! { fn each_chunk_equals_its_recount_term_by_term(simd: S) {
    let control = Control::new();
    for (size, plan) in (2..=14).flat_map(|size| plans(size).map(|plan| (size, plan))) {
        for chunk in 0..plan.chunks() {
            let recount = plan.recount_thirds(chunk, Work::aside(&control));
            assert_eq!(plan.thirds(simd, chunk, Work::aside(&control)), recount, "n = {size}");
        }
    }
}}

kernel_test! { fn no_limit_changes_a_sum(simd: S) {
    let control = Control::new();
    let usual = Limits::USUAL;
    let lowered = [
        Limits { slab_placements: 20.0, group_sets: 1, batch_bytes: 1, ..usual },
        Limits { panel_saving: 0, ..usual },
        Limits { panel_saving: 0, slab_placements: 20.0, group_sets: 1, digit_bits: 2, ..usual },
        Limits { full_cell: 3, slab_placements: 200.0, batch_bytes: 1, ..usual },
        Limits { digit_bits: 2, ..usual },
    ];
    for plan in [12, 13].into_iter().flat_map(plans) {
        for block in blocks(&plan) {
            let sum = |limits| slab::count(simd, &block, limits, &plan.spares, Work::aside(&control));
            assert_eq!(lowered.each_ref().map(sum), [sum(&usual); 5]);
        }
    }
}}

/// All of a plan's chunks, in the shortest stages.
struct Total(Necklaces);

impl Task for Total {
    type Output = u128;

    fn run<S: Simd>(self, simd: S) -> u128 {
        let limits = Limits { stage_leaves: 1, ..Limits::USUAL };
        let control = Control::new();
        let sum = |block| slab::count(simd, &block, &limits, &self.0.spares, Work::aside(&control));
        blocks(&self.0).map(sum).sum()
    }
}

/// Smaller boards have hardly a prefix to share.
#[test]
fn thin_classes_leave_the_totals_to_18_as_they_are() {
    for size in 15..=18 {
        let [whole, thin] = plans(size).map(|plan| Kernel::Auto.dispatch(Total(plan)).unwrap());
        assert_eq!(thin, whole, "n = {size}");
    }
}

kernel_test! { fn every_kernel_counts_a_thin_class_in_stages(simd: S) {
    let [whole, thin] = plans(16).map(|plan| Total(plan).run(simd));
    assert_eq!(thin, whole);
}}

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
            let family = &plan.board.rows[parity];
            let spread = |set: Set| plan.board.spread(family.members(set));
            1 + spread(set).abs_diff(spread(family.all() ^ set)) as u128
        };
        let block_sum = |block: Block| {
            let necklace_sum = |necklace: &Necklace| {
                let rows = necklace.row_sets.iter().map(|&[a, b]| f(0, a) * f(1, b));
                u128::from(necklace.weight) * rows.sum::<u128>()
            };
            let rows: u128 = block.necklaces.iter().map(necklace_sum).sum();
            rows * column_sum(block.class, block.rank_of_a, f)
        };
        let class_sum = |odd: usize| {
            let family_sum = |parity: usize, members: usize| {
                let sets = 0..=plan.board.rows[parity].all();
                let sets = sets.filter(|set| set.count_ones() as usize == members);
                sets.map(|set| f(parity, set)).sum::<u128>()
            };
            (family_sum(0, odd + size % 2) * family_sum(1, odd)).pow(2)
        };
        let expected: u128 = (0..=size / 2).map(class_sum).sum();
        assert_eq!(blocks(&plan).map(block_sum).sum::<u128>(), expected, "n = {size}");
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
    let all = bunches.iter().flat_map(|bunch| necklaces(class, a, bunch));
    all.map(|each| u128::from(each.weight) * each.row_sets.len() as u128).sum()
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
        let mut by_rank: BTreeMap<_, Vec<&Cut>> = BTreeMap::new();
        for cut in &plan.cuts {
            by_rank.entry((cut.class, cut.a)).or_default().push(cut);
        }
        let mut terms = 0;
        for (&(class, a), cuts) in &by_rank {
            let class = &plan.classes[class];
            let bunches = class.bunches(a);
            let all_b = cuts.iter().flat_map(|cut| bunches[cut.b.clone()].concat());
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

/// The first bracelet is a run of adjacent lines, so it has the patterns with the most moves.
#[test]
fn two_digits_hold_the_greatest_weights() {
    const LIGHT_TABLES: usize = 32;
    let board = Checkerboard::new(Residue::empty(32));
    let class = &Class::all(32, false)[0];
    let block = Block { columns: [0..1, 0..1], ..Block::new(&board, class, 1, Vec::new()) };
    let [heavy, light] = [Color::White, Color::Black]
        .map(|color| Layout::new(&block, color, &outer_sets(&block, color, 0, 0), |_| 8));
    let table = vec![Portable::<1>.load(&[u16::MAX - 1; 8]); light.cells / 8];
    let mut weights: [Digits; _] = Default::default();
    let links = Links::new::<Portable<1>>(&block, &heavy, &light);
    Fold::default().run(
        Portable::<1>,
        &links,
        &[(0, &table[..]); LIGHT_TABLES],
        &mut weights,
        WEIGHT_BITS,
    );

    let Digits { low, high, .. } = &weights[0];
    assert!(low.iter().chain(high).all(|&digit| digit >> WEIGHT_BITS == 0));
    let sum = |digits: &[u16]| digits.iter().map(|&digit| digit as usize).sum::<usize>();
    let terms = block.column_sets(0).count() * block.column_sets(1).count();
    assert_eq!(
        sum(low) + (sum(high) << WEIGHT_BITS),
        2 * terms * LIGHT_TABLES * usize::from(u16::MAX - 1)
    );
}

/// Some row sets from a random necklace on, by one rank of `c` and four of `d`.
struct RandomPiece {
    size: usize,
    crowding: usize,
    row_sets: usize,
}

impl Task for RandomPiece {
    type Output = u128;

    fn run<S: Simd>(self, simd: S) -> u128 {
        let Self { size, crowding, row_sets } = self;
        let mut random = fastrand::Rng::with_seed((size + 100 * crowding) as u64);
        let plan = plan(size);
        let class = plan.classes.iter().find(|class| class.crowding == crowding).unwrap();
        let a = random.usize(5..class.bracelets[0].len());
        let below = a.min(class.bracelets[1].len());
        let bunches = class.bunches(a);
        let all = necklaces(class, a, &bunches[bunches.len() / 2]);
        let mut left = row_sets;
        let some = all[random.usize(..all.len())..].iter().cloned().map_while(|mut necklace| {
            necklace.row_sets.truncate(left);
            left -= necklace.row_sets.len();
            (!necklace.row_sets.is_empty()).then_some(necklace)
        });
        let whole = Block::new(&plan.board, class, a, some.collect());
        let [c, d] = [random.usize(..a), random.usize(..below - 4)];
        let block = Block { columns: [c..c + 1, d..d + 4], ..whole };

        let columns = [0, 1].map(|parity| block.column_sets(parity).map(|(set, _)| set).collect());
        let by_row_sets = |necklace: &Necklace| {
            let sums =
                necklace.row_sets.iter().map(|&rows| sum_of_terms(simd, size, rows, &columns));
            2 * u128::from(necklace.weight) * sums.sum::<u128>()
        };
        let sum =
            slab::count(simd, &block, &Limits::USUAL, &plan.spares, Work::aside(&Control::new()));
        assert_eq!(sum, block.necklaces.iter().map(by_row_sets).sum(), "n = {size}");
        sum
    }
}

#[test]
fn pieces_at_record_sizes_equal_their_terms_by_row_sets() {
    for (size, crowding, row_sets) in
        [(24, 0, 24), (24, 4, 8), (25, 3, 8), (26, 2, 6), (27, 1, 4), (28, 0, 6), (28, 4, 2)]
    {
        assert!(Kernel::Auto.dispatch(RandomPiece { size, crowding, row_sets }).unwrap() > 0);
    }
}

#[test]
#[ignore = "takes minutes"]
fn whole_necklaces_at_record_sizes_equal_their_terms_by_row_sets() {
    for (size, kernel) in (24..=28).zip(Kernel::available().collect::<Vec<_>>().into_iter().cycle())
    {
        let classes = plan(size).classes.into_iter().filter(|class| class.crowding <= 8);
        let piece = |class: Class| RandomPiece { size, crowding: class.crowding, row_sets: size };
        assert!(classes.map(|class| kernel.dispatch(piece(class)).unwrap()).sum::<u128>() > 0);
    }
}

//! The vector back end against plain search, and against itself with nothing shared.

use super::fold::{Fold, Links};
use super::join::{Purpose, WEIGHT_BITS};
use super::layout::Half;
use super::lists::Lists;
use super::tuning::Limits;
use super::{Context, Report};
use crate::board::Residue;
use crate::plan::Plan;
use crate::simd::tests::kernel_test;
use crate::simd::{Simd, Task, portable::Portable};
use crate::split::checkerboard::Color;
use crate::split::tables::Rows;
use crate::split::terms::{Sharing, Terms};
use crate::split::{Cpu, Necklaces, RowSets, Split, plain};
use crate::work::Work;
use crate::{Control, Kernel};

fn sum<S: Simd>(simd: S, terms: &Terms, limits: &Limits) -> u128 {
    let (spares, color) = (&Default::default(), terms.heavy());
    let context = Context { simd, limits, spares, color, report: Report::Nothing };
    super::sum(&context, terms, Work::aside(&Control::new()))
}

/// Each way to cut an empty board. Small boards get thin classes too.
fn plans(size: usize) -> Vec<Box<dyn Split>> {
    let (residue, mut plans) = (Residue::empty(size), Vec::<Box<dyn Split>>::new());
    for flag in [false, true] {
        plans.push(Box::new(RowSets::new(&residue, flag)));
        if Necklaces::suits(&residue, true) {
            plans.push(Box::new(Necklaces::cut(&residue, flag)));
        }
    }
    plans
}

fn chunks(plan: &dyn Split) -> impl Iterator<Item = Terms<'_>> {
    (0..plan.chunks()).map(|chunk| plan.terms(chunk))
}

kernel_test! { fn each_chunk_equals_its_recount_term_by_term(simd: S) {
    for (size, plan) in (0..=13).flat_map(|size| plans(size).into_iter().map(move |it| (size, it))) {
        for terms in chunks(&*plan) {
            let recount = plain::sum(&terms, Work::aside(&Control::new()));
            assert_eq!(sum(simd, &terms, &Limits::USUAL), recount, "n = {size}");
        }
    }
}}

kernel_test! { fn no_limit_changes_a_sum(simd: S) {
    let usual = Limits::USUAL;
    let lowered = [
        Limits { slab_placements: 20.0, inner_sets: 1, batch_bytes: 1, series_bytes: 1, ..usual },
        Limits { panel_saving: 0.0, ..usual },
        Limits { panel_saving: 0.0, slab_placements: 20.0, inner_sets: 1, digit_bits: 2, ..usual },
        Limits { full_cell: 3, slab_placements: 200.0, batch_bytes: 1, ..usual },
        Limits { digit_bits: 2, ..usual },
    ];
    for plan in [12, 13].into_iter().flat_map(|size| plans(size).split_off(1)) {
        for terms in chunks(&*plan) {
            let sum = |limits| sum(simd, &terms, limits);
            assert_eq!(lowered.each_ref().map(sum), [sum(&usual); 5]);
        }
    }
}}

/// All chunks of an empty board, with thin classes or without, in the shortest stages.
struct Total(usize, bool);

impl Task for Total {
    type Output = u128;

    fn run<S: Simd>(self, simd: S) -> u128 {
        let limits = Limits { stage_leaves: 1, ..Limits::USUAL };
        let plan = Necklaces::cut(&Residue::empty(self.0), self.1);
        chunks(&plan).map(|terms| sum(simd, &terms, &limits)).sum()
    }
}

/// Smaller boards have hardly a prefix to share.
#[test]
fn thin_classes_leave_the_totals_to_18_as_they_are() {
    for size in 15..=18 {
        let [whole, thin] = [false, true].map(|it| Kernel::Auto.dispatch(Total(size, it)).unwrap());
        assert_eq!(thin, whole, "n = {size}");
    }
}

kernel_test! { fn every_kernel_counts_a_thin_class_in_stages(simd: S) {
    assert_eq!(Total(16, true).run(simd), Total(16, false).run(simd));
}}

/// The first bracelet is a run of adjacent lines, so it has the patterns with the most moves.
#[test]
fn two_digits_hold_the_greatest_weights() {
    const LIGHT_TABLES: usize = 32;
    let (plan, control) = (Necklaces::cut(&Residue::empty(32), false), Control::new());
    let terms = chunks(&plan).find(|it| it.columns[0].len() > 100).unwrap();
    let terms = terms.within([0..16, 0..16]);
    let lists = Color::BOTH.map(|color| {
        let (rows, sets) = ([Rows { inner: 1, outer: 1 }].into(), terms.outer_sets(color, 0));
        let work = Work::aside(&control);
        Lists::new(Portable::<1>, &terms, color, &rows, sets, Purpose::FillOrCredit, &work)
    });
    let [heavy, light] = lists.each_ref().map(|lists| Half::new(&terms, lists, |_| 8));
    let table = vec![Portable::<1>.load(&[u16::MAX - 1; 8]); light.cells / 8];
    let (links, mut weights) =
        (Links::new::<Portable<1>>(&terms, &heavy, &light), Default::default());
    let lights = [(0, &table[..]); LIGHT_TABLES];
    Fold::default().fold(Portable::<1>, &links, &lights, &mut weights, WEIGHT_BITS);

    let digits = weights[0].of(0..heavy.cells, 1).into_iter();
    let digits = Vec::from_iter(
        digits.flat_map(|(all, shift)| all.cells.iter().map(move |&it| (it, shift))),
    );
    assert!(digits.iter().all(|(digit, _)| digit >> WEIGHT_BITS == 0));
    let sum: usize = digits.iter().map(|&(digit, shift)| usize::from(digit) << shift).sum();
    assert_eq!(sum, 2 * 16 * 16 * LIGHT_TABLES * usize::from(u16::MAX - 1));
}

/// Checks a random piece of the class with this surplus, and returns its value.
fn piece(kernel: Kernel, size: usize, surplus: usize, row_sets: usize) -> u128 {
    let (plan, control) = (Necklaces::new(&Residue::empty(size), true), Control::new());
    let mut random = crate::Random::new((size + 100 * surplus) as u64);
    let mut draws = (0..200).map(|_| plan.terms(random.below(plan.chunks())));
    let Some(terms) = draws.find(|terms| terms.surplus() == surplus) else { return 0 };
    let shared = terms.piece(&mut random, row_sets, [24, 100]);
    let unshared = Terms { sharing: Sharing::Nothing, ..shared.clone() };
    let sums = [shared, unshared].map(|it| Cpu::new(kernel).sum(&it, Work::aside(&control)));
    assert_eq!(sums[0], sums[1], "n = {size}");
    sums[0]
}

#[test]
fn pieces_at_record_sizes_equal_their_unshared_terms() {
    for (size, surplus, row_sets) in
        [(24, 0, 24), (24, 4, 8), (25, 3, 8), (26, 2, 6), (27, 1, 4), (28, 0, 6), (28, 4, 2)]
    {
        assert!(piece(Kernel::Auto, size, surplus, row_sets) > 0);
    }
}

#[test]
#[ignore = "takes minutes"]
fn whole_necklaces_at_record_sizes_equal_their_unshared_terms() {
    for (size, kernel) in (24..=28).zip(Vec::from_iter(Kernel::available()).into_iter().cycle()) {
        let surpluses = (size % 2..=8).step_by(2);
        assert!(surpluses.map(|surplus| piece(kernel, size, surplus, size)).sum::<u128>() > 0);
    }
}

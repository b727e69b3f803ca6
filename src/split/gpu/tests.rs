//! The first OpenCL device against the CPU. Without one, each test says that it was skipped,
//! or fails if `QUEENCOUNT_NEEDS_DEVICE` is set.

use super::launch::{MAX_TURNS, SOURCE};
use super::tuning::Limits;
use super::upload::{self, Upload};
use super::{Gpus, survey};
use crate::board::Residue;
use crate::plan::Plan;
use crate::split::{Cpu, Necklaces, RowSets, Split, Stars, Terms};
use crate::work::{Work, lock};
use crate::{Control, Error, Kernel, Rules, Square};
use std::io::Write;
use std::sync::{Arc, atomic::AtomicU64};
use std::time::Duration;

fn open(source: &str) -> Option<Result<Gpus, Error>> {
    let first = Vec::from_iter(survey().unwrap().infos().into_iter().take(1));
    if first.is_empty() {
        assert!(std::env::var_os("QUEENCOUNT_NEEDS_DEVICE").is_none(), "there is no OpenCL device");
        // This writes past the harness, which would hide what a passing test prints.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        writeln!(std::io::stderr(), "skipped, since there is no OpenCL device: {test}").unwrap();
        return None;
    }
    Some(Gpus::with_source(first, source))
}

/// The kernels with one change.
fn changed(old: &str, new: &str) -> Option<Result<Gpus, Error>> {
    assert!(SOURCE.contains(old));
    open(&SOURCE.replace(old, new))
}

fn sum(gpus: &Gpus, terms: &Terms) -> Result<u128, Error> {
    gpus.sum(terms, &Cpu::new(Kernel::Auto), &AtomicU64::new(0), Work::aside(&Control::new()))
}

/// Whether every upload fits the device, so that the CPU takes none.
fn fits(gpus: &Gpus, terms: &Terms) -> bool {
    let tables = terms.tables(terms.heavy());
    let fits = |(places, tables): (_, Vec<_>)| {
        let upload = Upload::new(&terms.within(places), &tables, &gpus.limits);
        gpus.run(&Arc::new(upload), &Control::new()).unwrap().1.is_some()
    };
    tables.iter().all(Vec::is_empty)
        || upload::cut(terms, &tables, &gpus.limits).into_iter().all(fits)
}

fn assert_same(gpus: &Gpus, terms: &Terms) -> u128 {
    let expected = Cpu::new(Kernel::Auto).sum(terms, Work::aside(&Control::new()));
    assert_eq!(sum(gpus, terms), Ok(expected), "n = {}", terms.board.residue.size);
    expected
}

fn assert_chunks_same(gpus: &Gpus, plan: &dyn Split) {
    for terms in (0..plan.chunks()).map(|chunk| plan.terms(chunk)) {
        assert_same(gpus, &terms);
        assert!(fits(gpus, &terms));
    }
}

#[test]
fn each_chunk_has_its_value_on_the_cpu() {
    let Some(gpus) = open(SOURCE).map(Result::unwrap) else { return };
    for empty in (0..=13).map(Residue::empty) {
        assert_chunks_same(&gpus, &RowSets::new(&empty, empty.size % 4 < 2));
        assert_chunks_same(
            &gpus,
            &RowSets::new(&Residue { rules: Rules::Semiqueens, ..empty }, true),
        );
        for has_thin in [false, true].into_iter().filter(|_| empty.size >= 2) {
            assert_chunks_same(&gpus, &Necklaces::cut(&empty, has_thin));
        }
        if Stars::suits(&empty, true) {
            assert_chunks_same(&gpus, &Stars::new(&empty, true));
        }
    }
}

#[test]
fn so_has_each_chunk_of_a_board_up_to_the_full_width() {
    let Some(gpus) = open(SOURCE).map(Result::unwrap) else { return };
    let mut random = fastrand::Rng::with_seed(1);
    for size in [9, 14, 17, 23, 28, 31, 32] {
        let solution = crate::Solution::from_seed(size, 1).unwrap().unwrap();
        let queens = random.choose_multiple(solution.queens(), size.saturating_sub(12));
        let mut residue = queens.into_iter().fold(Residue::empty(size), |it, queen| it.with(queen));
        let blocked = (0..size).map(|_| Square::new(random.usize(..size), random.usize(..size)));
        for square in blocked.filter(|square| solution.queens().all(|queen| queen != *square)) {
            residue.open[square.column] &= !(1 << square.row);
        }
        assert_chunks_same(&gpus, &RowSets::new(&residue, true));
    }
}

#[test]
fn no_limit_changes_a_sum() {
    let Some(mut gpus) = open(SOURCE).map(Result::unwrap) else { return };
    let (usual, plan) = (gpus.limits, Necklaces::new(&Residue::empty(20), true));
    let piece = plan.terms(30).piece(&mut crate::Random::new(1), 20, [60, 300]);
    for limits in [
        Limits { window_cells: 1, ..usual },
        Limits { local_bytes: 4 << 10, ..usual },
        Limits { bytes: 20_000, ..usual },
        Limits { upload_nodes: 1e5, item_nodes: 30.0, ..usual },
    ] {
        gpus.limits = limits;
        assert!(assert_same(&gpus, &piece) > 0 && fits(&gpus, &piece));
    }
}

/// Each change brings one counter to its edge, for boards larger than those of the trial.
#[test]
fn an_upload_that_overflows_any_counter_is_left_to_the_cpu() {
    let large = "(shape.sets == 7)";
    let edges = [
        (
            "uint size = min(total, MAX_KEYS)",
            format!("if ({large}) total = MAX_KEYS; uint size = min(total, MAX_KEYS)"),
        ),
        (
            "atomic_add(&status[KEYS_USED], size)",
            format!("atomic_add(&status[KEYS_USED], size) + {large} * (shape.keys_room - 1)"),
        ),
        ("% shape.sets], turns = 0", format!("% shape.sets], turns = {large} * ({MAX_TURNS} - 2)")),
        ("turns += ROUND)", format!("turns += {large} ? {MAX_TURNS} : ROUND)")),
        ("    uint turns = 0;", format!("uint turns = {large} * {MAX_TURNS} / 2;")),
        (
            "uint cell = strip.cells[i];",
            format!("uint cell = strip.cells[i]; if ({large}) light[i] = ~0u;"),
        ),
        ("ulong weight = 0;", format!("ulong weight = {large} * 0x10000000UL;")),
    ];
    // One build serves them all: the number of sets says which change applies.
    let change = |source: String, (sets, (old, new)): (usize, &(&str, String))| {
        assert!(source.contains(old));
        source.replace(old, &new.replace(large, &format!("(shape.sets == {sets})")))
    };
    let Some(gpus) = open(&(111..).zip(&edges).fold(SOURCE.into(), change)) else { return };
    let (gpus, plan) = (gpus.unwrap(), RowSets::new(&Residue::empty(18), false));
    let terms = (0..).map(|chunk| plan.terms(chunk)).find(|it| it.columns[0].len() == 126).unwrap();
    let terms = terms.piece(&mut crate::Random::new(1), 2, [126, 126]);
    for sets in 110..111 + edges.len() {
        let terms = terms.within([0..sets, 0..126]);
        assert_eq!(fits(&gpus, &terms), sets == 110, "{sets}");
        assert!(assert_same(&gpus, &terms) > 0);
        let (cpu, recounts) = (Cpu::new(Kernel::Auto), AtomicU64::new(0));
        gpus.sum(&terms, &cpu, &recounts, Work::aside(&Control::new())).unwrap();
        assert_eq!(recounts.into_inner() > 0, sets > 110);
    }
}

#[test]
fn a_launch_that_ends_early_is_an_error_though_it_reports_success() {
    let start = "    Strip strip = find_strip(shape, room, &next_task);";
    let Some(opened) = changed(start, &format!("if (get_group_id(0) == 1) return;{start}")) else {
        return;
    };
    assert!(opened.err().unwrap().to_string().contains("work-groups finished"));
}

#[test]
fn a_device_that_does_not_answer_in_time_stops_every_thread() {
    let Some(mut gpus) = open(SOURCE).map(Result::unwrap) else { return };
    gpus.patience = Duration::ZERO;
    let plan = RowSets::new(&Residue::empty(8), false);
    let terms =
        (0..plan.chunks()).map(|chunk| plan.terms(chunk)).find(|it| it.surplus() == 0).unwrap();
    // There are more threads than slots, and no slot comes back.
    std::thread::scope(|scope| {
        for _ in 0..5 {
            scope.spawn(|| {
                assert!(sum(&gpus, &terms).unwrap_err().to_string().contains("has not answered"))
            });
        }
    });
}

#[test]
fn a_device_that_gets_a_known_count_wrong_is_refused() {
    let Some(opened) = changed("sum += *cell;", "sum += *cell + 1;") else { return };
    assert!(matches!(opened.err(), Some(Error::DeviceMiscounted { device: 0, .. })));
}

#[test]
fn a_device_that_goes_wrong_later_stops_the_count() {
    let wrong = "sum += *cell + (shape.sets == 111);";
    let Some(gpus) = changed("sum += *cell;", wrong).map(Result::unwrap) else { return };
    let plan = RowSets::new(&Residue::empty(18), false);
    let terms = (0..).map(|chunk| plan.terms(chunk)).find(|it| it.columns[0].len() == 126).unwrap();
    let terms = terms.piece(&mut crate::Random::new(1), 2, [126, 126]);
    assert!(sum(&gpus, &terms).is_ok());
    assert!(matches!(
        sum(&gpus, &terms.within([15..126, 0..126])),
        Err(Error::DeviceMiscounted { .. })
    ));
    assert!(sum(&gpus, &terms).is_err());
}

#[test]
fn a_failed_build_or_allocation_is_an_error() {
    let Some(opened) = changed("__kernel void fill", "__kernel vod fill") else { return };
    assert!(opened.err().unwrap().to_string().contains("cannot build the kernels"));
    let gpus = open(SOURCE).unwrap().unwrap();
    let refused = lock(&gpus.free)[0].queue.allocate(usize::MAX / 2).err();
    assert!(refused.unwrap().to_string().contains("cannot allocate"));
}

fn some_uploads(plan: &dyn Split, limits: &Limits) -> Vec<Upload> {
    let mut uploads = Vec::new();
    for terms in (1..6).map(|part| plan.terms(part * plan.chunks() / 7)) {
        let tables = terms.tables(terms.heavy());
        if tables.iter().any(|it| !it.is_empty()) {
            let (places, tables) = upload::cut(&terms, &tables, limits).swap_remove(0);
            uploads.push(Upload::new(&terms.within(places), &tables, limits));
        }
    }
    uploads
}

#[test]
fn the_passes_of_n_28_and_29_keep_enough_warps_whatever_size_was_tuned() {
    for (size, items) in [(28, 32), (29, 128)] {
        let limits = Limits { items, ..super::work_counters::H100 };
        for upload in some_uploads(&Stars::new(&Residue::empty(size), true), &limits) {
            for pass in upload.light.iter().chain(upload.heavy.iter().map(|it| &it.pass)) {
                assert!(super::work_counters::resident_warps(pass) >= 24, "n = {size}");
            }
        }
    }
}

/// A device of 2 GB gives each buffer 384 MB.
#[test]
fn the_uploads_of_n_28_fit_a_small_device() {
    const MOST: usize = 384 << 20;
    let (bytes, local_bytes, upload_nodes) = (MOST / 2, 32 << 10, f64::INFINITY);
    let limits = Limits {
        bytes,
        local_bytes,
        window_cells: usize::MAX,
        items: 256,
        most_items: 256,
        upload_nodes,
        item_nodes: 65536.0,
    };
    let empty = Residue::empty(28);
    for plan in [&Necklaces::new(&empty, true) as &dyn Split, &Stars::new(&empty, true)] {
        for upload in some_uploads(plan, &limits) {
            assert!(4 * upload.light_cells <= MOST);
            for pass in upload.light.iter().chain(upload.heavy.iter().map(|it| &it.pass)) {
                let cells = pass.cells.windows.iter().map(|it| it.cells.len()).max().unwrap();
                assert!(4 * cells + pass.shapes[1].local_bytes(pass.items) + 4 <= local_bytes);
                assert!(8.0 * 4.0 * pass.keys <= MOST as f64);
            }
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn pieces_at_record_sizes_have_their_values_on_the_cpu() {
    let Some(gpus) = open(SOURCE).map(Result::unwrap) else { return };
    let mut random = crate::Random::new(1);
    for empty in (23..=32).map(Residue::empty) {
        let plans: [&dyn Split; 3] =
            [&Stars::new(&empty, true), &Necklaces::new(&empty, true), &RowSets::new(&empty, true)];
        let draws = if empty.size <= 28 { 4 } else { 1 };
        let mut piece = |plan: &dyn Split| {
            let terms = plan.terms(plan.chunks() / 8 + random.below(plan.chunks() * 5 / 8));
            let piece = terms.piece(&mut random, draws * draws, [8, usize::MAX]);
            assert!(fits(&gpus, &piece));
            assert_same(&gpus, &piece)
        };
        assert!(plans.repeat(draws).into_iter().map(&mut piece).sum::<u128>() > 0 || draws == 1);
    }
}

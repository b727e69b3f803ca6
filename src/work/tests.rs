use super::*;
use crate::{Board, Counter, Scheme};
use std::time::Duration;

/// An uneven tree, whose 7 branches have 0 to 6 leaves. The leaves' values add up to 56.
fn tree(work: Work) -> u128 {
    work.sum(7, |branch, work| work.sum_in_turn(branch, |leaf, _| leaf as u128 + 1))
}

#[test]
fn every_mode_that_does_all_pieces_gives_the_sum_and_all_the_progress() {
    let (control, tracer) = (Control::new(), Tracer::new());
    for mode in [Mode::Parallel, Mode::Serial, Mode::Traced(&tracer)] {
        assert_eq!(tree(Work::begin(&control, mode)), 56);
        assert!(control.progress_is_exactly_whole());
    }
}

#[test]
fn progress_grows_by_the_share_of_each_finished_piece() {
    let control = Control::new();
    Work::begin(&control, Mode::Serial).sum(4, |piece, _work| {
        assert_eq!(control.progress(), piece as f64 / 4.0);
        0
    });
    assert_eq!(control.progress(), 1.0);
}

/// Nothing sets the progress to 1 at the end, so a share lost or reported twice shows here.
#[test]
fn progress_ends_at_one() {
    for (scheme, size) in Scheme::all().flat_map(|scheme| [0, 3, 13, 14].map(|n| (scheme, n))) {
        let (board, control) = (Board::new(size).unwrap(), Control::new());
        let counter = Counter::new().scheme(scheme).distinct(true);
        if counter.schemes(&board).contains(&scheme) {
            counter.count_with(&board, &control).unwrap();
            assert!(control.progress_is_exactly_whole(), "n = {size} by {scheme}");
        }
    }
}

#[test]
fn no_piece_starts_or_counts_as_done_after_a_cancellation() {
    let control = Control::new();
    let started = Work::begin(&control, Mode::Serial).sum(8, |piece, _work| {
        if piece == 2 {
            control.cancel();
        }
        1
    });
    assert_eq!((started, control.progress()), (3, 0.25));
    Work::begin(&control, Mode::Parallel).queue(8, |_, _| panic!("a piece started"));
}

#[test]
fn a_queue_runs_each_piece_once() {
    for pieces in [0, 1, 100] {
        let (control, seen) = (Control::new(), Mutex::new(Vec::new()));
        Work::begin(&control, Mode::Parallel).queue(pieces, |piece, _| lock(&seen).push(piece));
        lock(&seen).sort_unstable();
        assert_eq!(*lock(&seen), Vec::from_iter(0..pieces));
        assert!(control.progress_is_exactly_whole());
    }
}

#[test]
fn samples_average_to_the_sum() {
    let control = Control::new();
    let sample = |seed| tree(Work::begin(&control, Mode::Sampled(&Sampler::new(seed))));
    let mean = (0..20_000).map(sample).sum::<u128>() as f64 / 20_000.0;
    assert!((mean - 56.0).abs() < 2.0, "{mean}");
}

#[test]
fn the_first_of_some_warming_pieces_stands_for_itself_alone() {
    let control = Control::new();
    for seed in 0..20 {
        let (sampler, is_cold) = (Sampler::new(seed), Mutex::new(true));
        let piece = |_, _| 1 + 1000 * u128::from(std::mem::take(&mut *lock(&is_cold)));
        assert_eq!(Work::begin(&control, Mode::Sampled(&sampler)).sum_warming(50, piece), 1050);
    }
}

#[test]
fn a_sample_charges_the_time_of_each_piece_that_it_skips() {
    let (control, sampler) = (Control::new(), Sampler::new(0));
    Work::begin(&control, Mode::Sampled(&sampler)).sum(5, |_, work| {
        work.sum(10, |_, _| {
            busy_for(Duration::from_millis(1));
            0
        })
    });
    assert!(sampler.skipped_seconds() >= 0.049);
}

#[test]
fn a_trace_forks_only_where_pieces_may_run_side_by_side() {
    let (control, tracer) = (Control::new(), Tracer::new());
    tree(Work::begin(&control, Mode::Traced(&tracer)));
    let steps = tracer.switch(Vec::new());
    let [Step::Busy(_), Step::Fork(branches), Step::Busy(_)] = &steps[..] else {
        panic!("{steps:?}")
    };
    assert_eq!(branches.len(), 7);
    assert!(branches.iter().all(|steps| matches!(steps[..], [Step::Busy(_)])));
}

fn busy_for(time: std::time::Duration) {
    let start = cpu_time::ThreadTime::now();
    while start.elapsed() < time {}
}

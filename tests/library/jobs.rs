//! Jobs, schemes and subtotals, as a scheduler of one's own uses them.

use crate::PATIENCE;
use queencount::{Board, Control, Counter, Engine, Error, Job, Kernel, Scheme, Subtotal, Turn};
use queencount::{Rules, Square, solutions, solve_with};
use std::sync::{Arc, mpsc};
use std::time::Duration;

fn subtotals(job: &Job) -> Vec<(usize, Subtotal)> {
    let count = |chunk| (chunk, job.count_chunk(chunk, &Control::new()).unwrap());
    (0..job.chunks()).map(count).collect()
}

#[test]
fn every_scheme_sums_to_the_same_count_from_chunks_that_recount_alike() {
    for scheme in Counter::new().schemes(&Board::new(12).unwrap()) {
        let counter = Counter::new().scheme(scheme).distinct(true);
        let job = Job::new(&counter, &Board::new(12).unwrap()).unwrap();
        assert_eq!((job.scheme(), job.engine()), (scheme, scheme.engine()));
        let subtotals = subtotals(&job);
        for &(chunk, subtotal) in &subtotals {
            assert_eq!(job.recount_chunk(chunk, &Control::new()), Ok(subtotal));
            assert_eq!(subtotal.to_string().parse(), Ok(subtotal));
        }
        let count = job.sum(subtotals.into_iter().rev()).unwrap();
        assert_eq!((count.total(), count.distinct()), (14200, Some(1787)), "{scheme}");
    }
}

#[test]
fn a_sum_refuses_a_missing_a_foreign_or_a_contradicted_chunk() {
    let counter = Counter::new().scheme("openings-1".parse().unwrap());
    let job = Job::new(&counter, &Board::new(8).unwrap()).unwrap();
    let all = subtotals(&job);
    let with = |extra| job.sum(all.iter().copied().chain([extra]));
    assert_eq!(with(all[3]).unwrap().total(), 92);
    assert_eq!(with((0, all[3].1)), Err(Error::Inconsistent));
    assert!(matches!(with((8, all[3].1)), Err(Error::NoSuchChunk { chunk: 8, chunks: 8, .. })));
    assert_eq!(job.sum(all[..7].to_vec()), Err(Error::MissingChunk(7)));
}

#[test]
fn a_sum_refuses_a_subtotal_of_another_job_or_chunk_and_says_which() {
    let job = |size, scheme: &str, counter: Counter, blocked: Option<&str>| {
        let mut board = Board::new(size).unwrap();
        blocked.into_iter().for_each(|square| board.block(square.parse().unwrap()).unwrap());
        Job::new(&counter.scheme(scheme.parse().unwrap()), &board).unwrap()
    };
    let own = job(10, "row-sets-1", Counter::new(), None);
    let all = subtotals(&own);
    for (other, chunk, cause) in [
        (&job(10, "necklaces-1", Counter::new(), None), 0, "scheme necklaces-1, not row-sets-1"),
        (&job(11, "row-sets-1", Counter::new(), None), 0, "n = 11, not 10"),
        (&job(10, "row-sets-1", Counter::new(), Some("a1")), 0, "another board"),
        (&job(10, "row-sets-1", Counter::new().distinct(true), None), 0, "distinct"),
        (&job(10, "row-sets-1", Counter::new().symmetry(false), None), 0, "symmetry"),
        (&own, 1, "is that of chunk 1"),
    ] {
        let stray = other.count_chunk(chunk, &Control::new()).unwrap().to_string().parse().unwrap();
        let error = own.sum([(0, stray)].into_iter().chain(all[1..].to_vec())).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn the_stored_subtotals_of_each_release_still_sum() {
    let counter = Counter::new().scheme("openings-1".parse().unwrap());
    let job = Job::new(&counter, &Board::new(5).unwrap()).unwrap();
    for stored in
        [include_str!("../fixtures/subtotals-v1.txt"), include_str!("../fixtures/subtotals-v2.txt")]
    {
        let subtotals = stored.lines().map(|line| line.parse().unwrap());
        assert_eq!(job.sum(subtotals.enumerate()).unwrap().total(), 10);
    }
}

#[test]
fn the_searches_for_turned_solutions_recount_alike_by_other_code() {
    let jobs = (0..=13).flat_map(|size| {
        let parts = Counter::new().fixed_by(Turn::Half).engine(Engine::Backtrack);
        let distinct = Counter::new().distinct(true).scheme("openings-1".parse().unwrap());
        [(parts, Rules::Queens), (distinct, Rules::Superqueens)]
            .map(|(counter, rules)| Job::new(&counter, &Board::with_rules(size, rules).unwrap()))
    });
    for job in jobs.map(Result::unwrap) {
        for (chunk, subtotal) in subtotals(&job) {
            assert_eq!(job.recount_chunk(chunk, &Control::new()), Ok(subtotal), "{job:?}");
        }
    }
}

#[test]
fn a_chunk_past_the_last_is_an_error_everywhere() {
    let job = Job::new(&Counter::new(), &Board::new(8).unwrap()).unwrap();
    let (chunk, control) = (job.chunks(), Control::new());
    let errors = [
        job.count_chunk(chunk, &control).err(),
        job.recount_chunk(chunk, &control).err(),
        job.run(0.., &control, |_| panic!("a chunk ran")).err(),
        job.sample(chunk, None).err(),
        job.trace(chunk).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::NoSuchChunk { .. }))));
}

#[test]
fn a_scheme_that_does_not_suit_is_refused_with_those_that_do() {
    let frames = Counter::new().scheme("frames-1".parse().unwrap());
    let usable = |counter: Counter, board: &Board| match counter.count(board) {
        Err(Error::UnsuitableScheme { usable, .. }) => usable,
        other => panic!("{other:?}"),
    };
    let mut board = Board::new(9).unwrap();
    assert_eq!(usable(frames.clone().symmetry(false), &board), ["row-sets-1", "openings-1"]);
    assert_eq!(usable(frames.clone().engine(Engine::Split), &board), ["necklaces-1", "row-sets-1"]);
    board.block(Square::new(0, 0)).unwrap();
    assert_eq!(usable(frames, &board), ["row-sets-1", "openings-1"]);
}

#[test]
fn names_read_back_in_any_letter_case() {
    assert!(Engine::all().all(|engine| engine.to_string().to_uppercase().parse() == Ok(engine)));
    assert!(Kernel::all().all(|kernel| kernel.to_string().to_uppercase().parse() == Ok(kernel)));
    assert!(Scheme::all().all(|scheme| scheme.to_string().to_uppercase().parse() == Ok(scheme)));
    assert!([Turn::Half, Turn::Quarter].iter().all(|&turn| turn.to_string().parse() == Ok(turn)));
    let error = "fast".parse::<Engine>().unwrap_err().to_string();
    assert_eq!(error, r#""fast" is not an engine: choose auto or split or backtrack"#);
    for text in ["", "thirds=1 half=0", "half=0 thirds=1 quarter=0", "thirds=1 half=0 quarter=0 x"]
    {
        assert!(text.parse::<Subtotal>().is_err());
    }
}

/// Cancels a search that would last for ages, once it is under way.
fn cancel(search: impl FnOnce(&Control) -> Option<Error> + Send + 'static) {
    let (control, (sender, outcome)) = (Arc::new(Control::new()), mpsc::channel());
    let theirs = control.clone();
    std::thread::spawn(move || sender.send(search(&theirs)));
    assert!(outcome.recv_timeout(Duration::from_millis(50)).is_err(), "it ended by itself");
    control.cancel();
    assert_eq!(outcome.recv_timeout(PATIENCE), Ok(Some(Error::Cancelled)));
}

#[test]
fn a_search_under_way_can_be_cancelled() {
    cancel(|control| solutions(&Board::new(64).unwrap()).next_with(control).err());
    // These three queens are in no line, and on a large torus no other solution is easily found.
    let mut torus = Board::with_rules(61, Rules::Torus).unwrap();
    ["a1", "b3", "c6"].iter().for_each(|queen| torus.place(queen.parse().unwrap()).unwrap());
    cancel(move |control| solve_with(&torus, control).err());
    let large = || Board::new(30).unwrap();
    cancel(move |control| Counter::new().squares_with(&large(), control).err());
    cancel(move |control| queencount::random_solutions(&large(), 1, 1, control).err());
    cancel(move |control| queencount::solutions_from(&large(), u128::MAX, control).err());
}

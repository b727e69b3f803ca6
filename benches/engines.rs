//! Both engines on each kernel, and the searches for solutions. One thread does the work.

#[path = "../tests/library/bands.rs"]
mod bands;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use queencount::{Board, Counter, Engine, Kernel, solutions, solve};

fn engines(criterion: &mut Criterion) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for (engine, size, total) in [(Engine::Split, 16, 14772512), (Engine::Backtrack, 14, 365596)] {
        let (mut group, board) =
            (criterion.benchmark_group(engine.to_string()), Board::new(size).unwrap());
        for kernel in Kernel::available() {
            let counter = Counter::new().engine(engine).kernel(kernel);
            group.sample_size(20).bench_function(
                BenchmarkId::new(kernel.to_string(), size),
                |bencher| {
                    bencher.iter(|| {
                        assert_eq!(pool.install(|| counter.count(&board)).unwrap().total(), total)
                    });
                },
            );
        }
    }
    let board = Board::new(12).unwrap();
    criterion.bench_function("list/12", |bencher| {
        bencher.iter(|| assert_eq!(pool.install(|| solutions(&board).count()), 14200));
    });
    let board = Board::new(64).unwrap();
    criterion.bench_function("solve/64", |bencher| bencher.iter(|| solve(&board).unwrap()));
}

/// Counting, listing and solving should take about as long as one another on these.
fn banded_boards(criterion: &mut Criterion) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut group = criterion.benchmark_group("bands");
    for (size, band, loose) in [(30, 7, 0), (22, 5, 8)] {
        let boards = Vec::from_iter((1..=4).map(|seed| bands::banded(size, band, loose, seed)));
        let count = |board| Counter::new().count(board).unwrap().total();
        let totals = Vec::from_iter(boards.iter().map(count));
        let ways: [(_, &(dyn Fn(_, u128) -> bool + Sync)); 3] = [
            ("count", &|board, total| count(board) == total),
            ("list", &|board, total| solutions(board).count() as u128 == total),
            ("solve", &|board, total| solve(board).is_some() == (total > 0)),
        ];
        for (name, agrees) in ways {
            let all = || boards.iter().zip(&totals).all(|(board, &total)| agrees(board, total));
            group.sample_size(10).bench_function(BenchmarkId::new(name, size), |bencher| {
                bencher.iter(|| assert!(pool.install(all)));
            });
        }
    }
}

criterion_group!(benches, engines, banded_boards);
criterion_main!(benches);

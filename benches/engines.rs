//! Both engines on each kernel, and the searches for solutions. One thread does the work.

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

criterion_group!(benches, engines);
criterion_main!(benches);

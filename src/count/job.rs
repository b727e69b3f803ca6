//! A count as numbered chunks, each a set of solutions that any kernel can recount.

use super::{Count, Counter, Engine, Subtotal, choice};
use crate::backtrack::{self, Backtrack, symmetric};
use crate::board::Residue;
use crate::error::check_size;
use crate::simd::{Simd, Task};
use crate::split::{self, Split};
use crate::work::{Mode, Work, lock};
use crate::{Board, Control, Error, Kernel};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// With this few queens to place, a count is over before a thread could start.
const TINY: usize = 10;

/// A board and the options to count it with, checked and cut into chunks.
pub struct Job {
    plan: Plan,
    kernel: Kernel,
    size: usize,
    distinct: bool,
    tiny: bool,
    /// Its columns cannot each have a row, so every chunk is 0.
    hopeless: bool,
}

enum Plan {
    Split(Box<Split>),
    Backtrack(Box<Backtrack>),
}

/// A chunk that was counted to its end.
#[derive(Clone, Copy, Debug)]
pub struct Finished {
    /// Its number, from 0.
    pub chunk: usize,
    /// Its value.
    pub value: Subtotal,
    /// The wall time that it took.
    pub elapsed: Duration,
}

struct CountChunk<'a> {
    plan: &'a Plan,
    chunk: usize,
    work: Work<'a>,
}

impl Task for CountChunk<'_> {
    type Output = u128;

    fn run<S: Simd>(self, simd: S) -> u128 {
        match self.plan {
            Plan::Split(split) => split.count(simd, self.chunk, self.work),
            Plan::Backtrack(backtrack) => 3 * backtrack.count(simd, self.chunk, self.work),
        }
    }
}

impl Job {
    /// Refuses a board past its engine's limit, or a kernel that the processor lacks.
    pub fn new(counter: &Counter, board: &Board) -> Result<Self, Error> {
        let (size, kernel) = (board.size(), counter.kernel.resolve()?);
        if board.is_empty() {
            check_size(size, backtrack::MAX_EMPTY_SIZE, "counting an empty board")?;
        } else if counter.distinct {
            return Err(Error::DistinctNeedsEmptyBoard);
        }
        let residue = Residue::of(board);
        let engine = match counter.engine {
            Engine::Auto => choice::best_engine(&residue),
            chosen => chosen,
        };
        let plan = if engine == Engine::Split {
            check_size(size, split::MAX_SIZE, "the split engine")?;
            Plan::Split(Box::new(Split::new(&residue, counter.symmetry)))
        } else {
            Plan::Backtrack(Box::new(Backtrack::new(&residue, counter.symmetry)))
        };
        Ok(Self {
            plan,
            kernel,
            size,
            distinct: counter.distinct,
            tiny: residue.queens_left() <= TINY,
            hopeless: !backtrack::has_matching(&residue),
        })
    }

    /// The engine that it runs on.
    pub fn engine(&self) -> Engine {
        if matches!(self.plan, Plan::Split(_)) { Engine::Split } else { Engine::Backtrack }
    }

    /// The kernel that it runs on.
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// Whether it runs on the calling thread alone, and needs no pool.
    pub fn is_tiny(&self) -> bool {
        self.tiny
    }

    /// The name of the rule that numbers the chunks and gives their values.
    pub fn scheme(&self) -> &'static str {
        match &self.plan {
            Plan::Split(_) => "row-sets-1",
            Plan::Backtrack(backtrack) if backtrack.is_reduced() => "frames-1",
            Plan::Backtrack(_) => "openings-1",
        }
    }

    pub(super) fn engine_chunks(&self) -> usize {
        match &self.plan {
            Plan::Split(split) => split.chunks(),
            Plan::Backtrack(backtrack) => backtrack.chunks(),
        }
    }

    /// The engine's chunks come first. Where Burnside's lemma gives the distinct count, one for
    /// the quarter turn and several for the half turn follow.
    pub fn chunks(&self) -> usize {
        let by_frames = matches!(&self.plan, Plan::Backtrack(backtrack) if backtrack.is_reduced());
        let turns =
            if self.distinct && !by_frames { 1 + symmetric::half_turn_parts(self.size) } else { 0 };
        self.engine_chunks() + turns
    }

    /// Counts every chunk.
    pub fn count(&self, control: &Control) -> Result<Count, Error> {
        let sum = Mutex::new(Subtotal::default());
        self.run((0..self.chunks()).collect(), control, |finished| {
            let mut sum = lock(&sum);
            *sum = sum.plus(finished.value);
        })?;
        self.finish(*lock(&sum))
    }

    /// Counts the given chunks, and reports each as it ends.
    pub fn run(
        &self,
        mut chunks: Vec<usize>,
        control: &Control,
        report: impl Fn(Finished) + Sync,
    ) -> Result<(), Error> {
        // In a random order, the share done says how much time is left.
        fastrand::Rng::with_seed(0).shuffle(&mut chunks);
        control.set_progress(0.0);
        let mode = if self.tiny { Mode::Serial } else { Mode::Parallel };
        let next = AtomicUsize::new(0);
        let worker = || {
            while let Some(&chunk) = chunks.get(next.fetch_add(1, Relaxed)) {
                let (start, work) =
                    (Instant::now(), Work::new(control, 1.0 / chunks.len() as f64, mode));
                let value = self.value(chunk, work);
                if control.is_cancelled() {
                    break;
                }
                report(Finished { chunk, value, elapsed: start.elapsed() });
            }
        };
        if self.tiny {
            worker();
        } else {
            // One chunk at a time for each thread bounds the memory. A thread that finds none
            // left helps with the pieces of the others.
            rayon::scope(|scope| {
                (0..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| worker()))
            });
        }
        if control.is_cancelled() {
            return Err(Error::Cancelled);
        }
        control.set_progress(1.0);
        Ok(())
    }

    /// Turns the sum of all chunks into the count.
    pub fn finish(&self, sum: Subtotal) -> Result<Count, Error> {
        let classes = self.distinct.then(|| sum.classes(self.size)).transpose()?;
        Ok(Count { total: sum.total()?, classes, engine: self.engine(), kernel: self.kernel })
    }

    pub(super) fn value(&self, chunk: usize, work: Work) -> Subtotal {
        self.value_by(chunk, Some(self.kernel), work, |work| self.thirds(chunk, work))
    }

    pub(super) fn thirds(&self, chunk: usize, work: Work) -> u128 {
        if self.hopeless {
            return 0;
        }
        let task = CountChunk { plan: &self.plan, chunk, work };
        self.kernel.dispatch(task).expect("the kernel was checked when the job was made")
    }

    /// Counts a chunk on a scalar path that shares no search code with the engine's kernels.
    /// The small searches for symmetric solutions are only run again.
    pub fn recount(&self, chunk: usize, control: &Control) -> Result<Subtotal, Error> {
        let thirds = |work| match &self.plan {
            _ if self.hopeless => 0,
            Plan::Split(split) => split.recount(chunk, work),
            Plan::Backtrack(backtrack) => 3 * backtrack.recount(chunk, work),
        };
        let value = self.value_by(chunk, None, Work::new(control, 1.0, Mode::Parallel), thirds);
        if control.is_cancelled() { Err(Error::Cancelled) } else { Ok(value) }
    }

    fn value_by<'a>(
        &self,
        chunk: usize,
        kernel: Option<Kernel>,
        work: Work<'a>,
        thirds: impl FnOnce(Work<'a>) -> u128,
    ) -> Subtotal {
        let none = Subtotal::default();
        match (chunk.checked_sub(self.engine_chunks()), &self.plan) {
            (None, Plan::Backtrack(backtrack))
                if self.distinct && backtrack.needs_census(chunk) =>
            {
                let backtrack::Census { solutions, half_turn, quarter_turn } =
                    backtrack.census(chunk, kernel, work);
                Subtotal { thirds: 3 * solutions, half_turn, quarter_turn }
            }
            (None, _) => Subtotal { thirds: thirds(work), ..none },
            (Some(0), _) => {
                Subtotal { quarter_turn: symmetric::quarter_turn(self.size, work), ..none }
            }
            (Some(after), _) => Subtotal {
                half_turn: symmetric::half_turn_part(self.size, after - 1, work),
                ..none
            },
        }
    }
}

/// A rotation of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// By 180 degrees.
    Half,
    /// By 90 degrees.
    Quarter,
}

/// The solutions that a turn leaves unchanged, for n up to 64.
pub fn symmetric_solutions(size: usize, turn: Turn, control: &Control) -> Result<u128, Error> {
    check_size(size, 64, "a symmetric search")?;
    control.set_progress(0.0);
    let work = Work::new(control, 1.0, Mode::Parallel);
    let count = match turn {
        Turn::Quarter => symmetric::quarter_turn(size, work),
        Turn::Half => work.sum(symmetric::half_turn_parts(size), |part, work| {
            symmetric::half_turn_part(size, part, work)
        }),
    };
    if control.is_cancelled() { Err(Error::Cancelled) } else { Ok(count) }
}

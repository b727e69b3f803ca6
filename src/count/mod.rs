//! The public counter.

mod backend;
mod choice;
mod chunks;
mod engine;
mod frozen {
    pub mod label;
}
mod job;
mod sample;
mod scheme;
mod subtotal;
mod turn;

pub use engine::Engine;
pub use job::{Finished, Job};
pub use sample::Sample;
pub use scheme::Scheme;
pub use subtotal::Subtotal;
pub use turn::symmetric_solutions;

use crate::board::Residue;
use crate::error::unsupported;
use crate::{Board, Control, Device, Error, Kernel, Turn};

/// Counts solutions on the caller's rayon pool.
///
/// Counts may run at once. One keeps every thread of its pool busy, so a count that must not wait
/// for a long one needs a pool of its own.
///
/// ```
/// use queencount::{Board, Counter, Engine};
///
/// let counter = Counter::new().engine(Engine::Split).distinct(true);
/// let count = counter.count(&Board::new(8)?)?;
/// assert_eq!((count.total(), count.distinct()), (92, Some(12)));
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Counter {
    engine: Engine,
    pub(crate) scheme: Option<Scheme>,
    kernel: Kernel,
    device: Device,
    pub(crate) symmetry: bool,
    pub(crate) distinct: bool,
    pub(crate) fixed_by: Option<Turn>,
}

impl Default for Counter {
    fn default() -> Self {
        Self {
            engine: Engine::Auto,
            scheme: None,
            kernel: Kernel::Auto,
            device: Device::default(),
            symmetry: true,
            distinct: false,
            fixed_by: None,
        }
    }
}

impl Counter {
    /// The largest empty board that it counts. No count of a larger one could finish.
    pub const MAX_EMPTY_SIZE: usize = crate::backtrack::MAX_EMPTY_SIZE;

    /// A counter of all solutions that chooses its engine and kernel, and uses symmetry.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the algorithm.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets how the count is cut into chunks, and with that the engine. By default the fastest
    /// scheme is used.
    pub fn scheme(self, scheme: Scheme) -> Self {
        Self { scheme: Some(scheme), ..self }
    }

    /// Sets the instruction set.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Sets what counts. OpenCL devices take what the split engine counts, but for the solutions that
    /// a turn fixes and the counts by square. The CPU's threads feed them, and check their work.
    ///
    /// A device never changes a [`Job`]'s scheme, so that machines with and without one can share
    /// its chunks. Where that scheme is backtracking, the CPU counts them.
    pub fn device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Sets whether symmetry is used to save work. The answer is the same.
    pub fn symmetry(self, symmetry: bool) -> Self {
        Self { symmetry, ..self }
    }

    /// Sets whether to count the classes of turned and mirrored solutions too.
    /// That needs an empty board, of queens or superqueens.
    pub fn distinct(self, distinct: bool) -> Self {
        Self { distinct, ..self }
    }

    /// Counts only the solutions that the turn leaves unchanged, on an empty board of queens or
    /// superqueens, for n up to 64. They are then the [`Count::total`].
    ///
    /// ```
    /// use queencount::{Board, Counter, Turn};
    ///
    /// assert_eq!(Counter::new().fixed_by(Turn::Half).count(&Board::new(12)?)?.total(), 80);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn fixed_by(self, turn: Turn) -> Self {
        Self { fixed_by: Some(turn), ..self }
    }

    /// The schemes that can count the board with this counter's engine and use of symmetry.
    pub fn schemes(&self, board: &Board) -> Vec<Scheme> {
        choice::usable_schemes(self, &Residue::of(board)).collect()
    }

    /// What a count would run on, once it is known to be allowed.
    pub(crate) fn resolve(&self, residue: &Residue) -> Result<(Scheme, Kernel), Error> {
        let kernel = self.kernel.resolve()?;
        choice::check_question(self, residue)?;
        Ok((choice::scheme(self, residue)?, kernel))
    }

    pub(crate) fn without_scheme(&self) -> Self {
        Self { scheme: None, ..self.clone() }
    }

    pub(crate) fn is_on_cpu(&self) -> bool {
        self.device.is_cpu()
    }

    pub(crate) fn counts_all(&self) -> bool {
        !self.distinct && self.fixed_by.is_none()
    }

    /// Counts the board's solutions.
    /// # Errors
    /// It refuses a board past the engine's limit, a kernel that the processor lacks, a scheme that
    /// does not suit, and distinct solutions of a board that is not empty.
    pub fn count(&self, board: &Board) -> Result<Count, Error> {
        self.count_with(board, &Control::new())
    }

    /// Counts, while another thread may watch or cancel through `control`.
    /// # Errors
    /// As [`Self::count`]. A cancelled count gives [`Error::Cancelled`].
    pub fn count_with(&self, board: &Board, control: &Control) -> Result<Count, Error> {
        self.whole_job(board)?.count(control)
    }

    /// The job that [`Self::count`] runs. Nobody shares its chunks, so unlike [`Job::new`] it takes
    /// the split engine on every board, if that lets a chosen device count.
    /// # Errors
    /// It refuses what [`Self::count`] does.
    pub fn whole_job(&self, board: &Board) -> Result<Job, Error> {
        let job = Job::new(self, board)?;
        match self.is_on_cpu() || !job.devices().is_empty() {
            true => Ok(job),
            false if self.scheme.is_some() => unsupported(
                "a device runs the split engine, and not backtrack: choose the device cpu",
            ),
            false => Job::new(&self.clone().engine(Engine::Split), board),
        }
    }
}

/// The result of a finished count.
///
/// ```
/// let count = queencount::Counter::new().distinct(true).count(&queencount::Board::new(8)?)?;
/// assert_eq!([4, 8].map(|members| count.classes_of_size(members)), [Some(1), Some(11)]);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    total: u128,
    /// The classes of 1, 2, 4 and 8 solutions.
    classes: Option<[u128; 4]>,
    engine: Engine,
    kernel: Kernel,
}

impl Count {
    /// The number of solutions.
    pub fn total(&self) -> u128 {
        self.total
    }

    /// The number of classes of turned and mirrored solutions, if they were asked for.
    pub fn distinct(&self) -> Option<u128> {
        self.classes.map(|classes| classes.iter().sum())
    }

    /// The number of classes with that many members, if distinct solutions were asked for.
    /// A class has 2, 4 or 8 members, or 1 for n below 2.
    pub fn classes_of_size(&self, members: u32) -> Option<u128> {
        let place = [1, 2, 4, 8].iter().position(|&size| size == members);
        self.classes.map(|classes| place.map_or(0, |place| classes[place]))
    }

    /// The engine that ran, never [`Engine::Auto`].
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The kernel that ran, never [`Kernel::Auto`].
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }
}

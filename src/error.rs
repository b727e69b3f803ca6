//! The library's one error type.

use crate::kernel::Kernel;
use crate::square::Square;
use std::{fmt::Display, io, ops::Deref, sync::Arc};

/// Why a request was refused or did not finish.
///
/// ```
/// use queencount::{Board, Error};
///
/// assert!(matches!(Board::new(65), Err(Error::TooLarge { limit: 64, .. })));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than the operation takes.
    #[error("n = {size} is too large: {operation} takes n up to {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// The size that was asked for.
        size: usize,
        /// The largest size that works.
        limit: usize,
        /// What has that limit.
        operation: &'static str,
    },
    /// A square lies outside the board.
    #[error("{square} is off the {size} by {size} board: name a square on it, or raise n")]
    #[non_exhaustive]
    OffBoard {
        /// The square.
        square: Square,
        /// The board's size.
        size: usize,
    },
    /// Two queens attack each other.
    #[error("the queens on {0} and {1} attack each other")]
    Attack(Square, Square),
    /// A square was given a queen and was blocked too.
    #[error("{0} is both blocked and given a queen: choose one")]
    BlockedQueen(Square),
    /// Distinct solutions were asked for on a board with queens or blocked squares.
    #[error("distinct solutions are defined for the empty board only: ask for all solutions")]
    DistinctNeedsEmptyBoard,
    /// The request has no meaning, or is past a limit.
    #[error("{message}")]
    #[non_exhaustive]
    Unsupported {
        /// Why, and what to ask for instead.
        message: String,
    },
    /// The processor cannot run the chosen kernel.
    #[error("this processor cannot run the {0} kernel: choose auto or portable")]
    KernelUnavailable(Kernel),
    /// The chosen scheme cannot count this board, or not with these options.
    #[error("the scheme {scheme} cannot count this board with these options: choose {}", .usable.join(" or "))]
    #[non_exhaustive]
    UnsuitableScheme {
        /// The name of the one that was chosen.
        scheme: &'static str,
        /// The names of those that can.
        usable: Vec<&'static str>,
    },
    /// A chunk's number is past the job's last.
    #[error("there is no chunk {chunk}: this job has {chunks}, numbered from 0")]
    #[non_exhaustive]
    NoSuchChunk {
        /// The number that was given.
        chunk: usize,
        /// How many the job has.
        chunks: usize,
    },
    /// A job's subtotals were summed without that of this chunk.
    #[error("chunk {0} has no subtotal: count it too")]
    MissingChunk(usize),
    /// Text could not be read.
    #[error("{message}")]
    #[non_exhaustive]
    Parse {
        /// The place and the cause.
        message: String,
    },
    /// A subtotal was given to another job than its own, or for another chunk.
    #[error("the subtotal given for chunk {chunk} {cause}: count that chunk with this job")]
    #[non_exhaustive]
    StraySubtotal {
        /// The chunk that it was given for.
        chunk: usize,
        /// Where it comes from instead.
        cause: String,
    },
    /// Two subtotals of one chunk differ, or the parts of a count add up to no possible total.
    #[error(
        "the subtotals disagree: two for one chunk differ, or together they make no possible total; count them again"
    )]
    Inconsistent,
    /// An OpenCL device is missing, or has failed.
    #[error("{message}")]
    #[non_exhaustive]
    Device {
        /// What went wrong.
        message: String,
    },
    /// An OpenCL device gave a wrong value, which was not used.
    #[error(
        "device {device} miscounts, since {cause}: count on another, and audit what it has counted"
    )]
    #[non_exhaustive]
    DeviceMiscounted {
        /// Its number.
        device: usize,
        /// How that showed.
        cause: String,
    },
    /// A ledger cannot be read or written, or is another job's.
    #[error("{message}")]
    #[non_exhaustive]
    Ledger {
        /// The file, the cause and the mend.
        message: String,
        /// The file, where it is known.
        path: Option<std::path::PathBuf>,
        /// What the system said, if it refused. That is also the error's `source()`.
        source: Option<IoError>,
    },
    /// A ledger's record of a chunk contradicts another, or a proof.
    #[error("{message}")]
    #[non_exhaustive]
    WrongRecord {
        /// The chunk, and both values.
        message: String,
    },
    /// The count or search was cancelled through its [`Control`](crate::Control).
    #[error("the count was cancelled")]
    Cancelled,
}

/// An [`io::Error`], which it dereferences to. It can be cloned, and is compared by its kind.
#[derive(Clone, Debug)]
pub struct IoError(pub(crate) Arc<io::Error>);

impl Deref for IoError {
    type Target = io::Error;

    fn deref(&self) -> &io::Error {
        &self.0
    }
}

impl PartialEq for IoError {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind()
    }
}

impl Eq for IoError {}

pub(crate) fn unsupported<T>(message: impl Into<String>) -> Result<T, Error> {
    Err(Error::Unsupported { message: message.into() })
}

pub(crate) fn check_size(size: usize, limit: usize, operation: &'static str) -> Result<(), Error> {
    if size > limit { Err(Error::TooLarge { size, limit, operation }) } else { Ok(()) }
}

/// The value that prints as `name`, in any letter case. `kind` is such as "a kernel".
pub(crate) fn by_name<T: Display>(
    values: impl Iterator<Item = T> + Clone,
    kind: &str,
    name: &str,
) -> Result<T, Error> {
    let found = values.clone().find(|value| value.to_string().eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| {
        let names: Vec<String> = values.map(|value| value.to_string()).collect();
        Error::Parse { message: format!("{name:?} is not {kind}: choose {}", names.join(" or ")) }
    })
}

/// Gives an enum its list of values, and the names that they print as and are read from.
macro_rules! named {
    ($(#[$doc:meta])* $type:ty, $kind:literal: $($value:ident = $name:literal),*) => {
        impl $type {
            $(#[$doc])*
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                [$(Self::$value),*].into_iter()
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$value => $name),* })
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                $crate::error::by_name(Self::all(), $kind, name)
            }
        }
    };
}
pub(crate) use named;

//! The ledger's errors. Each names its file or line, and then the cause.

use crate::Error;
use std::fmt::Display;

pub type Result<T> = std::result::Result<T, Error>;

/// Returns an [`Error::Ledger`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::Error::Ledger { message: format!($($message)*) })
    };
}

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            $crate::ledger::fail::bail!($($message)*);
        }
    };
}
pub(super) use {bail, ensure};

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Ledger { message: error.to_string() }
    }
}

pub trait Within<T> {
    /// Puts the place before an error's message.
    fn within(self, place: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> Within<T> for std::result::Result<T, E> {
    fn within(self, place: impl Display) -> Result<T> {
        self.map_err(|error| match error.into() {
            Error::WrongRecord { message } => {
                Error::WrongRecord { message: format!("{place}: {message}") }
            }
            other => Error::Ledger { message: format!("{place}: {other}") },
        })
    }
}

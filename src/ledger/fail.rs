//! The ledger's errors. Each names its file or line, and then the cause.

use crate::{Error, IoError};
use std::fmt::Display;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

/// Returns an [`Error::Ledger`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::Error::Ledger { message: format!($($message)*), path: None, source: None })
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
        Self::Ledger { message: error.to_string(), path: None, source: Some(IoError(error.into())) }
    }
}

pub trait Within<T, E: Into<Error>>: Into<std::result::Result<T, E>> {
    /// Puts the place before an error's message.
    fn within(self, place: impl Display) -> Result<T> {
        self.into().map_err(|error| {
            let mut error = error.into();
            let message = format!("{place}: {error}");
            match &mut error {
                Error::WrongRecord { message: own } | Error::Ledger { message: own, .. } => {
                    *own = message
                }
                _ => error = Error::Ledger { message, path: None, source: None },
            }
            error
        })
    }

    /// The same for a file, which the error then has as its `path`.
    fn in_file(self, file: &Path) -> Result<T> {
        let mut outcome = self.within(file.display());
        if let Err(Error::Ledger { path, .. }) = &mut outcome {
            *path = Some(file.into());
        }
        outcome
    }
}

impl<T, E: Into<Error>> Within<T, E> for std::result::Result<T, E> {}

//! Buffers that pieces of work hand on to one another.

use super::lock;
use std::sync::Mutex;

/// It never holds more than were in use at once.
pub(crate) struct Pool<T>(Mutex<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Pool<T> {
    pub fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Lends out a spare one, or else a new one.
    pub fn lend<R>(&self, make: impl FnOnce() -> T, borrower: impl FnOnce(&mut T) -> R) -> R {
        let spare = lock(&self.0).pop();
        let mut item = spare.unwrap_or_else(make);
        let result = borrower(&mut item);
        lock(&self.0).push(item);
        result
    }
}

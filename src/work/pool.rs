//! Buffers that pieces of work hand on to one another.

use super::lock;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

/// It never holds more than were in use at once.
pub(crate) struct Pool<T>(Mutex<Vec<T>>);

/// Goes back to its pool when it is dropped.
pub(crate) struct Loan<'a, T>(&'a Pool<T>, Option<T>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Pool<T> {
    /// Lends out a spare one, or else a new one.
    pub fn lend(&self, make: impl FnOnce() -> T) -> Loan<'_, T> {
        let spare = lock(&self.0).pop();
        Loan(self, Some(spare.unwrap_or_else(make)))
    }
}

impl<T> Deref for Loan<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.1.as_ref().expect("it is there until the drop")
    }
}

impl<T> DerefMut for Loan<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.1.as_mut().expect("it is there until the drop")
    }
}

impl<T> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        lock(&self.0.0).extend(self.1.take());
    }
}

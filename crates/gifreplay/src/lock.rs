//! Locking that outlives a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A thread that dies must not take the game with it, and leaves nothing half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

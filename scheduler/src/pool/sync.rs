//! The primitives under `JobSlots` and `EventCount`. The model check swaps in its own.

pub(super) use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize, fence};

pub(super) use parking_lot::{Condvar, Mutex, MutexGuard};

pub(super) fn lock(mutex: &Mutex<()>) -> MutexGuard<'_, ()> {
    mutex.lock()
}

pub(super) fn wait<'a>(condvar: &Condvar, mut guard: MutexGuard<'a, ()>) -> MutexGuard<'a, ()> {
    condvar.wait(&mut guard);
    guard
}

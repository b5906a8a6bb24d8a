//! Gives an iterator's items indices, by laying them out on the stack.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::workers::WorkerPool;

struct Staged<T>(MaybeUninit<T>);

// SAFETY: the only use of a shared `Staged` is to move its value to one thread, once.
unsafe impl<T: Send> Sync for Staged<T> {}

/// Runs `f` on every item, in rounds of up to `N`.
// Not inlined, so that a caller's stack holds only the array of the `N` it uses.
#[inline(never)]
#[track_caller]
pub(super) fn for_each<const N: usize, T: Send>(
    workers: &WorkerPool,
    mut items: impl Iterator<Item = T>,
    f: &(impl Fn(T) + Sync),
) {
    let mut stage = [const { Staged(MaybeUninit::<T>::uninit()) }; N];
    loop {
        let mut count = 0;
        for (place, item) in stage.iter_mut().zip(&mut items) {
            place.0.write(item);
            count += 1;
        }
        let staged = &stage[..count];
        // SAFETY: these places were just written, each index is run at most once,
        // and a `MaybeUninit` never drops its value. A panic can only leak items.
        let run = |index: usize| f(unsafe { staged[index].0.assume_init_read() });
        match count {
            0 | 1 => (0..count).for_each(run),
            _ => workers.share(count as u32, &run, None),
        }
        if count < N {
            return;
        }
    }
}

//! Gives an iterator's items indices, by laying them out on the stack.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use super::Pool;

struct Staged<T>(MaybeUninit<T>);

// SAFETY: the only use of a shared `Staged` is to move its value to one thread, once.
unsafe impl<T: Send> Sync for Staged<T> {}

/// Runs `f` on every item, in rounds of up to `N`.
// Not inlined, so that a caller's stack holds only the array of the `N` it uses.
#[inline(never)]
pub(super) fn for_each<const N: usize, T: Send>(
    pool: Pool<'_>,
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
        // SAFETY: these places were just written, `for_each_index` gives each index at most once,
        // and a `MaybeUninit` never drops its value. A panic can only leak items.
        pool.for_each_index(count, |index| f(unsafe { staged[index].0.assume_init_read() }));
        if count < N {
            return;
        }
    }
}

//! A short list on the stack.

use std::ops::{Deref, DerefMut};

/// Up to `N` values. Whoever pushes has a bound, or asks [`Self::is_full`] first.
#[derive(Clone, Copy, Debug)]
pub struct FixedVec<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T: Copy + Default, const N: usize> Default for FixedVec<T, N> {
    #[inline(always)]
    fn default() -> Self {
        Self { items: [T::default(); N], len: 0 }
    }
}

impl<T: Copy, const N: usize> FixedVec<T, N> {
    /// Panics if there is no room.
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.items[self.len] = item;
        self.len += 1;
    }

    /// Puts the last value in place of another.
    #[inline(always)]
    pub fn swap_remove(&mut self, index: usize) {
        self.len -= 1;
        self.items[index] = self.items[self.len];
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len == N
    }
}

impl<T: Copy, const N: usize> Extend<T> for FixedVec<T, N> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| self.push(item));
    }
}

impl<T, const N: usize> Deref for FixedVec<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T, const N: usize> DerefMut for FixedVec<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

/// `array::map`, but inlined. The standard one is a call, which costs more than the work here.
pub trait Each<T, const N: usize> {
    fn each<U: Copy + Default>(self, change: impl FnMut(T) -> U) -> [U; N];
}

impl<T: Copy, const N: usize> Each<T, N> for [T; N] {
    #[inline(always)]
    fn each<U: Copy + Default>(self, mut change: impl FnMut(T) -> U) -> [U; N] {
        let mut changed = [U::default(); N];
        for index in 0..N {
            changed[index] = change(self[index]);
        }
        changed
    }
}

//! A short list on the stack.

use std::ops::{Deref, DerefMut};

/// Up to `N` values. Whoever pushes knows a bound; anything past it is left out.
#[derive(Clone, Copy, Debug)]
pub struct List<T, const N: usize> {
    items: [T; N],
    len: usize,
}

impl<T: Copy + Default, const N: usize> Default for List<T, N> {
    #[inline(always)]
    fn default() -> Self {
        Self { items: [T::default(); N], len: 0 }
    }
}

impl<T: Copy, const N: usize> List<T, N> {
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if let Some(slot) = self.items.get_mut(self.len) {
            *slot = item;
            self.len += 1;
        }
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

impl<T: Copy, const N: usize> Extend<T> for List<T, N> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
        items.into_iter().for_each(|item| self.push(item));
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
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

//! Borrows of one resource.

use std::fmt;
use std::ops::{Deref, DerefMut};

use parking_lot::{MappedRwLockReadGuard, MappedRwLockWriteGuard};

/// Reads a resource. As `Option<Res<T>>`, the resource need not exist.
pub struct Res<'a, T>(pub(super) MappedRwLockReadGuard<'a, T>);

/// Writes a resource. As `Option<ResMut<T>>`, the resource need not exist.
pub struct ResMut<'a, T>(pub(super) MappedRwLockWriteGuard<'a, T>);

/// Reads a resource that cannot leave its thread. The system runs on the calling thread.
pub struct NonSend<'a, T>(pub(super) MappedRwLockReadGuard<'a, T>);

/// Writes a resource that cannot leave its thread. The system runs on the calling thread.
pub struct NonSendMut<'a, T>(pub(super) MappedRwLockWriteGuard<'a, T>);

macro_rules! shared_access {
    ($($Guard:ident),*) => {$(
        impl<T> Deref for $Guard<'_, T> {
            type Target = T;

            #[inline]
            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T: fmt::Debug> fmt::Debug for $Guard<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                T::fmt(self, f)
            }
        }
    )*};
}

shared_access!(Res, ResMut, NonSend, NonSendMut);

impl<T> DerefMut for ResMut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

impl<T> DerefMut for NonSendMut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

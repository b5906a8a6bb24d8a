//! Borrows of one resource.

use std::any::type_name;
use std::fmt;
use std::ops::{Deref, DerefMut};

use parking_lot::{MappedRwLockReadGuard, MappedRwLockWriteGuard};

use super::{ParamError, ParamSetup, ParamSource, Resource, SystemParam};
use crate::graph::{Data, TypeKey};

/// Reads a resource. As `Option<Res<T>>`, the resource need not exist.
pub struct Res<'a, T>(pub(super) MappedRwLockReadGuard<'a, T>);

/// Writes a resource. As `Option<ResMut<T>>`, the resource need not exist.
pub struct ResMut<'a, T>(pub(super) MappedRwLockWriteGuard<'a, T>);

/// Reads a resource that cannot leave its thread. The system runs on the calling thread.
pub struct NonSend<'a, T>(pub(super) MappedRwLockReadGuard<'a, T>);

/// Writes a resource that cannot leave its thread. The system runs on the calling thread.
pub struct NonSendMut<'a, T>(pub(super) MappedRwLockWriteGuard<'a, T>);

macro_rules! resource_param {
    ($Guard:ident<T: $Bound:tt>, $claim:ident, $borrow:ident, calling_thread: $pinned:literal) => {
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

        impl<T: $Bound> SystemParam for $Guard<'_, T> {
            type State = ();
            type Item<'a> = $Guard<'a, T>;

            fn init(setup: &mut ParamSetup<'_>) {
                Option::<Self>::init(setup);
                setup.access.needs.push(TypeKey::of::<T>());
            }

            #[inline]
            fn fetch<'a>(
                _: &'a mut (),
                source: &mut ParamSource<'a>,
            ) -> Result<Self::Item<'a>, ParamError> {
                source.resources.share()?.$borrow()?.ok_or(ParamError::Missing(type_name::<T>()))
            }
        }

        impl<T: $Bound> SystemParam for Option<$Guard<'_, T>> {
            type State = ();
            type Item<'a> = Option<$Guard<'a, T>>;

            fn init(setup: &mut ParamSetup<'_>) {
                setup.access.$claim(Data::Resource(TypeKey::of::<T>()));
                setup.access.needs_calling_thread |= $pinned;
            }

            #[inline]
            fn fetch<'a>(
                _: &'a mut (),
                source: &mut ParamSource<'a>,
            ) -> Result<Self::Item<'a>, ParamError> {
                source.resources.share()?.$borrow()
            }
        }
    };
}

resource_param!(Res<T: Resource>, read, try_get, calling_thread: false);
resource_param!(ResMut<T: Resource>, write, try_get_mut, calling_thread: false);
resource_param!(NonSend<T: 'static>, read, try_get_non_send, calling_thread: true);
resource_param!(NonSendMut<T: 'static>, write, try_get_non_send_mut, calling_thread: true);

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

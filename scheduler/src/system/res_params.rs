//! Borrows of one resource, as parameters.

use std::any::type_name;

use super::{NonSend, NonSendMut, Res, ResMut, Resource};
use super::{ParamError, ParamSetup, ParamSource, SystemParam};
use crate::graph::{Data, TypeKey};

macro_rules! resource_param {
    ($Guard:ident<T: $Bound:tt>, $claim:ident, $borrow:ident, calling_thread: $pinned:literal) => {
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

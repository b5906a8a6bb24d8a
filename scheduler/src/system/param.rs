//! The trait behind every system parameter.

use std::any::TypeId;
use std::marker::PhantomData;

use hecs::World;
use parking_lot::Mutex;

use super::{CommandQueue, ParamError, Reader, Resources};
use crate::Pool;
use crate::graph::Access;

/// Something a system can ask for. Derive it for a struct of other parameters.
///
/// ```
/// use scree_scheduler::prelude::*;
///
/// struct Health(f32);
///
/// #[derive(SystemParam)]
/// struct Wounded<'a> {
///     health: Query<'a, &'static mut Health>,
///     time: Res<'a, Time>,
/// }
///
/// #[system]
/// fn heal(mut wounded: Wounded) {
///     for health in wounded.health.iter_mut() {
///         health.0 += wounded.time.delta();
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a system parameter",
    label = "a system cannot ask for this",
    note = "take a resource as `Res<T>` or `ResMut<T>`, and components as `Query<&T>`"
)]
pub trait SystemParam {
    /// What the parameter keeps between runs.
    type State: Send + 'static;
    /// The parameter itself, borrowing for `'a`.
    type Item<'a>;

    /// Declares the access, once.
    fn init(setup: &mut ParamSetup<'_>) -> Self::State;

    /// Borrows the data for one run.
    fn fetch<'a>(
        state: &'a mut Self::State,
        source: &mut ParamSource<'a>,
    ) -> Result<Self::Item<'a>, ParamError>;
}

/// Collects what a system's parameters declare. Pass it on to the parameters you build upon.
pub struct ParamSetup<'a> {
    pub(crate) access: &'a mut Access,
    pub(crate) resources: &'a mut Resources,
    /// Where event readers enrol. `None` between frames, where they keep no place.
    pub(crate) readers: Option<&'a mut Vec<Reader>>,
}

impl ParamSetup<'_> {
    /// For the derive: notes that what `init` declares is a part of `P`.
    #[doc(hidden)]
    pub fn __within<P, State>(&mut self, init: impl FnOnce(&mut Self) -> State) -> State {
        self.access.open_params.push(std::any::type_name::<P>());
        let state = init(self);
        self.access.open_params.pop();
        state
    }
}

/// A borrow that one parameter may take whole, or several may share.
pub(crate) enum Lend<'a, T> {
    Exclusive(&'a mut T),
    Shared(&'a T),
    Gone,
}

impl<'a, T> Lend<'a, T> {
    #[inline]
    pub fn share(&mut self) -> Result<&'a T, ParamError> {
        let shared = match std::mem::replace(self, Self::Gone) {
            Self::Exclusive(value) => &*value,
            Self::Shared(value) => value,
            Self::Gone => return Err(ParamError::borrowed::<T>()),
        };
        *self = Self::Shared(shared);
        Ok(shared)
    }

    #[inline]
    pub fn take(&mut self) -> Result<&'a mut T, ParamError> {
        match std::mem::replace(self, Self::Gone) {
            Self::Exclusive(value) => Ok(value),
            _ => Err(ParamError::borrowed::<T>()),
        }
    }
}

/// Which system is running.
#[derive(Clone, Copy, Default)]
pub(crate) struct Caller<'a> {
    pub node: u32,
    pub groups: &'a [TypeId],
}

/// Where parameters get their data. Pass it on to the parameters you build upon.
pub struct ParamSource<'a> {
    pub(crate) world: Lend<'a, World>,
    pub(crate) resources: Lend<'a, Resources>,
    pub(crate) commands: &'a Mutex<CommandQueue>,
    pub(crate) pool: Pool<'a>,
    pub(crate) caller: Caller<'a>,
}

impl SystemParam for Pool<'_> {
    type State = ();
    type Item<'a> = Pool<'a>;

    fn init(_: &mut ParamSetup<'_>) {}

    #[inline]
    fn fetch<'a>(_: &'a mut (), source: &mut ParamSource<'a>) -> Result<Pool<'a>, ParamError> {
        Ok(source.pool)
    }
}

impl<T: ?Sized> SystemParam for PhantomData<T> {
    type State = ();
    type Item<'a> = Self;

    fn init(_: &mut ParamSetup<'_>) {}

    fn fetch<'a>(_: &'a mut (), _: &mut ParamSource<'a>) -> Result<Self, ParamError> {
        Ok(PhantomData)
    }
}

macro_rules! tuple_param {
    ($($P:ident $p:ident),*) => {
        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($P: SystemParam),*> SystemParam for ($($P,)*) {
            type State = ($($P::State,)*);
            type Item<'a> = ($($P::Item<'a>,)*);

            fn init(setup: &mut ParamSetup<'_>) -> Self::State {
                ($($P::init(setup),)*)
            }

            #[inline]
            fn fetch<'a>(
                ($($p,)*): &'a mut Self::State,
                source: &mut ParamSource<'a>,
            ) -> Result<Self::Item<'a>, ParamError> {
                Ok(($($P::fetch($p, source)?,)*))
            }
        }
    };
}

for_each_tuple!(tuple_param);

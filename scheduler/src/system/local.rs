//! State that a system keeps for itself.

use std::ops::{Deref, DerefMut};

use super::{ParamError, ParamSetup, ParamSource, SystemParam};

/// A value private to one system, kept between its runs. It starts as `T::default()`.
#[derive(Debug)]
pub struct Local<'a, T>(&'a mut T);

impl<T> Deref for Local<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0
    }
}

impl<T> DerefMut for Local<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0
    }
}

impl<T: Default + Send + 'static> SystemParam for Local<'_, T> {
    type State = T;
    type Item<'a> = Local<'a, T>;

    fn init(_: &mut ParamSetup<'_>) -> T {
        T::default()
    }

    #[inline]
    fn fetch<'a>(state: &'a mut T, _: &mut ParamSource<'a>) -> Result<Local<'a, T>, ParamError> {
        Ok(Local(state))
    }
}

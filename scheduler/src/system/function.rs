//! Calls functions and closures with the parameters they ask for.

use std::error::Error;

use super::{ParamError, ParamSetup, ParamSource, SystemParam};

/// What a system may return: `()`, or a `Result<(), E>` whose error converts into a boxed one.
#[diagnostic::on_unimplemented(
    message = "a system cannot return `{Self}`",
    note = "return `()` or `Result<(), E>`, where `E` is a `String` or an error that is `Send + Sync`"
)]
pub trait SystemOutput {
    /// The outcome in one shape.
    fn into_result(self) -> Result<(), Box<dyn Error + Send + Sync>>;
}

impl SystemOutput for () {
    #[inline]
    fn into_result(self) -> Result<(), Box<dyn Error + Send + Sync>> {
        Ok(())
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> SystemOutput for Result<(), E> {
    #[inline]
    fn into_result(self) -> Result<(), Box<dyn Error + Send + Sync>> {
        self.map_err(Into::into)
    }
}

/// A function or closure of up to 16 system parameters, `P`, that returns `R`.
#[diagnostic::on_unimplemented(message = "not every parameter of `{Self}` is a system parameter")]
pub trait ParamFn<P: SystemParam, R> {
    #[doc(hidden)]
    fn call(&mut self, params: P::Item<'_>) -> R;
}

/// Like [`ParamFn`], but called once.
#[diagnostic::on_unimplemented(message = "not every parameter of `{Self}` is a system parameter")]
pub trait ParamFnOnce<P: SystemParam, R> {
    #[doc(hidden)]
    fn call(self, params: P::Item<'_>) -> R;
}

/// Like [`ParamFn`], with `&mut S` ahead of the system parameters: typically a method of `S`.
pub trait StatefulFn<S, P: SystemParam, R> {
    #[doc(hidden)]
    fn call(&mut self, state: &mut S, params: P::Item<'_>) -> R;
}

/// Like [`ParamFn`], with a value ahead of the system parameters: a callback for a
/// [`Lender`](crate::Lender).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function of `{I}` and then system parameters",
    note = "write out the type of each parameter of a closure, and let it change nothing that it captures"
)]
pub trait InputFn<I, P: SystemParam, R> {
    #[doc(hidden)]
    fn call_with(&self, input: I, params: P::Item<'_>) -> R;
}

// Each impl has two bounds. The first lets the compiler infer the parameter types from the
// signature; the second says that the function takes them at any lifetime. The inner `call`
// selects the second.
macro_rules! param_fn {
    ($($P:ident $p:ident),*) => {
        #[allow(clippy::too_many_arguments)]
        impl<Func, R, $($P: SystemParam),*> ParamFn<($($P,)*), R> for Func
        where
            Func: FnMut($($P),*) -> R + for<'a> FnMut($($P::Item<'a>),*) -> R,
        {
            #[inline]
            fn call(&mut self, ($($p,)*): <($($P,)*) as SystemParam>::Item<'_>) -> R {
                fn call<R, $($P),*>(f: &mut impl FnMut($($P),*) -> R, $($p: $P),*) -> R {
                    f($($p),*)
                }
                call::<R, $($P::Item<'_>),*>(self, $($p),*)
            }
        }

        #[allow(clippy::too_many_arguments)]
        impl<Func, R, $($P: SystemParam),*> ParamFnOnce<($($P,)*), R> for Func
        where
            Func: FnOnce($($P),*) -> R + for<'a> FnOnce($($P::Item<'a>),*) -> R,
        {
            #[inline]
            fn call(self, ($($p,)*): <($($P,)*) as SystemParam>::Item<'_>) -> R {
                fn call<R, $($P),*>(f: impl FnOnce($($P),*) -> R, $($p: $P),*) -> R {
                    f($($p),*)
                }
                call::<R, $($P::Item<'_>),*>(self, $($p),*)
            }
        }

        #[allow(clippy::too_many_arguments)]
        impl<Func, S, R, $($P: SystemParam),*> StatefulFn<S, ($($P,)*), R> for Func
        where
            Func: FnMut(&mut S, $($P),*) -> R + for<'a> FnMut(&mut S, $($P::Item<'a>),*) -> R,
        {
            #[inline]
            fn call(
                &mut self,
                state: &mut S,
                ($($p,)*): <($($P,)*) as SystemParam>::Item<'_>,
            ) -> R {
                fn call<S, R, $($P),*>(
                    f: &mut impl FnMut(&mut S, $($P),*) -> R,
                    state: &mut S,
                    $($p: $P),*
                ) -> R {
                    f(state, $($p),*)
                }
                call::<S, R, $($P::Item<'_>),*>(self, state, $($p),*)
            }
        }

        #[allow(clippy::too_many_arguments)]
        impl<Func, I, R, $($P: SystemParam),*> InputFn<I, ($($P,)*), R> for Func
        where
            Func: Fn(I, $($P),*) -> R + for<'a> Fn(I, $($P::Item<'a>),*) -> R,
        {
            #[inline]
            fn call_with(&self, input: I, ($($p,)*): <($($P,)*) as SystemParam>::Item<'_>) -> R {
                fn call<I, R, $($P),*>(f: &impl Fn(I, $($P),*) -> R, input: I, $($p: $P),*) -> R {
                    f(input, $($p),*)
                }
                call::<I, R, $($P::Item<'_>),*>(self, input, $($p),*)
            }
        }
    };
}

for_each_tuple!(param_fn);

/// Why a system or a predicate gave no result.
pub(crate) type Failure = Box<dyn Error + Send + Sync>;

/// A system (`T = ()`) or a predicate (`T = bool`) with its types erased.
pub(crate) trait Runnable<T>: Send {
    fn init(&mut self, setup: &mut ParamSetup<'_>);
    fn run<'a>(&'a mut self, source: &mut ParamSource<'a>) -> Result<T, Failure>;
}

struct Erased<P: SystemParam, F> {
    function: F,
    state: Option<P::State>,
}

impl<T, P, F> Runnable<T> for Erased<P, F>
where
    P: SystemParam,
    F: FnMut(P::Item<'_>) -> Result<T, Failure> + Send,
{
    fn init(&mut self, setup: &mut ParamSetup<'_>) {
        self.state = Some(P::init(setup));
    }

    fn run<'a>(&'a mut self, source: &mut ParamSource<'a>) -> Result<T, Failure> {
        let state = self.state.as_mut().ok_or(ParamError::missing::<P::State>())?;
        (self.function)(P::fetch(state, source)?)
    }
}

fn erase<T, P: SystemParam + 'static>(
    function: impl FnMut(P::Item<'_>) -> Result<T, Failure> + Send + 'static,
) -> Box<dyn Runnable<T>> {
    Box::new(Erased::<P, _> { function, state: None })
}

pub(crate) fn boxed<T, P: SystemParam + 'static, R>(
    mut function: impl ParamFn<P, R> + Send + 'static,
    finish: impl Fn(R) -> Result<T, Failure> + Send + 'static,
) -> Box<dyn Runnable<T>> {
    erase::<T, P>(move |params| finish(function.call(params)))
}

pub(crate) fn boxed_with_state<S: Send + 'static, P: SystemParam + 'static, R: SystemOutput>(
    mut state: S,
    mut function: impl StatefulFn<S, P, R> + Send + 'static,
) -> Box<dyn Runnable<()>> {
    erase::<(), P>(move |params| function.call(&mut state, params).into_result())
}

//! The macros of `scree-scheduler`. Use them through that crate, or through `scree-physics`.

mod group;
mod options;
mod param;
mod system;

use proc_macro::TokenStream;
use proc_macro_crate::{FoundCrate, crate_name};
use quote::{format_ident, quote};

/// Declares a system: turns `fn f(params)` into `fn f() -> SystemDef`.
///
/// The function may be generic, and returns `()` or a `Result<(), E>`. A target is the path of a
/// system or group (`friction::<D>` for a generic one). `[a, b]` stands for several, and
/// `if_added(X)` for one that may be absent.
///
/// | Option | Meaning |
/// |---|---|
/// | `group = G` | The group it belongs to; `Simulation` by default. `OnEnter(state)` and `OnExit(state)` are groups. |
/// | `before = X`, `after = X` | Order against systems or groups, in any group. |
/// | `first`, `last` | Pins it to an end of its group. |
/// | `just_before = X`, `just_after = X` | Joins the group of `X`, and nothing else comes between them. |
/// | `ambiguous_with = X` | Accepts that it conflicts with `X` in no declared order. |
/// | `accepts_lag = X` | Accepts that it sees the work of `X` a frame or a tick late. |
/// | `requires = T` | Skipped until the resource `T` exists. |
/// | `run_if = predicate` | Skipped while the predicate, a function of system parameters or a `Condition`, is false. |
/// | `once` | Runs a single time. |
/// | `apply_commands` | Pending commands are applied just before it. |
/// | `calling_thread`, `any_thread` | Where it may run. |
/// | `in_run_ticks` | Also runs in `Schedule::run_ticks`, though outside `FixedStep`. |
/// | `name = "Name"` | The name in reports, graphs and spans. |
#[proc_macro_attribute]
pub fn system(options: TokenStream, item: TokenStream) -> TokenStream {
    system::expand(options.into(), item.into()).unwrap_or_else(|e| e.into_compile_error()).into()
}

/// Declares a unit struct as a group of systems.
///
/// It takes every option of [`macro@system`], which then covers all its members, and these:
///
/// | Option | Meaning |
/// |---|---|
/// | `sealed` | Only the bundle that adds the group may put members directly in it. |
/// | `repeat = f` | `f(&mut Resources, runs_so_far: u32) -> bool` is asked before each run. |
/// | `anchor = X, side = before` (or `after`) | Members with no declared order against `X` go on that side of it. |
#[proc_macro_attribute]
pub fn group(options: TokenStream, item: TokenStream) -> TokenStream {
    group::expand(options.into(), item.into()).unwrap_or_else(|e| e.into_compile_error()).into()
}

/// Makes a struct of system parameters into one parameter.
///
/// The struct has named fields and one lifetime. References inside a query are written `'static`:
/// `Query<'a, &'static Health>`.
#[proc_macro_derive(SystemParam)]
pub fn derive_system_param(item: TokenStream) -> TokenStream {
    param::expand(item.into()).unwrap_or_else(|e| e.into_compile_error()).into()
}

/// The path of `scree-scheduler` as the calling package sees it.
fn scheduler_path() -> proc_macro2::TokenStream {
    // `scree-scheduler` names itself with `extern crate self`, so one path serves its own source,
    // tests and examples alike.
    match crate_name("scree-scheduler") {
        Ok(FoundCrate::Name(name)) => {
            let name = format_ident!("{name}");
            quote!(::#name)
        }
        Ok(FoundCrate::Itself) => quote!(::scree_scheduler),
        Err(_) => match crate_name("scree-physics") {
            Ok(FoundCrate::Name(name)) => {
                let name = format_ident!("{name}");
                quote!(::#name::scheduler)
            }
            _ => quote!(::scree_scheduler),
        },
    }
}

/// Moves a path to `span`, so that a call through it is located at the user's own token.
fn respan(path: &proc_macro2::TokenStream, span: proc_macro2::Span) -> proc_macro2::TokenStream {
    let relocate = |mut token: proc_macro2::TokenTree| {
        token.set_span(span);
        token
    };
    path.clone().into_iter().map(relocate).collect()
}

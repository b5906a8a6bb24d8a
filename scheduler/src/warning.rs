//! Warnings, which reach a game that has not set `tracing` up too.

use std::fmt;

use tracing::subscriber::NoSubscriber;

/// Warns through `tracing`, or on standard error while the program has no subscriber.
///
/// It takes the arguments of `format!`, after an optional `target: "name",`.
#[macro_export]
macro_rules! warn {
    (target: $target:expr, $($message:tt)+) => {
        if $crate::__private::has_subscriber() {
            $crate::__private::tracing::warn!(target: $target, $($message)+);
        } else {
            $crate::__private::print_warning(::core::format_args!($($message)+));
        }
    };
    ($($message:tt)+) => {
        $crate::warn!(target: ::core::module_path!(), $($message)+)
    };
}

/// Whether this thread's events go anywhere.
pub fn has_subscriber() -> bool {
    tracing::dispatcher::get_default(|current| !current.is::<NoSubscriber>())
}

/// Writes one line to standard error.
#[cold]
pub fn print_warning(message: fmt::Arguments) {
    eprintln!("warning: {message}");
}

//! Why a borrow can fail.

use std::any::type_name;
use std::fmt;

use crate::graph::short_name;

/// Why a parameter could not be given. Each case holds the name of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParamError {
    /// The resource does not exist.
    Missing(&'static str),
    /// Another parameter holds it.
    Borrowed(&'static str),
    /// The `!Send` resource was inserted on another thread.
    WrongThread(&'static str),
}

impl ParamError {
    pub(crate) fn missing<T>() -> Self {
        Self::Missing(type_name::<T>())
    }

    pub(crate) fn borrowed<T>() -> Self {
        Self::Borrowed(type_name::<T>())
    }
}

impl fmt::Display for ParamError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Missing(name) => write!(f, "the resource {} does not exist", short_name(name)),
            Self::Borrowed(name) => write!(f, "{} is already borrowed", short_name(name)),
            Self::WrongThread(name) => {
                write!(f, "the resource {} belongs to another thread", short_name(name))
            }
        }
    }
}

impl std::error::Error for ParamError {}

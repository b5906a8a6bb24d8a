//! Reading TOML with good errors, for settings and scenes alike.
//!
//! A file is described by plain `serde` types, from which its JSON Schema is generated too. What is
//! wrong with a value is a [`Fault`], which knows only the path of keys that leads to it; the
//! [`Document`] turns that path into a line and a column. So checks that need several values at
//! once run on ordinary data, and still point into the file.

mod document;
mod error;
mod fault;
mod numbers;
mod text;
mod value;

pub(crate) use document::Document;
pub use error::ConfigError;
pub(crate) use fault::{At, Fault};
pub(crate) use numbers::{
    Acceleration, Finite, NonNegative, Number, Numbers, OneOrMany, Positive, Version, bounded,
    schema,
};
pub(crate) use text::with_text;

/// Declares the tables of a file: read by `serde`, strict about keys, and part of the schema.
macro_rules! table {
    ($($item:item)+) => {$(
        #[derive(serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        $item
    )+};
}
pub(crate) use table;

/// Replaces a value, if its key is written.
pub(crate) fn set<T>(setting: &mut T, written: Option<impl Into<T>>) {
    if let Some(value) = written {
        *setting = value.into();
    }
}

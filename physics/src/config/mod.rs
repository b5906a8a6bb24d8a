//! Reading TOML with good errors and little memory, for settings and scenes alike.
//!
//! A file is described by plain `serde` types, from which its JSON Schema is generated too. What is
//! wrong with a value is a [`Mistake`], which knows only the path of keys that leads to it; the
//! [`Document`] turns that path into a line and a column. So checks that need several values at
//! once run on ordinary data, and still point into the file.
//!
//! Code that reads a table returns at its first mistake. The document finds the others by hiding
//! the wrong value and running that code again.
//!
//! The `toml` crate needs over 60 bytes for each byte of a file. Here a key takes 12 bytes and a
//! list none, as values are read from the text when they are wanted. What is made of them is
//! counted in a [`Budget`].

mod budget;
mod deserializer;
mod document;
mod error;
mod macros;
mod mistake;
mod numbers;
mod parser;
mod report;
mod state;
mod table_text;
mod text;
mod tokens;
mod tree;
mod value;

pub(crate) use budget::{Budget, Megabytes, push_lean};
pub(crate) use document::{Document, Tables};
pub use error::ConfigError;
pub(crate) use macros::{bounded, schema, set, table};
pub(crate) use mistake::{At, Mistake, not_allowed};
pub(crate) use numbers::{
    Acceleration, Finite, NonNegative, Number, Numbers, OneOrMany, Positive, Version,
};
pub(crate) use table_text::TableText;
#[cfg(feature = "watch")]
pub(crate) use text::with_text;

//! A table of the game's own, kept as text: the smallest form that loses nothing.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Visitor};

use super::macros::schema;
use super::mistake::Mistake;
use super::tokens::Tokens;
use super::value::Value;

/// A TOML text with one line for each key of a table, whatever headers the file used for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TableText(pub String);

impl TableText {
    /// How the deserializer knows to give the text of a table, in place of its entries.
    pub(super) const SERDE_NAME: &str = "$scree::TableText";
}

schema!(TableText, { "type": "object" });

impl<'de> Deserialize<'de> for TableText {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_newtype_struct(Self::SERDE_NAME, Self::default())
    }
}

impl Visitor<'_> for TableText {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text.into()))
    }

    fn visit_string<E>(self, text: String) -> Result<Self, E> {
        Ok(Self(text))
    }
}

pub(super) fn write_table(table: Value<'_>) -> Result<String, Mistake> {
    if !table.is_table() {
        return Err(Mistake::must_be("a table"));
    }
    let write_lines = |write: &mut dyn FnMut(&str)| {
        for (_, value) in table.entries() {
            write_entry(value, write);
            write("\n");
        }
    };
    let mut length = 0;
    write_lines(&mut |piece| length += piece.len());
    table.state.budget.borrow(length)?;
    let mut text = String::with_capacity(length);
    write_lines(&mut |piece| text += piece);
    Ok(text)
}

/// Tables of one key become a dotted key, so that the text is no longer than it must be.
fn write_entry(value: Value<'_>, write: &mut dyn FnMut(&str)) {
    let (text, start) = (value.tree.text, value.node.offset());
    let mut tokens = Tokens::at(text, start);
    tokens.advance();
    write(&text[start..tokens.offset()]);
    let mut entries = value.entries();
    if let (Some((_, only)), None) = (entries.next(), entries.next()) {
        write(".");
        write_entry(only, write);
    } else {
        write(" = ");
        write_value(value, write);
    }
}

fn write_value(value: Value<'_>, write: &mut dyn FnMut(&str)) {
    if let Some(written) = value.written() {
        return write(written);
    }
    let mut separator = "";
    write(if value.is_list() { "[" } else { "{" });
    for item in value.items() {
        write(std::mem::replace(&mut separator, ", "));
        write_value(item.value(), write);
    }
    for (_, entry) in value.entries() {
        write(std::mem::replace(&mut separator, ", "));
        write_entry(entry, write);
    }
    write(if value.is_list() { "]" } else { "}" });
}

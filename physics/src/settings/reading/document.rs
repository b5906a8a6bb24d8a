//! A parsed text that remembers where each value stood.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::fault::{Problem, Step, shortened};
use super::text::check_size;
use super::value::Value;
use super::{At, ConfigError, Fault, Version};

/// How deep keys, tables and lists may nest in one entry. Reading and dropping them recurses.
const MAX_DEPTH: usize = 48;

/// A TOML text.
pub(crate) struct Document<'t> {
    text: &'t str,
    root: Spanned<DeValue<'t>>,
}

impl<'t> Document<'t> {
    /// Parses one of our own formats.
    pub(crate) fn parse(text: &'t str) -> Result<Self, ConfigError> {
        let document = Self::parse_any(text)?;
        // First of all, or a newer file would be refused for the keys that it added.
        document.peek::<Version>("version")?;
        Ok(document)
    }

    pub(crate) fn parse_any(text: &'t str) -> Result<Self, ConfigError> {
        check_size(text.len() as u64)?;
        let text = text.trim_start_matches('\u{feff}');
        check_depth(text)?;
        let table = DeTable::parse(text).map_err(|error| syntax_error(text, &error))?;
        Ok(Self { text, root: Spanned::new(0..0, DeValue::Table(table.into_inner())) })
    }

    /// Whether the top level has this key.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.root.get_ref().get(key).is_some()
    }

    /// Reads the whole document.
    pub(crate) fn read<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        T::deserialize(Value(self.root.get_ref())).map_err(|fault| self.locate(fault))
    }

    /// Reads one key of the top level, whatever the others hold.
    pub(crate) fn peek<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, ConfigError> {
        let value = self.root.get_ref().get(key);
        let read = value.map(|value| T::deserialize(Value(value.get_ref())).at(key));
        read.transpose().map_err(|fault| self.locate(fault))
    }

    /// Finds the place of a fault: that of its value, or of the nearest table if it has none.
    pub(crate) fn locate(&self, mut fault: Fault) -> ConfigError {
        let (mut key_span, mut value) = (0..0, &self.root);
        let reached = fault.path.iter().rev().all(|step| {
            child(value.get_ref(), step).map(|found| (key_span, value) = found).is_some()
        });
        let start = match &mut fault.problem {
            Problem::Value { found, .. } if reached => {
                *found = Some(self.describe(value));
                value.span().start
            }
            _ => key_span.start,
        };
        ConfigError::from(fault).after(self.text.get(..start).unwrap_or_default())
    }

    fn describe(&self, value: &Spanned<DeValue<'_>>) -> String {
        let written = self.text.get(value.span()).unwrap_or_default();
        match value.get_ref() {
            DeValue::Table(_) => "a table".to_owned(),
            DeValue::Array(items)
                if written.contains('\n') || items.iter().any(|item| item.get_ref().is_table()) =>
            {
                format!("a list of {}", items.len())
            }
            _ => written.to_owned(),
        }
    }
}

/// The value one step down, and the place of its key.
fn child<'d, 't>(
    parent: &'d DeValue<'t>,
    step: &Step,
) -> Option<(Range<usize>, &'d Spanned<DeValue<'t>>)> {
    match step {
        Step::Key(key) => {
            let (key, value) = parent.as_table()?.get_key_value(key.as_str())?;
            Some((key.span(), value))
        }
        Step::Item(index) => parent.get(*index).map(|item| (item.span(), item)),
    }
}

/// `toml` limits brackets and dotted keys each alone, but the two multiply.
fn check_depth(text: &str) -> Result<(), ConfigError> {
    let mut opened = Vec::new();
    let mut depth = 0;
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Dot => depth += 1,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                depth += 1;
                opened.push(depth);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = opened.pop().map_or(0, |inside| inside - 1);
            }
            TokenKind::Comma => depth = opened.last().copied().unwrap_or(0),
            TokenKind::Newline if opened.is_empty() => depth = 0,
            _ => {}
        }
        if depth > MAX_DEPTH {
            let message = format!("keys, tables and lists nest more than {MAX_DEPTH} deep here");
            let before = text.get(..token.span().start()).unwrap_or_default();
            return Err(ConfigError::new(message).after(before));
        }
    }
    Ok(())
}

fn syntax_error(text: &str, error: &toml::de::Error) -> ConfigError {
    let start = error.span().map_or(0, |span| span.start);
    let before = (0..=start).rev().find_map(|end| text.get(..end)).unwrap_or_default();
    let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next();
    let line = shortened(line.unwrap_or_default().trim());
    // Text pasted from a page brings spaces and quotes that look like the plain ones.
    let cause = match text[before.len()..].chars().next() {
        Some(odd) if !odd.is_ascii() && !odd.is_alphanumeric() => {
            format!("U+{:04X} is not a plain space, quote or sign; retype it", u32::from(odd))
        }
        _ => error.message().to_owned(),
    };
    ConfigError::new(format!("`{line}` is not valid TOML: {cause}")).after(before)
}

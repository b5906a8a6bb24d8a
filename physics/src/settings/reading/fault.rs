//! A mistake, and the keys that lead to it.

use std::fmt::{self, Display, Write};

use serde::de::{self, Expected, Unexpected};

use super::ConfigError;

/// The most characters of a value or a name that a message quotes.
const QUOTED: usize = 60;

/// How alike two names must be, by Jaro and Winkler's measure, for one to be suggested.
const ALIKE: f64 = 0.75;

/// One step from a table or a list to a value in it.
#[derive(Debug)]
pub(crate) enum Step {
    Key(String),
    Item(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Item(index)
    }
}

#[derive(Debug)]
pub(super) enum Problem {
    /// The value is not one of those `allowed`. A file supplies `found` as it was written.
    Value { found: Option<String>, allowed: String },
    /// The key itself is at fault; the text follows its name in a sentence.
    Key(String),
}

/// What is wrong with one value.
#[derive(Debug)]
pub(crate) struct Fault {
    /// Innermost first: each caller adds its own step as the fault is returned.
    pub(super) path: Vec<Step>,
    pub(super) problem: Problem,
}

impl Fault {
    /// "`key` is `value`; it must be `allowed`".
    pub(crate) fn must_be(allowed: impl Display) -> Self {
        let problem = Problem::Value { found: None, allowed: allowed.to_string() };
        Self { path: Vec::new(), problem }
    }

    /// "`key` `predicate`".
    pub(crate) fn says(predicate: impl Display) -> Self {
        Self { path: Vec::new(), problem: Problem::Key(predicate.to_string()) }
    }

    /// The value is none of `names`.
    pub(crate) fn not_among(name: &str, names: &[impl AsRef<str>]) -> Self {
        let allowed = listed(names.iter().map(|name| format!("{:?}", name.as_ref())));
        Self::unknown_name(name, names, &allowed)
    }

    /// The value is none of `names`, which `allowed` sums up.
    pub(crate) fn unknown_name(name: &str, names: &[impl AsRef<str>], allowed: &str) -> Self {
        let hint = nearest(name, names).map(|near| format!("; did you mean {near:?}?"));
        Self::must_be(allowed.to_owned() + &hint.unwrap_or_default())
            .found(format_args!("{name:?}"))
    }

    /// The key is none of `keys`.
    pub(super) fn unknown_key(key: &str, keys: &[&str]) -> Self {
        let hint = nearest(key, keys).map(|near| format!("did you mean {near}? It"));
        let (it, allowed) = (hint.as_deref().unwrap_or("it"), listed(keys.iter()));
        Self::says(format_args!("is not a known key; {it} must be {allowed}")).at(key)
    }

    /// Names the value, for when there is no file to quote it from.
    pub(crate) fn found(mut self, value: impl Display) -> Self {
        if let Problem::Value { found, .. } = &mut self.problem {
            *found = Some(value.to_string());
        }
        self
    }

    fn key(&self) -> String {
        let mut key = String::new();
        for step in self.path.iter().rev() {
            // Writing to a string cannot fail.
            let _ = match step {
                Step::Key(name) if key.is_empty() => write!(key, "{}", shortened(name)),
                Step::Key(name) => write!(key, ".{}", shortened(name)),
                Step::Item(index) => write!(key, "[{index}]"),
            };
        }
        key
    }
}

/// Adds the step by which a fault was reached.
pub(crate) trait At {
    fn at(self, step: impl Into<Step>) -> Self;
}

impl At for Fault {
    fn at(mut self, step: impl Into<Step>) -> Self {
        self.path.push(step.into());
        self
    }
}

impl<T> At for Result<T, Fault> {
    fn at(self, step: impl Into<Step>) -> Self {
        self.map_err(|fault| fault.at(step))
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = self.key();
        match &self.problem {
            Problem::Value { found: Some(found), allowed } => {
                write!(f, "{key} is {}; it must be {allowed}", shortened(found))
            }
            Problem::Value { found: None, allowed } => write!(f, "{key} must be {allowed}"),
            Problem::Key(predicate) => write!(f, "{key} {predicate}"),
        }
    }
}

impl std::error::Error for Fault {}

impl From<Fault> for ConfigError {
    fn from(fault: Fault) -> Self {
        Self::new(fault.to_string())
    }
}

impl de::Error for Fault {
    /// Our own types pass what they allow.
    fn custom<T: Display>(allowed: T) -> Self {
        Self::must_be(allowed)
    }

    fn invalid_type(_: Unexpected<'_>, allowed: &dyn Expected) -> Self {
        Self::must_be(allowed)
    }

    fn invalid_value(_: Unexpected<'_>, allowed: &dyn Expected) -> Self {
        Self::must_be(allowed)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::says("is missing; it is required").at(key)
    }
}

/// "a, b or c".
pub(super) fn listed(items: impl Iterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "left out".to_owned(),
    }
}

/// The name most like `name`, if any is like it at all.
fn nearest<'a>(name: &str, names: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let name = shortened(name).to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&name, &shortened(other).to_lowercase());
    let scored = names.iter().map(|other| (likeness(other.as_ref()), other.as_ref()));
    let best = scored.rev().max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|&(likeness, _)| likeness >= ALIKE).map(|(_, other)| other)
}

/// The start of `text`, on one line and safe to print.
pub(super) fn shortened(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut start: String = characters.by_ref().take(QUOTED).collect();
    start.extend(characters.next().map(|_| '…'));
    start
}

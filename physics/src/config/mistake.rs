//! A mistake, and the keys that lead to it.

use std::fmt::{self, Display, Write};

use serde::de::{self, Expected, Unexpected};

use super::error::ConfigError;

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
    /// The key is required.
    Missing,
    /// The value does not fit in the budget of this many MB, so reading cannot go on.
    TooLarge(usize),
    /// It follows from a mistake that has been reported.
    Consequence,
}

/// What is wrong with one value.
#[derive(Debug)]
pub(crate) struct Mistake {
    /// Innermost first: each caller adds its own step as the mistake is returned.
    pub(super) path: Vec<Step>,
    pub(super) problem: Problem,
    /// If a key of this name is wrong too, this may be no mistake at all.
    pub(super) assumed: Option<&'static str>,
    /// The known key that an unknown one is likely to stand for.
    pub(super) meant: Option<&'static str>,
}

impl Mistake {
    pub(super) fn new(problem: Problem) -> Self {
        Self { path: Vec::new(), problem, assumed: None, meant: None }
    }

    /// "`key` is `value`; it must be `allowed`".
    pub(crate) fn must_be(allowed: impl Display) -> Self {
        Self::new(Problem::Value { found: None, allowed: allowed.to_string() })
    }

    /// "`key` `predicate`".
    pub(crate) fn says(predicate: impl Display) -> Self {
        Self::new(Problem::Key(predicate.to_string()))
    }

    /// A required key is left out.
    pub(crate) fn missing(key: &str) -> Self {
        Self::new(Problem::Missing).at(key)
    }

    /// The value cannot be used because of an earlier mistake. It is not reported.
    pub(crate) fn consequence() -> Self {
        Self::new(Problem::Consequence)
    }

    /// Withholds this mistake if `key` is wrong too, in the same table or in the settings.
    pub(crate) fn assuming(self, key: &'static str) -> Self {
        Self { assumed: Some(key), ..self }
    }

    /// The value is none of `names`.
    pub(crate) fn not_among(name: &str, names: &[impl AsRef<str>]) -> Self {
        let allowed = listed(names.iter().map(|name| format!("{:?}", name.as_ref())));
        Self::unknown_name(name, names, &allowed)
    }

    /// The value is none of `names`, which `allowed` sums up.
    pub(crate) fn unknown_name(name: &str, names: &[impl AsRef<str>], allowed: &str) -> Self {
        let hint = nearest(name, names).map(|near| format!("; did you mean {:?}?", near.as_ref()));
        Self::must_be(allowed.to_owned() + &hint.unwrap_or_default())
            .found(format_args!("{name:?}"))
    }

    /// The key is none of `keys`.
    pub(super) fn unknown_key(key: &str, keys: &[&'static str]) -> Self {
        let meant = nearest(key, keys).copied();
        let hint = meant.map(|near| format!("did you mean {near}? It"));
        let (it, allowed) = (hint.as_deref().unwrap_or("it"), listed(keys.iter()));
        Self { meant, ..Self::says(format_args!("is not a known key; {it} must be {allowed}")) }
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

/// Adds the step by which a mistake was reached.
pub(crate) trait At {
    fn at(self, step: impl Into<Step>) -> Self;
}

impl At for Mistake {
    fn at(mut self, step: impl Into<Step>) -> Self {
        self.path.push(step.into());
        self
    }
}

impl<T> At for Result<T, Mistake> {
    fn at(self, step: impl Into<Step>) -> Self {
        self.map_err(|mistake| mistake.at(step))
    }
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let key = self.key();
        match &self.problem {
            Problem::Value { found: Some(found), allowed } => {
                write!(f, "{key} is {}; it must be {allowed}", shortened(found))
            }
            Problem::Value { found: None, allowed } => write!(f, "{key} must be {allowed}"),
            Problem::Key(predicate) => write!(f, "{key} {predicate}"),
            Problem::Missing => write!(f, "{key} is missing; it is required"),
            Problem::TooLarge(limit) => write!(
                f,
                "{key} would take loading past {limit} MB of memory; a scene may allow itself \
                 more with max_memory_mb"
            ),
            Problem::Consequence => write!(f, "{key} rests on something that is wrong"),
        }
    }
}

impl std::error::Error for Mistake {}

impl From<Mistake> for ConfigError {
    fn from(mistake: Mistake) -> Self {
        Self::new(mistake.to_string())
    }
}

impl de::Error for Mistake {
    fn custom<T: Display>(reason: T) -> Self {
        Self::says(format_args!("is wrong: {reason}"))
    }

    fn invalid_type(_: Unexpected<'_>, allowed: &dyn Expected) -> Self {
        Self::must_be(allowed)
    }

    fn invalid_value(_: Unexpected<'_>, allowed: &dyn Expected) -> Self {
        Self::must_be(allowed)
    }

    fn invalid_length(_: usize, allowed: &dyn Expected) -> Self {
        Self::must_be(allowed)
    }

    fn unknown_variant(name: &str, names: &'static [&'static str]) -> Self {
        Self::not_among(name, names)
    }

    fn unknown_field(key: &str, keys: &'static [&'static str]) -> Self {
        Self::unknown_key(key, keys)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::missing(key)
    }
}

/// [`Mistake::must_be`], for a `Deserialize` implementation, which cannot name its error type.
pub(crate) fn not_allowed<E: de::Error>(allowed: &str) -> E {
    E::invalid_value(Unexpected::Other("this value"), &allowed)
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
fn nearest<'a, T: AsRef<str>>(name: &str, names: &'a [T]) -> Option<&'a T> {
    let name = shortened(name).to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&name, &shortened(other).to_lowercase());
    let scored = names.iter().map(|other| (likeness(other.as_ref()), other));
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

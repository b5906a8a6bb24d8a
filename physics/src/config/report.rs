//! The mistakes of one document: where each is, and which only follow from another.

use std::collections::BTreeSet;

use super::mistake::{Mistake, Problem, Step, shortened};
use super::tokens::SyntaxError;
use super::tree::NodeKind;
use super::value::Value;

/// Reading stops at this many mistakes.
pub(super) const MAX_MISTAKES: usize = 1000;

#[derive(Default)]
pub(super) struct Report {
    /// Each with its offset in the text.
    pub messages: Vec<(usize, String)>,
    pub has_stopped: bool,
    /// The offsets of the tables and lists that hold a hidden value, and so are not as written.
    incomplete: BTreeSet<usize>,
    /// The names of the keys on the way to each mistake, and of those that were misspelt.
    pub wrong_keys: Vec<String>,
}

/// Where a path leads, or the last table on it that the file has.
struct Site {
    /// The offset of each key or item on the way, outermost first.
    trail: Vec<usize>,
    /// The offset of the value and what a message calls it, if the path reached it.
    value: Option<(usize, String)>,
    is_broken: bool,
}

impl Report {
    pub fn add_syntax_error(&mut self, text: &str, error: SyntaxError) {
        let before = (0..=error.offset).rev().find_map(|end| text.get(..end)).unwrap_or_default();
        let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next();
        let line = shortened(line.unwrap_or_default().trim());
        let cause = match text[before.len()..].chars().next() {
            Some('\0') => "a NUL is no text; UTF-16 needs a byte-order mark".to_owned(),
            // Text pasted from a page brings spaces and quotes that look like the plain ones.
            Some(odd) if !odd.is_ascii() && !odd.is_alphanumeric() => {
                format!("U+{:04X} is not a plain space, quote or sign; retype it", u32::from(odd))
            }
            _ => error.cause,
        };
        self.push(before.len(), format!("`{line}` is not valid TOML: {cause}"));
    }

    /// Reports a mistake within `table`, which `prefix` leads to, and hides the wrong value.
    ///
    /// Returns whether the rest of the table is worth reading again.
    pub fn add(&mut self, table: Value<'_>, prefix: Vec<Step>, mut mistake: Mistake) -> bool {
        let Site { trail, value, is_broken } = follow(table, &mut mistake.path);
        let offset = trail.last().copied().unwrap_or(table.node.offset());
        let is_wrong = |key: &str| self.wrong_keys.iter().any(|wrong| wrong == key);
        let follows = match (&mistake.problem, mistake.path.first()) {
            (Problem::TooLarge(_), _) => false,
            (Problem::Consequence, _) => true,
            (_, Some(Step::Key(key))) if value.is_none() => is_wrong(key),
            _ => is_broken || self.incomplete.contains(&offset),
        };
        let follows = follows || mistake.assumed.is_some_and(is_wrong);

        let keys = mistake.path.iter().filter_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Item(_) => None,
        });
        self.wrong_keys.extend(keys.chain(mistake.meant).map(str::to_owned));
        self.incomplete.insert(table.node.offset());
        self.incomplete.extend(&trail);
        table.state.hidden.borrow_mut().extend(trail.last());

        if !follows {
            let mut start = if trail.is_empty() && prefix.is_empty() { 0 } else { offset };
            if let (Problem::Value { found, .. }, Some(value)) = (&mut mistake.problem, value) {
                (start, *found) = (value.0, Some(value.1));
            }
            mistake.path.extend(prefix);
            self.push(start, mistake.to_string());
        }
        self.has_stopped |= matches!(mistake.problem, Problem::TooLarge(_));
        !trail.is_empty() && !self.has_stopped
    }

    pub fn has_mistake_in(&self, table: Value<'_>) -> bool {
        self.incomplete.contains(&table.node.offset())
    }

    /// Gives up, and says so last.
    pub fn stop(&mut self) {
        if !std::mem::replace(&mut self.has_stopped, true) {
            let last = self.messages.iter().map(|&(offset, _)| offset).max().unwrap_or(0);
            self.messages.push((last, "checking stopped here; there may be more mistakes".into()));
        }
    }

    fn push(&mut self, offset: usize, message: String) {
        self.messages.push((offset, message));
        if self.messages.len() >= MAX_MISTAKES {
            self.stop();
        }
    }
}

/// Follows a path, which is innermost first, and corrects its indices for the hidden items.
fn follow(value: Value<'_>, path: &mut [Step]) -> Site {
    let is_broken = value.node.kind() == NodeKind::Broken;
    let Some((step, rest)) = path.split_last_mut() else {
        return Site {
            trail: Vec::new(),
            value: Some((value.start(), describe(value))),
            is_broken,
        };
    };
    let mut enter = |child: Value<'_>| {
        let mut site = follow(child, rest);
        site.trail.insert(0, child.node.offset());
        site
    };
    let site = match step {
        Step::Key(key) => value.get(key).map(enter),
        Step::Item(index) => value.items().nth(*index).map(|item| {
            *index = item.index;
            enter(item.value())
        }),
    };
    site.unwrap_or(Site { trail: Vec::new(), value: None, is_broken })
}

fn describe(value: Value<'_>) -> String {
    let is_plain = |written: &&str| {
        !value.is_list()
            || !written.contains('\n') && !value.items().any(|item| item.value().is_table())
    };
    match value.written().filter(is_plain) {
        Some(written) => shortened(written),
        None if value.is_list() => format!("a list of {}", value.items().count()),
        None => "a table".to_owned(),
    }
}

//! A parsed text, which is read table by table and gathers every mistake on the way.

use std::cell::RefCell;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;

use scree_scheduler::DefaultFloats;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, SeqAccess, Visitor};

use super::budget::Budget;
use super::error::ConfigError;
use super::mistake::{Mistake, Step};
use super::numbers::Version;
use super::parser::parse;
use super::report::{MAX_MISTAKES, Report};
use super::state::ReadState;
use super::text::{check_size, with_text};
use super::tree::{ROOT, Tree};
use super::value::Value;

/// How deep keys, tables and lists may nest in one entry. Reading them recurses.
const MAX_DEPTH: usize = 48;

/// A kept table has the levels of its headers within its entries, two for each `[[list]]`.
const MAX_KEPT_DEPTH: usize = 3 * MAX_DEPTH + 2;

/// A table is read again after each mistake in it, and may be most of the file. Those rereadings
/// may cover this many bytes, or be [`MIN_REREADS`] in number.
const REREAD_BYTES: usize = 256 << 20;
const MIN_REREADS: usize = 16;

pub(crate) struct Document<'t> {
    tree: Tree<'t>,
    file: Option<&'t Path>,
    state: ReadState,
    report: RefCell<Report>,
}

/// One value of a document, usually a table, with the path to it.
pub(crate) struct Section<'d> {
    document: &'d Document<'d>,
    value: Value<'d>,
    key: Option<&'d str>,
    index: Option<usize>,
}

impl<'t> Document<'t> {
    /// Gives `read` a file in one of our own formats. It returns `None` only after a mistake.
    pub(crate) fn load<T>(
        path: &Path,
        read: impl FnOnce(&Document<'_>) -> Option<T>,
    ) -> Result<T, ConfigError> {
        with_text(path, |text| Document::parse(text, Some(path), read))
    }

    /// The same for a text, which may have come from a file.
    pub(crate) fn parse<T>(
        text: &str,
        file: Option<&Path>,
        read: impl FnOnce(&Document<'_>) -> Option<T>,
    ) -> Result<T, ConfigError> {
        let _mode = DefaultFloats::enter();
        let document = Document::new(text, file, MAX_DEPTH)?;
        // First of all, or a newer file would be refused for the keys that it added.
        let is_known = document.read_key::<Version>("version").is_some();
        let value = is_known.then(|| read(&document)).flatten();
        document.finish(value)
    }

    /// Gives `read` the text of a [`TableText`](super::TableText).
    pub(crate) fn parse_kept<T>(
        text: &str,
        read: impl FnOnce(&Document<'_>) -> Option<T>,
    ) -> Result<T, ConfigError> {
        let _mode = DefaultFloats::enter();
        let document = Document::new(text, None, MAX_KEPT_DEPTH)?;
        document.state.is_lenient.set(true);
        let value = read(&document);
        document.finish(value).map_err(ConfigError::without_place)
    }

    fn new(text: &'t str, file: Option<&'t Path>, max_depth: usize) -> Result<Self, ConfigError> {
        check_size(text.len() as u64)?;
        let text = text.trim_start_matches('\u{feff}');
        let parsed = parse(text, max_depth, MAX_MISTAKES);
        let mut report = Report::default();
        parsed.errors.into_iter().for_each(|error| report.add_syntax_error(text, error));
        report.has_stopped |= !parsed.is_whole;
        let state = ReadState::new(Budget::new(text.len() + parsed.tree.bytes()));
        Ok(Self { tree: parsed.tree, file, state, report: RefCell::new(report) })
    }

    fn finish<T>(self, value: Option<T>) -> Result<T, ConfigError> {
        let error = match ConfigError::in_text(self.tree.text, self.report.into_inner().messages) {
            Some(error) => error,
            None => return value.ok_or_else(|| ConfigError::new("cannot be read")),
        };
        Err(match self.file {
            Some(file) => error.in_file(file),
            None => error,
        })
    }

    pub(crate) fn text(&self) -> &str {
        self.tree.text
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.file
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.state.budget
    }

    /// All of it, in the types of the `toml` crate.
    pub(crate) fn to_table(&self) -> toml::Table {
        self.root().value.to_table()
    }

    /// The top level.
    pub(crate) fn root(&self) -> Section<'_> {
        let value = Value { tree: &self.tree, node: self.tree.node(ROOT), state: &self.state };
        Section { document: self, value, key: None, index: None }
    }

    /// Reads one key of the top level, whatever the others hold. `None` if it is wrong.
    pub(crate) fn read_key<T: DeserializeOwned>(&self, key: &str) -> Option<Option<T>> {
        match self.root().value.get(key) {
            Some(value) => Section { value, key: Some(key), ..self.root() }.read(Ok).map(Some),
            None => Some(None),
        }
    }

    /// How many tables a list at the top level has.
    pub(crate) fn count(&self, key: &str) -> usize {
        self.root().value.get(key).map_or(0, |list| list.items().count())
    }

    /// Visits each table of a list at the top level, so that only one is in memory at a time.
    pub(crate) fn for_each(&self, key: &str, mut visit: impl FnMut(&Section<'_>)) {
        let items = self.root().value.get(key).into_iter().flat_map(Value::items);
        for item in items.take_while(|_| !self.report.borrow().has_stopped) {
            let (value, index) = (item.value(), Some(item.index));
            let shared_keys = self.report.borrow().wrong_keys.len();
            self.budget().scope(|| {
                let table = Section { document: self, value, key: Some(key), index };
                match self.budget().borrow(item.bytes()) {
                    Ok(()) => visit(&table),
                    Err(mistake) => drop(table.report(mistake)),
                }
            });
            self.report.borrow_mut().wrong_keys.truncate(shared_keys);
        }
    }

    /// Reports the outcome of a check that makes sense only for an otherwise right file.
    pub(crate) fn check(&self, outcome: Result<(), Mistake>) {
        let is_right = self.report.borrow().messages.is_empty();
        if let (Err(mistake), true) = (outcome, is_right) {
            self.root().report(mistake);
        }
    }
}

impl Section<'_> {
    /// Reads the table as a `T`, and builds something of it.
    ///
    /// After each mistake, of either step, both run again without the wrong value. So `build` must
    /// leave no trace when it fails.
    pub(crate) fn read<T: DeserializeOwned, R>(
        &self,
        mut build: impl FnMut(T) -> Result<R, Mistake>,
    ) -> Option<R> {
        let document = self.document;
        for _ in 0..=MIN_REREADS.max(REREAD_BYTES / (document.text().len() + 1)) {
            if document.report.borrow().has_stopped {
                return None;
            }
            match document.budget().scope(|| T::deserialize(self.value).and_then(&mut build)) {
                Ok(built) => return Some(built),
                Err(mistake) => self.report(mistake).then_some(())?,
            }
        }
        document.report.borrow_mut().stop();
        None
    }

    /// One key, if it is there and right. Nothing is reported.
    pub(crate) fn peek<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        T::deserialize(self.value.get(key)?).ok()
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.value.get(key).is_some()
    }

    /// Its place in its list.
    pub(crate) fn index(&self) -> usize {
        self.index.unwrap_or(0)
    }

    pub(crate) fn has_mistake(&self) -> bool {
        self.document.report.borrow().has_mistake_in(self.value)
    }

    fn report(&self, mistake: Mistake) -> bool {
        let prefix = self.index.map(Step::from).into_iter().chain(self.key.map(Step::from));
        self.document.report.borrow_mut().add(self.value, prefix.collect(), mistake)
    }
}

/// Stands for a list of tables that is left to [`Document::for_each`].
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
pub(crate) struct Tables<T>(
    #[cfg_attr(feature = "schema", schemars(with = "Vec<T>"))] PhantomData<T>,
);

impl<'de, T> Deserialize<'de> for Tables<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Self(PhantomData))
    }
}

impl<'de, T> Visitor<'de> for Tables<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tables")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, _: A) -> Result<Self, A::Error> {
        Ok(self)
    }
}

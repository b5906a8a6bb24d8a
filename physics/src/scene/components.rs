//! The components that a scene leaves on its entities.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::config::{ConfigError, Document, TableText};

/// Which entity of its scene this is: the same at every load of the same file.
///
/// It also marks the entity as the scene's. Remove it, and the entity outlives the next load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SceneId(u32);

impl SceneId {
    /// The limits on a file's size and on `max_bodies` keep `index` within 32 bits.
    pub(super) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The entity's place in creation order, counting any that a hook left out.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for SceneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The game's own data, from the `extra` key of a scene. It reads like a TOML table.
///
/// It is kept as text. [`read`](Self::read) parses that at each call. The first use as a table
/// builds one, which may take a hundred times the memory.
#[derive(Clone, Serialize, Deserialize)]
// As text, because a TOML value cannot be read back from a format that does not describe itself.
#[serde(try_from = "String", into = "String")]
pub struct Extra(Arc<LazyTable>);

struct LazyTable {
    text: TableText,
    table: OnceLock<toml::Table>,
}

impl Extra {
    pub(super) fn new(text: TableText) -> Self {
        Self(Arc::new(LazyTable { text, table: OnceLock::new() }))
    }

    /// The memory that it takes as text.
    pub(super) fn bytes(&self) -> usize {
        size_of::<LazyTable>() + self.0.text.0.len()
    }

    /// The value of `key` as one of the game's types, or `None` if there is no such key.
    pub fn read<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, ConfigError> {
        let value = Document::parse_kept(&self.0.text.0, |document| document.read_key(key));
        value.map_err(|error| ConfigError::new(format!("extra.{}", error.message())))
    }
}

impl Deref for Extra {
    type Target = toml::Table;

    fn deref(&self) -> &toml::Table {
        self.0.table.get_or_init(|| {
            let table = Document::parse_kept(&self.0.text.0, |document| Some(document.to_table()));
            // Cannot fail: the text was checked when it was kept.
            table.unwrap_or_default()
        })
    }
}

impl PartialEq for Extra {
    fn eq(&self, other: &Self) -> bool {
        self.0.text == other.0.text || **self == **other
    }
}

impl fmt::Debug for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Extra").field(&self.0.text.0).finish()
    }
}

impl From<Extra> for String {
    fn from(extra: Extra) -> Self {
        extra.0.text.0.clone()
    }
}

impl TryFrom<String> for Extra {
    type Error = ConfigError;

    fn try_from(text: String) -> Result<Self, ConfigError> {
        Document::parse_kept(&text, |_| Some(()))?;
        Ok(Self::new(TableText(text)))
    }
}

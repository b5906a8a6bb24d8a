//! The components that a scene leaves on its entities.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::settings::ConfigError;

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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
// As text, because a TOML value cannot be read back from a format that does not describe itself.
#[serde(try_from = "String", into = "String")]
pub struct Extra(pub(super) Arc<toml::Table>);

impl Extra {
    /// The value of `key` as one of the game's types, or `None` if there is no such key.
    pub fn read<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, ConfigError> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let wrong = |error: toml::de::Error| {
            ConfigError::new(format!("extra.{key} is {value}: {}", error.message()))
        };
        value.clone().try_into().map(Some).map_err(wrong)
    }
}

impl Deref for Extra {
    type Target = toml::Table;

    fn deref(&self) -> &toml::Table {
        &self.0
    }
}

impl From<Extra> for String {
    fn from(extra: Extra) -> Self {
        extra.0.to_string()
    }
}

impl TryFrom<String> for Extra {
    type Error = ConfigError;

    fn try_from(text: String) -> Result<Self, ConfigError> {
        let table = crate::settings::reading::Document::parse_any(&text)?.read()?;
        Ok(Self(Arc::new(table)))
    }
}

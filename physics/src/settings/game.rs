//! The `[game]` table, which is the game's to read.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::config::{At, ConfigError, Document, Mistake, TableText};

/// The `[game]` table of a settings file. Two are equal if their entries are written alike.
///
/// ```
/// # use scree_physics::Settings;
/// #[derive(serde::Deserialize)]
/// struct Tuning {
///     jump_speed: f32,
/// }
///
/// let settings = Settings::from_toml("[game]\njump_speed = 7")?;
/// assert_eq!(settings.game.read::<Tuning>()?.jump_speed, 7.0);
/// # Ok::<(), scree_physics::ConfigError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct GameTable(Option<Arc<Written>>);

#[derive(Eq)]
struct Written {
    table: TableText,
    /// The whole file, so that a mistake that only the game's type shows still has its line.
    source: String,
    file: Option<PathBuf>,
}

impl PartialEq for Written {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

impl GameTable {
    pub(super) fn new(table: TableText, document: &Document<'_>) -> Result<Self, Mistake> {
        document.budget().keep(document.text().len()).at("game")?;
        let (source, file) = (document.text().to_owned(), document.file().map(Path::to_owned));
        Ok(Self(Some(Arc::new(Written { table, source, file }))))
    }

    /// The table as one of the game's types. A file without one reads as if it were empty.
    ///
    /// Each call parses the file's text, so keep the result.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, ConfigError> {
        let read = |document: &Document<'_>| document.read_key("game").flatten();
        match &self.0 {
            Some(written) => Document::parse(&written.source, written.file.as_deref(), read),
            None => Document::parse("[game]", None, read).map_err(ConfigError::without_place),
        }
    }

    /// Its entries, as the lines under a header.
    pub(super) fn lines(&self) -> Option<&str> {
        self.0.as_ref().map(|written| &*written.table.0)
    }
}

impl fmt::Debug for GameTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GameTable").field(&self.lines().unwrap_or_default()).finish()
    }
}

//! The other engines' runs, kept so that Scree can be measured again alone.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use protocol::{Outcome, Result, decode};

/// The file of one run. Its name depends on the bodies, so a scene that changes is run again.
pub struct Kept(PathBuf);

impl Kept {
    pub fn new(folder: &Path, run: &str, layout: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        layout.hash(&mut hasher);
        Self(folder.join(format!("{run}-{:016x}", hasher.finish())))
    }

    /// `None` if the run is missing, or was kept in another form.
    pub fn read(&self) -> Option<Outcome> {
        decode(&std::fs::read(&self.0).ok()?).ok()
    }

    pub fn write(&self, outcome: &[u8]) -> Result<()> {
        let folder = self.0.parent().map_or(Ok(()), std::fs::create_dir_all);
        let written = folder.and_then(|()| std::fs::write(&self.0, outcome));
        Ok(written.map_err(|error| format!("cannot write {}: {error}", self.0.display()))?)
    }
}

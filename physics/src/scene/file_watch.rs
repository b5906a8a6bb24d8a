//! Telling when a file has been saved.
//!
//! The path is polled. The system's notifications follow a file or a folder, not a name, so they
//! end when any folder or link along the path is replaced.

use std::fmt;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant, SystemTime};

use crate::config::ConfigError;

const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// How long a file must be left alone before it is taken to be whole. Editors save in steps.
const DEBOUNCE: Duration = Duration::from_millis(150);

/// The coarsest clock of a file system, FAT's. Saves within one step of it may differ in content
/// alone, so a file that is this fresh is read too, if it is no larger than [`MAX_READ_BYTES`].
const TIMESTAMP_STEP: Duration = Duration::from_secs(2);
const MAX_READ_BYTES: u64 = 1 << 20;

/// Tells when a file has been saved. It follows the path, whatever is deleted or replaced along it.
pub struct FileWatch {
    path: PathBuf,
    is_saved: Arc<AtomicBool>,
}

impl FileWatch {
    /// Starts to watch a file, which must exist, from a thread that ends with the watch.
    pub fn new(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        let refused = |error| ConfigError::new(format!("cannot be watched: {error}")).in_file(path);
        Self::start(path).map_err(refused)
    }

    fn start(path: &Path) -> io::Result<Self> {
        let watch = Self { path: std::path::absolute(path)?, is_saved: Arc::default() };
        let (path, is_saved) = (watch.path.clone(), Arc::downgrade(&watch.is_saved));
        let first = Fingerprint::of(&path)?;
        let thread = std::thread::Builder::new().name("scree-watch".to_owned());
        thread.spawn(move || poll(&path, first, &is_saved))?;
        Ok(watch)
    }

    /// The file, as an absolute path, which outlasts a change of the working folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// True once after each save, when the file has been left alone for a moment. Never waits.
    pub fn was_saved(&mut self) -> bool {
        self.is_saved.swap(false, Ordering::Relaxed)
    }
}

impl fmt::Debug for FileWatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FileWatch").field(&self.path).finish()
    }
}

fn poll(path: &Path, first: Fingerprint, is_saved: &Weak<AtomicBool>) {
    let (mut last, mut changed_at) = (Some(first), None);
    loop {
        std::thread::sleep(POLL_INTERVAL);
        let Some(is_saved) = is_saved.upgrade() else { return };
        let now = Fingerprint::of(path).ok();
        let has_changed = match (&last, &now) {
            (Some(last), Some(now)) => last.differs_from(now),
            _ => last.is_some() != now.is_some(),
        };
        last = now;
        if has_changed {
            changed_at = Some(Instant::now());
            is_saved.store(false, Ordering::Relaxed);
        } else if changed_at.take_if(|at| at.elapsed() >= DEBOUNCE).is_some() {
            is_saved.store(true, Ordering::Relaxed);
        }
    }
}

/// What a save changes, of the file that a path now leads to.
struct Fingerprint {
    length: u64,
    modified: Option<SystemTime>,
    identity: [u64; 3],
    checksum: Option<u32>,
}

impl Fingerprint {
    fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        let (length, modified) = (metadata.len(), metadata.modified().ok());
        let age = modified.and_then(|modified| modified.elapsed().ok());
        let is_fresh = age.is_some_and(|age| age <= TIMESTAMP_STEP);
        let content = (is_fresh && metadata.is_file() && length <= MAX_READ_BYTES).then_some(path);
        let checksum = content.and_then(|path| Some(crc32fast::hash(&fs::read(path).ok()?)));
        Ok(Self { length, modified, identity: identity(&metadata), checksum })
    }

    fn differs_from(&self, other: &Self) -> bool {
        (self.length, self.modified, self.identity)
            != (other.length, other.modified, other.identity)
            || self.checksum.zip(other.checksum).is_some_and(|(own, other)| own != other)
    }
}

/// Tells a file from a copy that has kept its length and its time of modification.
#[cfg(unix)]
fn identity(metadata: &Metadata) -> [u64; 3] {
    use std::os::unix::fs::MetadataExt;
    [metadata.ino(), metadata.ctime() as u64, metadata.ctime_nsec() as u64]
}

#[cfg(not(unix))]
fn identity(_: &Metadata) -> [u64; 3] {
    [0; 3]
}

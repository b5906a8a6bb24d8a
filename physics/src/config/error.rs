//! The error that a game sees.

use std::fmt;
use std::path::{Path, PathBuf};

/// What is wrong with settings or a scene, and where.
///
/// It prints as `config/physics.toml:7:14: time.time_scale is 3; it must be 0, 1, 2 or 4`. So does
/// its `Debug` form, which is what `main` shows when it returns an error. That is the first
/// mistake in the file; [`mistakes`](Self::mistakes) gives them all.
#[derive(Clone, PartialEq, Eq)]
pub struct ConfigError {
    file: Option<PathBuf>,
    place: Option<(usize, usize)>,
    message: String,
    later: Vec<ConfigError>,
}

impl ConfigError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { file: None, place: None, message: message.into(), later: Vec::new() }
    }

    /// One error for all of `messages`, each with its offset in `text`. `None` if there are none.
    pub(super) fn in_text(text: &str, mut messages: Vec<(usize, String)>) -> Option<Self> {
        messages.sort_by_key(|&(offset, _)| offset);
        let (mut line, mut column, mut passed) = (1, 1, 0);
        let mut errors = messages.into_iter().map(|(offset, message)| {
            for character in text.get(passed..offset).unwrap_or_default().chars() {
                (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
                passed += character.len_utf8();
            }
            Self { place: Some((line, column)), ..Self::new(message) }
        });
        let first = errors.next()?;
        Some(Self { later: errors.collect(), ..first })
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file = Some(file.to_owned());
        self.later.iter_mut().for_each(|error| error.file = Some(file.to_owned()));
        self
    }

    /// For a text that the user has never seen.
    pub(crate) fn without_place(mut self) -> Self {
        self.place = None;
        self.later.iter_mut().for_each(|error| error.place = None);
        self
    }

    /// Every mistake that was found, in the order of the file. The first is this one.
    ///
    /// ```
    /// # use scree_physics::Settings;
    /// let error = Settings::from_toml("time.substeps = 9\nworld.sleep = 1").unwrap_err();
    /// assert!(error.mistakes().map(|mistake| mistake.line()).eq([Some(1), Some(2)]));
    /// ```
    pub fn mistakes(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.later)
    }

    /// The file, if the text came from one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line of the mistake, from 1, if it is in a text.
    pub fn line(&self) -> Option<usize> {
        self.place.map(|(line, _)| line)
    }

    /// The column of the mistake, in characters from 1, if it is in a text.
    pub fn column(&self) -> Option<usize> {
        self.place.map(|(_, column)| column)
    }

    /// The key, what was found and what is allowed.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.place) {
            (Some(file), Some((line, column))) => {
                write!(f, "{}:{line}:{column}: ", file.display())?;
            }
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some((line, column))) => write!(f, "{line}:{column}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

impl fmt::Debug for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ConfigError {}

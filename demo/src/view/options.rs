//! How the window starts, on a desktop or in a browser.

use std::path::{Path, PathBuf};

use clap::Args;

use super::picture::palette::Colouring;
use crate::samples;

#[derive(Args, Default)]
pub struct Options {
    /// A scene file, or the name of a sample [default: planet]
    pub scene: Option<PathBuf>,
    /// Run this many ticks before the window opens
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Start paused
    #[arg(long)]
    pub paused: bool,
    /// Start with the first body of this name selected
    #[arg(long, value_name = "NAME")]
    pub select: Option<String>,
    /// What the colour of a body tells
    #[arg(long, default_value = "body", ignore_case = true)]
    pub colour: Colouring,
    /// Start with the order of the systems shown
    #[arg(long)]
    pub order: bool,
    /// Start with the editor shown
    #[arg(long)]
    pub edit: bool,
}

impl Options {
    pub fn scene(&self) -> &Path {
        self.scene.as_deref().unwrap_or(Path::new(samples::SHOWPIECES[0]))
    }
}

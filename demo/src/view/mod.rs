//! `scree view`.

mod app;
mod camera;
mod desktop;
mod dimension;
mod extent;
mod gpu;
mod grab;
mod history;
mod inspection;
mod mistake;
mod options;
mod overlay;
mod panels;
mod picture;
mod pointer;
mod show;
mod source;
mod stage;
#[cfg(test)]
mod tests;

pub use desktop::{DesktopOptions, view};

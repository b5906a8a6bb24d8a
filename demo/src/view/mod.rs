//! `scree view`.

mod app;
mod camera;
#[cfg(not(web))]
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
#[cfg(web)]
mod web;

#[cfg(not(web))]
pub use desktop::{DesktopOptions, view};
#[cfg(web)]
pub use web::start_page;

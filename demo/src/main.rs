//! The `scree` command; or, in a browser, its window.

#![cfg_attr(web, allow(dead_code, unused_imports, reason = "what only the command line uses"))]

#[cfg(not(web))]
mod check;
#[cfg(not(web))]
mod command;
mod error;
mod games;
#[cfg(not(web))]
mod graph;
mod input;
#[cfg(not(web))]
mod run;
mod samples;
#[cfg(feature = "window")]
mod view;

#[cfg(not(web))]
fn main() -> std::process::ExitCode {
    command::main()
}

#[cfg(web)]
fn main() {
    view::start_page();
}

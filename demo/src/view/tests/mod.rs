//! The window, used by keys and clicks and read by its text, with no display.

mod editing;
mod inspecting;
mod stepping;
mod user;

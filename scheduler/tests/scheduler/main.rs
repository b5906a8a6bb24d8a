//! The scheduler's promises, through its public API. One binary, to link once.

mod params;
mod support;

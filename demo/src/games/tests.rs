//! Each sample, run with no window.

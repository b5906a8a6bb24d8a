//! The attribute macros of `scree-scheduler`.

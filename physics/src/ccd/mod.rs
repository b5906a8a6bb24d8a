//! Continuous collision: what keeps a solved move from passing through anything.

mod surfaces;
mod sweep;

pub use self::surfaces::{SurfaceTouches, confine};
pub use self::sweep::Ccd;

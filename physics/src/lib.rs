//! Rigid-body physics for games built on `hecs`.

mod math;
mod shapes;

pub use glam;
pub use hecs;
pub use math::{D2, D3};
pub use scree_scheduler as scheduler;
pub use shapes::Dim;

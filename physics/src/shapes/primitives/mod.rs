//! The convex shapes, one to a file.
//!
//! To add one, implement [`Convex`] in a new file here and give it a variant of `Shape`. The
//! compiler then asks for its arm in `match_shape!`, the hash, the snapshot and `PartShape`.

mod ball;
mod capsule;
mod convex;
mod cuboid;
mod frustum;
mod hull;
mod rounded;
mod rounded_mass;

pub use ball::Ball;
pub use capsule::Capsule;
pub use convex::{Complexity, Convex, Lines, PlaneContact};
pub use cuboid::Cuboid;
pub use frustum::Frustum;
pub use rounded::Rounded;

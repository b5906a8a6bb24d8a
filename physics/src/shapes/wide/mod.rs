//! Convex shapes, eight pairs at a time.
//!
//! In the plane one kernel takes every pair to its manifold, and in space one does so for balls and
//! capsules. For other shapes the lanes only find the closest points, which spares the scalar code its
//! search, and most pairs the scalar code. Whatever a kernel cannot settle goes to
//! [`collide`](super::collide), which has the last word.

pub(super) mod gjk;
mod manifold;
mod packed;
mod pairs;
pub(super) mod polygons;
mod round;

pub use self::manifold::{NO_POINT, WideManifold};
pub use self::packed::{Kernel, PackedShape};
pub use self::pairs::{Findings, WidePairs, WideShapes};

//! Convex shapes, each taken as a polytope or frustum that is rounded off by a radius.

pub mod boxes;
mod choice;
mod clip;
mod closest;
mod core;
mod curved;
mod epa;
mod feature;
mod frame;
mod gjk;
mod manifold;
mod pair;
pub mod round;
mod sat;

pub use self::core::{Core, CoreBuffer, Edge, Plane, Topology, radial};
pub use choice::{FACE_BIAS, TIE, largest, sign};
pub use feature::{RimFeature, quarters};
pub use frame::{Frame, bounds};
pub use gjk::{narrow, widen};
pub use manifold::PairContact;
pub use pair::{ConvexPair, Face};

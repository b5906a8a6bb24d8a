//! Vectors, rotations and eight-wide arithmetic, for two and three dimensions.
//!
//! Everything here gives the same bits on every platform: it uses only `+ − × ÷ sqrt`, comparison
//! and selection, in a fixed order.

mod aabb;
mod coordinates;
mod lanes;
mod plane;
mod pose;
mod random;
mod space;
mod volume;
mod wide;
mod wide_rotation;

pub use aabb::Aabb;
pub use coordinates::Coordinates;
pub(crate) use coordinates::{clamp, max, min};
pub use lanes::{
    Eight, Isa, LANES, Lanes, Quad, eight_of, prefetch, prefetch_at, set_bits, stream,
};
pub(crate) use lanes::{outlined, with_lanes};
pub use plane::{D2, Rot2};
pub use pose::Pose;
pub use random::Random;
pub(crate) use random::mix;
pub use space::Space;
pub use volume::D3;
pub use wide::{Wide, WideCoordinates};
pub use wide_rotation::{Turns, WideRotations, angle_of};

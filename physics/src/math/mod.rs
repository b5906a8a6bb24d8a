//! Vectors, rotations and eight-wide arithmetic, for two and three dimensions.
//!
//! Everything here gives the same bits on every platform: it uses only `+ − × ÷ sqrt`, comparison
//! and selection, in a fixed order.

mod aabb;
mod coordinates;
mod d2;
mod d3;
mod lanes;
mod pose;
mod random;
mod records;
mod space;
mod union_find;
mod visit;
mod wide;
mod wide_rotation;

pub use self::visit::Visited;
pub use aabb::Aabb;
pub use coordinates::Coordinates;
pub(crate) use coordinates::{clamp, max, min, miss};
pub use d2::{D2, Rot2};
pub use d3::D3;
pub use lanes::{
    ALL_LANES, F32x8, Isa, LANES, Lanes, for_lanes, load_eight, prefetch, prefetch_all,
    prefetch_at, prefetch_whole, set_bits, stream,
};
#[cfg(target_arch = "x86_64")]
pub(crate) use lanes::{Avx2, call_with_avx2};
pub(crate) use lanes::{once, outlined, with_lanes};
pub use pose::Pose;
pub use random::Random;
pub(crate) use random::mix;
pub(crate) use records::gather;
pub use records::{Quad, Xyz};
pub(crate) use space::SMALL_TURN;
pub use space::Space;
pub use union_find::UnionFind;
pub use wide::{Wide, WideCoordinates};
pub use wide_rotation::{Turns, WideRotations, angle_of, sine_and_cosine};

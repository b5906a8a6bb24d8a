//! Contacts between shapes of any kind, eight manifolds at a time.
//!
//! A manifold's points are solved together. Friction acts once for the whole manifold, at its
//! middle: along the tangents, against twisting about the normal, and against rolling.

mod bounce;
mod friction;
mod lcp;
mod prepare;
mod row;
mod rows;
mod sides;

pub use self::rows::GeneralRows;

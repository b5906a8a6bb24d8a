//! Geometry: what shapes there are, and how they meet.

use crate::math::{D2, D3, Space};

/// A dimension: [`D2`] or [`D3`]. Sealed; the names in `d2` and `d3` spare a game from writing it.
pub trait Dim: Space {}

impl Dim for D2 {}
impl Dim for D3 {}

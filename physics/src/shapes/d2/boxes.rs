//! Two rectangles.

use glam::Vec2;

use crate::math::{Coordinates, D2, max, min};
use crate::shapes::convex::boxes::BoxFace;
use crate::shapes::convex::sign;
use crate::shapes::{Manifold, ManifoldPoint};

/// The ends of the other box's nearest side, as far as it lies over `face`.
#[inline(always)]
pub(super) fn clip(face: &BoxFace<D2>, margin: f32, slop: f32) -> Manifold<D2> {
    let BoxFace { half_size, other, other_half_size, .. } = *face;
    let (facing, side) =
        if other.axes[0].y.abs() > other.axes[1].y.abs() { (0, 1) } else { (1, 0) };
    let middle = other.origin
        - other.axes[facing] * (other_half_size.axis(facing) * sign(other.axes[facing].y));
    let along = other.axes[side];
    let reach = along.x.abs() * other_half_size.axis(side);
    let (first, last) = (max(middle.x - reach, -half_size.x), min(middle.x + reach, half_size.x));
    let slope = along.y / along.x;

    let mut manifold = Manifold::along(-Vec2::Y);
    for x in [first, last] {
        let separation = middle.y - half_size.y + slope * (x - middle.x);
        let is_new = manifold.len == 0 || last - first > crate::shapes::convex::TIE * slop;
        if first <= last && separation <= margin && is_new {
            manifold.push(ManifoldPoint { position: Vec2::new(x, half_size.y), separation });
        }
    }
    manifold
}

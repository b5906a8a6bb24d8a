//! Contacts for a cylinder or cone that wobbles on its rim.
//!
//! Where a cap is nearly level, the least turn sends its lowest point far round the rim. Held for a
//! whole pass where it starts, that point lags, and the lag feeds the wobble until the body falls.
//! So the manifold is taken with the cap turned as it will be later in the pass.

use super::Path;
use crate::math::{Coordinates, Pose, min};
use crate::shapes::{Dim, Manifold, Placed, Shape, collide};

/// The share of the pass to look ahead. A half would neither feed a wobble nor damp it.
pub const LEAD: f32 = 0.75;
/// The least turn that matters, in radians: far less than keeps a body awake.
const SHORTEST_LEAD: f32 = 1e-5;
/// The most that a part is turned, which keeps its gaps true to first order.
pub const LONGEST_LEAD: f32 = 0.02;
/// The cosine of the steepest tilt of a cap that is nearly level.
pub const NEARLY_LEVEL: f32 = 0.9;
/// The cosine above which a manifold after the turn is the one from before it.
const SAME_NORMAL: f32 = 0.999;

/// The manifold to use for the one along `normal`, if a part wobbles on its cap there.
#[inline(never)]
pub fn retake<D: Dim>(
    mut parts: [Placed<D>; 2],
    paths: &[Path<D>; 2],
    normal: D::Vector,
    within: f32,
    slop: f32,
) -> Option<Manifold<D>> {
    let side =
        (0..2).find(|&side| is_on_a_cap(parts[side], if side == 0 { normal } else { -normal }))?;
    let (turn, centre) =
        ((paths[side].turn - paths[1 - side].turn) * LEAD, paths[side].start.position);
    let angle = Some(turn.length()).filter(|&angle| angle > SHORTEST_LEAD)?;
    let turn = turn * min(LONGEST_LEAD / angle, 1.0);
    let Pose { position, rotation } = parts[side].pose;
    parts[side].pose = Pose {
        position: position + D::spin_at(turn, position - centre),
        rotation: D::turned(rotation, turn),
    };

    let (mut best, mut most) = (None, SAME_NORMAL);
    collide(parts[0], parts[1], within, slop, |_, manifold| {
        if manifold.normal.dot(normal) > most {
            (best, most) = (Some(*manifold), manifold.normal.dot(normal));
        }
    });
    // Each point goes back to where it is before the turn.
    let mut manifold = best?;
    for point in &mut manifold.points {
        let moved = D::spin_at(turn, point.position - centre);
        let along = moved.dot(manifold.normal);
        point.position -= if side == 0 { moved - manifold.normal * along } else { moved };
        point.separation += if side == 0 { along } else { -along };
    }
    Some(manifold)
}

fn is_on_a_cap<D: Dim>(part: Placed<D>, outward: D::Vector) -> bool {
    let upward = D::unrotate(part.pose.rotation, outward).axis(1);
    match *part.shape {
        Shape::Cylinder { .. } => upward.abs() > NEARLY_LEVEL,
        Shape::Cone { .. } => -upward > NEARLY_LEVEL,
        _ => false,
    }
}

//! A round body over one flat face of something static: most of a crowd that stands on a floor.

use super::list::Lists;
use super::material::Mixed;
use super::previous::Previous;
use super::{CollisionContext, SphereContact};
use crate::bodies::{Flags, Motion};
use crate::math::{Coordinates, Lanes, Xyz, max, min};
use crate::shapes::{Dim, Placed, Shape};

/// Adds the contact of a body with the only static body near it, if they have one. Tells whether
/// the pair was simple enough; if not, it needs a manifold.
#[inline(always)]
pub fn detect<D: Dim, L: Lanes>(
    context: &CollisionContext<D>,
    motion: &Motion<D>,
    [owner, other]: [u32; 2],
    previous: &Previous,
    lists: &mut Lists,
    pressed: &mut Vec<u32>,
) -> bool {
    let (geometry, a, b) = (context.geometry, owner as usize, other as usize);
    let (ball, ground) = (geometry.flags[a], geometry.flags[b]);
    let [part] = geometry.properties[b].parts() else { return false };
    if !(ball.has(Flags::ROUND)
        && ground.has(Flags::PLAIN)
        && geometry.can_collide(a, b, context.params))
    {
        return false;
    }
    let travel = motion.free_travel(a, context.params.seconds);
    let distance = travel.length();
    let Some((normal, height)) =
        face(part.placed(&geometry.origin(b)), geometry.centre(a), distance)
    else {
        return false;
    };

    let (gap, margin) = (height - geometry.radius(a), context.margin(a, b));
    if gap < margin + max(travel.dot(normal), min(distance, margin)) {
        let before = previous.sphere_static.find::<L>(owner, other, |key| key == 0);
        let before = before.filter(|_| !(ball | ground).has(Flags::FRESH));
        let Mixed { friction, restitution, .. } = context.mixed(a, b);
        let contact = SphereContact {
            normal: Xyz::new(normal),
            gap,
            impulse: before.map(|contact| contact.impulse).unwrap_or_default(),
            friction,
            restitution,
            ..SphereContact::NONE
        };
        lists.sphere_static.push(owner, other, 0, contact);
        if context.is_pressed([a, b], gap) {
            pressed.push(owner);
        }
    }
    true
}

/// The normal into the face that `point` is over, and how far over it, if it will be over the
/// same face wherever it moves within `distance`.
#[inline(always)]
fn face<D: Dim>(ground: Placed<D>, point: D::Vector, distance: f32) -> Option<(D::Vector, f32)> {
    let local = ground.pose.local_point(point);
    let (outward, height) = match *ground.shape {
        Shape::Plane { normal } => (normal, local.dot(normal)),
        Shape::Box { half_size } => {
            let beyond = local.map(f32::abs) - half_size;
            let is_out = beyond.map(|beyond| if beyond > -distance { 1.0 } else { 0.0 });
            let height = beyond.dot(is_out);
            if is_out.length_squared() != 1.0 || height <= 0.0 {
                return None;
            }
            (is_out.zip(local, f32::copysign), height)
        }
        _ => return None,
    };
    Some((-D::rotate(ground.pose.rotation, outward), height))
}

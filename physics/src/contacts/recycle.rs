//! Keeping the manifold of a pair that has hardly moved.
//!
//! In a stack, working out manifolds costs more than solving them, and gives the same answer pass
//! after pass. So the old points are kept, and their gaps moved along to first order, until the
//! bodies have slipped by a small part of the margin. A point that the manifold left out was a
//! whole margin away, and cannot have arrived by then.

use super::material::Mixed;
use super::previous::PreviousContacts;
use super::{CollisionContext, ContactList, ContactManifold};
use crate::bodies::{Flags, Motion};
use crate::math::{Coordinates, Lanes, Quad, Xyz, stream};
use crate::shapes::Dim;

/// How far a manifold's points may slip before it is worked out again, over the pair's margin.
const MOST_DRIFT: f32 = 0.15;
/// How far the bodies may be about to move, over the margin, without needing points further off.
const UNHURRIED: f32 = 0.5;

/// Adds the pair's last contact to `list` again, if it is still good. Tells whether it was.
#[inline(always)]
pub fn recycle<D: Dim, L: Lanes>(
    context: &CollisionContext<D>,
    motion: &Motion<D>,
    [owner, other]: [u32; 2],
    previous: &PreviousContacts<ContactManifold>,
    list: &mut ContactList<ContactManifold>,
) -> bool {
    let geometry = context.geometry;
    let [a, b] = [owner.min(other) as usize, owner.max(other) as usize];
    let (flags_a, flags_b) = (geometry.flags[a], geometry.flags[b]);
    let needed = Flags::DYNAMIC | Flags::PLAIN;
    if flags_a & flags_b & needed != needed
        || (flags_a | flags_b).has(Flags::TRANSIENT | Flags::COMPOUND)
        || !geometry.can_collide(a, b, context.params)
    {
        return false;
    }
    let (margin, size_a, size_b) = (context.margin(a, b), geometry.radius(a), geometry.radius(b));
    let (velocity_a, velocity_b) = (motion.velocity(a), motion.velocity(b));
    let swinging = motion.spin(a).length_squared() * size_a * size_a
        + motion.spin(b).length_squared() * size_b * size_b;
    // Four lengths add up to no more than twice the root of the sum of their squares.
    let unhurried = 0.5 * UNHURRIED * margin / context.params.seconds;
    let is_slow = |moving: f32| moving + swinging <= unhurried * unhurried;
    if !is_slow(0.5 * (velocity_a - velocity_b).length_squared()) {
        return false;
    }
    let found = previous.find_pair::<L>([owner, other], 0);
    let Some(old) = found.filter(|old| old.is_solid()) else { return false };
    // A third body may stop either of two that move together. A whole face is ready for that.
    let is_whole = || old.points().len() == 2 * (D::AXES - 1) && old.deepest() <= 0.0;
    if !is_slow(velocity_a.length_squared() + velocity_b.length_squared()) && !is_whole() {
        return false;
    }

    let apart = geometry.centre(b) - geometry.centre(a);
    let shift = apart - old.offset.get();
    let turn_a = D::small_turn(old.rotations[0].0, geometry.rotations[a]);
    let turn_b = D::small_turn(old.rotations[1].0, geometry.rotations[b]);
    let slip = shift.length_squared()
        + turn_a.length_squared() * size_a * size_a
        + turn_b.length_squared() * size_b * size_b;
    let drift = old.drift + slip.sqrt();
    if drift > MOST_DRIFT * margin {
        return false;
    }

    let manifold = list.push_copy(owner, other, 0, old);
    stream(old);
    stream(manifold);
    (manifold.offset, manifold.drift) = (Xyz::new(apart), drift);
    manifold.rotations = [a, b].map(|body| Quad(D::rotation_numbers(geometry.rotations[body])));
    let normal = old.normal.get::<D::Vector>();
    let Mixed { friction, restitution, softness } = context.mixed(a, b);
    (manifold.friction, manifold.restitution, manifold.softness) =
        (friction, restitution, softness);
    // How the gap changes at the first body's centre, and with each step from there.
    let opening = (shift - D::spin_at(turn_b, apart)).dot(normal);
    let slope = -D::spin_at(turn_b - turn_a, normal);
    for (point, old) in manifold.points.iter_mut().zip(old.points()) {
        point.gap = old.gap + (opening + old.arm.get::<D::Vector>().dot(slope));
    }
    true
}

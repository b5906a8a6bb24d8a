//! Keeping the manifold of a pair that has hardly moved.
//!
//! In a stack, working out manifolds costs more than solving them, and gives the same answer pass
//! after pass. So the old points are kept, and their gaps moved along to first order, until the
//! bodies have slipped by a small part of the margin. A point that the manifold left out was a
//! whole margin away, and cannot have arrived by then.

use super::memory::Memory;
use super::{List, Patch, Scene};
use crate::bodies::{Flags, Motion};
use crate::math::{Coordinates, Lanes, Quad, max, stream};
use crate::shapes::Dim;

/// How far a manifold's points may slip before it is worked out again, over the pair's margin.
const WORN_OUT: f32 = 0.15;
/// How far the bodies may be about to move, over the margin, without needing points further off.
const UNHURRIED: f32 = 0.5;

/// Adds the pair's last contact to `list` again, if it is still good. Tells whether it was.
#[inline(always)]
pub fn recycle<D: Dim, L: Lanes>(
    scene: &Scene<D>,
    motion: &Motion<D>,
    [owner, other]: [u32; 2],
    memory: &Memory<Patch>,
    list: &mut List<Patch>,
) -> bool {
    let geometry = scene.geometry;
    let [a, b] = [owner.min(other) as usize, owner.max(other) as usize];
    let (flags_a, flags_b) = (geometry.flags[a], geometry.flags[b]);
    let needed = Flags::DYNAMIC | Flags::PLAIN;
    if flags_a & flags_b & needed != needed
        || (flags_a | flags_b).has(Flags::TRANSIENT | Flags::COMPOUND)
        || (flags_a & flags_b).has(Flags::TIED) && geometry.are_tied(a, b)
        || !scene.tuning.collides(flags_a.layer(), flags_b.layer())
    {
        return false;
    }
    let (margin, size_a, size_b) = (scene.margin(a, b), geometry.radius(a), geometry.radius(b));
    let speed = |body: usize, size: f32| {
        motion.velocity(body).length_squared() + motion.spin(body).length_squared() * size * size
    };
    // Four lengths add up to no more than twice the root of the sum of their squares.
    let unhurried = 0.5 * UNHURRIED * margin;
    if (speed(a, size_a) + speed(b, size_b)) * scene.tuning.seconds * scene.tuning.seconds
        > unhurried * unhurried
    {
        return false;
    }
    let mut found = memory.find::<L>(owner, other, |key| key == 0);
    if found.is_none() {
        found = memory.find::<L>(other, owner, |key| key == 0);
    }
    let Some(old) = found.filter(|old| old.is_solid()) else { return false };

    let apart = geometry.centre(b) - geometry.centre(a);
    let shift = apart - old.apart.get();
    let turn_a = D::small_turn(old.rotations[0].0, geometry.rotations[a]);
    let turn_b = D::small_turn(old.rotations[1].0, geometry.rotations[b]);
    let slip = shift.length_squared()
        + turn_a.length_squared() * size_a * size_a
        + turn_b.length_squared() * size_b * size_b;
    let wear = old.apart.tag() + slip.sqrt();
    if wear > WORN_OUT * margin {
        return false;
    }

    let patch = list.push_copy(owner, other, 0, old);
    stream(old);
    stream(patch);
    patch.apart = Quad::new(apart, wear);
    patch.rotations = [a, b].map(|body| Quad(D::rotation_numbers(geometry.rotations[body])));
    let normal = old.normal.get::<D::Vector>();
    let (Quad(skin_a), Quad(skin_b)) = (geometry.skins[a], geometry.skins[b]);
    patch.normal.0[3] = skin_a[0] * skin_b[0];
    patch.slide.0[3] = max(skin_a[1], skin_b[1]);
    patch.material.0[1] = max(skin_a[2], skin_b[2]);
    // How the gap changes at the first body's centre, and with each step from there.
    let opening = (shift - D::spin_at(turn_b, apart)).dot(normal);
    let slope = -D::spin_at(turn_b - turn_a, normal);
    for (point, old) in patch.points.iter_mut().zip(old.points()) {
        point.0[3] = old.tag() + (opening + old.get::<D::Vector>().dot(slope));
    }
    true
}

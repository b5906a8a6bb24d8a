//! The load of a character on the dynamic body that it stands on.
//!
//! Its bare weight would fling a light plank away at many times the acceleration of a fall. So the
//! character's mass has a velocity of its own, and in each pass runs into the ground as if that were
//! free. A free ground then falls with it exactly. One that is held up takes the whole weight once
//! that velocity has built up: in as many passes as the character is heavier.

use crate::bodies::{Flags, ForceDuration, Motion};
use crate::components::Character;
use crate::contacts::CollisionContext;
use crate::math::{Coordinates, Quad, clamp, max};
use crate::shapes::Dim;

/// `pull` is the velocity that gravity adds in this pass.
pub fn weigh<D: Dim>(
    character: &mut Character<D>,
    pull: D::Vector,
    context: &CollisionContext<D>,
    motion: &mut Motion<D>,
) {
    let CollisionContext { geometry, params, .. } = *context;
    let (Some(mass), Some(ground), Some(up)) =
        (character.mass, character.ground, character.up.direction())
    else {
        return;
    };
    let Some(body) = geometry.index_of(ground.entity) else { return };
    let lever = D::cross(ground.point - geometry.centre(body), up);
    let speed = motion.velocity(body).dot(up) + motion.spin(body).dot(lever);
    if !geometry.flags[body].has(Flags::DYNAMIC) {
        character.load_velocity = speed;
        return;
    }
    // It must be awake to rise again when the character goes.
    motion.mark_written(body);
    if geometry.is_asleep(body) {
        return;
    }

    let properties = &geometry.properties[body];
    let linear = properties.inverse_masses().times(up);
    let angular = D::apply_inertia(properties.inverse_inertia(geometry.rotations[body]), lever);
    let [acceleration, turning] =
        [&mut motion.linear_acceleration[body].value, &mut motion.angular_acceleration[body].value];
    // That includes the loads of the characters before this one.
    let gain = (acceleration.get::<D::Vector>().dot(up) + turning.get::<D::Angular>().dot(lever))
        * params.seconds;
    let own = clamp(character.load_velocity, -params.fastest(), params.fastest()) + pull.dot(up);
    let impulse = max(speed + gain - own, 0.0) / (1.0 / mass + linear.dot(up) + angular.dot(lever));
    character.load_velocity = if impulse > 0.0 { own + impulse / mass } else { speed + gain };

    let load = impulse / params.seconds;
    acceleration.set(acceleration.get::<D::Vector>() - linear * load);
    turning.set(turning.get::<D::Angular>() - angular * load);
    // As a force too, for when accelerations are worked out again in this pass.
    motion.acceleration_stale = true;
    motion.open_forces(ForceDuration::Pass);
    let mut held = motion.forces.cell(body);
    let [force, torque] = held.get();
    held.set([
        Quad::new(force.get::<D::Vector>() - up * load),
        Quad::new(torque.get::<D::Angular>() - lever * load),
    ]);
}

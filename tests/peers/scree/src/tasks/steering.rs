//! A game that steers every body of a 2D scene in each tick, in either of the two ways.

use scree_physics::d2::prelude::*;

/// Eases the sideways speed towards a walk to the middle.
fn steered(position: Vec2, velocity: Vec2) -> Vec2 {
    let wanted = -position.x.clamp(-1.0, 1.0);
    velocity.with_x(velocity.x + 0.1 * (wanted - velocity.x))
}

#[system(group = FixedStep)]
pub fn through_components(mut crowd: Query<(&Transform, &mut Velocity)>) {
    for (transform, velocity) in &mut crowd {
        velocity.linear = steered(transform.position, velocity.linear);
    }
}

#[system(group = FixedStep)]
pub fn through_bodies(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.set_velocity(steered(body.position(), body.velocity())));
}

use scree_physics::Random;

use super::*;

mod conservation;
mod convex_pairs;
mod crowding;
mod near_misses;
mod random_flights;
mod resting;
mod sleeping;
mod tunnelling;

const WEIGHTLESS: &str = "world.gravity = [0, 0]";

fn weighing(mass: f32) -> RigidBody {
    RigidBody::dynamic().with_mass(mass)
}

fn spinning(rate: f32) -> Velocity {
    Velocity { linear: Vector::ZERO, angular: about_z(rate) }
}

/// From `low` to `high`, each factor as likely as any other.
fn log_between(random: &mut Random, low: f32, high: f32) -> f32 {
    random.between(low.ln(), high.ln()).exp()
}

/// A ball, a cube, a capsule and a hull, each `size` across at its thinnest or a little less.
fn shapes(size: f32) -> [Collider; 4] {
    let corners = [(-0.6, -0.5, -0.6), (0.6, -0.5, -0.5), (0.0, -0.5, 0.7), (0.1, 0.7, 0.0)];
    let hull = convex(&corners.map(|(x, y, z)| xyz(x, y, z) * size));
    [ball(0.5 * size), cube(size), Collider::capsule(0.5 * size, 2.0 * size), hull]
}

/// A point of the world in an entity's own frame.
fn local(game: &Game, entity: Entity, point: Vector) -> Vector {
    let transform = game.get::<Transform>(entity);
    transform.rotation.inverse() * (point - transform.position)
}

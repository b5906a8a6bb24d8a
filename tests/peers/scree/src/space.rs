//! Either dimension, set in the 3D space of a layout.

use protocol::{Quat, Result, State, Vec3};
use scree_physics::generic::{Joint, Transform, Velocity};
use scree_physics::hecs::{Entity, World};
use scree_physics::{D2, D3, Dim};

pub fn state<D: InSpace>(world: &World, entity: Entity) -> Result<State> {
    let mut query = world.query_one::<(&Transform<D>, Option<&Velocity<D>>)>(entity);
    let (transform, velocity) = query.get()?;
    let velocity = velocity.copied().unwrap_or(Velocity::ZERO);
    Ok(State {
        position: D::lift(transform.position),
        rotation: D::lift_rotation(transform.rotation),
        velocity: D::lift(velocity.linear),
        spin: D::lift_spin(velocity.angular),
    })
}

pub trait InSpace: Dim {
    fn lift(vector: Self::Vector) -> Vec3;
    fn lift_rotation(rotation: Self::Rotation) -> Quat;
    fn lift_spin(spin: Self::Angular) -> Vec3;
    /// A joint that leaves all turning free.
    fn ball_joint(first: Entity, second: Entity) -> Joint<Self>;
    fn limits_swing(joint: &Joint<Self>) -> bool;
}

impl InSpace for D2 {
    fn lift(vector: Self::Vector) -> Vec3 {
        vector.extend(0.0)
    }

    fn lift_rotation(rotation: Self::Rotation) -> Quat {
        Quat::from_rotation_z(rotation.angle())
    }

    fn lift_spin(spin: f32) -> Vec3 {
        Vec3::Z * spin
    }

    fn ball_joint(first: Entity, second: Entity) -> Joint<Self> {
        Joint::hinge(first, second)
    }

    fn limits_swing(_: &Joint<Self>) -> bool {
        false
    }
}

impl InSpace for D3 {
    fn lift(vector: Vec3) -> Vec3 {
        vector
    }

    fn lift_rotation(rotation: Quat) -> Quat {
        rotation
    }

    fn lift_spin(spin: Vec3) -> Vec3 {
        spin
    }

    fn ball_joint(first: Entity, second: Entity) -> Joint<Self> {
        Joint::ball(first, second)
    }

    fn limits_swing(joint: &Joint<Self>) -> bool {
        joint.swing_limits().is_some()
    }
}

//! Rapier in 2D.

use protocol::{Engine, Layout, Quat, Result, Shape, State, Vec3};
use rapier2d::prelude::*;

pub struct Rapier {
    world: PhysicsWorld,
    handles: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(layout: Layout, threads: usize) -> Result<Self> {
        let (world, handles) = build_world(&layout, threads)?;
        Ok(Self { world, handles })
    }
}

define_build_world!();

fn vector(value: Vec3) -> Vector {
    Vector::new(value.x, value.y)
}

fn frame(position: Vec3, rotation: Quat) -> Pose {
    Pose::new(vector(position), protocol::angle(rotation))
}

fn turned(body: RigidBodyBuilder, start: &State) -> RigidBodyBuilder {
    body.rotation(start.angle()).angvel(start.spin.z)
}

fn shape(shape: Shape, hulls: &[SharedShape]) -> ColliderBuilder {
    match shape {
        Shape::Cylinder { .. } => unreachable!("a 2D scene has no cylinder"),
        Shape::Ball { radius } => ColliderBuilder::ball(radius),
        Shape::Box { half_size: half } => ColliderBuilder::cuboid(half.x, half.y),
        Shape::Capsule { radius, half_segment } => ColliderBuilder::capsule_y(half_segment, radius),
        Shape::Hull { index, .. } => ColliderBuilder::new(hulls[index as usize].clone()),
    }
}

impl Engine for Rapier {
    fn tick(&mut self) -> Result<()> {
        self.world.step();
        Ok(())
    }

    fn states(&mut self) -> Result<Vec<State>> {
        let bodies = self.handles.iter().map(|&handle| &self.world.bodies[handle]);
        let states = bodies.map(|body| {
            let (position, velocity) = (body.translation().to_array(), body.linvel().to_array());
            State::flat(position, body.rotation().angle(), velocity, body.angvel())
        });
        Ok(states.collect())
    }
}

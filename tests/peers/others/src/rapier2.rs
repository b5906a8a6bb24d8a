//! Rapier in 2D.

use protocol::{Body, Engine, Layout, Result, Shape, State, Vec3};
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};

pub struct Rapier {
    world: PhysicsWorld,
    handles: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(layout: Layout, threads: usize) -> Result<Self> {
        let mut world = PhysicsWorld::new();
        world.configure_thread_pool(threads)?;
        world.gravity = vector(layout.gravity);
        world.integration_parameters.dt = layout.delta;
        let insert =
            |body| world.insert(rigid_body(body).can_sleep(layout.sleep), collider(body)).0;
        let handles = layout.bodies.iter().map(insert).collect();
        Ok(Self { world, handles })
    }
}

fn vector(value: Vec3) -> Vector {
    Vector::new(value.x, value.y)
}

fn rigid_body(Body { dynamic, start, .. }: &Body) -> RigidBodyBuilder {
    if *dynamic { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() }
        .translation(vector(start.position))
        .rotation(start.angle())
        .linvel(vector(start.velocity))
        .angvel(start.spin.z)
}

fn collider(body: &Body) -> ColliderBuilder {
    let shape = match body.shape {
        Shape::Cylinder { .. } => unreachable!("a 2D scene has no cylinder"),
        Shape::Ball { radius } => ColliderBuilder::ball(radius),
        Shape::Box { half_size: half } => ColliderBuilder::cuboid(half.x, half.y),
        Shape::Capsule { radius, half_segment } => ColliderBuilder::capsule_y(half_segment, radius),
    };
    shape.density(body.density).friction(body.friction).restitution(body.restitution)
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

//! Runs a scene in Scree, or describes its bodies for the other engines.

use protocol::{Body, Engine, Job, Layout, Quat, Result, Shape, State, Vec3, answer};
use scree_physics::generic::{Collider, LodCamera, PartShape, Physics, Scene, Transform, Velocity};
use scree_physics::hecs::{Entity, World};
use scree_physics::scheduler::Schedule;
use scree_physics::{BodyKind, ConfigFile, D2, D3, Dim, Name, PhysicsStats, RigidBody, Settings};

fn main() -> Result<()> {
    let job = Job::from_args()?;
    match ConfigFile::load(&job.input, &Settings::default())? {
        ConfigFile::Scene2d(scene) => serve(&job, &scene),
        ConfigFile::Scene3d(scene) => serve(&job, &scene),
        ConfigFile::Settings(_) => Err("this file is not a scene".into()),
    }
}

fn serve<D: InSpace>(job: &Job, scene: &Scene<D>) -> Result<()> {
    let mut world = World::new();
    let mut bodies = scene.spawn(&mut world);
    bodies.truncate(scene.body_count());
    if job.engine == "describe" {
        return answer(&describe(scene, &world, &bodies)?);
    }
    let mut settings = scene.settings().clone();
    settings.world.threads = job.threads;
    let delta = settings.time.fixed_delta;
    let schedule = Schedule::builder().add(Physics::<D>::new(settings)).build()?;
    job.run(Scree { schedule, world, bodies, delta, state: state::<D> })
}

struct Scree {
    schedule: Schedule,
    world: World,
    bodies: Vec<Entity>,
    delta: f64,
    state: fn(&World, Entity) -> Result<State>,
}

impl Engine for Scree {
    /// A whole frame, import and export included.
    fn tick(&mut self) -> Result<()> {
        Ok(self.schedule.update(&mut self.world, self.delta)?)
    }

    fn states(&mut self) -> Result<Vec<State>> {
        self.bodies.iter().map(|&body| (self.state)(&self.world, body)).collect()
    }

    fn capped_bodies(&self) -> usize {
        self.schedule.resource::<PhysicsStats>().capped_bodies
    }
}

fn describe<D: InSpace>(scene: &Scene<D>, world: &World, bodies: &[Entity]) -> Result<Layout> {
    let mut others = world.query::<&Name>().without::<&RigidBody>().without::<&LodCamera<D>>();
    if let Some(name) = others.iter().next() {
        return Err(format!("\"{name}\" is no body, and cannot be given to other engines").into());
    }
    let Settings { time, world: settings, .. } = scene.settings();
    let is_top = |body: &Entity| world.get::<&Name>(*body).is_ok_and(|name| name.as_str() == "top");
    Ok(Layout {
        dimension: D::AXES,
        delta: time.fixed_delta as f32,
        gravity: settings.gravity,
        sleep: settings.sleep,
        bodies: bodies.iter().map(|&entity| body::<D>(world, entity)).collect::<Result<_>>()?,
        top: bodies.iter().position(is_top),
    })
}

fn body<D: InSpace>(world: &World, entity: Entity) -> Result<Body> {
    let mut query = world.query_one::<(&Name, &RigidBody, &Collider<D>)>(entity);
    let (name, body, collider) = query.get()?;
    let dynamic = body.kind() == BodyKind::Dynamic;
    let plain = *body == RigidBody::new(if dynamic { BodyKind::Dynamic } else { BodyKind::Static });
    let solid = !collider.sensor() && !collider.one_way() && collider.rolling_resistance() == 0.0;
    let Some(shape) = simple_shape(collider).filter(|_| plain && solid) else {
        return Err(format!("\"{name}\" is more than a plain ball, box or capsule").into());
    };
    Ok(Body {
        shape,
        dynamic,
        density: collider.density(),
        friction: collider.friction(),
        restitution: collider.restitution(),
        start: state::<D>(world, entity)?,
    })
}

fn simple_shape<D: InSpace>(collider: &Collider<D>) -> Option<Shape> {
    let part = collider.parts().next().filter(|_| collider.parts().len() == 1)?;
    match part.shape() {
        _ if part.offset() != Transform::IDENTITY => None,
        PartShape::Ball { radius } => Some(Shape::Ball { radius }),
        PartShape::Cuboid { size } => Some(Shape::Box { half_size: D::lift(size) / 2.0 }),
        PartShape::Capsule { radius, height } => {
            Some(Shape::Capsule { radius, half_segment: height / 2.0 - radius })
        }
        _ => None,
    }
}

fn state<D: InSpace>(world: &World, entity: Entity) -> Result<State> {
    let mut query = world.query_one::<(&Transform<D>, &Velocity<D>)>(entity);
    let (transform, velocity) = query.get()?;
    let (rotation, spin) = D::lift_turning(transform.rotation, velocity.angular);
    let (position, velocity) = (D::lift(transform.position), D::lift(velocity.linear));
    Ok(State { position, rotation, velocity, spin })
}

/// A dimension, set in 3D space.
trait InSpace: Dim {
    fn lift(vector: Self::Vector) -> Vec3;
    fn lift_turning(rotation: Self::Rotation, spin: Self::Angular) -> (Quat, Vec3);
}

impl InSpace for D2 {
    fn lift(vector: Self::Vector) -> Vec3 {
        vector.extend(0.0)
    }

    fn lift_turning(rotation: Self::Rotation, spin: f32) -> (Quat, Vec3) {
        (Quat::from_rotation_z(rotation.angle()), Vec3::Z * spin)
    }
}

impl InSpace for D3 {
    fn lift(vector: Vec3) -> Vec3 {
        vector
    }

    fn lift_turning(rotation: Quat, spin: Vec3) -> (Quat, Vec3) {
        (rotation, spin)
    }
}

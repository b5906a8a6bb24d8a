//! Runs a scene in Scree, or describes its bodies for the other engines.

mod joints;
mod order;
mod surroundings;
mod tasks;
mod terrain;
mod vehicles;

use protocol::{Body, Engine, Figures, Job, Layout, Quat, Result, Shape, State, Vec3, answer};
use scree_physics::generic::{
    Collider, ColliderPart, Joint, LodCamera, PartShape, Physics, Scene, Surface, Transform,
    Velocity,
};
use scree_physics::hecs::{Entity, Or, World};
use scree_physics::scheduler::Schedule;
use scree_physics::{
    BodyKind, ConfigFile, D2, D3, Dim, GravitySource, Locks, Name, PhysicsStats, RigidBody,
    Settings,
};

fn main() -> Result<()> {
    let job = Job::from_args()?;
    match ConfigFile::load(&job.input, &Settings::default())? {
        ConfigFile::Scene2d(scene) => serve(&job, &scene),
        ConfigFile::Scene3d(scene) => serve(&job, &scene),
        _ => Err("this file is not a scene".into()),
    }
}

fn serve<D: InSpace>(job: &Job, scene: &Scene<D>) -> Result<()> {
    let mut world = World::new();
    let mut bodies = scene.spawn(&mut world);
    if order::is_random(&job.input)? {
        if world.query::<&Joint<D>>().iter().next().is_some() {
            return Err("a scene with joints cannot be spawned in random order".into());
        }
        order::shuffle(&mut world, &mut bodies)?;
    }
    bodies.retain(|&entity| world.satisfies::<Or<&RigidBody, &Surface<D>>>(entity));
    let levels: Vec<_> =
        bodies.extract_if(.., |entity| terrain::is_level::<D>(&world, *entity)).collect();
    if job.engine == "describe" {
        return answer(&describe(scene, &world, &bodies, &levels)?);
    }
    let mut settings = scene.settings().clone();
    settings.world.threads = job.threads;
    let delta = settings.time.fixed_delta;
    let schedule = Schedule::builder().add(Physics::<D>::new(settings)).build()?;
    tasks::run(job, Scree { schedule, world, bodies, delta, state: state::<D> })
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

    fn note(&mut self, figures: &mut Figures) {
        let stats = self.schedule.resource::<PhysicsStats>();
        stats.stages().for_each(|(stage, time)| figures.note_stage(stage, time));
        figures.note("awake", stats.awake as f32);
        figures.note("contacts", stats.contacts as f32);
        figures.note("first tier", stats.bodies_by_tier[0] as f32);
        figures.note("jobs shared", self.schedule.pool().jobs_shared() as f32);
    }

    fn capped_bodies(&self) -> usize {
        self.schedule.resource::<PhysicsStats>().capped_bodies
    }
}

fn describe<D: InSpace>(
    scene: &Scene<D>,
    world: &World,
    bodies: &[Entity],
    levels: &[Entity],
) -> Result<Layout> {
    let others = world.query::<&Name>().without::<&RigidBody>().without::<&LodCamera<D>>();
    let others = others.without::<&Surface<D>>().without::<&GravitySource>();
    let mut others = others.without::<&Joint<D>>();
    if let Some(name) = others.iter().next() {
        return Err(format!("\"{name}\" is no body, and cannot be given to other engines").into());
    }
    let Settings { time, world: settings, .. } = scene.settings();
    let is_top = |body: &Entity| world.get::<&Name>(*body).is_ok_and(|name| name.as_str() == "top");
    Ok(Layout {
        dimension: D::AXES,
        delta: time.fixed_delta as f32,
        gravity: settings.gravity,
        sources: surroundings::sources::<D>(world),
        first_tier: surroundings::first_tier::<D>(world, scene.settings()),
        sleep: settings.sleep,
        bodies: bodies.iter().map(|&entity| body::<D>(world, entity)).collect::<Result<_>>()?,
        joints: joints::describe::<D>(world, bodies)?,
        terrains: levels
            .iter()
            .map(|&level| terrain::describe::<D>(world, level))
            .collect::<Result<_>>()?,
        vehicles: vehicles::describe(world, bodies)?,
        top: bodies.iter().position(is_top),
    })
}

fn body<D: InSpace>(world: &World, entity: Entity) -> Result<Body> {
    if world.satisfies::<&Surface<D>>(entity) {
        return surroundings::surface::<D>(world, entity);
    }
    let mut query = world.query_one::<(&Name, &RigidBody, &Collider<D>)>(entity);
    let (name, body, collider) = query.get()?;
    let dynamic = body.kind() == BodyKind::Dynamic;
    let upright = body.locks() == Locks::ROTATION;
    let bare = RigidBody::new(if dynamic { BodyKind::Dynamic } else { BodyKind::Static });
    let plain = *body == bare.with_locks(if upright { Locks::ROTATION } else { Locks::NONE });
    let solid = !collider.sensor() && !collider.one_way() && collider.rolling_resistance() == 0.0;
    let Some(shape) = simple_shape(collider).filter(|_| plain && solid) else {
        return Err(
            format!("\"{name}\" is more than a plain ball, box, capsule or cylinder").into()
        );
    };
    Ok(Body {
        shape,
        dynamic,
        upright,
        density: collider.density(),
        friction: collider.friction(),
        restitution: collider.restitution(),
        start: state::<D>(world, entity)?,
    })
}

fn simple_shape<D: InSpace>(collider: &Collider<D>) -> Option<Shape> {
    part_shape(collider.parts().next().filter(|_| collider.parts().len() == 1)?)
}

fn part_shape<D: InSpace>(part: ColliderPart<'_, D>) -> Option<Shape> {
    match part.shape() {
        _ if part.offset() != Transform::IDENTITY => None,
        PartShape::Ball { radius } => Some(Shape::Ball { radius }),
        PartShape::Cuboid { size } => Some(Shape::Box { half_size: D::lift(size) / 2.0 }),
        PartShape::Cylinder { radius, height } => {
            Some(Shape::Cylinder { radius, half_height: height / 2.0 })
        }
        PartShape::Capsule { radius, height } => {
            Some(Shape::Capsule { radius, half_segment: height / 2.0 - radius })
        }
        _ => None,
    }
}

fn state<D: InSpace>(world: &World, entity: Entity) -> Result<State> {
    let mut query = world.query_one::<(&Transform<D>, Option<&Velocity<D>>)>(entity);
    let (transform, velocity) = query.get()?;
    let velocity = velocity.copied().unwrap_or(Velocity::ZERO);
    let (rotation, spin) = D::lift_turning(transform.rotation, velocity.angular);
    let (position, velocity) = (D::lift(transform.position), D::lift(velocity.linear));
    Ok(State { position, rotation, velocity, spin })
}

/// A dimension, set in 3D space.
trait InSpace: Dim {
    fn lift(vector: Self::Vector) -> Vec3;
    fn lift_turning(rotation: Self::Rotation, spin: Self::Angular) -> (Quat, Vec3);
    fn limits_swing(joint: &Joint<Self>) -> bool;
}

impl InSpace for D2 {
    fn lift(vector: Self::Vector) -> Vec3 {
        vector.extend(0.0)
    }

    fn lift_turning(rotation: Self::Rotation, spin: f32) -> (Quat, Vec3) {
        (Quat::from_rotation_z(rotation.angle()), Vec3::Z * spin)
    }

    fn limits_swing(_: &Joint<Self>) -> bool {
        false
    }
}

impl InSpace for D3 {
    fn lift(vector: Vec3) -> Vec3 {
        vector
    }

    fn lift_turning(rotation: Quat, spin: Vec3) -> (Quat, Vec3) {
        (rotation, spin)
    }

    fn limits_swing(joint: &Joint<Self>) -> bool {
        joint.swing_limit().is_some()
    }
}

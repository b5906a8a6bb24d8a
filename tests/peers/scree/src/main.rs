//! Runs a scene in Scree, or describes its bodies for the other engines.

mod bodies;
mod joints;
mod order;
mod space;
mod surroundings;
mod tasks;
mod terrain;
mod vehicles;

use protocol::{Engine, Figures, Job, Layout, Result, State, answer};
use scree_physics::generic::{Joint, LodCamera, Physics, Scene, Surface};
use scree_physics::hecs::{Entity, Or, World};
use scree_physics::scheduler::Schedule;
use scree_physics::{ConfigFile, GravitySource, Name, PhysicsStats, RigidBody, Settings};

use space::{InSpace, state};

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
    let schedule =
        tasks::with_systems(job, Schedule::builder().add(Physics::<D>::new(settings))).build()?;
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
        figures.note("frozen", stats.frozen as f32);
        figures.note("long stepping", stats.long_stepping as f32);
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
    let mut hulls = Vec::new();
    let body = |&entity| bodies::describe::<D>(world, entity, scene.settings(), &mut hulls);
    Ok(Layout {
        dimension: D::AXES,
        delta: time.fixed_delta as f32,
        gravity: settings.gravity,
        sources: surroundings::sources::<D>(world),
        first_tier: surroundings::first_tier::<D>(world, scene.settings()),
        sleep: settings.sleep,
        bodies: bodies.iter().map(body).collect::<Result<_>>()?,
        hulls,
        joints: joints::describe::<D>(world, bodies)?,
        terrains: levels
            .iter()
            .map(|&level| terrain::describe::<D>(world, level))
            .collect::<Result<_>>()?,
        vehicles: vehicles::describe(world, bodies)?,
        top: bodies.iter().position(is_top),
    })
}

//! Box3D.

use boxddd::{BodyId, BodyType, BoxHull, Capsule, Foundation, Sphere, World};
use protocol::{Body, Engine, Layout, Quat, Result, Shape, State, Vec3};

pub struct Box3d {
    world: World,
    ids: Vec<BodyId>,
    delta: f32,
}

impl Box3d {
    pub fn new(layout: Layout, threads: usize) -> Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let definition = (foundation.world_def_builder())
            .gravity(theirs(layout.gravity))
            .enable_sleep(layout.sleep)
            .worker_count(threads.try_into()?);
        let mut world = foundation.create_world(definition.build()?)?;
        let ids = layout.bodies.iter().map(|body| insert(foundation, &mut world, body));
        Ok(Self { ids: ids.collect::<Result<_>>()?, world, delta: layout.delta })
    }
}

fn theirs(value: Vec3) -> boxddd::Vec3 {
    boxddd::Vec3::new(value.x, value.y, value.z)
}

fn ours(value: boxddd::Vec3) -> Vec3 {
    Vec3::new(value.x, value.y, value.z)
}

fn insert(foundation: &Foundation, world: &mut World, body: &Body) -> Result<BodyId> {
    let State { position, rotation, velocity, spin } = body.start;
    let definition = (foundation.body_def_builder())
        .body_type(if body.dynamic { BodyType::Dynamic } else { BodyType::Static })
        .position(theirs(position))
        .rotation(boxddd::Quat { v: theirs(rotation.xyz()), s: rotation.w })
        .linear_velocity(theirs(velocity))
        .angular_velocity(theirs(spin));
    let id = world.create_body(definition.build()?)?;

    let fill = foundation.shape_def_builder().density(body.density).friction(body.friction);
    let fill = fill.restitution(body.restitution).build()?;
    match body.shape {
        Shape::Cylinder { .. } => return Err("Box3D has no true cylinder".into()),
        Shape::Ball { radius } => {
            world.create_sphere_shape(id, &fill, &Sphere::new(theirs(Vec3::ZERO), radius))
        }
        Shape::Box { half_size: half } => {
            world.create_hull_shape(id, &fill, &BoxHull::new(half.x, half.y, half.z)?)
        }
        Shape::Capsule { radius, half_segment } => {
            let end = Vec3::Y * half_segment;
            world.create_capsule_shape(id, &fill, &Capsule::new(theirs(-end), theirs(end), radius))
        }
    }?;
    Ok(id)
}

impl Engine for Box3d {
    fn tick(&mut self) -> Result<()> {
        Ok(self.world.step(self.delta, crate::SUB_STEPS)?)
    }

    fn states(&mut self) -> Result<Vec<State>> {
        let state = |&id| {
            let (at, turn) = (self.world.body_position(id)?, self.world.body_rotation(id)?);
            Ok(State {
                position: Vec3::new(at.x, at.y, at.z),
                rotation: Quat::from_xyzw(turn.v.x, turn.v.y, turn.v.z, turn.s),
                velocity: ours(self.world.body_linear_velocity(id)?),
                spin: ours(self.world.body_angular_velocity(id)?),
            })
        };
        self.ids.iter().map(state).collect()
    }
}

//! Box3D.

use std::f32::consts::{FRAC_PI_2, TAU};

use boxddd::{
    BodyId, BodyType, BoxHull, Capsule, Foundation, HeightField, Hull, JointId, MotionLocks,
    RevoluteJointDef, Sphere, SphericalJointDef, Transform, WeldJointDef, World,
};
use protocol::{Body, Engine, Joint, JointKind, Layout, Quat, Result, Shape, State, Terrain, Vec3};

/// Box3D has no round cylinder, so a game gives it a prism.
const PRISM_SIDES: usize = 16;

pub struct Box3d {
    world: World,
    ids: Vec<BodyId>,
    delta: f32,
    sub_steps: i32,
}

impl Box3d {
    pub fn new(layout: Layout, threads: usize, sub_steps: i32) -> Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let definition = (foundation.world_def_builder())
            .gravity(theirs(layout.gravity))
            .enable_sleep(layout.sleep)
            .worker_count(threads.try_into()?);
        let mut world = foundation.create_world(definition.build()?)?;
        let hulls = layout.hulls.iter().map(|it| hull(it.vertices.iter().copied()));
        let hulls: Vec<_> = hulls.collect::<Result<_>>()?;
        let insert = |body| insert(foundation, &mut world, body, &hulls);
        let ids: Vec<_> = layout.bodies.iter().map(insert).collect::<Result<_>>()?;
        for terrain in &layout.terrains {
            insert_terrain(foundation, &mut world, terrain)?;
        }
        for joint in &layout.joints {
            join(&mut world, joint, joint.bodies.map(|body| ids[body]))?;
        }
        Ok(Self { world, ids, delta: layout.delta, sub_steps })
    }
}

fn theirs(value: Vec3) -> boxddd::Vec3 {
    boxddd::Vec3::new(value.x, value.y, value.z)
}

fn their_rotation(rotation: Quat) -> boxddd::Quat {
    boxddd::Quat { v: theirs(rotation.xyz()), s: rotation.w }
}

fn ours(value: boxddd::Vec3) -> Vec3 {
    Vec3::new(value.x, value.y, value.z)
}

fn hull(points: impl Iterator<Item = Vec3>) -> Result<Hull> {
    let points: Vec<_> = points.map(theirs).collect();
    Ok(Hull::from_points(&points, points.len().try_into()?)?)
}

fn prism(radius: f32, half_height: f32) -> Result<Hull> {
    let ring = (0..PRISM_SIDES).map(|side| (TAU * side as f32 / PRISM_SIDES as f32).sin_cos());
    let ends = |(x, z): (f32, f32)| {
        [-half_height, half_height].map(|y| Vec3::new(radius * x, y, radius * z))
    };
    hull(ring.flat_map(ends))
}

fn insert(
    foundation: &Foundation,
    world: &mut World,
    body: &Body,
    hulls: &[Hull],
) -> Result<BodyId> {
    let State { position, rotation, velocity, spin } = body.start;
    let kind = match (body.dynamic, body.kinematic) {
        (true, _) => BodyType::Dynamic,
        (_, true) => BodyType::Kinematic,
        _ => BodyType::Static,
    };
    let locked = body.upright;
    let definition = (foundation.body_def_builder())
        .body_type(kind)
        .position(theirs(position))
        .rotation(their_rotation(rotation))
        .linear_velocity(theirs(velocity))
        .angular_velocity(theirs(spin))
        .linear_damping(body.linear_damping)
        .angular_damping(body.angular_damping)
        .motion_locks(MotionLocks::new(false, false, false, locked, locked, locked));
    let id = world.create_body(definition.build()?)?;

    let fill = foundation.shape_def_builder().density(body.density).friction(body.friction);
    let fill = fill.restitution(body.restitution).sensor(body.sensor).build()?;
    match body.shape {
        Shape::Cylinder { radius, half_height } => {
            world.create_created_hull_shape(id, &fill, &prism(radius, half_height)?)
        }
        Shape::Hull { index, .. } => {
            world.create_created_hull_shape(id, &fill, &hulls[index as usize])
        }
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

fn insert_terrain(foundation: &Foundation, world: &mut World, terrain: &Terrain) -> Result<()> {
    // Box3D's field starts at its body's origin, and cuts its cells as a layout does.
    let corner = terrain.vertex(0, 0).with_y(terrain.position.y);
    let cell = (terrain.vertex(1, 1) - corner).with_y(1.0);
    let (rows, columns) = (terrain.rows().try_into()?, terrain.columns.try_into()?);
    let field = HeightField::builder(rows, columns, &terrain.heights[..]).build(theirs(cell))?;
    let id = world.create_body(foundation.body_def_builder().position(theirs(corner)).build()?)?;
    let fill = foundation.shape_def_builder().friction(terrain.friction);
    world.create_height_field_shape(id, &fill.restitution(terrain.restitution).build()?, field)?;
    Ok(())
}

/// Jointed bodies do not collide in Box3D unless they are told to.
fn join(world: &mut World, joint: &Joint, [first, second]: [BodyId; 2]) -> Result<JointId> {
    // A hinge turns about its z in Box3D, and about its x in a layout.
    let z_to_x = Quat::from_rotation_y(FRAC_PI_2);
    let [a, b] = [0, 1].map(|side| {
        Transform::new(theirs(joint.anchors[side]), their_rotation(joint.rotations[side] * z_to_x))
    });
    Ok(match joint.kind {
        JointKind::Fixed => world
            .create_weld_joint(WeldJointDef::new(first, second).local_frame_a(a).local_frame_b(b)),
        JointKind::Hinge => world.create_revolute_joint(
            RevoluteJointDef::new(first, second).local_frame_a(a).local_frame_b(b),
        ),
        JointKind::Ball => world.create_spherical_joint(
            SphericalJointDef::new(first, second).local_frame_a(a).local_frame_b(b),
        ),
    }?)
}

impl Engine for Box3d {
    fn tick(&mut self) -> Result<()> {
        Ok(self.world.step(self.delta, self.sub_steps)?)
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

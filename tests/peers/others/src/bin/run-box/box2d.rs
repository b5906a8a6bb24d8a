//! Box2D.

use boxdd::{
    BodyBuilder, BodyId, BodyType, Foundation, JointId, MotionLocks, Position, RevoluteJointDef,
    ShapeDef, SurfaceMaterial, Vec2, WeldJointDef, WorkerCount, World, WorldBuilder, shapes,
};
use protocol::{Body, Engine, Hull, Joint, JointKind, Layout, Result, Shape, State};

pub struct Box2d {
    world: World,
    ids: Vec<BodyId>,
    delta: f32,
    sub_steps: i32,
}

impl Box2d {
    pub fn new(layout: Layout, threads: usize, sub_steps: i32) -> Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let definition = WorldBuilder::from(foundation.world_def())
            .gravity(Vec2::new(layout.gravity.x, layout.gravity.y))
            .enable_sleep(layout.sleep)
            .worker_count(WorkerCount::new(threads.try_into()?)?);
        let mut world = foundation.create_world(definition.build()?)?;
        let insert = |body| insert(foundation, &mut world, body, &layout.hulls);
        let ids: Vec<_> = layout.bodies.iter().map(insert).collect::<Result<_>>()?;
        for joint in &layout.joints {
            join(&mut world, joint, joint.bodies.map(|body| ids[body]))?;
        }
        Ok(Self { world, ids, delta: layout.delta, sub_steps })
    }
}

fn insert(
    foundation: &Foundation,
    world: &mut World,
    body: &Body,
    hulls: &[Hull],
) -> Result<BodyId> {
    let State { position, velocity, spin, .. } = body.start;
    let kind = match (body.dynamic, body.kinematic) {
        (true, _) => BodyType::Dynamic,
        (_, true) => BodyType::Kinematic,
        _ => BodyType::Static,
    };
    let definition = BodyBuilder::from(foundation.body_def())
        .body_type(kind)
        .position(Position::new(position.x, position.y))
        .angle(body.start.angle())
        .linear_velocity(Vec2::new(velocity.x, velocity.y))
        .angular_velocity(spin.z)
        .linear_damping(body.linear_damping)
        .angular_damping(body.angular_damping)
        .motion_locks(MotionLocks::new(false, false, body.upright));
    let id = world.create_body(definition.build()?)?;

    let material = SurfaceMaterial::new().with_friction(body.friction)?;
    let material = material.with_restitution(body.restitution)?;
    let fill = ShapeDef::builder().density(body.density).material(material);
    let fill = fill.sensor(body.sensor).build()?;
    let mut created = world.body(id)?;
    match body.shape {
        Shape::Cylinder { .. } => unreachable!("a 2D scene has no cylinder"),
        Shape::Ball { radius } => created.create_circle(&fill, &shapes::circle([0.0; 2], radius)?),
        Shape::Box { half_size } => {
            created.create_polygon(&fill, &shapes::box_polygon(half_size.x, half_size.y)?)
        }
        Shape::Capsule { radius, half_segment: half } => {
            created.create_capsule(&fill, &shapes::capsule([0.0, -half], [0.0, half], radius)?)
        }
        Shape::Hull { index, .. } => {
            let points = hulls[index as usize].vertices.iter().map(|at| [at.x, at.y]);
            created.create_polygon(&fill, &shapes::polygon_from_points(points, 0.0)?)
        }
    }?;
    Ok(id)
}

fn join(world: &mut World, joint: &Joint, [first, second]: [BodyId; 2]) -> Result<JointId> {
    let [a, b] = joint.anchors.map(|at| [at.x, at.y]);
    let [angle_a, angle_b] = joint.rotations.map(protocol::angle);
    let base = world.joint_base(first, second)?.with_collide_connected(false);
    let base = base.with_local_frame_components(a, angle_a, b, angle_b)?;
    Ok(match joint.kind {
        JointKind::Fixed => world.create_weld_joint(&WeldJointDef::new(base)),
        JointKind::Hinge | JointKind::Ball => {
            world.create_revolute_joint(&RevoluteJointDef::new(base))
        }
    }?)
}

impl Engine for Box2d {
    fn tick(&mut self) -> Result<()> {
        let _events = self.world.step(self.delta, self.sub_steps)?;
        Ok(())
    }

    fn states(&mut self) -> Result<Vec<State>> {
        let state = |&id| {
            let body = self.world.body(id)?;
            let (position, velocity) = (body.position()?, body.linear_velocity()?);
            let (angle, spin) = (body.rotation()?.angle(), body.angular_velocity()?);
            Ok(State::flat([position.x, position.y], angle, [velocity.x, velocity.y], spin))
        };
        self.ids.iter().map(state).collect()
    }
}

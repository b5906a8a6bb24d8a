//! Box2D.

use boxdd::{
    BodyBuilder, BodyId, BodyType, Foundation, Position, ShapeDef, SurfaceMaterial, Vec2,
    WorkerCount, World, WorldBuilder, shapes,
};
use protocol::{Body, Engine, Layout, Result, Shape, State};

pub struct Box2d {
    world: World,
    ids: Vec<BodyId>,
    delta: f32,
}

impl Box2d {
    pub fn new(layout: Layout, threads: usize) -> Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let definition = WorldBuilder::from(foundation.world_def())
            .gravity(Vec2::new(layout.gravity.x, layout.gravity.y))
            .enable_sleep(layout.sleep)
            .worker_count(WorkerCount::new(threads.try_into()?)?);
        let mut world = foundation.create_world(definition.build()?)?;
        let ids = layout.bodies.iter().map(|body| insert(foundation, &mut world, body));
        Ok(Self { ids: ids.collect::<Result<_>>()?, world, delta: layout.delta })
    }
}

fn insert(foundation: &Foundation, world: &mut World, body: &Body) -> Result<BodyId> {
    let State { position, velocity, spin, .. } = body.start;
    let definition = BodyBuilder::from(foundation.body_def())
        .body_type(if body.dynamic { BodyType::Dynamic } else { BodyType::Static })
        .position(Position::new(position.x, position.y))
        .angle(body.start.angle())
        .linear_velocity(Vec2::new(velocity.x, velocity.y))
        .angular_velocity(spin.z);
    let id = world.create_body(definition.build()?)?;

    let material = SurfaceMaterial::new().with_friction(body.friction)?;
    let material = material.with_restitution(body.restitution)?;
    let fill = ShapeDef::builder().density(body.density).material(material).build()?;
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
    }?;
    Ok(id)
}

impl Engine for Box2d {
    fn tick(&mut self) -> Result<()> {
        let _events = self.world.step(self.delta, crate::SUB_STEPS)?;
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

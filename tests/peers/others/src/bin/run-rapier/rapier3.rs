//! Rapier in 3D.

use protocol::{Engine, Layout, Quat, Result, Shape, Source, State, Terrain, Vec3, Vehicle};
use rapier3d::control::{DynamicRayCastVehicleController, WheelTuning};
use rapier3d::parry::shape::HeightFieldFlags;
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

pub struct Rapier {
    pub world: PhysicsWorld,
    sources: Vec<Source>,
    handles: Vec<RigidBodyHandle>,
    vehicles: Vec<DynamicRayCastVehicleController>,
}

impl Rapier {
    pub fn new(layout: Layout, threads: usize) -> Result<Self> {
        let (mut world, handles) = build_world(&layout, threads)?;
        for terrain in &layout.terrains {
            let body = RigidBodyBuilder::fixed().translation(vector(terrain.position));
            world.insert(body, height_field(terrain));
        }
        let vehicles = layout.vehicles.iter().map(|it| controller(it, handles[it.body])).collect();
        Ok(Self { world, sources: layout.sources, handles, vehicles })
    }
}

define_build_world!();

pub fn vector(value: Vec3) -> Vector {
    value.to_array().into()
}

fn frame(position: Vec3, rotation: Quat) -> Pose {
    Pose::from_parts(vector(position), Rotation::from_array(rotation.to_array()))
}

fn turned(body: RigidBodyBuilder, start: &State) -> RigidBodyBuilder {
    body.rotation(vector(start.rotation.to_scaled_axis())).angvel(vector(start.spin))
}

fn shape(shape: Shape, hulls: &[SharedShape]) -> ColliderBuilder {
    match shape {
        Shape::Ball { radius } => ColliderBuilder::ball(radius),
        Shape::Cylinder { radius, half_height } => ColliderBuilder::cylinder(half_height, radius),
        Shape::Box { half_size: half } => ColliderBuilder::cuboid(half.x, half.y, half.z),
        Shape::Capsule { radius, half_segment } => ColliderBuilder::capsule_y(half_segment, radius),
        Shape::Hull { index, .. } => ColliderBuilder::new(hulls[index as usize].clone()),
    }
}

fn controller(vehicle: &Vehicle, chassis: RigidBodyHandle) -> DynamicRayCastVehicleController {
    let mut controller = DynamicRayCastVehicleController::new(chassis);
    for wheel in &vehicle.wheels {
        let tuning = WheelTuning {
            suspension_stiffness: wheel.stiffness,
            suspension_compression: wheel.damping,
            suspension_damping: wheel.damping,
            max_suspension_travel: wheel.travel,
            ..WheelTuning::default()
        };
        let mount = vector(wheel.position + Vec3::Y * wheel.travel);
        let added =
            controller.add_wheel(mount, -Vector::Y, Vector::Z, wheel.travel, wheel.radius, &tuning);
        (added.steering, added.engine_force) = (wheel.steering, wheel.force);
    }
    controller
}

fn height_field(terrain: &Terrain) -> ColliderBuilder {
    let height = |row, column| terrain.heights[row * terrain.columns + column];
    let heights = Array2::from_fn(terrain.rows(), terrain.columns, height);
    let scale = Vector::new(terrain.size[0], 1.0, terrain.size[1]);
    // Nothing catches on an inner edge in Scree, so Rapier is asked for the same.
    let flags = HeightFieldFlags::FIX_INTERNAL_EDGES;
    let ground = ColliderBuilder::heightfield_with_flags(heights, scale, flags);
    with_material(ground, terrain.friction, terrain.restitution)
}

impl Engine for Rapier {
    /// Rapier has no radial gravity, so a game holds a force on each body.
    fn prepare(&mut self) -> Result<()> {
        if self.sources.is_empty() {
            return Ok(());
        }
        for &handle in &self.handles {
            // To borrow a static body mutably would have the next step look at it again.
            if !self.world.bodies[handle].is_dynamic() {
                continue;
            }
            let body = &mut self.world.bodies[handle];
            let at = Vec3::from(body.translation().to_array());
            let pull: Vec3 = self.sources.iter().map(|source| source.acceleration(at)).sum();
            body.reset_forces(false);
            body.add_force(vector(pull * body.mass()), false);
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<()> {
        let PhysicsWorld {
            broad_phase,
            narrow_phase,
            bodies,
            colliders,
            integration_parameters,
            ..
        } = &mut self.world;
        for vehicle in &mut self.vehicles {
            let others = QueryFilter::default().exclude_rigid_body(vehicle.chassis);
            let queries = broad_phase.as_query_pipeline_mut(
                narrow_phase.query_dispatcher(),
                bodies,
                colliders,
                others,
            );
            vehicle.update_vehicle(integration_parameters.dt, queries);
        }
        self.world.step();
        Ok(())
    }

    fn states(&mut self) -> Result<Vec<State>> {
        let bodies = self.handles.iter().map(|&handle| &self.world.bodies[handle]);
        let states = bodies.map(|body| State {
            position: body.translation().to_array().into(),
            rotation: Quat::from_array(body.rotation().to_array()),
            velocity: body.linvel().to_array().into(),
            spin: body.angvel().to_array().into(),
        });
        Ok(states.collect())
    }
}

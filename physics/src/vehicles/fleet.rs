//! All vehicles in one pass.

use hecs::Entity;
use scree_scheduler::{Pool, Query};

use super::component::Vehicle;
use super::ground::Scenery;
use super::solve::Support;
use crate::bodies::{BadValue, Flags, ForceDuration, ForceFields, Geometry, Motion, StepParams};
use crate::map::Map;
use crate::math::{Coordinates, Quad, mix};
use crate::shapes::Dim;

/// The vehicles in one piece of parallel work: some tens of microseconds.
const VEHICLES_PER_CHUNK: usize = 16;
/// A vehicle that is slower than this, in metres a second, lets what it stands on sleep.
const WAKING_SPEED: f32 = 0.05;

/// A digest of the vehicles' components after the last pass, if there were any. A resource.
#[derive(Clone, Copy, Debug, Default)]
pub struct VehicleDigest(pub Option<u64>);

/// One vehicle in one pass.
struct Entry<D: Dim> {
    body: usize,
    /// Taken out of the world until the pass is worked out.
    vehicle: Vehicle<D>,
    /// A digest of its make and controls, and after the pass of all its state.
    digest: u64,
    /// Whether it is awake, or must be.
    runs: bool,
    must_wake: bool,
}

/// Drives all vehicles. It keeps only buffers between passes.
#[derive(Default)]
pub struct Fleet<D: Dim> {
    bodies: Vec<usize>,
    entries: Vec<Entry<D>>,
    /// By chunk of vehicles.
    supports: Vec<Vec<Support<D>>>,
}

impl<D: Dim> Fleet<D> {
    /// Holds each wheel's force on its vehicle and its ground through the pass, and reports the
    /// vehicles that have become wrong.
    pub fn run(
        &mut self,
        vehicles: &mut Query<(Entity, &mut Vehicle<D>)>,
        (geometry, map, params): (&Geometry<D>, &Map<D>, &StepParams),
        (motion, fields): (&mut Motion<D>, &ForceFields<D>),
        pool: Pool,
        report: impl FnMut(Entity, BadValue),
    ) -> VehicleDigest {
        self.collect(vehicles, geometry, report);
        let scenery = Scenery { geometry, motion, map, params };
        let chunks = self.entries.chunks_mut(VEHICLES_PER_CHUNK);
        self.supports.resize_with(chunks.len().max(self.supports.len()), Vec::new);
        pool.for_each(chunks.zip(&mut self.supports), |(entries, supports)| {
            entries.iter_mut().for_each(|entry| entry.run(&scenery, fields, supports));
        });

        let digest = VehicleDigest(self.entries.iter().map(|entry| entry.digest).reduce(mix));
        for entry in self.entries.drain(..) {
            if entry.runs {
                entry.apply(geometry, motion, params);
            }
            if let Some((_, vehicle)) = vehicles.get_mut(geometry.entities[entry.body]) {
                *vehicle = entry.vehicle;
            }
        }
        digest
    }

    /// Takes each vehicle that is right and on a dynamic body, in the order of the bodies.
    fn collect(
        &mut self,
        vehicles: &mut Query<(Entity, &mut Vehicle<D>)>,
        geometry: &Geometry<D>,
        mut report: impl FnMut(Entity, BadValue),
    ) {
        self.bodies.extend(vehicles.iter_mut().filter_map(|(entity, _)| geometry.index_of(entity)));
        self.bodies.sort_unstable();
        for body in self.bodies.drain(..) {
            let Some((entity, vehicle)) = vehicles.get_mut(geometry.entities[body]) else {
                continue;
            };
            let checked = vehicle.check();
            let was_reported = std::mem::replace(&mut vehicle.is_reported, checked.is_err());
            match checked {
                Ok(digest) if geometry.flags[body].has(Flags::DYNAMIC) => {
                    let vehicle = std::mem::replace(vehicle, Vehicle::new([]));
                    self.entries.push(Entry {
                        body,
                        vehicle,
                        digest,
                        runs: false,
                        must_wake: false,
                    });
                }
                Err(bad) if !was_reported => report(entity, bad),
                _ => {}
            }
        }
    }
}

impl<D: Dim> Entry<D> {
    fn run(
        &mut self,
        scenery: &Scenery<D>,
        fields: &ForceFields<D>,
        supports: &mut Vec<Support<D>>,
    ) {
        let (Scenery { geometry, motion, .. }, body, vehicle) =
            (*scenery, self.body, &mut self.vehicle);
        let is_driven = vehicle.throttle != 0.0 && vehicle.brake == 0.0;
        let is_carried =
            vehicle.states.iter().filter_map(|state| geometry.index_of(state.contact?.entity)).any(
                |ground| {
                    geometry.is_awake_dynamic(ground as u32)
                        || motion.is_moving(ground)
                        || motion.written.contains(ground)
                },
            );
        self.must_wake = is_driven
            || is_carried
            || vehicle.circumstances != scenery.fold_ground(self.digest, &vehicle.states);
        self.runs =
            self.must_wake || geometry.awake.contains(body) || motion.written.contains(body);
        if self.runs {
            vehicle.step(body, acceleration(scenery, fields, body), scenery, supports);
            vehicle.circumstances = scenery.fold_ground(self.digest, &vehicle.states);
        }
        self.digest = vehicle.fold_state(self.digest);
    }

    fn apply(&self, geometry: &Geometry<D>, motion: &mut Motion<D>, params: &StepParams) {
        if self.must_wake {
            motion.mark_written(self.body);
        }
        motion.open_forces(ForceDuration::Pass);
        let is_moving = motion.velocity(self.body).length() > WAKING_SPEED * params.metre;
        for contact in self.vehicle.states.iter().filter_map(|state| state.contact.as_ref()) {
            hold_force(geometry, motion, self.body, contact.force, contact.point);
            let ground = geometry.index_of(contact.entity);
            if let Some(ground) =
                ground.filter(|&ground| geometry.flags[ground].has(Flags::DYNAMIC))
            {
                hold_force(geometry, motion, ground, -contact.force, contact.point);
                if is_moving {
                    motion.mark_written(ground);
                }
            }
        }
    }
}

/// What gravity and the forces that the game holds do to a body.
fn acceleration<D: Dim>(
    scenery: &Scenery<D>,
    fields: &ForceFields<D>,
    body: usize,
) -> (D::Vector, D::Angular) {
    let (geometry, properties) = (scenery.geometry, &*scenery.geometry.properties[body]);
    let mut linear = fields.gravity_at(geometry.centre(body)) * properties.body_def.gravity_scale;
    let mut angular = D::Angular::ZERO;
    for [force, torque] in
        ForceDuration::ALL.into_iter().filter_map(|it| scenery.motion.forces.get(it, body))
    {
        linear += force.get::<D::Vector>() * properties.inverse_mass;
        angular +=
            D::apply_inertia(properties.inverse_inertia(geometry.rotations[body]), torque.get());
    }
    (linear, angular)
}

/// Unlike a game's force, this does not keep the body awake.
fn hold_force<D: Dim>(
    geometry: &Geometry<D>,
    motion: &mut Motion<D>,
    body: usize,
    force: D::Vector,
    point: D::Vector,
) {
    let mut cell = motion.forces.cell(body);
    let [held, torque] = cell.get();
    let torque = torque.get::<D::Angular>() + D::cross(point - geometry.centre(body), force);
    cell.set([Quad::new(held.get::<D::Vector>() + force), Quad::new(torque)]);
}

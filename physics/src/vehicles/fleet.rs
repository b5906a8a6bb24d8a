//! All vehicles in one pass.

use hecs::Entity;
use scree_scheduler::{Pool, Query};

use super::batch::Batch;
use super::component::Vehicle;
use super::ground::{Probe, Scenery};
use crate::bodies::{BadValue, Flags, ForceDuration, ForceFields, Geometry, Motion, StepParams};
use crate::map::Map;
use crate::math::{Coordinates, LANES, Quad, WideCoordinates, mix, with_lanes};
use crate::shapes::Dim;

/// The vehicles in one piece of parallel work: some tens of microseconds.
const VEHICLES_PER_CHUNK: usize = 4 * LANES;
/// A vehicle that is slower than this, in metres a second, lets what it stands on sleep.
const WAKING_SPEED: f32 = 0.05;

/// A digest of the vehicles' components after the last pass, if there were any. A resource.
#[derive(Clone, Copy, Debug, Default)]
pub struct VehicleDigest(pub Option<u64>);

/// One vehicle in one pass.
struct Entry<'a, D: Dim> {
    body: usize,
    vehicle: &'a mut Vehicle<D>,
    /// A digest of its make and controls, and after the pass of all its state.
    digest: u64,
    must_wake: bool,
    /// The force and the torque of its wheels, unless it sleeps.
    wrench: Option<(D::Vector, D::Angular)>,
    /// Whether a wheel stands on something dynamic.
    is_borne: bool,
}

/// What one piece of parallel work uses.
#[derive(Default)]
struct Task<D: Dim> {
    /// The places in its chunk of the vehicles that are awake, or must be.
    running: Vec<usize>,
    probes: Vec<Probe<D>>,
    batch: Batch<D>,
}

/// Drives all vehicles. It keeps only buffers between passes.
#[derive(Default)]
pub struct Fleet<D: Dim> {
    /// Empty between passes.
    entries: Vec<Entry<'static, D>>,
    faults: Vec<(usize, BadValue)>,
    tasks: Vec<Task<D>>,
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
        mut report: impl FnMut(Entity, BadValue),
    ) -> VehicleDigest {
        let mut entries = emptied(std::mem::take(&mut self.entries));
        for (entity, vehicle) in vehicles.iter_mut() {
            let Some(body) = geometry.index_of(entity) else { continue };
            let checked = vehicle.check();
            let was_reported = std::mem::replace(&mut vehicle.is_reported, checked.is_err());
            match checked {
                Ok(digest) if geometry.flags[body].has(Flags::DYNAMIC) => {
                    let (must_wake, wrench, is_borne) = (false, None, false);
                    entries.push(Entry { body, vehicle, digest, must_wake, wrench, is_borne });
                }
                Err(bad) if !was_reported => self.faults.push((body, bad)),
                _ => {}
            }
        }
        entries.sort_unstable_by_key(|entry| entry.body);
        self.faults.sort_unstable_by_key(|&(body, _)| body);
        self.faults.drain(..).for_each(|(body, bad)| report(geometry.entities[body], bad));

        let scenery = Scenery { geometry, motion, map, params };
        let chunks = entries.chunks_mut(VEHICLES_PER_CHUNK);
        self.tasks.resize_with(chunks.len().max(self.tasks.len()), Task::default);
        pool.for_each(chunks.zip(&mut self.tasks), |(entries, task)| {
            task.run(entries, &scenery, fields);
        });

        entries.iter().for_each(|entry| entry.apply(geometry, motion, params));
        let digest = VehicleDigest(entries.iter().map(|entry| entry.digest).reduce(mix));
        self.entries = emptied(entries);
        digest
    }
}

/// The same memory for another lifetime: collecting a `Vec` into one of like items reuses it.
fn emptied<'a, D: Dim>(entries: Vec<Entry<'_, D>>) -> Vec<Entry<'a, D>> {
    entries.into_iter().map_while(|_| None).collect()
}

impl<D: Dim> Task<D> {
    fn run(&mut self, entries: &mut [Entry<D>], scenery: &Scenery<D>, fields: &ForceFields<D>) {
        let (Self { running, probes, batch }, Scenery { geometry, motion, params, .. }) =
            (self, *scenery);
        running.clear();
        for (at, Entry { body, vehicle, digest, must_wake, .. }) in entries.iter_mut().enumerate() {
            vehicle.prefetch();
            *must_wake =
                vehicle.last_controls != *digest || vehicle.is_disturbed(*body, scenery, probes);
            if *must_wake || geometry.awake.contains(*body) || motion.written.contains(*body) {
                running.push(at);
            }
        }
        for eight in running.chunks(LANES) {
            batch.clear();
            for (lane, &at) in eight.iter().enumerate() {
                let Entry { body, vehicle, is_borne, .. } = &mut entries[at];
                *is_borne = vehicle.pack(*body, (scenery, fields), (batch, lane), probes);
            }
            with_lanes!(params.isa, |lanes| batch.solve(lanes, params));
            for (lane, &at) in eight.iter().enumerate() {
                let Entry { vehicle, digest, wrench, .. } = &mut entries[at];
                vehicle.unpack(batch, lane);
                vehicle.last_controls = *digest;
                *wrench = Some((batch.bodies.force.lane(lane), batch.bodies.torque.lane(lane)));
            }
        }
        for entry in entries {
            entry.digest = entry.vehicle.fold_state(entry.digest);
        }
    }
}

impl<D: Dim> Entry<'_, D> {
    fn apply(&self, geometry: &Geometry<D>, motion: &mut Motion<D>, params: &StepParams) {
        let Some((force, torque)) = self.wrench else { return };
        if self.must_wake {
            motion.mark_written(self.body);
        }
        motion.open_forces(ForceDuration::Pass);
        hold(motion, self.body, force, torque);
        if !self.is_borne {
            return;
        }
        let is_moving = motion.velocity(self.body).length() > WAKING_SPEED * params.metre;
        for contact in self.vehicle.states.iter().filter_map(|state| state.contact.as_ref()) {
            if let Some(ground) = geometry.index_of(contact.entity)
                && geometry.flags[ground].has(Flags::DYNAMIC)
            {
                let arm = contact.point - geometry.centre(ground);
                hold(motion, ground, -contact.force, D::cross(arm, -contact.force));
                if is_moving {
                    motion.mark_written(ground);
                }
            }
        }
    }
}

/// Unlike a game's force, this does not keep the body awake.
fn hold<D: Dim>(motion: &mut Motion<D>, body: usize, force: D::Vector, torque: D::Angular) {
    let mut cell = motion.forces.cell(body);
    let [held, turning] = cell.get();
    cell.set([
        Quad::new(held.get::<D::Vector>() + force),
        Quad::new(turning.get::<D::Angular>() + torque),
    ]);
}

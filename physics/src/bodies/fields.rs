//! Gravity and air: what acts on every body.

use std::cmp::Ordering;

use hecs::Entity;
use scree_scheduler::Pool;

use super::{BitSet, Flags, ForceDuration, Geometry, Motion, MotionChunk, StepParams, ones};
use crate::math::{Coordinates, max, mix};
use crate::settings::WorldSettings;
use crate::shapes::Dim;

/// A radial source of gravity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RadialSource<D: Dim> {
    pub entity: Entity,
    pub position: D::Vector,
    pub radius: f32,
    pub surface_gravity: f32,
}

impl<D: Dim> RadialSource<D> {
    #[inline(always)]
    fn pull(&self, at: D::Vector) -> D::Vector {
        let towards = self.position - at;
        // Holding the distance at the radius makes the pull linear inside it.
        let distance = max(towards.length(), self.radius);
        let ratio = self.radius / distance;
        towards * (self.surface_gravity * ratio * ratio / distance)
    }

    fn numbers(&self) -> impl Iterator<Item = u32> {
        self.position.numbers().chain([self.radius, self.surface_gravity]).map(f32::to_bits)
    }

    fn order(&self, other: &Self) -> Ordering {
        self.numbers().cmp(other.numbers())
    }
}

/// The seconds into a pass at which the sub-steps act like one kick. Sampling the field there makes
/// the pass symplectic, so that orbits neither grow nor decay.
#[inline(always)]
fn sampled_at(params: &StepParams) -> f32 {
    0.5 * (params.seconds - params.sub_step())
}

/// The directional field, the radial sources and the air.
#[derive(Clone, Debug, Default)]
pub struct ForceFields<D: Dim> {
    gravity: D::Vector,
    air_friction: f32,
    air_angular_friction: f32,
    /// The sources as import last saw them, in no order.
    pub imported: Vec<RadialSource<D>>,
    /// The sources of the last pass, in an order of their own values, which fixes that of the sum.
    pub sources: Vec<RadialSource<D>>,
    /// The sources that import left out, and has reported.
    pub faulty: Vec<Entity>,
}

impl<D: Dim> ForceFields<D> {
    pub fn configure(&mut self, world: &WorldSettings) {
        self.gravity = D::Vector::from_fn(|axis| world.gravity[axis]);
        self.air_friction = world.air_friction;
        self.air_angular_friction = world.air_angular_friction;
    }

    /// A digest of the sources of the last pass.
    pub fn digest(&self) -> u64 {
        self.sources.iter().flat_map(RadialSource::numbers).map(u64::from).fold(0, mix)
    }

    /// The acceleration of gravity at a point.
    pub fn pull(&self, at: D::Vector) -> D::Vector {
        self.sources.iter().fold(self.gravity, |sum, source| sum + source.pull(at))
    }

    /// Moves each source that is a body to where that body will be when the field is sampled, and
    /// tells whether any source differs from the last pass.
    pub fn follow_sources(
        &mut self,
        geometry: &Geometry<D>,
        motion: &Motion<D>,
        params: &StepParams,
    ) -> bool {
        for source in &mut self.imported {
            if let Some(body) = geometry.index_of(source.entity) {
                source.position =
                    geometry.origin(body).position + motion.velocity(body) * sampled_at(params);
            }
        }
        self.imported.sort_unstable_by(RadialSource::order);
        let same = self.imported.len() == self.sources.len()
            && self.imported.iter().zip(&self.sources).all(|(new, old)| new.order(old).is_eq());
        self.sources.clone_from(&self.imported);
        !same
    }

    /// Sets each awake body's acceleration from gravity and from the forces that are held.
    pub fn accelerate(
        &self,
        motion: &mut Motion<D>,
        geometry: &Geometry<D>,
        params: &StepParams,
        pool: Pool,
    ) {
        let varies = !self.sources.is_empty() || motion.has_forces();
        let all = std::mem::replace(&mut motion.acceleration_stale, varies) || varies;
        drive(motion, geometry, all, pool, |chunk, at| {
            self.accelerate_body(chunk, at, geometry, params);
        });
    }

    /// Sets the acceleration of the body `at` in its chunk.
    #[inline(always)]
    fn accelerate_body(
        &self,
        chunk: &mut MotionChunk,
        at: usize,
        geometry: &Geometry<D>,
        params: &StepParams,
    ) {
        let body = chunk.first + at;
        let (mut linear, mut angular) = (D::Vector::ZERO, D::Angular::ZERO);
        if geometry.flags[body].has(Flags::DYNAMIC) {
            let properties = &*geometry.properties[body];
            linear = self.gravity;
            if !self.sources.is_empty() {
                let velocity = chunk.linear[at].velocity.get::<D::Vector>();
                let at = geometry.centre(body) + velocity * sampled_at(params);
                let others = self.sources.iter().filter(|it| it.entity != geometry.entities[body]);
                linear = others.fold(linear, |sum, source| sum + source.pull(at));
            }
            linear *= properties.body_def.gravity_scale;
            for hold in [ForceDuration::Pass, ForceDuration::Tick, ForceDuration::Frame]
                .map(|hold| hold as usize)
            {
                if BitSet::read(chunk.loaded[hold], at) {
                    let [force, torque] = chunk.loads[hold][at];
                    linear += force.get::<D::Vector>() * properties.inverse_mass;
                    if torque.get::<D::Angular>() != D::Angular::ZERO {
                        let inverse = properties.inverse_inertia(geometry.rotations[body]);
                        angular += D::apply_inertia(inverse, torque.get());
                    }
                }
            }
            (linear, angular) = properties.allowed(linear, angular);
        }
        chunk.linear_acceleration[at].value.set(linear);
        chunk.angular_acceleration[at].value.set(angular);
    }

    /// Sets what air friction leaves of each awake body's velocity in a sub-step.
    pub fn damp(
        &self,
        motion: &mut Motion<D>,
        geometry: &Geometry<D>,
        params: &StepParams,
        pool: Pool,
    ) {
        let all = std::mem::take(&mut motion.damping_stale);
        drive(motion, geometry, all, pool, |chunk, at| self.damp_body(chunk, at, geometry, params));
        motion.stale_accelerations.clear();
    }

    /// Sets the acceleration and damping of the bodies that have woken since the others' were set.
    pub fn catch_up(
        &self,
        motion: &mut Motion<D>,
        geometry: &Geometry<D>,
        params: &StepParams,
        pool: Pool,
    ) {
        if !motion.stale_accelerations.is_empty() {
            self.accelerate(motion, geometry, params, pool);
            self.damp(motion, geometry, params, pool);
        }
    }

    /// Sets the damping of the body `at` in its chunk.
    #[inline(always)]
    fn damp_body(
        &self,
        chunk: &mut MotionChunk,
        at: usize,
        geometry: &Geometry<D>,
        params: &StepParams,
    ) {
        let body = chunk.first + at;
        let body_def = &geometry.properties[body].body_def;
        let seconds =
            if geometry.flags[body].has(Flags::DYNAMIC) { params.sub_step() } else { 0.0 };
        // The implicit step: stable at any rate.
        let kept = |rate: f32| 1.0 / (1.0 + rate * seconds);
        chunk.linear_acceleration[at].retention = kept(self.air_friction + body_def.linear_damping);
        chunk.angular_acceleration[at].retention =
            kept(self.air_angular_friction + body_def.angular_damping);
    }
}

/// Calls `set` on `all` the awake bodies, or else on those that are undriven.
fn drive<D: Dim>(
    motion: &mut Motion<D>,
    geometry: &Geometry<D>,
    all: bool,
    pool: Pool,
    set: impl Fn(&mut MotionChunk, usize) + Sync,
) {
    if !all && motion.stale_accelerations.is_empty() {
        return;
    }
    let stale_accelerations = std::mem::take(&mut motion.stale_accelerations);
    let bodies = if all { &geometry.awake } else { &stale_accelerations };
    geometry.select_pool(pool).for_each(
        motion.chunks_mut().zip(bodies.chunks()),
        |(mut chunk, bodies)| {
            ones(bodies).for_each(|at| set(&mut chunk, at));
        },
    );
    motion.stale_accelerations = stale_accelerations;
}

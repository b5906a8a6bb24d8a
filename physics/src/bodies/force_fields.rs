//! Gravity, air and water: what acts on every body.

use std::cmp::Ordering;

use hecs::Entity;
use scree_scheduler::Pool;

use super::buoyancy::Waters;
use super::{BodyView, BodyViewMut, Flags, ForceDuration, Geometry, MotionChunk, StepParams, ones};
use crate::math::{Coordinates, Pose, max, min, mix};
use crate::settings::WorldSettings;
use crate::shapes::Dim;

/// A floating body is at rest only while it is slower than this, in metres a second, and than this
/// share of its radius or draught a second. Its bobbing is slow, and it would otherwise sleep at the
/// wrong depth.
const CALM_SPEED: f32 = 0.004;
const CALM_SHARE: f32 = 0.02;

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
    fn gravity_at(&self, at: D::Vector) -> D::Vector {
        let towards = self.position - at;
        // Holding the distance at the radius makes the gravity_at linear inside it.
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

/// The directional field, the radial sources, the air and the water.
#[derive(Clone, Debug, Default)]
pub struct ForceFields<D: Dim> {
    gravity: D::Vector,
    air_friction: f32,
    air_angular_friction: f32,
    /// The sources as import last saw them, in no order.
    pub imported: Vec<RadialSource<D>>,
    /// The sources of the last pass, in an order of their own values, which fixes that of the sum.
    pub sources: Vec<RadialSource<D>>,
    pub waters: Waters<D>,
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
    pub fn gravity_at(&self, at: D::Vector) -> D::Vector {
        self.sources.iter().fold(self.gravity, |sum, source| sum + source.gravity_at(at))
    }

    /// Moves each source that is a body to where that body will be when the field is sampled, and
    /// tells whether any source differs from the last pass.
    pub fn follow_sources(&mut self, bodies: BodyView<D>, params: &StepParams) -> bool {
        let BodyView { geometry, motion } = bodies;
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

    /// Sets each awake body's acceleration from gravity and from the forces that are applied.
    pub fn accelerate(&self, bodies: &mut BodyViewMut<D>, params: &StepParams, pool: Pool) {
        let varies =
            !self.sources.is_empty() || !self.waters.is_empty() || !bodies.motion.forces.is_empty();
        let all = std::mem::replace(&mut bodies.motion.acceleration_stale, varies) || varies;
        refresh(bodies, all, pool, |geometry, chunk, at| {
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
                linear = others.fold(linear, |sum, source| sum + source.gravity_at(at));
            }
            linear *= properties.body_def.gravity_scale;
            if !self.waters.is_empty() {
                (linear, angular) = self.float_body(chunk, at, geometry, linear, params);
            }
            for duration in ForceDuration::ALL {
                if let Some([force, torque]) = chunk.forces.get(duration, at) {
                    linear += force.get::<D::Vector>() * properties.inverse_mass;
                    if torque.get::<D::Angular>() != D::Angular::ZERO {
                        let inverse = properties.inverse_inertia(geometry.rotations[body]);
                        angular += D::apply_inertia(inverse, torque.get());
                    }
                }
            }
            (linear, angular) = properties.allowed(linear, angular);
        } else if !self.waters.is_empty() {
            self.damp_body(chunk, at, geometry, 0.0, params);
        }
        chunk.linear_acceleration[at].value.set(linear);
        chunk.angular_acceleration[at].value.set(angular);
    }

    /// Gives a dynamic body's accelerations under `gravity` and in the water, and sets its damping.
    #[inline(never)]
    fn float_body(
        &self,
        chunk: &mut MotionChunk,
        at: usize,
        geometry: &Geometry<D>,
        gravity: D::Vector,
        params: &StepParams,
    ) -> (D::Vector, D::Angular) {
        let (body, ahead) = (chunk.first + at, sampled_at(params));
        let velocity = chunk.linear[at].velocity.get::<D::Vector>();
        let spin = chunk.angular[at].velocity.get::<D::Angular>();
        let rotation = D::turned(geometry.rotations[body], spin * ahead);
        let pose = Pose { position: geometry.centre(body) + velocity * ahead, rotation };
        let mass = geometry.properties[body].mass;
        let buoyancy = self.waters.act_on(geometry, (body, mass), pose, gravity, params);
        self.damp_body(chunk, at, geometry, buoyancy.map_or(0.0, |it| it.damping), params);
        let Some(buoyancy) = buoyancy else { return (gravity, D::Angular::ZERO) };

        let (properties, radius) = (&geometry.properties[body], geometry.radius(body));
        let size = radius / max(radius * buoyancy.stiffness, 1.0);
        let rounding = f32::EPSILON * (pose.position.length() + radius) / params.seconds;
        let calm = min(CALM_SPEED * params.metre, CALM_SHARE * size + rounding);
        if velocity.length() + spin.length() * radius > calm {
            chunk.sleep_time[at] = 0.0;
        }
        let turning = D::apply_inertia(properties.inverse_inertia(rotation), buoyancy.torque);
        (gravity + buoyancy.force * properties.inverse_mass, turning)
    }

    /// Sets what air friction leaves of each awake body's velocity in a sub-step.
    pub fn damp(&self, bodies: &mut BodyViewMut<D>, params: &StepParams, pool: Pool) {
        // While there is water, damping is set with the acceleration.
        let all = std::mem::replace(&mut bodies.motion.damping_stale, !self.waters.is_empty());
        if self.waters.is_empty() {
            refresh(bodies, all, pool, |geometry, chunk, at| {
                self.damp_body(chunk, at, geometry, 0.0, params)
            });
        }
        bodies.motion.stale_accelerations.clear();
    }

    /// Sets the acceleration and damping of the bodies that have woken since the others' were set.
    pub fn catch_up(&self, bodies: &mut BodyViewMut<D>, params: &StepParams, pool: Pool) {
        refresh(bodies, false, pool, |geometry, chunk, at| {
            self.accelerate_body(chunk, at, geometry, params);
            if self.waters.is_empty() {
                self.damp_body(chunk, at, geometry, 0.0, params);
            }
        });
        bodies.motion.stale_accelerations.clear();
    }

    /// Samples the radial sources again, in the middle of each long step that starts in this pass.
    pub fn resample_long_steps(
        &self,
        bodies: &mut BodyViewMut<D>,
        params: &StepParams,
        pool: Pool,
    ) {
        if self.sources.is_empty() {
            return;
        }
        let (geometry, lengthened) =
            (&*bodies.geometry, [2, 4].map(|span| params.lengthened(span)));
        let chunks = bodies.motion.chunks_mut().zip(geometry.awake.chunks());
        geometry.select_pool(pool).for_each(chunks, |(mut chunk, awake)| {
            for at in ones(awake) {
                let span = geometry.long_steps.span(chunk.first + at);
                if span > 1 {
                    self.accelerate_body(&mut chunk, at, geometry, &lengthened[span as usize / 4]);
                }
            }
        });
    }

    /// Sets the damping of the body `at` in its chunk, with that of the `water` that it is in.
    #[inline(always)]
    fn damp_body(
        &self,
        chunk: &mut MotionChunk,
        at: usize,
        geometry: &Geometry<D>,
        water: f32,
        params: &StepParams,
    ) {
        let body = chunk.first + at;
        let body_def = &geometry.properties[body].body_def;
        let seconds =
            if geometry.flags[body].has(Flags::DYNAMIC) { params.sub_step() } else { 0.0 };
        // The implicit step: stable at any rate.
        let kept = |rate: f32| 1.0 / (1.0 + (rate + water) * seconds);
        chunk.linear_acceleration[at].retention = kept(self.air_friction + body_def.linear_damping);
        chunk.angular_acceleration[at].retention =
            kept(self.air_angular_friction + body_def.angular_damping);
    }
}

/// Calls `set` on `all` the awake bodies, or else on those whose accelerations are stale.
fn refresh<D: Dim>(
    bodies: &mut BodyViewMut<D>,
    all: bool,
    pool: Pool,
    set: impl Fn(&Geometry<D>, &mut MotionChunk, usize) + Sync,
) {
    let (geometry, motion) = (&*bodies.geometry, &mut *bodies.motion);
    if !all && motion.stale_accelerations.is_empty() {
        return;
    }
    let stale = std::mem::take(&mut motion.stale_accelerations);
    let chunks = motion.chunks_mut().zip(if all { &geometry.awake } else { &stale }.chunks());
    geometry.select_pool(pool).for_each(chunks, |(mut chunk, wanted)| {
        ones(wanted).for_each(|at| set(geometry, &mut chunk, at));
    });
    motion.stale_accelerations = stale;
}

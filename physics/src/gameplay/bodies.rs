//! The system parameters that reach bodies.

use hecs::Entity;
use scree_scheduler::{Pool, Res, ResMut, SystemParam, Time};

use super::{Body, BodyMut, PhysicsTime};
use crate::bodies::{
    BitSet, Flags, Geometry, Hold, Motion, MotionChunk, Tuning, hash_bodies, ones,
};
use crate::contacts::Contacts;
use crate::math::mix;
use crate::shapes::Dim;

/// Reads the simulated bodies. A system parameter.
///
/// Unlike the components, bodies are current at every point of the frame, in the middle of a pass
/// too. An entity has one from the first import after its spawn, unless it is disabled, set aside
/// or waiting for room.
#[derive(SystemParam)]
pub struct Bodies<'a, D: Dim> {
    geometry: Res<'a, Geometry<D>>,
    motion: Res<'a, Motion<D>>,
    contacts: Res<'a, Contacts<D>>,
    time: Res<'a, PhysicsTime>,
}

impl<D: Dim> Bodies<'_, D> {
    /// The body of an entity.
    pub fn get(&self, entity: Entity) -> Option<Body<'_, D>> {
        let index = self.geometry.index_of(entity)?;
        Some(Body { geometry: &self.geometry, motion: &self.motion, index })
    }

    /// Every body, static ones too. Those that have been through a tick come first, in an order
    /// that is the same on every run.
    pub fn iter(&self) -> impl Iterator<Item = Body<'_, D>> {
        self.geometry.bodies().map(|index| Body {
            geometry: &self.geometry,
            motion: &self.motion,
            index,
        })
    }

    /// A digest of the simulated state. Two runs with the same inputs give the same one, on any
    /// platform, at any thread count and frame rate.
    pub fn state_hash(&self) -> u64 {
        let hash = mix(hash_bodies(&self.geometry, &self.motion), self.contacts.digest());
        mix(hash, self.time.passes())
    }
}

/// Writes the velocities of bodies, and applies forces and impulses. A system parameter.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// #[system(group = PhysicsUserGroup)]
/// fn wind(mut bodies: BodiesMut) {
///     bodies.par_for_each(|mut body| body.apply_force(Vec3::X));
/// }
/// ```
#[derive(SystemParam)]
pub struct BodiesMut<'a, D: Dim> {
    geometry: Res<'a, Geometry<D>>,
    motion: ResMut<'a, Motion<D>>,
    tuning: Res<'a, Tuning>,
    physics_time: Res<'a, PhysicsTime>,
    time: Res<'a, Time>,
    pool: Pool<'a>,
}

impl<D: Dim> BodiesMut<'_, D> {
    /// The body of an entity, to read.
    pub fn get(&self, entity: Entity) -> Option<Body<'_, D>> {
        let index = self.geometry.index_of(entity)?;
        Some(Body { geometry: &self.geometry, motion: &self.motion, index })
    }

    /// The body of an entity.
    pub fn get_mut(&mut self, entity: Entity) -> Option<BodyMut<'_, D>> {
        let (index, hold) = (self.geometry.index_of(entity)?, self.hold());
        let (geometry, tuning, pass_seconds) =
            (&*self.geometry, &*self.tuning, self.physics_time.delta());
        Some(BodyMut { geometry, tuning, slot: self.motion.slot(index, hold), index, pass_seconds })
    }

    /// Calls `job` on every dynamic or kinematic body that is awake, on all threads.
    pub fn par_for_each(&mut self, job: impl Fn(BodyMut<'_, D>) + Sync) {
        self.run(false, job);
    }

    /// Like [`par_for_each`](Self::par_for_each), on the sleepers too.
    pub fn par_for_each_with_sleepers(&mut self, job: impl Fn(BodyMut<'_, D>) + Sync) {
        self.run(true, job);
    }

    fn run(&mut self, sleepers: bool, job: impl Fn(BodyMut<'_, D>) + Sync) {
        let (hold, pass_seconds) = (self.hold(), self.physics_time.delta());
        let (geometry, tuning) = (&*self.geometry, &*self.tuning);
        let visit = |chunk: &mut MotionChunk, at: usize| {
            let index = chunk.first + at;
            job(BodyMut { geometry, tuning, slot: chunk.slot(at, hold), index, pass_seconds });
        };
        self.motion.allow_forces(hold);
        let pool = if sleepers { self.pool } else { geometry.crew(self.pool) };
        pool.for_each(
            self.motion.chunks_mut().zip(geometry.awake.chunks()),
            |(mut chunk, awake)| {
                if !sleepers {
                    return ones(awake).for_each(|at| visit(&mut chunk, at));
                }
                for at in 0..chunk.linear.len() {
                    if BitSet::read(awake, at)
                        || geometry.flags[chunk.first + at].has(Flags::DYNAMIC)
                    {
                        visit(&mut chunk, at);
                    }
                }
            },
        );
    }

    /// How long it is until the running system's next turn.
    fn hold(&self) -> Hold {
        match (self.physics_time.delta() > 0.0, self.time.in_tick()) {
            (true, _) => Hold::Pass,
            (false, true) => Hold::Tick,
            (false, false) => Hold::Frame,
        }
    }
}

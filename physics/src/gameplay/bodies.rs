//! The system parameters that reach bodies.

use hecs::Entity;
use scree_scheduler::{Pool, Query, Res, ResMut, SystemParam, Time};

use super::{Body, BodyMut, PhysicsTime, is_only_a_sync};
use crate::bodies::{BodySet, ForceDuration, ForceFields, Geometry, Motion, Slot, StepParams};
use crate::contacts::Contacts;
use crate::jobs::{BodyJob, Columns, JoinedJob, Outlet, Scratch, Streams};
use crate::shapes::Dim;
use crate::sleep::Islands;
use crate::solver::Joints;

/// Reads the simulated bodies. A system parameter.
///
/// Unlike the components, bodies are current at every point of the frame, in the middle of a pass
/// too. An entity has one from the first import after its spawn, unless it is disabled, set aside
/// or waiting for room.
#[derive(SystemParam)]
pub struct Bodies<'a, D: Dim> {
    pub(crate) geometry: Res<'a, Geometry<D>>,
    pub(crate) motion: Res<'a, Motion<D>>,
    pub(crate) contacts: Res<'a, Contacts<D>>,
    pub(crate) time: Res<'a, PhysicsTime>,
    pub(crate) body_set: Res<'a, BodySet<D>>,
    pub(crate) fields: Res<'a, ForceFields<D>>,
    pub(crate) joints: Res<'a, Joints<D>>,
    pub(crate) islands: Res<'a, Islands>,
    pub(crate) characters: Res<'a, crate::characters::CharacterDigest>,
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

    /// How many dynamic bodies are awake now, and how many are kinematic, together.
    pub fn awake(&self) -> usize {
        self.geometry.awake_count
    }

    /// How many dynamic bodies are asleep now.
    pub fn asleep(&self) -> usize {
        self.body_set.moving - self.geometry.awake_count
    }

    /// How many contacts this pass or the last has, those about to touch included.
    pub fn contacts(&self) -> usize {
        self.contacts.count()
    }

    /// Every body's state by index.
    pub fn columns(&self) -> Columns<'_, D> {
        Columns { geometry: &self.geometry, motion: &self.motion }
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
    pub(crate) geometry: Res<'a, Geometry<D>>,
    motion: ResMut<'a, Motion<D>>,
    params: Res<'a, StepParams>,
    pub(crate) physics_time: Res<'a, PhysicsTime>,
    time: Res<'a, Time>,
    pub(crate) pool: Pool<'a>,
    pub(crate) scratch: Scratch<'a>,
}

impl<'a, D: Dim> BodiesMut<'a, D> {
    /// The body of an entity, to read.
    pub fn get(&self, entity: Entity) -> Option<Body<'_, D>> {
        let index = self.geometry.index_of(entity)?;
        Some(Body { geometry: &self.geometry, motion: &self.motion, index })
    }

    /// The body of an entity.
    pub fn get_mut(&mut self, entity: Entity) -> Option<BodyMut<'_, D>> {
        let index = self.geometry.index_of(entity)?;
        let (lender, motion) = self.split();
        Some(lender.lend(index, motion.slot(index, lender.hold)))
    }

    /// Every body's state by index, to read.
    pub fn columns(&self) -> Columns<'_, D> {
        Columns { geometry: &self.geometry, motion: &self.motion }
    }

    /// Calls `job` on every dynamic or kinematic body that is awake, on all threads.
    pub fn par_for_each(&mut self, job: impl Fn(BodyMut<'_, D>) + Sync) {
        self.awake().par_for_each(job);
    }

    /// Like [`par_for_each`](Self::par_for_each), with commands, events or other results that
    /// reach `outlet` in body order.
    ///
    /// ```
    /// # use scree_physics::d3::prelude::*;
    /// #[system(group = PhysicsUserGroup)]
    /// fn abyss(mut bodies: BodiesMut, mut commands: Commands) {
    ///     bodies.par_for_each_into(&mut commands, |body, commands| {
    ///         if body.position().y < -100.0 {
    ///             commands.despawn(body.entity());
    ///         }
    ///     });
    /// }
    /// ```
    pub fn par_for_each_into<O: Outlet>(
        &mut self,
        outlet: O,
        job: impl Fn(BodyMut<'_, D>, &mut O::Buffer) + Sync,
    ) {
        self.awake().par_for_each_into(outlet, job);
    }

    /// A job over the awake bodies whose entities match `query`, with their components.
    ///
    /// ```
    /// # use scree_physics::d3::prelude::*;
    /// struct Lift(f32);
    ///
    /// #[system(group = PhysicsUserGroup)]
    /// fn balloons(mut bodies: BodiesMut, mut lifts: Query<&Lift>) {
    ///     bodies.join(&mut lifts).par_for_each(|mut body, lift| body.apply_force(Vec3::Y * lift.0));
    /// }
    /// ```
    pub fn join<'j, 'q, Q: hecs::Query>(
        &'j mut self,
        query: &'j mut Query<'q, Q>,
    ) -> JoinedJob<'j, 'a, 'q, D, Q> {
        self.awake().join(query)
    }

    /// A job that visits the sleepers too. It wakes only those that it writes.
    pub fn with_sleepers(&mut self) -> BodyJob<'_, 'a, D> {
        BodyJob { bodies: self, sleepers: true }
    }

    pub(crate) fn awake(&mut self) -> BodyJob<'_, 'a, D> {
        BodyJob { bodies: self, sleepers: false }
    }

    /// What all bodies share, and what each has a part of.
    pub(crate) fn split(&mut self) -> (Lender<'_, D>, &mut Motion<D>) {
        let lender = Lender {
            geometry: &self.geometry,
            hold: self.hold(),
            params: &self.params,
            pass_seconds: self.physics_time.delta(),
            holds_forces: !is_only_a_sync(&self.time),
            streams: Streams {
                newcomers: &self.scratch.0.newcomers,
                passes: self.physics_time.passes(),
            },
        };
        (lender, &mut self.motion)
    }

    /// How long it is until the running system's next turn.
    fn hold(&self) -> ForceDuration {
        match (self.physics_time.in_pass(), self.time.in_tick()) {
            (true, _) => ForceDuration::Pass,
            (false, true) => ForceDuration::Tick,
            (false, false) => ForceDuration::Frame,
        }
    }
}

/// All that a [`BodyMut`] needs besides its own [`Slot`].
pub(crate) struct Lender<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub hold: ForceDuration,
    params: &'a StepParams,
    pass_seconds: f32,
    holds_forces: bool,
    streams: Streams<'a>,
}

impl<'a, D: Dim> Lender<'a, D> {
    #[inline(always)]
    pub fn lend(&self, index: usize, slot: Slot<'a>) -> BodyMut<'a, D> {
        let Self { geometry, params, pass_seconds, holds_forces, streams, .. } = *self;
        BodyMut { geometry, params, slot, index, pass_seconds, holds_forces, streams }
    }
}

//! The system parameters that reach bodies.

use hecs::Entity;
use scree_scheduler::{Pool, Res, ResMut, SystemParam, Time};

use super::copies::{BodyPoses, BodyVelocities};
use super::job_memory::JobMemory;
use super::streams::Streams;
use super::{Body, BodyMut, Columns, PhysicsTime, is_only_a_sync};
use crate::bodies::{
    BodySet, BodyView, ForceDuration, ForceFields, Geometry, Motion, MotionSlot, Quarantine,
    StepParams,
};
use crate::contacts::Contacts;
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
    pub(crate) vehicles: Res<'a, crate::vehicles::VehicleDigest>,
    _copies: (Res<'a, BodyVelocities>, Res<'a, BodyPoses>),
}

impl<D: Dim> Bodies<'_, D> {
    /// The body of an entity.
    pub fn get(&self, entity: Entity) -> Option<Body<'_, D>> {
        let index = self.geometry.index_of(entity)?;
        Some(Body::new(self.view(), index))
    }

    /// Every body, static ones too. Those that have been through a tick come first, in an order
    /// that is the same on every run.
    pub fn iter(&self) -> impl Iterator<Item = Body<'_, D>> {
        self.geometry.bodies().map(|index| Body::new(self.view(), index))
    }

    /// How many dynamic bodies are awake now, and how many are kinematic, together.
    pub fn awake(&self) -> usize {
        self.geometry.active_count()
    }

    /// How many dynamic bodies are asleep now.
    pub fn asleep(&self) -> usize {
        self.body_set.moving - self.geometry.active_count()
    }

    /// How many contacts this pass or the last has, those about to touch included.
    pub fn contacts(&self) -> usize {
        self.contacts.count()
    }

    /// Every body's state by index.
    pub fn columns(&self) -> Columns<'_, D> {
        Columns { view: self.view() }
    }

    pub(super) fn view(&self) -> BodyView<'_, D> {
        BodyView { geometry: &self.geometry, motion: &self.motion }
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
    quarantine: Res<'a, Quarantine>,
    pub(crate) physics_time: Res<'a, PhysicsTime>,
    time: Res<'a, Time>,
    pub(crate) pool: Pool<'a>,
    pub(crate) memory: JobMemory<'a>,
    _copies: (ResMut<'a, BodyVelocities>, Res<'a, BodyPoses>),
}

impl<D: Dim> BodiesMut<'_, D> {
    /// The body of an entity, to read.
    pub fn get(&self, entity: Entity) -> Option<Body<'_, D>> {
        let index = self.geometry.index_of(entity)?;
        Some(Body::new(self.view(), index))
    }

    /// The body of an entity.
    pub fn get_mut(&mut self, entity: Entity) -> Option<BodyMut<'_, D>> {
        let index = self.geometry.index_of(entity)?;
        let (context, motion) = self.split();
        Some(context.lend(index, motion.slot(index)))
    }

    /// Every body's state by index, to read.
    pub fn columns(&self) -> Columns<'_, D> {
        Columns { view: self.view() }
    }

    pub(super) fn view(&self) -> BodyView<'_, D> {
        BodyView { geometry: &self.geometry, motion: &self.motion }
    }

    /// What all bodies share, and what each has a part of.
    pub(crate) fn split(&mut self) -> (BodyContext<'_, D>, &mut Motion<D>) {
        let duration = self.force_duration();
        self.motion.open_forces(duration);
        let context = BodyContext {
            geometry: &self.geometry,
            quarantine: &self.quarantine,
            params: &self.params,
            pass_seconds: self.physics_time.delta(),
            applies_forces: !is_only_a_sync(&self.time),
            streams: Streams {
                new_bodies: &self.memory.0.new_bodies,
                passes: self.physics_time.passes(),
            },
        };
        (context, &mut self.motion)
    }

    /// How long it is until the running system's next turn.
    fn force_duration(&self) -> ForceDuration {
        match (self.physics_time.in_pass(), self.time.in_tick()) {
            (true, _) => ForceDuration::Pass,
            (false, true) => ForceDuration::Tick,
            (false, false) => ForceDuration::Frame,
        }
    }
}

/// All that a [`BodyMut`] needs besides its own [`MotionSlot`].
pub(crate) struct BodyContext<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    quarantine: &'a Quarantine,
    params: &'a StepParams,
    pass_seconds: f32,
    applies_forces: bool,
    streams: Streams<'a>,
}

impl<'a, D: Dim> BodyContext<'a, D> {
    #[inline(always)]
    pub fn lend(&self, index: usize, slot: MotionSlot<'a>) -> BodyMut<'a, D> {
        let Self { geometry, quarantine, params, pass_seconds, applies_forces, streams } = *self;
        BodyMut { geometry, quarantine, params, slot, index, pass_seconds, applies_forces, streams }
    }
}

//! The methods of [`BodiesMut`] that start a job.

use scree_scheduler::Query;

use super::{BodyJob, JoinedJob, Outlet};
use crate::gameplay::{BodiesMut, BodyMut};
use crate::shapes::Dim;

impl<'a, D: Dim> BodiesMut<'a, D> {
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
}

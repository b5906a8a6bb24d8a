//! Acting on bodies from a job that does not own them.

use hecs::Entity;

use crate::gameplay::{BodiesMut, Body, Columns};
use crate::shapes::Dim;

/// Reads any body, and queues pushes for the end of the job. See `PassContacts::par_push`.
///
/// Each push does what the method of the same name on `BodyMut` does. One for an entity without a
/// body does nothing.
pub struct Pushes<'a, D: Dim> {
    pub(super) columns: Columns<'a, D>,
    pub(super) queue: &'a mut Vec<QueuedPush<D>>,
}

impl<'a, D: Dim> Pushes<'a, D> {
    /// The body of an entity, as it was when the job began.
    #[inline]
    pub fn body(&self, entity: Entity) -> Option<Body<'a, D>> {
        self.columns.body(self.columns.index_of(entity)?)
    }

    /// Pushes the centre of mass, once.
    #[inline]
    pub fn apply_impulse(&mut self, entity: Entity, impulse: D::Vector) {
        self.queue.push(QueuedPush(entity, Action::Impulse(impulse)));
    }

    /// Pushes at a `point` in the world, once.
    #[inline]
    pub fn apply_impulse_at(&mut self, entity: Entity, impulse: D::Vector, point: D::Vector) {
        self.queue.push(QueuedPush(entity, Action::ImpulseAt(impulse, point)));
    }

    /// Turns the body, once.
    #[inline]
    pub fn apply_angular_impulse(&mut self, entity: Entity, impulse: D::Angular) {
        self.queue.push(QueuedPush(entity, Action::AngularImpulse(impulse)));
    }

    /// Pushes the centre of mass for one pass.
    #[inline]
    pub fn apply_force(&mut self, entity: Entity, force: D::Vector) {
        self.queue.push(QueuedPush(entity, Action::Force(force)));
    }
}

pub(super) struct QueuedPush<D: Dim>(Entity, Action<D>);

enum Action<D: Dim> {
    Impulse(D::Vector),
    ImpulseAt(D::Vector, D::Vector),
    AngularImpulse(D::Angular),
    Force(D::Vector),
}

impl<D: Dim> QueuedPush<D> {
    pub fn apply(self, bodies: &mut BodiesMut<D>) {
        let Some(mut body) = bodies.get_mut(self.0) else { return };
        match self.1 {
            Action::Impulse(impulse) => body.apply_impulse(impulse),
            Action::ImpulseAt(impulse, point) => body.apply_impulse_at(impulse, point),
            Action::AngularImpulse(impulse) => body.apply_angular_impulse(impulse),
            Action::Force(force) => body.apply_force(force),
        }
    }
}

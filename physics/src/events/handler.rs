//! The component that is called when its entity touches something.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use scree_scheduler::{InputFn, Lender, SystemOutput, SystemParam};

use super::{Collision, Trigger};
use crate::shapes::Dim;

pub(super) type Failure = Box<dyn Error + Send + Sync>;
pub(super) type Method<I> = Arc<dyn Fn(&mut Lender, I) -> Result<(), Failure> + Send + Sync>;

/// Functions to call when the entity begins or ceases to touch something. A component.
///
/// Each takes a [`Collision`] or a [`Trigger`], and then whatever a system can: queries, resources,
/// bodies, `Commands`. They run on the calling thread at the end of each tick, in the order of the
/// events, and see components that are up to date. State belongs in other components, so clones
/// are cheap and a rollback misses nothing.
///
/// A function that returns an error or panics is reported by `Schedule::update`; all other calls
/// are still made.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// struct Health(f32);
///
/// fn explode(hit: Collision, mut health: Query<&mut Health>, mut commands: Commands) {
///     if let Some(health) = hit.other().and_then(|other| health.get_mut(other)) {
///         health.0 -= 10.0 * hit.impulse();
///     }
///     commands.despawn(hit.entity());
/// }
///
/// # let mut world = hecs::World::new();
/// let handler = ContactHandler::new().on_collision_enter(explode);
/// world.spawn((RigidBody::dynamic(), Collider::sphere(0.1), handler));
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct ContactHandler<D: Dim> {
    /// For the enter, and for the exit.
    pub(super) collisions: [Option<Method<Collision<D>>>; 2],
    pub(super) triggers: [Option<Method<Trigger>>; 2],
    /// The serial of its entity's body in this tick and in the one before; 0 for none. An `Entity`
    /// value can come back after `World::clear`, so that alone does not say whose event is whose.
    serials: [u64; 2],
}

macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident: $input:ty => $field:ident[$index:literal];)*) => {$(
        $(#[$doc])*
        pub fn $name<P: SystemParam + 'static, R: SystemOutput>(
            mut self,
            function: impl InputFn<$input, P, R> + Send + Sync + 'static,
        ) -> Self {
            self.$field[$index] = Some(Arc::new(move |lender, input| lender.call(&function, input)));
            self
        }
    )*};
}

impl<D: Dim> ContactHandler<D> {
    /// A handler with no function yet.
    pub fn new() -> Self {
        Self::default()
    }

    methods! {
        /// With a function for when a solid contact begins.
        on_collision_enter: Collision<D> => collisions[0];
        /// With a function for when a solid contact ends.
        on_collision_exit: Collision<D> => collisions[1];
        /// With a function for when an overlap begins, whichever side is the sensor.
        on_trigger_enter: Trigger => triggers[0];
        /// With a function for when an overlap ends, whichever side is the sensor.
        on_trigger_exit: Trigger => triggers[1];
    }

    /// Starts a tick in which the entity has the body with this serial. Tells whether it is new.
    pub(super) fn follow(&mut self, serial: u64) -> bool {
        self.serials = [serial, self.serials[0]];
        self.serials[1] != serial
    }

    /// The serial of the body that it has last followed.
    pub(crate) fn serial(&self) -> u64 {
        self.serials[0]
    }

    /// Whether the events of the body with this serial are this handler's.
    pub(super) fn follows(&self, serial: u64) -> bool {
        self.serials.contains(&serial)
    }
}

impl<D: Dim> fmt::Debug for ContactHandler<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContactHandler").finish_non_exhaustive()
    }
}

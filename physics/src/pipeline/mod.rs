//! The bundle, its groups, and one thin system for each stage of the pipeline.

mod bootstrap;
mod characters;
mod collision_detection;
mod collision_map_update;
mod collision_velocity;
mod contact_events;
mod contact_handlers;
mod export_bodies;
mod forget_queries;
mod friction;
mod gravity;
mod groups;
mod import_bodies;
mod install;
mod integrate_velocity;
mod lod_cameras;
mod params;
mod rollback;
mod saved_settings;
mod surface_collision;
mod tick;

use scree_scheduler::{ScheduleBuilder, SystemBundle};

pub use self::contact_handlers::ContactHandlerGroup;
pub use self::groups::{
    InternalExportGroup, InternalImportGroup, InternalStepGroup, LateStepGroup, PhysicsExportGroup,
    PhysicsImportGroup, PhysicsReady, PhysicsStepGroup, PhysicsUserGroup,
};
pub use self::rollback::Rollback;
use crate::contacts::{ContactEdit, ContactFilter};
use crate::math::Isa;
use crate::settings::Settings;
use crate::shapes::Dim;

/// Which instructions the eight-wide code uses. The results are the same with any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// The widest that the machine has.
    #[default]
    Auto,
    /// Those that the compile target guarantees: SSE2 on x86-64.
    Baseline,
}

/// Rigid-body physics, to add to a schedule. One schedule holds one dimension.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// let mut world = hecs::World::new();
/// let ball = world.spawn((Transform::at(0.0, 5.0, 0.0), RigidBody::dynamic(), Collider::sphere(0.5)));
///
/// let mut schedule = Schedule::builder().add(Physics::new(Settings::default())).build()?;
/// schedule.update(&mut world, 0.1)?;
/// assert!(world.get::<&Transform>(ball)?.position.y < 5.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Physics<D: Dim> {
    settings: Option<Settings>,
    simd: Simd,
    filter: ContactFilter<D>,
}

impl<D: Dim> Physics<D> {
    /// Physics with these settings. They become a resource: edit it, and the change applies at the
    /// next frame.
    pub fn new(settings: Settings) -> Self {
        Self { settings: Some(settings), ..Self::awaiting_settings() }
    }

    /// Physics that does nothing until the game inserts a [`Settings`] resource.
    ///
    /// The schedule's threads are fixed when it is built, so `world.threads` then has no say.
    pub fn awaiting_settings() -> Self {
        Self { settings: None, simd: Simd::Auto, filter: ContactFilter(None) }
    }

    /// With another choice of instructions.
    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// With a function that may drop or change each contact of the colliders that ask for it, by
    /// `Collider::with_filter_contacts`.
    ///
    /// It is called from many threads, in no order and maybe more than once for a contact, so its
    /// answer must depend on its argument alone.
    pub fn with_contact_filter(
        self,
        filter: impl Fn(&mut ContactEdit<D>) + Send + Sync + 'static,
    ) -> Self {
        Self { filter: ContactFilter(Some(Box::new(filter))), ..self }
    }
}

impl<D: Dim> SystemBundle for Physics<D> {
    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        let isa = match self.simd {
            Simd::Auto => Isa::detect(),
            Simd::Baseline => Isa::Baseline,
        };
        // Through a function that is not generic, so that the pipeline is compiled in this crate,
        // at this crate's level of optimisation.
        let install = if D::AXES == 2 { install::in_2d } else { install::in_3d };
        install(builder.insert_resource(self.filter), self.settings, isa)
    }
}

//! All of Scree's systems and resources, as one thing to add to a schedule.

use scree_scheduler::{ScheduleBuilder, SystemBundle};

use crate::contacts::{ContactEdit, ContactFilter};
use crate::math::{D2, D3, Isa};
use crate::settings::Settings;
use crate::shapes::Dim;
use crate::{pipeline, scene};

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
    const INTERNAL: bool = true;

    fn add_to(self, builder: ScheduleBuilder) -> ScheduleBuilder {
        let isa = match self.simd {
            Simd::Auto => Isa::detect(),
            Simd::Baseline => Isa::Baseline,
        };
        // Through a function that is not generic, so that the pipeline is compiled in this crate,
        // at this crate's level of optimisation.
        let install = if D::AXES == 2 { in_2d } else { in_3d };
        install(builder.insert_resource(self.filter), self.settings, isa)
    }
}

#[inline(never)]
fn in_2d(builder: ScheduleBuilder, settings: Option<Settings>, isa: Isa) -> ScheduleBuilder {
    scene::install::<D2>(pipeline::install::<D2>(builder, settings, isa))
}

#[inline(never)]
fn in_3d(builder: ScheduleBuilder, settings: Option<Settings>, isa: Isa) -> ScheduleBuilder {
    scene::install::<D3>(pipeline::install::<D3>(builder, settings, isa))
}

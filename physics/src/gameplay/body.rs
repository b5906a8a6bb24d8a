//! One body, to read.

use hecs::Entity;

use crate::bodies::{BodyView, Geometry, Motion};
use crate::shapes::Dim;

/// One simulated body, as the pipeline has it now.
///
/// In the middle of a pass its velocity is already solved, and its pose is still the old one.
#[derive(Clone, Copy)]
pub struct Body<'a, D: Dim> {
    pub(crate) geometry: &'a Geometry<D>,
    pub(crate) motion: &'a Motion<D>,
    pub(crate) index: usize,
}

/// Writes the getters that [`Body`] and `BodyMut` share. They need `geometry` and `index` fields,
/// and the methods `velocity` and `angular_velocity`.
macro_rules! body_getters {
    () => {
        /// The entity.
        #[inline]
        pub fn entity(&self) -> Entity {
            self.geometry.entities[self.index]
        }

        /// Its place in the [`Columns`](crate::generic::Columns).
        #[inline]
        pub fn index(&self) -> usize {
            self.index
        }

        /// What moves the body.
        #[inline]
        pub fn kind(&self) -> $crate::BodyKind {
            self.geometry.properties[self.index].body_def.kind
        }

        /// The layer of its collider, or of the first part of a compound.
        #[inline]
        pub fn layer(&self) -> $crate::Layer {
            $crate::Layer::from_index(self.geometry.flags[self.index].layer())
        }

        /// The tier of detail that the body had in its last pass, counted from 0.
        #[inline]
        pub fn tier(&self) -> usize {
            self.geometry.tier(self.index)
        }

        /// The pose, as export would write it.
        #[inline]
        pub fn transform(&self) -> $crate::generic::Transform<D> {
            $crate::generic::Transform::of(self.geometry.origin(self.index))
        }

        /// The position of the [`transform`](Self::transform).
        #[inline]
        pub fn position(&self) -> D::Vector {
            self.geometry.origin(self.index).position
        }

        /// The centre of mass, in the world.
        #[inline]
        pub fn centre_of_mass(&self) -> D::Vector {
            self.geometry.centre(self.index)
        }

        /// The mass; 0 unless the body is dynamic.
        #[inline]
        pub fn mass(&self) -> f32 {
            self.geometry.properties[self.index].mass
        }

        /// The velocity of the point of the body that is at `point` in the world.
        #[inline]
        pub fn velocity_at(&self, point: D::Vector) -> D::Vector {
            self.velocity() + D::spin_at(self.angular_velocity(), point - self.centre_of_mass())
        }
    };
}
pub(crate) use body_getters;

impl<'a, D: Dim> Body<'a, D> {
    #[inline]
    pub(crate) fn new(view: BodyView<'a, D>, index: usize) -> Self {
        Self { geometry: view.geometry, motion: view.motion, index }
    }

    body_getters!();

    /// The velocity of the centre of mass.
    #[inline]
    pub fn velocity(&self) -> D::Vector {
        self.motion.velocity(self.index)
    }

    /// The spin, in radians a second.
    #[inline]
    pub fn angular_velocity(&self) -> D::Angular {
        self.motion.spin(self.index)
    }

    /// Whether the body is dynamic and asleep.
    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.geometry.is_asleep(self.index) && !self.motion.written.contains(self.index)
    }

    /// Whether it is asleep because its tier of detail has `freeze_resting`.
    #[inline]
    pub fn is_frozen(&self) -> bool {
        self.is_asleep() && self.geometry.frozen.contains(self.index)
    }

    /// How many passes its present step spans: 1, unless its tier of detail has a `step_interval`.
    #[inline]
    pub fn step_interval(&self) -> u32 {
        self.geometry.long_steps.span(self.index)
    }
}

//! What acts along a joint, and what it bears.

use super::component::Joint;
use crate::components::property::properties;
use crate::shapes::Dim;
use crate::solver::{Drive, JointDef, Motor, Spring};

/// Writes the three methods of a property that a joint may lack.
macro_rules! options {
    ($($(#[$doc:meta])* $name:ident, $set:ident, $with:ident: $type:ty;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> Option<$type> {
            self.def.$name
        }

        #[doc = concat!("Sets or clears [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        pub fn $set(&mut self, $name: impl Into<Option<$type>>) {
            self.def_mut().$name = $name.into();
        }

        #[doc = concat!("With a [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        #[must_use]
        pub fn $with(mut self, $name: $type) -> Self {
            self.$set($name);
            self
        }
    )*};
}

impl<D: Dim> Joint<D> {
    /// The least and the most that [`Self::position`] may be.
    pub fn limits(&self) -> Option<[f32; 2]> {
        self.def.limits
    }

    /// Sets or clears [`limits`](Self::limits).
    pub fn set_limits(&mut self, limits: impl Into<Option<[f32; 2]>>) {
        self.def_mut().limits = limits.into();
    }

    /// With [`limits`](Self::limits). Either may be infinite.
    #[must_use]
    pub fn with_limits(mut self, low: f32, high: f32) -> Self {
        self.set_limits([low, high]);
        self
    }

    options! {
        /// What drives [`Self::position`] at a speed.
        motor, set_motor, with_motor: Motor;
        /// What pulls [`Self::position`] to [`Self::rest`].
        spring, set_spring, with_spring: Spring;
        /// What takes [`Self::position`] to a target, with limited force.
        drive, set_drive, with_drive: Drive;
        /// The position that a spring pulls to, or the length of a rod. If there is none, joining
        /// sets it: to the distance between the anchors for a distance joint, otherwise to 0.
        rest, set_rest, with_rest: f32;
    }

    fn def(&self) -> &JointDef<D> {
        &self.def
    }

    fn edit(&mut self, edit: impl Fn(&mut JointDef<D>)) {
        edit(self.def_mut());
    }

    properties! { def, edit;
        /// The length of [`Self::force`] beyond which the joint breaks; infinite by default.
        break_force, set_break_force, with_break_force: f32;
        /// The size of [`Self::torque`] beyond which the joint breaks; infinite by default.
        break_torque, set_break_torque, with_break_torque: f32;
        /// Whether the two bodies collide with each other; false by default. A `Surface` is solid
        /// either way.
        collide, set_collide, with_collide: bool;
        /// Whether the joint acts.
        enabled, set_enabled, with_enabled: bool;
    }
}

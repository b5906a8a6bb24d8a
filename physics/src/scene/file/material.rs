//! The keys that say what a shape is made of.

use crate::config::bounded;

bounded! {
    Fraction(real f32) = 0.0, 1.0, "a number from 0 to 1";
    Factor(real f32) = 0.0, 1e6, "a number from 0 to 1000000";
    Mass(real f32) = 1e-15, 1e15, "a number above 0, from 1e-15 to 1e15";
}

/// Declares a table that has the keys of a material too, and a `apply_material` method that applies them.
///
/// `serde`'s `flatten` would do, but it loses the place of a mistake.
macro_rules! table_with_material {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($fields:tt)* }) => {
        $crate::config::table! {
            $(#[$doc])*
            $visibility struct $name {
                $($fields)*
                /// The coefficient of friction. A pair uses the geometric mean.
                friction: Option<$crate::scene::file::material::Factor>,
                /// How much speed a bounce keeps. A pair uses the larger.
                restitution: Option<$crate::scene::file::material::Fraction>,
                /// The torque that resists rolling, over the load times the radius.
                rolling_resistance: Option<$crate::scene::file::material::Factor>,
                /// How the skin slides along the shape, in the shape's own frame: a conveyor belt.
                surface_velocity: Option<$crate::config::Numbers>,
                /// One of the names in the settings' layers.
                layer: Option<String>,
            }
        }

        impl $name {
            fn apply_material<D: $crate::shapes::Dim>(
                &self,
                part: &mut $crate::bodies::Part<D>,
                layers: &$crate::settings::Layers,
            ) -> Result<(), $crate::config::Mistake> {
                use $crate::config::{At, set};
                set(&mut part.friction, self.friction);
                set(&mut part.restitution, self.restitution);
                set(&mut part.rolling_resistance, self.rolling_resistance);
                if let Some(velocity) = &self.surface_velocity {
                    part.surface_velocity = velocity.coordinates().at("surface_velocity")?;
                }
                if let Some(name) = &self.layer {
                    part.layer = layers.find(name).at("layer")?;
                }
                Ok(())
            }
        }
    };
}
pub(super) use table_with_material;

//! The keys that say what a shape is made of.

use std::sync::Arc;

use crate::bodies::{ColliderMaterial, MixRule, Part};
use crate::config::{At, Budget, Mistake, Numbers, bounded, set, table};
use crate::shapes::Dim;

bounded! {
    Fraction(real f32) = 0.0, 1.0, "a number from 0 to 1";
    Factor(real f32) = 0.0, 1e6, "a number from 0 to 1000000";
    Speed(real f32) = 0.0, 1e12, "a speed from 0 to 1e12";
    Mass(real f32) = 1e-15, 1e15, "a number above 0, from 1e-15 to 1e15";
}

table! {
    /// What some triangles, segments or cells are made of. What it leaves out, it takes from the body.
    pub(super) struct MaterialTable {
        friction: Option<Factor>,
        restitution: Option<Fraction>,
        rolling_resistance: Option<Factor>,
        surface_velocity: Option<Numbers>,
    }

    /// How a pair's coefficient follows from those of its two sides.
    #[derive(Clone, Copy)]
    pub(super) enum MixRuleName {
        GeometricMean,
        Average,
        Min,
        Product,
        Max,
    }
}

impl MixRuleName {
    pub fn rule(self) -> Option<MixRule> {
        Some(match self {
            Self::GeometricMean => MixRule::GeometricMean,
            Self::Average => MixRule::Average,
            Self::Min => MixRule::Min,
            Self::Product => MixRule::Product,
            Self::Max => MixRule::Max,
        })
    }
}

/// The `materials` key.
pub(super) fn set_materials<D: Dim>(
    part: &mut Part<D>,
    written: &Option<Vec<MaterialTable>>,
    budget: &Budget,
) -> Result<(), Mistake> {
    let Some(written) = written else { return Ok(()) };
    if written.len() > u8::MAX.into() {
        return Err(Mistake::must_be("a list of at most 255"));
    }
    budget.keep(written.len() * size_of::<ColliderMaterial<D>>())?;
    let mut materials = vec![part.material(0); written.len()];
    for (nth, (material, written)) in materials.iter_mut().zip(written).enumerate() {
        set(&mut material.friction, written.friction);
        set(&mut material.restitution, written.restitution);
        set(&mut material.rolling_resistance, written.rolling_resistance);
        if let Some(velocity) = &written.surface_velocity {
            material.surface_velocity = velocity.coordinates().at("surface_velocity").at(nth)?;
        }
    }
    part.materials = (!materials.is_empty()).then(|| Arc::new(materials));
    Ok(())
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
                friction_mix: Option<$crate::scene::file::material::MixRuleName>,
                restitution_mix: Option<$crate::scene::file::material::MixRuleName>,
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
                set(&mut part.friction_mix, self.friction_mix.map(|name| name.rule()));
                set(&mut part.restitution_mix, self.restitution_mix.map(|name| name.rule()));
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

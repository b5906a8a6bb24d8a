//! Radial sources of gravity.

use hecs::{Entity, World};

use crate::bodies::{BadValue, ForceFields, Quarantine, RadialSource, Rechecked, StepParams};
use crate::components::{GravitySource, Transform};
use crate::shapes::Dim;

/// The range of a source's radius, and the largest pull either way.
const RADII: std::ops::RangeInclusive<f32> = 1e-6..=1e9;
const STRONGEST: f32 = 1e9;

/// Reads every source. One with a bad value is left out.
pub fn import_sources<D: Dim>(
    world: &mut World,
    fields: &mut ForceFields<D>,
    params: &StepParams,
    quarantine: &mut Quarantine,
) {
    fields.imported.clear();
    for (entity, source, transform) in
        &mut world.query::<(Entity, &GravitySource, Option<&Transform<D>>)>()
    {
        let position = transform.copied().unwrap_or_default().position;
        let GravitySource { radius, surface_gravity } = *source;
        let source = RadialSource { entity, position, radius, surface_gravity };
        match check(&source, params) {
            Ok(()) => fields.imported.push(source),
            Err(bad) => quarantine.reject(Rechecked::GravitySource, entity, bad),
        }
    }
    quarantine.finish_check(Rechecked::GravitySource);
}

fn check<D: Dim>(source: &RadialSource<D>, params: &StepParams) -> Result<(), BadValue> {
    BadValue::unless_in("GravitySource.radius", source.radius, RADII)?;
    BadValue::unless_within("GravitySource.surface_gravity", source.surface_gravity, STRONGEST)?;
    BadValue::unless_within("Transform.position", source.position, RADII.end() + params.limit)
}

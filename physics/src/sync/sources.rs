//! Radial sources of gravity.

use hecs::{Entity, World};

use super::SetAside;
use crate::bodies::{BadValue, ForceFields, RadialSource, StepParams};
use crate::components::{GravitySource, Transform};
use crate::shapes::Dim;

/// The range of a source's radius, and the largest pull either way.
const RADII: std::ops::RangeInclusive<f32> = 1e-6..=1e9;
const STRONGEST: f32 = 1e9;

/// Reads every source. One with a bad value is left out, and added to `events` when first seen.
pub fn import_sources<D: Dim>(
    world: &mut World,
    fields: &mut ForceFields<D>,
    params: &StepParams,
    events: &mut Vec<SetAside>,
) {
    fields.imported.clear();
    let known = fields.faulty.len();
    for (entity, source, transform) in
        &mut world.query::<(Entity, &GravitySource, Option<&Transform<D>>)>()
    {
        let position = transform.copied().unwrap_or_default().position;
        let GravitySource { radius, surface_gravity } = *source;
        let checked = BadValue::unless_in("GravitySource.radius", radius, RADII)
            .and_then(|()| {
                BadValue::unless_within("GravitySource.surface_gravity", surface_gravity, STRONGEST)
            })
            .and_then(|()| {
                BadValue::unless_within("Transform.position", position, RADII.end() + params.limit)
            });
        match checked {
            Ok(()) => {
                fields.imported.push(RadialSource { entity, position, radius, surface_gravity })
            }
            Err(fault) => {
                if !fields.faulty[..known].contains(&entity) {
                    events.push(SetAside::report(world, entity, fault));
                }
                fields.faulty.push(entity);
            }
        }
    }
    fields.faulty.drain(..known);
}

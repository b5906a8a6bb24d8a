//! What the game has done to its characters since the last tick.

use hecs::Entity;

use super::Syncing;
use crate::bodies::{BadValue, BodyKind, Flags, StepParams};
use crate::components::{Character, RigidBody};
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

/// The share of a position that is lost in going from a body's origin to its centre and back.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// The entities that were set aside for their `Character`, which has no stamp to tell import when
/// it is mended, replaced or removed. A resource.
#[derive(Clone, Debug, Default)]
pub struct FaultyCharacters(pub Vec<Entity>);

impl<D: Dim> Syncing<'_, D> {
    /// Has mended characters rejoin and bad ones set aside, and takes a written `Transform`, which
    /// import made a target, as a teleport.
    pub fn import_characters(&mut self, faulty: &mut FaultyCharacters) {
        let is_mended = |entity: &mut Entity| {
            let found =
                self.world.query_one_mut::<(&mut Character<D>, Option<&RigidBody>)>(*entity);
            !found.is_ok_and(|(character, body)| {
                // The game cannot take back a displacement, so a bad one must not outlast its report.
                character.nudge = D::Vector::ZERO;
                check(character, body.map(RigidBody::kind), self.params).is_err()
            })
        };
        let mended = faulty.0.extract_if(.., is_mended).collect();
        self.reconsider(mended);

        let Self { world, geometry, motion, body_set, params, .. } = self;
        let known = faulty.0.len();
        for (entity, character) in world.query_mut::<(Entity, &Character<D>)>() {
            let Some(body) = geometry.index_of(entity) else { continue };
            let properties = &geometry.properties[body];
            if let Err(fault) = check(character, Some(properties.body_def.kind), params) {
                faulty.0.push(entity);
                motion.faults.get_mut().push((entity, fault));
            } else if motion.targeted.contains(body) {
                let (from, to) =
                    (geometry.origin(body), geometry.origin_at(body, motion.targets[body]));
                let size = geometry.centre(body).length() + properties.centre.length();
                // A character that is only turned must keep its ground.
                let stays = geometry.flags[body].has(Flags::OFF_CENTRE)
                    && (to.position - from.position).length() <= ROUNDING * size;
                let position = if stays { from.position } else { to.position };
                body_set.teleport(geometry, motion, body, Pose { position, ..to });
            }
        }
        if faulty.0.len() > known {
            faulty.0.sort_unstable();
            faulty.0.dedup();
        }
    }
}

fn check<D: Dim>(
    character: &Character<D>,
    kind: Option<BodyKind>,
    params: &StepParams,
) -> Result<(), BadValue> {
    character.check(params)?;
    if kind != Some(BodyKind::Kinematic) {
        return Err(BadValue::new("RigidBody.kind", "must be kinematic on a Character"));
    }
    Ok(())
}

//! Setting aside the characters that have a bad value, and bringing back those that are mended.

use hecs::Entity;

use super::Syncing;
use crate::bodies::{BadValue, BodyKind, Part, Rechecked, StepParams};
use crate::components::{Character, Collider, RigidBody};
use crate::math::Coordinates;
use crate::shapes::Dim;

impl<D: Dim> Syncing<'_, D> {
    pub fn check_characters(&mut self) {
        let mut mended = self.quarantine.rejected(Rechecked::Character).to_vec();
        mended.retain(|&entity| {
            let found = self
                .world
                .query_one_mut::<(&mut Character<D>, Option<&RigidBody>, Option<&Collider<D>>)>(
                    entity,
                );
            let is_bad = found.is_ok_and(|(character, body, collider)| {
                // The game cannot take back a displacement, so a bad one must not outlast its report.
                character.nudge = D::Vector::ZERO;
                let parts = collider.map_or(&[][..], |collider| &collider.collider_def.parts);
                check(character, body.map(RigidBody::kind), parts, self.params).is_err()
            });
            if is_bad {
                self.quarantine.reject_quietly(Rechecked::Character, entity);
            }
            !is_bad
        });
        self.reconsider(mended);

        let geometry = &*self.bodies.geometry;
        for (entity, character) in self.world.query_mut::<(Entity, &Character<D>)>() {
            if let Some(body) = geometry.index_of(entity)
                && let kind = geometry.properties[body].body_def.kind
                && let Err(bad) = check(
                    character,
                    Some(kind),
                    &geometry.properties[body].collider_def.parts,
                    self.params,
                )
            {
                self.quarantine.reject_quietly(Rechecked::Character, entity);
                self.quarantine.defer(entity, bad);
            }
        }
        self.quarantine.finish_check(Rechecked::Character);
    }
}

fn check<D: Dim>(
    character: &Character<D>,
    kind: Option<BodyKind>,
    parts: &[Part<D>],
    params: &StepParams,
) -> Result<(), BadValue> {
    character.check(params)?;
    if kind != Some(BodyKind::Kinematic) {
        return Err(BadValue::new("RigidBody.kind", "must be kinematic on a Character"));
    }
    if parts.iter().any(|part| !part.sensor && part.shape.as_mesh().is_some()) {
        return Err(BadValue::new(
            "Collider.shape",
            "must be convex, or a compound of convex shapes, on a Character",
        ));
    }
    Ok(())
}

//! A character's written `Transform` is a teleport, where another kinematic body's is a target.

use hecs::{Entity, With};

use super::Syncing;
use crate::bodies::{BodyView, Flags, Rechecked};
use crate::components::Character;
use crate::math::{Coordinates, Pose};
use crate::shapes::Dim;

/// The share of a position that is lost in going from a body's origin to its centre and back.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

impl<D: Dim> Syncing<'_, D> {
    /// Teleports each character that passed its check to the target that import gave it.
    pub fn teleport_characters(&mut self) {
        if self.bodies.motion.targets.is_empty() {
            return;
        }
        let rejected = self.quarantine.rejected(Rechecked::Character);
        for entity in self.world.query_mut::<With<Entity, &Character<D>>>() {
            let BodyView { geometry, motion } = self.bodies.read();
            let Some(body) = geometry.index_of(entity) else { continue };
            if !motion.targeted.contains(body) || rejected.binary_search(&entity).is_ok() {
                continue;
            }
            let (from, to) =
                (geometry.origin(body), geometry.origin_at(body, motion.targets[body]));
            let size = geometry.centre(body).length() + geometry.properties[body].centre.length();
            // A character that is only turned must keep its ground.
            let stays = geometry.flags[body].has(Flags::OFF_CENTRE)
                && (to.position - from.position).length() <= ROUNDING * size;
            let position = if stays { from.position } else { to.position };
            self.body_set.teleport(&mut self.bodies, body, Pose { position, ..to });
        }
    }
}

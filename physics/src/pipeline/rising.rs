//! What follows an import in which heights were edited.

use hecs::World;

use super::system_params::BodyResources;
use crate::bodies::{BodyViewMut, Flags};
use crate::ccd::Rising;
use crate::components::Character;
use crate::shapes::Dim;

/// Puts the dynamic bodies and characters that the ground has risen into on top of it.
pub fn lift_from_raised_ground<D: Dim>(bodies: &mut BodyResources<D>, world: &World) {
    let (mut reshaped, mut lifts) =
        (std::mem::take(&mut bodies.body_set.changes.reshaped), Vec::new());
    // Fields that overlap take their turns in an order that the state gives.
    reshaped.sort_by_key(|&(level, _)| bodies.geometry.serials[level as usize]);
    for (level, old) in reshaped.drain(..) {
        bodies.update_proxies();
        let BodyResources { geometry, motion, body_set, map, params, .. } = bodies;
        let yields = &|body: usize| {
            geometry.flags[body].has(Flags::DYNAMIC)
                || world.satisfies::<&Character<D>>(geometry.entities[body])
        };
        Rising { geometry, map, params, yields }.lifts(level as usize, &old, &mut lifts);
        for (body, shift) in lifts.drain(..) {
            body_set.displace(&mut BodyViewMut { geometry, motion }, body, shift);
        }
    }
    bodies.body_set.changes.reshaped = reshaped;
}

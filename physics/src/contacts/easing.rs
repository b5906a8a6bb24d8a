//! Which bodies part gently, because level of detail has let them sink into each other.

use super::{CollisionContext, Contacts};
use crate::bodies::{BitSet, Flags};
use crate::shapes::Dim;

impl<D: Dim> Contacts<D> {
    /// A body eases from when its tier has caps until it is out of every other dynamic body.
    /// `recovering` is a buffer.
    pub fn update_easing(
        &self,
        context: &CollisionContext<D>,
        easing: &mut BitSet,
        recovering: &mut BitSet,
    ) {
        let CollisionContext { geometry, map, .. } = *context;
        if !map.lod.has_caps() && easing.is_empty() {
            return;
        }
        recovering.clone_from(easing);
        for body in geometry.awake.iter() {
            let capped = map.lod.is_capped(body as u32);
            easing.set(body, capped);
            if capped {
                recovering.set(body, false);
            }
        }
        if recovering.is_empty() {
            return;
        }
        let mut check = |bodies: [u32; 2], gap: f32| {
            let [a, b] = bodies.map(|body| body as usize);
            for body in [a, b].into_iter().filter(|&body| recovering.contains(body)) {
                if geometry.flags[b].has(Flags::DYNAMIC) && gap < -context.margin(a, b) {
                    easing.set(body, true);
                }
            }
        };
        for (owner, other, contact) in self.round.lists().iter().flat_map(|list| list.iter()) {
            check([owner, other], contact.gap);
        }
        for manifold in self.general.lists().iter().flat_map(|list| &list.data) {
            check(manifold.bodies, manifold.deepest());
        }
    }
}

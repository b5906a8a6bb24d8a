//! Recycling the contacts of a convex body with a mesh, or with several static bodies.
//!
//! Those are found together, since one may hide another. So they are kept together, or not at all.

use super::pair::Batch;
use super::queue::Eight;
use super::recycle::{is_unhurried, recycle};
use crate::bodies::{Flags, Motion};
use crate::contacts::previous::PreviousContacts;
use crate::contacts::{CollisionContext, ContactList, ContactManifold};
use crate::math::{ALL_LANES, LANES, Lanes};
use crate::shapes::Dim;

/// Lists again the last contacts of the body that owns `pairs`, which are all that it has with
/// static bodies. Tells whether they were good enough.
#[inline(always)]
pub fn recycle_grounded<D: Dim, L: Lanes>(
    (context, motion): (&CollisionContext<D>, &Motion<D>),
    pairs: &[[u32; 2]],
    previous: &PreviousContacts<ContactManifold>,
    list: &mut ContactList<ContactManifold>,
    pressed: &mut Vec<u32>,
) -> bool {
    let (geometry, owner) = (context.geometry, pairs[0][0]);
    let is_simple = |body: u32, kind: Flags| {
        let others = Flags::TRANSIENT | Flags::COMPOUND | Flags::ROUND;
        geometry.flags[body as usize] & (kind | Flags::PLAIN | others) == kind | Flags::PLAIN
    };
    let is_ground = |&[_, other]: &[u32; 2]| {
        is_simple(other, Flags::STATIC)
            && geometry.can_collide(owner as usize, other as usize, context.params)
    };
    if !(is_simple(owner, Flags::DYNAMIC | Flags::CONVEX)
        && is_unhurried(context, motion, owner as usize)
        && pairs.iter().all(is_ground))
    {
        return false;
    }

    let (mut before, mut keys, mut len) = ([&ContactManifold::NONE; LANES], [0; LANES], 0);
    for (other, key, manifold) in previous.of_owner(owner) {
        if pairs.contains(&[owner, other]) {
            if len == LANES || manifold.bodies != [owner, other] || !manifold.is_solid() {
                return false;
            }
            (before[len], keys[len], len) = (manifold, key, len + 1);
        } else if !geometry.flags.get(other as usize).is_some_and(|it| it.has(Flags::MOVING)) {
            // What has gone may have hidden something.
            return false;
        }
    }
    if len == 0 {
        return false;
    }
    let first = before[0];
    before[len..].fill(first);
    let bodies = [[owner; LANES], before.map(|manifold| manifold.bodies[1])];
    let eight = Eight { places: [0; LANES], lanes: ALL_LANES };
    let batch = Batch::<D, L>::new(eight, bodies, before, context, motion);
    let rims = if geometry.flags[owner as usize].has(Flags::RIM) { ALL_LANES } else { 0 };
    let Some(recycled) = &recycle(&batch, rims, context.params.seconds) else { return false };
    if recycled.lanes != ALL_LANES {
        return false;
    }
    for lane in 0..len {
        let (mut manifold, other) = (*before[lane], bodies[1][lane]);
        recycled.update::<D>(lane, &mut manifold);
        if context.is_pressed([owner as usize, other as usize], manifold.deepest()) {
            pressed.push(owner);
        }
        list.push(owner, other, keys[lane], manifold);
    }
    true
}

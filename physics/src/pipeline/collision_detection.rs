//! Pairs and contacts.

use scree_scheduler::{Local, Res, ResMut, system};

use super::collision_velocity::collision_velocity;
use super::system_params::BodyResources;
use super::{InternalStepGroup, PhysicsReady};
use crate::bodies::{BitSet, BodyView, BodyViewMut, ForceFields};
use crate::contacts::{CollisionContext, ContactFilter, Contacts};
use crate::events::EventDetector;
use crate::gameplay::{FrameStats, Stage};
use crate::long_steps::Reviewer;
use crate::map::MOST_PAIRS;
use crate::shapes::Dim;
use crate::sleep::Islands;

/// Finds the pairs in the map and the contacts among them, those with surfaces included.
#[system(name = "CollisionDetection", group = InternalStepGroup, before = collision_velocity::<D>, requires = PhysicsReady)]
pub fn collision_detection<D: Dim>(
    mut bodies: BodyResources<D>,
    mut contacts: ResMut<Contacts<D>>,
    mut islands: ResMut<Islands>,
    (filter, fields): (Res<ContactFilter<D>>, Res<ForceFields<D>>),
    mut detector: ResMut<EventDetector<D>>,
    (mut recovering, mut reviewer): (Local<BitSet>, Local<Reviewer>),
    mut frame_stats: ResMut<FrameStats>,
) {
    let BodyResources { geometry, motion, body_set, map, params, pool } = &mut bodies;
    frame_stats.time(Stage::Detection, || {
        let context = &CollisionContext { geometry, map, params, filter: &filter };
        if geometry.long_steps.in_use() {
            let (pool, len) = (geometry.select_pool(*pool), geometry.len());
            reviewer.search(&mut contacts, context, motion, pool);
            reviewer.shorten(&mut geometry.long_steps, len);
            fields.resample_long_steps(&mut BodyViewMut { geometry, motion }, params, pool);
            let context = &CollisionContext { geometry, map, params, filter: &filter };
            contacts.collide_again(context, motion, None, pool);
        } else {
            contacts.detect(context, motion, *pool);
        }
        let context = &CollisionContext { geometry, map, params, filter: &filter };
        contacts.update_easing(context, &mut motion.easing, &mut recovering);
        contacts.forget_sleepers(&islands.woken);
        islands.woken.clear();
        body_set.end_pass(geometry);
        detector.note_velocities(
            BodyView { geometry, motion },
            body_set.changes.event_sources,
            *pool,
        );
    });

    let pairs = contacts.blocks().iter().map(|block| &block.pairs);
    let stats = &mut frame_stats.stats;
    stats.capped_by_tier = [0; 4];
    for &body in pairs.clone().flat_map(|pairs| &pairs.capped) {
        stats.capped_by_tier[geometry.tier(body as usize)] += 1;
    }
    let capped = stats.capped_by_tier.iter().sum();
    stats.pairs = pairs.map(|pairs| pairs.list.len()).sum();
    stats.contacts = contacts.count();
    stats.bodies_by_tier = map.lod.counts(geometry.active_count());
    stats.capped_bodies = stats.capped_bodies.max(capped);
    if capped > 0
        && !map.lod.has_caps()
        && !std::mem::replace(&mut frame_stats.warned_of_caps, true)
    {
        scree_scheduler::warn!(
            "{capped} bodies overlap so many others that their search stopped at {MOST_PAIRS} pairs"
        );
    }
}

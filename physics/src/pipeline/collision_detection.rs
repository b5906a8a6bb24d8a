//! Pairs and contacts.

use scree_scheduler::{Res, ResMut, system};

use super::collision_velocity::collision_velocity;
use super::params::Store;
use super::{InternalStepGroup, PhysicsReady};
use crate::contacts::{ContactFilter, Contacts, Scene};
use crate::gameplay::{Stage, Tally};
use crate::map::MOST_PAIRS;
use crate::shapes::Dim;
use crate::solver::Islands;

/// Finds the pairs in the map and the contacts among them, those with surfaces included.
#[system(name = "CollisionDetection", group = InternalStepGroup, before = collision_velocity::<D>, requires = PhysicsReady)]
pub fn collision_detection<D: Dim>(
    mut store: Store<D>,
    mut contacts: ResMut<Contacts<D>>,
    mut islands: ResMut<Islands>,
    filter: Res<ContactFilter<D>>,
    mut tally: ResMut<Tally>,
) {
    let Store { geometry, motion, roster, map, tuning, pool } = &mut store;
    tally.time(Stage::Detection, || {
        contacts.detect(&Scene { geometry, map, tuning, filter: &filter }, motion, *pool);
        contacts.forget_sleepers(&islands.woken);
        islands.woken.clear();
        roster.end_pass(geometry);
    });

    let pairs = contacts.blocks().iter().map(|block| &block.pairs);
    let stats = &mut tally.stats;
    stats.capped_by_tier = [0; 4];
    for &body in pairs.clone().flat_map(|pairs| &pairs.capped) {
        stats.capped_by_tier[geometry.tier(body as usize)] += 1;
    }
    let capped = stats.capped_by_tier.iter().sum();
    stats.pairs = pairs.map(|pairs| pairs.list.len()).sum();
    stats.contacts = contacts.blocks().iter().map(|block| block.contacts).sum();
    stats.bodies_by_tier = map.lod.counts(geometry.awake_count);
    stats.capped_bodies = stats.capped_bodies.max(capped);
    if capped > 0 && !map.lod.has_caps() && !std::mem::replace(&mut tally.warned_of_caps, true) {
        tracing::warn!(
            "{capped} bodies overlap so many others that their search stopped at {MOST_PAIRS} pairs"
        );
    }
}

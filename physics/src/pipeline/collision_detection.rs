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
    let capped = pairs.clone().map(|pairs| pairs.capped).sum();
    let stats = &mut tally.stats;
    (stats.pairs, stats.contacts) = (pairs.map(|pairs| pairs.list.len()).sum(), contacts.count());
    (stats.bodies_by_tier[0], stats.capped_by_tier[0]) = (geometry.awake_count, capped);
    stats.capped_bodies = stats.capped_bodies.max(capped);
    if capped > 0 && !std::mem::replace(&mut tally.warned_of_caps, true) {
        tracing::warn!(
            "{capped} bodies overlap so many others that their search stopped at {MOST_PAIRS} pairs"
        );
    }
}

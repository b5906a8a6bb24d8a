//! Bodies that start asleep.
//!
//! They have had no contacts, so their islands are found from their shapes and joints.

use super::islands::Islands;
use super::parking::PARK_SECONDS;
use super::timers::SLEEP_SECONDS;
use crate::bodies::{BitSet, BodySet, Flags, ForceDuration, Geometry, Motion, StepParams};
use crate::contacts::{CollisionContext, ContactFilter};
use crate::map::Map;
use crate::math::{F32x8, max};
use crate::shapes::{Dim, separation};
use crate::solver::Joints;

/// Fills the sleep timer of each body that is to start asleep, of those that have joined since
/// `last_serial`. A write before the first pass resets the timer, as it does any other.
///
/// Only the body's state decides, since what was written when depends on the frame rate.
pub fn mark_starting_sleepers<D: Dim>(
    last_serial: u64,
    body_set: &BodySet<D>,
    geometry: &Geometry<D>,
    motion: &mut Motion<D>,
    params: &StepParams,
) {
    for body in body_set.changes.flagged.iter().map(|&body| body as usize) {
        if geometry.serials[body] > last_serial
            && geometry.properties[body].body_def.start_asleep
            && geometry.flags[body] & (Flags::DYNAMIC | Flags::SLEEPLESS) == Flags::DYNAMIC
            && params.sleep
            && !motion.is_moving(body)
            && ForceDuration::ALL.iter().all(|&held| motion.forces.get(held, body).is_none())
        {
            motion.sleep_time[body] = SLEEP_SECONDS;
        }
        if geometry.serials[body] > last_serial && geometry.flags[body].has(Flags::KINEMATIC) {
            // It is parked after its first pass, unless it moves in that.
            motion.sleep_time[body] = PARK_SECONDS;
        }
    }
}

/// Puts the marked bodies to sleep, in islands with all the sleepers that they touch or are jointed
/// to. An island that a joint drives, or ties to a moving body, wakes at once.
pub fn start_asleep<D: Dim>(
    islands: &mut Islands,
    body_set: &mut BodySet<D>,
    (geometry, motion): (&mut Geometry<D>, &mut Motion<D>),
    (map, params, filter): (&mut Map<D>, &StepParams, &ContactFilter<D>),
    joints: &Joints<D>,
) {
    // Any other body that is fresh has been teleported, which reset its timer.
    let is_marked = |&body: &u32| {
        geometry.is_awake_dynamic(body)
            && geometry.flags[body as usize].has(Flags::FRESH)
            && motion.sleep_time[body as usize] >= SLEEP_SECONDS
    };
    let marked: Vec<u32> = body_set.changes.flagged.iter().copied().filter(is_marked).collect();
    if marked.is_empty() {
        return;
    }
    marked.iter().for_each(|&body| geometry.set_awake(body as usize, false));
    body_set.changes.moved.extend(&marked);
    map.update_resting_proxies(&mut body_set.changes.moved, geometry);

    let both_ways = joints.sims.iter().flat_map(|joint| {
        let [a, b] = joint.bodies;
        [(a, b, joint.is_running()), (b, a, joint.is_running())]
    });
    let (mut jointed, mut driven) = (Vec::new(), Vec::new());
    for (body, other, is_running) in both_ways.filter(|&(a, ..)| geometry.is_asleep(a as usize)) {
        jointed.extend(geometry.is_asleep(other as usize).then_some([body, other]));
        if is_running || geometry.is_awake_dynamic(other) || motion.is_moving(other as usize) {
            driven.push(body);
        }
    }
    jointed.sort_unstable();

    islands.next.resize(geometry.len(), u32::MAX);
    link(&mut islands.next, &marked, &jointed, &CollisionContext { geometry, map, params, filter });
    driven.into_iter().for_each(|body| islands.wake(geometry, motion, body as usize));
}

/// Makes one ring of each set of sleepers that a flood fill reaches from a `marked` body.
fn link<D: Dim>(
    next: &mut [u32],
    marked: &[u32],
    jointed: &[[u32; 2]],
    context: &CollisionContext<D>,
) {
    let (mut reached, mut island) = (BitSet::default(), Vec::new());
    let reach = |body: u32, reached: &mut BitSet, island: &mut Vec<u32>| {
        if body != u32::MAX && !reached.contains(body as usize) {
            reached.set(body as usize, true);
            island.push(body);
        }
    };
    for &first in marked {
        reach(first, &mut reached, &mut island);
        let mut done = 0;
        while let Some(&body) = island.get(done) {
            done += 1;
            reach(next[body as usize], &mut reached, &mut island);
            let own = &jointed[jointed.partition_point(|pair| pair[0] < body)..];
            for pair in own.iter().take_while(|pair| pair[0] == body) {
                reach(pair[1], &mut reached, &mut island);
            }
            let near = context.geometry.aabb(body as usize).grown(context.params.widest_margin());
            context.map.sleepers(F32x8::ZERO, &near, |other| {
                if !reached.contains(other as usize) && are_in_contact(context, body, other) {
                    reach(other, &mut reached, &mut island);
                }
            });
        }
        // The order of the map's trees is no part of the state, so it must not reach the ring.
        island.sort_unstable();
        for (&body, &following) in island.iter().zip(island.iter().cycle().skip(1)) {
            next[body as usize] = following;
        }
        island.clear();
    }
}

/// Whether two bodies are near enough to have a contact, speculative ones included.
fn are_in_contact<D: Dim>(context: &CollisionContext<D>, a: u32, b: u32) -> bool {
    // In one order, so that rounding gives the same answer from either side.
    let [a, b] = [a.min(b), a.max(b)].map(|body| body as usize);
    let margin = |body| context.params.margin(context.geometry.radius(body));
    let (within, mut touches) = (max(margin(a), margin(b)), false);
    context.part_pairs([a, b], &context.geometry.origin(a), within, |a, b| {
        touches = touches
            || separation(a.placed, b.placed, within)
                .is_some_and(|gap| context.material(&a, &b, gap.normal, gap.point).is_some());
    });
    touches
}

//! Sleep, by island.
//!
//! Awake bodies keep no island: a crowd in motion would pay for links that it never uses. Only
//! once some body has been still for long enough are the contacts walked, now and then, to see
//! whether all that it touches has been too. A sleeping island is a ring of indices.

use super::freezing::Freezer;
use super::timers::{RestSample, SLEEP_SECONDS};
use crate::bodies::{BitSet, BrokenInvariant, Flags, Geometry, Motion, StepParams, ensure};
use crate::contacts::Contacts;
use crate::map::Lod;
use crate::math::{Coordinates, UnionFind, min, mix};
use crate::shapes::Dim;
use crate::solver::Joints;

/// Two dynamic bodies that overlap by this share of the smaller inner radius are not at rest.
const SUNK: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub struct Islands {
    /// By sleeping body: the next one of its island.
    pub next: Vec<u32>,
    /// The bodies that have woken and have yet to finish a pass.
    pub woken: Vec<u32>,
    /// By body; it counts while the body's timer runs. Empty while sleep is off.
    pub samples: Vec<RestSample>,
    /// The awake bodies, while islands are sought.
    sets: UnionFind,
    /// The roots of the islands that must stay awake.
    restless: BitSet,
    /// The bodies that are falling asleep.
    falling: BitSet,
    freezer: Freezer,
}

impl Islands {
    /// A digest of who sleeps with whom.
    pub fn digest(&self) -> u64 {
        let links = (0..).zip(&self.next).filter(|(_, next)| **next != u32::MAX);
        links.fold(0, |hash, (body, &next): (u64, _)| mix(hash, body << 32 | u64::from(next)))
    }

    /// `departed` are the sleepers that have left, and whose islands have yet to wake.
    pub fn validate<D: Dim>(
        &self,
        geometry: &Geometry<D>,
        departed: &[u32],
    ) -> Result<(), BrokenInvariant> {
        // The links form rings if they lead to just the bodies that they lead from.
        let (mut from, mut to) = (0, 0);
        for body in 0..geometry.len() {
            let next = self.next.get(body).copied().filter(|&next| next != u32::MAX);
            if let Some(next) = next {
                (from, to) = (from ^ mix(0, body as u64), to ^ mix(0, next.into()));
            }
            let linked =
                next.is_some() == geometry.is_asleep(body) || departed.contains(&(body as u32));
            ensure(linked, body, "just the sleepers are in islands")?;
        }
        ensure(from == to, 0, "each island is a ring")
    }

    /// Wakes the island of a body that is asleep, or was until it left or changed its kind.
    pub fn wake<D: Dim>(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        mut body: usize,
    ) {
        // A ring is taken apart as it is walked, so each is walked once.
        while let Some(next) = self.next.get_mut(body).filter(|next| **next != u32::MAX) {
            self.woken.push(body as u32);
            motion.sleep_time[body] = 0.0;
            motion.stale_accelerations.set(body, true);
            if geometry.flags[body].has(Flags::DYNAMIC) {
                geometry.set_awake(body, true);
            }
            body = std::mem::replace(next, u32::MAX) as usize;
        }
    }

    /// Puts to sleep each island whose bodies are all drowsy, freezes the other drowsy bodies that
    /// may be, and adds them all to `fallen`.
    pub fn fall_asleep<D: Dim>(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        contacts: &mut Contacts<D>,
        joints: &Joints<D>,
        (lod, params): (&Lod<D>, &StepParams),
        fallen: &mut Vec<u32>,
    ) {
        self.sets.resize(geometry.len());
        geometry.awake.iter().for_each(|body| self.sets.separate(body as u32));
        self.link(geometry, motion, contacts, lod);
        self.link_joints(geometry, motion, joints);

        self.restless.clear();
        for body in geometry.awake.iter() {
            if motion.sleep_time[body] < SLEEP_SECONDS {
                let root = self.sets.root(body as u32);
                self.restless.set(root as usize, true);
            }
        }

        self.next.resize(geometry.len(), u32::MAX);
        let first = fallen.len();
        self.falling.clear();
        self.freezer.prepare(geometry, motion, contacts, lod);
        for body in geometry.awake.iter() {
            // A root has the lowest index of its island, so it has started the ring by now.
            let root = self.sets.root(body as u32) as usize;
            let island_rests = !self.restless.contains(root);
            if island_rests && params.sleep {
                self.next[body] = if root == body { body as u32 } else { self.next[root] };
                self.next[root] = body as u32;
            } else if self.freezer.takes(body, island_rests, motion, joints, lod) {
                self.next[body] = body as u32;
            } else {
                continue;
            }
            fallen.push(body as u32);
            self.falling.set(body, true);
        }
        for &body in &fallen[first..] {
            geometry.set_awake(body as usize, false);
            motion.stop(body as usize);
        }
        self.freezer.finish(geometry, motion);
        if fallen.len() > first {
            let falls = |body: u32| self.falling.contains(body as usize);
            // A kinematic body stays awake, so what it found goes to the sleeper.
            contacts.put_to_sleep(|owner, other| {
                match geometry.flags[owner as usize].has(Flags::DYNAMIC) {
                    true => falls(owner).then_some(owner),
                    false => falls(other).then_some(other),
                }
            });
        }
    }

    /// Joins the bodies of each contact. One that is being carried along, or has yet to come out of
    /// another, is kept awake.
    fn link<D: Dim>(
        &mut self,
        geometry: &Geometry<D>,
        motion: &mut Motion<D>,
        contacts: &Contacts<D>,
        lod: &Lod<D>,
    ) {
        let is_sunk = |[a, b]: [u32; 2], gap: f32, softness: f32| {
            let inner = |body: u32| geometry.materials[body as usize].inner_radius;
            gap < -SUNK * min(inner(a), inner(b))
                && softness == 0.0
                && !lod.is_capped(a)
                && !lod.is_capped(b)
        };
        for (a, b, contact) in contacts.round.lists().iter().flat_map(|list| list.iter()) {
            if is_sunk([a, b], contact.gap, contact.softness) {
                motion.sleep_time[a as usize] = 0.0;
            }
            if !geometry.frozen.contains(b as usize) {
                self.sets.join(a, b);
            }
        }
        let manifolds = contacts.general.lists().iter().flat_map(|list| &list.data);
        for manifold in manifolds.filter(|manifold| manifold.is_solid()) {
            let [mut a, mut b] = manifold.bodies;
            if geometry.frozen.contains(a as usize) {
                (a, b) = (b, a);
            }
            let dynamic = geometry.flags[b as usize].has(Flags::DYNAMIC);
            if dynamic && !geometry.frozen.contains(b as usize) {
                self.sets.join(a, b);
            }
            let sliding = manifold.surface_velocity.get::<D::Vector>() != D::Vector::ZERO;
            let sunk = dynamic && is_sunk([a, b], manifold.deepest(), manifold.softness);
            if sliding || sunk || !dynamic && motion.is_moving(b as usize) {
                motion.sleep_time[a as usize] = 0.0;
            }
        }
    }

    /// Joins the bodies of each joint. One that is being driven or carried along is kept awake.
    fn link_joints<D: Dim>(
        &mut self,
        geometry: &Geometry<D>,
        motion: &mut Motion<D>,
        joints: &Joints<D>,
    ) {
        for joint in &joints.sims {
            let [a, b] = joint.bodies;
            for (body, other) in
                [(a, b), (b, a)].into_iter().filter(|(body, _)| geometry.is_awake_dynamic(*body))
            {
                let carried = !geometry.is_awake_dynamic(other) && motion.is_moving(other as usize);
                if geometry.is_awake_dynamic(other) {
                    self.sets.join(body, other);
                }
                if carried || joint.broken || joint.is_running() {
                    motion.sleep_time[body as usize] = 0.0;
                }
            }
        }
    }
}

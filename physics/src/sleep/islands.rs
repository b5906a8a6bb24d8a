//! Sleep, by island.
//!
//! Awake bodies keep no island: a crowd in motion would pay for links that it never uses. Only
//! once some body has been still for long enough are the contacts walked, now and then, to see
//! whether all that it touches has been too. A sleeping island is a ring of indices.

use super::timers::SLEEP_SECONDS;
use crate::bodies::{BitSet, BrokenInvariant, Flags, Geometry, Motion, ensure};
use crate::contacts::Contacts;
use crate::math::{Coordinates, mix};
use crate::shapes::Dim;
use crate::solver::Joints;

#[derive(Clone, Debug, Default)]
pub struct Islands {
    /// By sleeping body: the next one of its island.
    pub next: Vec<u32>,
    /// The bodies that have woken and have yet to finish a pass.
    pub woken: Vec<u32>,
    /// By awake body, while islands are sought: a union-find forest.
    parents: Vec<u32>,
    /// The roots of the islands that must stay awake.
    restless: BitSet,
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

    /// Puts to sleep each island whose bodies are all drowsy, and adds them to `fallen`.
    pub fn fall_asleep<D: Dim>(
        &mut self,
        geometry: &mut Geometry<D>,
        motion: &mut Motion<D>,
        contacts: &mut Contacts<D>,
        joints: &Joints<D>,
        fallen: &mut Vec<u32>,
    ) {
        self.parents.resize(geometry.len(), 0);
        geometry.awake.iter().for_each(|body| self.parents[body] = body as u32);
        self.link(geometry, motion, contacts);
        self.link_joints(geometry, motion, joints);

        self.restless.clear();
        for body in geometry.awake.iter() {
            if motion.sleep_time[body] < SLEEP_SECONDS {
                let root = self.root(body as u32);
                self.restless.set(root as usize, true);
            }
        }

        self.next.resize(geometry.len(), u32::MAX);
        let first = fallen.len();
        for body in geometry.awake.iter() {
            // A root has the lowest index of its island, so it has started the ring by now.
            let root = self.root(body as u32) as usize;
            if !self.restless.contains(root) {
                self.next[body] = if root == body { body as u32 } else { self.next[root] };
                self.next[root] = body as u32;
                fallen.push(body as u32);
            }
        }
        for &body in &fallen[first..] {
            geometry.set_awake(body as usize, false);
            motion.stop(body as usize);
        }
        if fallen.len() > first {
            contacts.put_to_sleep(|body| geometry.is_asleep(body as usize));
        }
    }

    /// Joins the bodies of each contact. One that is being carried along is kept awake.
    fn link<D: Dim>(
        &mut self,
        geometry: &Geometry<D>,
        motion: &mut Motion<D>,
        contacts: &Contacts<D>,
    ) {
        for (a, b, _) in contacts.round.lists().iter().flat_map(|list| list.iter()) {
            self.join(a, b);
        }
        let manifolds = contacts.general.lists().iter().flat_map(|list| &list.data);
        for manifold in manifolds.filter(|manifold| manifold.is_solid()) {
            let [a, b] = manifold.bodies;
            let dynamic = geometry.flags[b as usize].has(Flags::DYNAMIC);
            if dynamic {
                self.join(a, b);
            }
            let sliding = manifold.surface_velocity.get::<D::Vector>() != D::Vector::ZERO;
            if sliding || !dynamic && motion.is_moving(b as usize) {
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
                    self.join(body, other);
                }
                if carried || joint.broken || joint.is_running() {
                    motion.sleep_time[body as usize] = 0.0;
                }
            }
        }
    }

    #[inline]
    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// The root of a body's tree, halving the path on the way (Tarjan and van Leeuwen, 1984).
    #[inline]
    fn root(&mut self, mut body: u32) -> u32 {
        while self.parents[body as usize] != body {
            let grandparent = self.parents[self.parents[body as usize] as usize];
            self.parents[body as usize] = grandparent;
            body = grandparent;
        }
        body
    }
}

//! Sleep, by island.
//!
//! Awake bodies keep no island: a crowd in motion would pay for links that it never uses. Only
//! once some body has been still for long enough are the contacts walked, now and then, to see
//! whether all that it touches has been too. A sleeping island is a ring of indices.

use scree_scheduler::Pool;

use super::Joints;
use crate::bodies::{BitSet, CHUNK, Flags, Geometry, Motion, ones};
use crate::contacts::{Contacts, Scene};
use crate::math::{Aabb, Coordinates, mix, with_lanes};
use crate::shapes::Dim;

/// A body is still while no point of it moves faster than this, in metres a second.
pub const SLEEP_SPEED: f32 = 0.05;
/// An island sleeps once all of its bodies have been still for this long.
pub const SLEEP_SECONDS: f32 = 0.5;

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
    /// By chunk of awake bodies: the sleepers that they disturb.
    disturbed: Vec<Vec<u32>>,
}

impl Islands {
    /// A digest of who sleeps with whom.
    pub fn digest(&self) -> u64 {
        let links = (0..).zip(&self.next).filter(|(_, next)| **next != u32::MAX);
        links.fold(0, |hash, (body, &next): (u64, _)| mix(hash, body << 32 | u64::from(next)))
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
            motion.rest[body] = 0.0;
            motion.undriven.set(body, true);
            if geometry.flags[body].has(Flags::DYNAMIC) {
                geometry.set_awake(body, true);
            }
            body = std::mem::replace(next, u32::MAX) as usize;
        }
    }

    /// The sleepers that an awake body touches or is about to, in no order and with repeats.
    pub fn disturbed<D: Dim>(
        &mut self,
        scene: &Scene<D>,
        motion: &Motion<D>,
        pool: Pool,
        found: &mut Vec<u32>,
    ) {
        let Scene { geometry, map, tuning, .. } = *scene;
        if !map.has_sleepers() || geometry.awake_count == 0 {
            return;
        }
        self.disturbed.resize_with(geometry.len().div_ceil(CHUNK), Vec::new);
        let chunks = geometry.awake.chunks().zip(&mut self.disturbed).enumerate();
        geometry.crew(pool).for_each(chunks, |(chunk, (awake, disturbed))| {
            with_lanes!(tuning.isa, |lanes| {
                for body in ones(awake).map(|at| chunk * CHUNK + at) {
                    if !geometry.flags[body].has(Flags::DYNAMIC) && !motion.is_moving(body) {
                        continue;
                    }
                    let radius = geometry.radius(body);
                    let path = Aabb::of_ball(geometry.centre(body), radius + tuning.margin(radius))
                        .swept(motion.free_travel(body, tuning.seconds));
                    map.sleepers(lanes, &path, |sleeper| {
                        if scene.disturbs(motion, body, sleeper as usize) {
                            disturbed.push(sleeper);
                        }
                    });
                }
            });
        });
        self.disturbed.iter_mut().for_each(|disturbed| found.append(disturbed));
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
            if motion.rest[body] < SLEEP_SECONDS {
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
        let patches = contacts.general.lists().iter().flat_map(|list| &list.data);
        for patch in patches.filter(|patch| patch.is_solid()) {
            let [a, b] = patch.bodies;
            let dynamic = geometry.flags[b as usize].has(Flags::DYNAMIC);
            if dynamic {
                self.join(a, b);
            }
            let sliding = patch.slide.get::<D::Vector>() != D::Vector::ZERO;
            if sliding || !dynamic && motion.is_moving(b as usize) {
                motion.rest[a as usize] = 0.0;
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
        for link in &joints.links {
            let [a, b] = link.bodies;
            for (body, other) in
                [(a, b), (b, a)].into_iter().filter(|(body, _)| geometry.is_mover(*body))
            {
                let carried = !geometry.is_mover(other) && motion.is_moving(other as usize);
                if geometry.is_mover(other) {
                    self.join(body, other);
                }
                if carried || link.broken || link.is_running() {
                    motion.rest[body as usize] = 0.0;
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

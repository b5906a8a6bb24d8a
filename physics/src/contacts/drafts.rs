//! Contacts between any two shapes, one pair at a time.

use super::approach::Approach;
use super::one_way::Way;
use super::scene::Material;
use super::{Lists, Memories, Patch, Scene, Touch, seams};
use crate::bodies::{Flags, Motion};
use crate::math::{Coordinates, Lanes, Quad, max, min, mix};
use crate::shapes::{Dim, Manifold};

/// A body further into something static than this share of its inner radius is swept, however
/// slowly it moves, so that no load can press it through.
pub const PRESSED_DEPTH: f32 = 0.25;
/// A point takes over the impulse of an old one within this share of the smaller body's radius.
const SAME_POINT: f32 = 0.2;
/// The cosine of the largest turn of the normal that leaves the old impulses of use.
const SAME_NORMAL: f32 = 0.9;

/// A manifold that may yet be dropped.
#[derive(Clone, Debug)]
pub struct Draft<D: Dim> {
    /// The body that found the pair, and the other.
    pair: [u32; 2],
    /// The same two, in the order of the manifold.
    bodies: [usize; 2],
    key: u32,
    /// Which part of the first body this is.
    pub part: usize,
    /// Whether that part is a ball or a capsule.
    pub rounded: bool,
    pub margin: f32,
    pub manifold: Manifold<D>,
    /// How far the first body moves across the normal before it gets to the manifold.
    aside: D::Vector,
    material: Material<D>,
    way: Way,
}

/// The manifolds of one pair, or of one body with all static bodies.
#[derive(Clone, Debug, Default)]
pub struct Drafts<D: Dim>(Vec<Draft<D>>);

impl<D: Dim> Drafts<D> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the manifolds of a pair.
    pub fn add(&mut self, scene: &Scene<D>, motion: &Motion<D>, owner: u32, other: u32) {
        let (geometry, seconds) = (scene.geometry, scene.tuning.seconds);
        let mut bodies = [owner as usize, other as usize];
        // The same order whichever found the pair, so that the manifold does not flip.
        let order = |body: usize| (!geometry.flags[body].has(Flags::DYNAMIC), body);
        if order(bodies[1]) < order(bodies[0]) {
            bodies.swap(0, 1);
        }
        let [a, b] = bodies;
        let plain = geometry.flags[b].has(Flags::DYNAMIC)
            && !(geometry.flags[a] | geometry.flags[b]).has(Flags::BULLET);
        let approach = Approach::<D> {
            travels: bodies.map(|body| match plain || geometry.flags[body].has(Flags::STATIC) {
                true => motion.velocity(body) * seconds,
                false => motion.free_travel(body, seconds),
            }),
            margin: scene.margin(a, b),
            swing: scene.swing(motion, a) + scene.swing(motion, b),
            look_ahead: plain.then(|| geometry.radius(a) + geometry.radius(b)),
        };

        let travel = approach.travels[0] - approach.travels[1];
        scene.part_pairs(bodies, &geometry.origin(a), approach.widest_gap(), |first, second| {
            let parts = (first.index as u64) << 32 | second.index as u64;
            approach.manifolds(first.placed, second.placed, |key, manifold, aside| {
                let (normal, point) = (manifold.normal, manifold.points[0].position);
                let Some(material) = scene.material(&first, &second, normal, point) else { return };
                self.0.push(Draft {
                    pair: [owner, other],
                    bodies,
                    key: if parts == 0 { key } else { mix(parts, key.into()) as u32 },
                    part: first.index,
                    rounded: first.rolling_radius().is_some(),
                    margin: approach.margin,
                    manifold: *manifold,
                    aside,
                    material,
                    way: Way::of(geometry, [&first, &second], normal, travel),
                });
            });
        });
    }

    /// Turns the drafts into contacts, with the impulses that they had in the last pass.
    #[inline(always)]
    pub(super) fn finish<L: Lanes>(
        &mut self,
        _: L,
        scene: &Scene<D>,
        memory: &Memories,
        lists: &mut Lists,
        pressed: &mut Vec<u32>,
    ) {
        let geometry = scene.geometry;
        let mut at = 0;
        while let Some(draft) = self.0.get(at) {
            let mut way = draft.way;
            if way != Way::Both {
                let before = draft.before::<L>(scene, memory);
                way = way.after(before, draft.manifold.deepest(), draft.margin);
            }
            if way <= Way::Landing {
                at += 1;
            } else {
                let passing = Patch::passing(draft.bodies.map(|body| body as u32), way);
                lists.general.push(draft.pair[0], draft.pair[1], draft.key, passing);
                self.0.remove(at);
            }
        }
        if self.0.len() > 1 && !geometry.flags[self.0[0].bodies[1]].has(Flags::DYNAMIC) {
            seams::remove_buried(&mut self.0);
        }

        for draft in &self.0 {
            let ([owner, other], [a, b]) =
                (draft.pair, draft.bodies.map(|body| geometry.flags[body]));
            if b.has(Flags::STATIC)
                && draft.manifold.deepest()
                    < -PRESSED_DEPTH * geometry.profiles[owner as usize].inner_radius
            {
                pressed.push(owner);
            }
            if a.has(Flags::ROUND) && b.has(Flags::STATIC) && b.has(Flags::PLAIN) {
                let before = memory.grounded.find::<L>(owner, other, |key| key == draft.key);
                let before = before.filter(|_| !(a | b).has(Flags::FRESH));
                lists.grounded.push(owner, other, draft.key, draft.touch(before));
            } else {
                let patch = draft.patch(scene, draft.before::<L>(scene, memory));
                lists.general.push(owner, other, draft.key, patch);
            }
        }
        self.0.clear();
    }
}

impl<D: Dim> Draft<D> {
    /// This contact as the last pass left it.
    #[inline(always)]
    fn before<'a, L: Lanes>(&self, scene: &Scene<D>, memory: &Memories<'a>) -> Option<&'a Patch> {
        let ([owner, other], [a, b]) = (self.pair, self.bodies);
        if (scene.geometry.flags[a] | scene.geometry.flags[b]).has(Flags::FRESH) {
            return None;
        }
        match memory.general.find::<L>(owner, other, |key| key == self.key) {
            None => memory.general.find::<L>(other, owner, |key| key == self.key),
            found => found,
        }
    }

    fn touch(&self, before: Option<&Touch>) -> Touch {
        Touch {
            normal: Quad::new(self.manifold.normal, self.manifold.deepest()),
            impulse: before.map_or(Quad::ZERO, |touch| touch.impulse),
            material: Quad([self.material.friction, self.material.restitution, 0.0, 0.0]),
        }
    }

    #[inline]
    fn patch(&self, scene: &Scene<D>, before: Option<&Patch>) -> Patch {
        let (geometry, [a, b], normal) = (scene.geometry, self.bodies, self.manifold.normal);
        let softness = |body: usize| geometry.skins[body].0[2];
        let both_dynamic = geometry.flags[b].has(Flags::DYNAMIC);
        let softness = if both_dynamic { max(softness(a), softness(b)) } else { 0.0 };
        let mut patch = Patch {
            bodies: [a as u32, b as u32],
            len: self.manifold.len as u32,
            normal: Quad::new(normal, self.material.friction),
            slide: Quad::new(self.material.slide, self.material.restitution),
            material: Quad([self.material.rolling, softness, 0.0, 0.0]),
            apart: Quad::new(geometry.centre(b) - geometry.centre(a), 0.0),
            rotations: [a, b].map(|body| Quad(D::rotation_numbers(geometry.rotations[body]))),
            ..Patch::NONE
        };
        for (slot, point) in patch.points.iter_mut().zip(self.manifold.points()) {
            let arm = point.position - geometry.centre(a) - self.aside - normal * point.separation;
            *slot = Quad::new(arm, point.separation);
        }
        if let Some(before) =
            before.filter(|old| old.normal.get::<D::Vector>().dot(normal) > SAME_NORMAL)
        {
            let radius = if both_dynamic {
                min(geometry.radius(a), geometry.radius(b))
            } else {
                geometry.radius(a)
            };
            inherit::<D>(&mut patch, before, SAME_POINT * radius);
        }
        patch
    }
}

/// Gives each point the impulse of the nearest old point within `distance`, each of those once.
#[inline]
fn inherit<D: Dim>(patch: &mut Patch, before: &Patch, distance: f32) {
    (patch.friction_impulse, patch.rolling_impulse) =
        (before.friction_impulse, before.rolling_impulse);
    let mut impulses = before.normal_impulses.0;
    for point in 0..patch.len as usize {
        let arm = patch.points[point].get::<D::Vector>();
        let (mut nearest, mut least) = (None, distance * distance);
        for (old, old_arm) in before.points().iter().enumerate() {
            let squared = (old_arm.get::<D::Vector>() - arm).length_squared();
            if squared < least {
                (nearest, least) = (Some(old), squared);
            }
        }
        if let Some(old) = nearest {
            patch.normal_impulses.0[point] = std::mem::take(&mut impulses[old]);
        }
    }
}

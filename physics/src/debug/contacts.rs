//! The contacts that the last pass left, those of sleepers included.

use hecs::Entity;

use crate::bodies::Geometry;
use crate::contacts::Contacts;
use crate::shapes::Dim;

/// One point at which a body touches another, or nearly does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugContact<D: Dim> {
    /// What it touches.
    pub other: Entity,
    /// In the world.
    pub point: D::Vector,
    /// The unit vector out of the other body, into this one.
    pub normal: D::Vector,
    /// The distance between the skins at the start of the pass; negative if they overlapped.
    pub gap: f32,
    /// The point's share of the impulse that pushed the two apart in their last pass.
    pub impulse: f32,
}

pub struct TouchPoint<D: Dim> {
    bodies: [u32; 2],
    /// On the skin of the first body.
    pub position: D::Vector,
    /// From the first body to the second.
    pub normal: D::Vector,
    gap: f32,
    impulse: f32,
}

#[derive(Clone, Copy)]
pub struct ContactPoints<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub contacts: &'a Contacts<D>,
    /// The widest gap that counts, for a contact that does not push.
    pub near: f32,
}

impl<D: Dim> ContactPoints<'_, D> {
    pub fn visit(self, mut visit: impl FnMut(TouchPoint<D>)) {
        let Self { geometry, contacts, near } = self;
        for cache in [&contacts.round, &contacts.sphere_static] {
            let awake = cache.lists().iter().flat_map(|list| list.iter());
            let awake = awake.filter(|&(owner, ..)| !geometry.is_asleep(owner as usize));
            for (owner, other, touch) in awake.chain(cache.sleeping()) {
                let (bodies, gap, impulse) = ([owner, other], touch.gap, touch.total_impulse);
                if both_exist(geometry, bodies) && (gap < near || impulse > 0.0) {
                    let (owner, normal) = (owner as usize, touch.normal.get::<D::Vector>());
                    let position = geometry.centre(owner) + normal * geometry.radius(owner);
                    visit(TouchPoint { bodies, position, normal, gap, impulse });
                }
            }
        }
        let awake = contacts.general.lists().iter().flat_map(|list| list.iter());
        let awake = awake.filter(|&(owner, ..)| !geometry.is_asleep(owner as usize));
        for (.., manifold) in awake.chain(contacts.general.sleeping()) {
            let (bodies, points, total) =
                (manifold.bodies, manifold.points(), manifold.total_impulse);
            if !both_exist(geometry, bodies) {
                continue;
            }
            // Each point keeps only its impulse of the last sub-step.
            let weights = &manifold.normal_impulses[..points.len()];
            let sum: f32 = weights.iter().sum();
            for (point, weight) in points.iter().zip(weights) {
                if point.gap < near || total > 0.0 {
                    let share = if sum > 0.0 { weight / sum } else { 1.0 / points.len() as f32 };
                    visit(TouchPoint {
                        bodies,
                        position: geometry.centre(bodies[0] as usize) + point.arm.get(),
                        normal: manifold.normal.get(),
                        gap: point.gap,
                        impulse: total * share,
                    });
                }
            }
        }
    }

    pub fn of(self, body: usize) -> Vec<DebugContact<D>> {
        let mut found = Vec::new();
        self.visit(|TouchPoint { bodies, position, normal, gap, impulse }| {
            let (other, normal) = match bodies.map(|it| it as usize) {
                [first, other] if first == body => (other, -normal),
                [other, second] if second == body => (other, normal),
                _ => return,
            };
            let other = self.geometry.entities[other];
            found.push(DebugContact { other, point: position, normal, gap, impulse });
        });
        found
    }
}

/// A body may have left since the pass that the contacts are from.
pub fn both_exist<D: Dim>(geometry: &Geometry<D>, bodies: [u32; 2]) -> bool {
    let exists =
        |body: u32| geometry.flags.get(body as usize).is_some_and(|flags| !flags.is_vacant());
    bodies.into_iter().all(exists)
}

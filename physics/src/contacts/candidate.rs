//! A manifold on its way to becoming a contact.

use super::material::ContactMaterial;
use super::previous::Previous;
use super::{CollisionContext, ContactManifold, ContactPoint, SphereContact, Way};
use crate::bodies::Flags;
use crate::math::{Coordinates, Lanes, Quad, Xyz, min};
use crate::shapes::{Dim, Manifold};

/// A point takes over the impulse of an old one within this share of the smaller body's radius.
const SAME_POINT: f32 = 0.2;
/// The cosine of the largest turn of the normal that leaves the old impulses of use.
const SAME_NORMAL: f32 = 0.9;

/// A manifold that may yet be dropped.
#[derive(Clone, Debug)]
pub struct Candidate<D: Dim> {
    /// The body that found the pair, and the other.
    pub pair: [u32; 2],
    /// The same two, in the order of the manifold.
    pub bodies: [usize; 2],
    pub key: u32,
    /// Which part of the first body this is.
    pub part: usize,
    /// Whether that part is a ball or a capsule.
    pub rounded: bool,
    pub margin: f32,
    pub manifold: Manifold<D>,
    /// How far the first body moves across the normal before it gets to the manifold.
    pub aside: D::Vector,
    pub material: ContactMaterial<D>,
    pub way: Way,
}

impl<D: Dim> Candidate<D> {
    /// This contact as the last pass left it.
    #[inline(always)]
    pub fn before<'a, L: Lanes>(
        &self,
        context: &CollisionContext<D>,
        previous: &Previous<'a>,
    ) -> Option<&'a ContactManifold> {
        let [a, b] = self.bodies;
        if (context.geometry.flags[a] | context.geometry.flags[b]).has(Flags::FRESH) {
            return None;
        }
        previous.general.find_pair::<L>(self.pair, self.key)
    }

    pub fn sphere_contact(&self, before: Option<&SphereContact>) -> SphereContact {
        SphereContact {
            normal: Xyz::new(self.manifold.normal),
            gap: self.manifold.deepest(),
            impulse: before.map(|contact| contact.impulse).unwrap_or_default(),
            friction: self.material.friction,
            restitution: self.material.restitution,
            ..SphereContact::NONE
        }
    }

    #[inline]
    pub fn contact(
        &self,
        context: &CollisionContext<D>,
        before: Option<&ContactManifold>,
    ) -> ContactManifold {
        let (geometry, [a, b], normal) = (context.geometry, self.bodies, self.manifold.normal);
        let both_dynamic = geometry.flags[b].has(Flags::DYNAMIC);
        let mut manifold = ContactManifold {
            bodies: [a as u32, b as u32],
            len: self.manifold.len as u32,
            normal: Xyz::new(normal),
            friction: self.material.friction,
            surface_velocity: Xyz::new(self.material.surface_velocity),
            restitution: self.material.restitution,
            rolling_resistance: self.material.rolling_resistance,
            softness: if both_dynamic { self.material.softness } else { 0.0 },
            offset: Xyz::new(geometry.centre(b) - geometry.centre(a)),
            rotations: [a, b].map(|body| Quad(D::rotation_numbers(geometry.rotations[body]))),
            ..ContactManifold::NONE
        };
        for (slot, point) in manifold.points.iter_mut().zip(self.manifold.points()) {
            let arm = point.position - geometry.centre(a) - self.aside - normal * point.separation;
            *slot = ContactPoint { arm: Xyz::new(arm), gap: point.separation };
        }
        if let Some(before) =
            before.filter(|old| old.normal.get::<D::Vector>().dot(normal) > SAME_NORMAL)
        {
            let radius = if both_dynamic {
                min(geometry.radius(a), geometry.radius(b))
            } else {
                geometry.radius(a)
            };
            inherit::<D>(&mut manifold, before, SAME_POINT * radius);
        }
        manifold
    }
}

/// Gives each point the impulse of the nearest old point within `distance`, each of those once.
#[inline]
fn inherit<D: Dim>(manifold: &mut ContactManifold, before: &ContactManifold, distance: f32) {
    (manifold.friction_impulse, manifold.rolling_impulse) =
        (before.friction_impulse, before.rolling_impulse);
    manifold.twist_impulse = before.twist_impulse;
    let mut impulses = before.normal_impulses;
    for point in 0..manifold.len as usize {
        let arm = manifold.points[point].arm.get::<D::Vector>();
        let (mut nearest, mut least) = (None, distance * distance);
        for (old, old_point) in before.points().iter().enumerate() {
            let squared = (old_point.arm.get::<D::Vector>() - arm).length_squared();
            if squared < least {
                (nearest, least) = (Some(old), squared);
            }
        }
        if let Some(old) = nearest {
            manifold.normal_impulses[point] = std::mem::take(&mut impulses[old]);
        }
    }
}

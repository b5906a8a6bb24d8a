//! A manifold on its way to becoming a contact.

use super::material::ContactMaterial;
use super::previous::Previous;
use super::speculative::Impact;
use super::{CollisionContext, ContactManifold, ContactPoint, SphereContact, Way};
use crate::bodies::Flags;
use crate::math::{Lanes, Quad, Xyz};
use crate::shapes::Dim;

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
    /// The radius that the part rolls on here: of a ball, a capsule, or the side of a cylinder or cone.
    pub rolling_radius: Option<f32>,
    /// Which part of the second body this is, if that is a mesh.
    pub mesh_part: Option<u32>,
    pub margin: f32,
    pub impact: Impact<D>,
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
        cursor: &mut usize,
    ) -> Option<&'a ContactManifold> {
        let [a, b] = self.bodies;
        if (context.geometry.flags[a] | context.geometry.flags[b]).has(Flags::FRESH) {
            return None;
        }
        previous.general.find_next::<L>(self.pair, self.key, cursor)
    }

    pub fn sphere_contact(&self, before: Option<&SphereContact>) -> SphereContact {
        SphereContact {
            normal: Xyz::new(self.impact.manifold.normal),
            gap: self.impact.manifold.deepest(),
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
        let (geometry, [a, b], normal) =
            (context.geometry, self.bodies, self.impact.manifold.normal);
        let both_dynamic = geometry.flags[b].has(Flags::DYNAMIC);
        let mut manifold = ContactManifold {
            bodies: [a as u32, b as u32],
            len: self.impact.manifold.len as u32,
            normal: Xyz::new(normal),
            friction: self.material.friction,
            surface_velocity: Xyz::new(self.material.surface_velocity),
            restitution: self.material.restitution,
            rolling_resistance: self.material.rolling_resistance,
            softness: if both_dynamic { self.material.softness } else { 0.0 },
            // A manifold of another time cannot be moved along from this one.
            drift: if self.impact.is_present { 0.0 } else { ContactManifold::STALE },
            rotations: [a, b].map(|body| Quad(D::rotation_numbers(geometry.rotations[body]))),
            ..ContactManifold::NONE
        };
        let Impact { closed, centres, .. } = self.impact;
        let (mut nearest, mut closed_at_nearest) = (f32::MAX, 0.0);
        for (slot, point, closed) in
            itertools::izip!(&mut manifold.points, self.impact.manifold.points(), closed)
        {
            let arm = point.position - centres[0] - normal * (point.separation - closed);
            *slot = ContactPoint { arm: Xyz::new(arm), gap: point.separation };
            if point.separation < nearest {
                (nearest, closed_at_nearest) = (point.separation, closed);
            }
        }
        manifold.offset.set(centres[1] - centres[0] + normal * closed_at_nearest);
        if let Some(before) = before {
            manifold.inherit(before, geometry);
        }
        manifold
    }
}

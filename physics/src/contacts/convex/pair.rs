//! Eight pairs in lanes.

use super::queue::{Eight, Pending};
use crate::bodies::{Flags, Geometry, Motion};
use crate::contacts::material::Mixed;
use crate::contacts::{CollisionContext, ContactManifold};
use crate::math::{F32x8, LANES, Lanes, Quad, Turns, Wide, WideCoordinates};
use crate::shapes::Dim;

/// One body of each pair, at the start of the pass.
pub struct Side<D: Dim, L: Lanes> {
    pub bodies: [u32; LANES],
    pub radius: L,
    pub inner_radius: L,
    pub rotation: Turns<L>,
    pub velocity: D::WideVector<L>,
    pub spin: D::WideAngular<L>,
}

/// Eight pairs. A lane with no pair repeats the first.
pub struct Batch<'a, D: Dim, L: Lanes> {
    /// A bit for each lane that has a pair.
    pub lanes: u32,
    pub places: [u8; LANES],
    pub before: [&'a ContactManifold; LANES],
    pub sides: [Side<D, L>; 2],
    /// From the first centre of mass to the second.
    pub apart: D::WideVector<L>,
    /// [`CollisionContext::margin`].
    pub margin: L,
    pub both_dynamic: L::Mask,
    pub material: Mixed<L>,
}

impl<'a, D: Dim, L: Lanes> Batch<'a, D, L> {
    #[inline(always)]
    pub fn gather(
        eight: Eight,
        pending: &Pending<'a>,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
    ) -> Self {
        let (mut bodies, mut before) = ([[0; LANES]; 2], [&ContactManifold::NONE; LANES]);
        for (lane, before) in before.iter_mut().enumerate() {
            let place = eight.place(lane);
            ([bodies[0][lane], bodies[1][lane]], *before) =
                (pending.bodies[place], pending.before[place]);
        }
        Self::new(eight, bodies, before, context, motion)
    }

    #[inline(always)]
    pub fn new(
        Eight { places, lanes }: Eight,
        bodies: [[u32; LANES]; 2],
        before: [&'a ContactManifold; LANES],
        context: &CollisionContext<D>,
        motion: &Motion<D>,
    ) -> Self {
        let CollisionContext { geometry, params, .. } = *context;
        let (a, centre_a, material_a, _) = Side::gather(bodies[0], context, motion);
        let (b, centre_b, material_b, inv_mass) = Side::gather(bodies[1], context, motion);
        let (zero, both_dynamic) = (L::splat(0.0), L::splat(0.0).lt(inv_mass));
        let mut counted = b.radius;
        if L::bits(inv_mass.le(zero)) != 0 {
            let is_static = bodies[1].map(|body| geometry.flags[body as usize].has(Flags::STATIC));
            let is_static = zero.lt(L::load(F32x8(is_static.map(f32::from))));
            counted = L::select(is_static, a.radius, b.radius);
        }
        let mut material = Mixed::of(material_a, material_b);
        material.softness = L::select(both_dynamic, material.softness, zero);
        Self {
            lanes,
            places,
            before,
            margin: params.wide_margin(a.radius) + params.wide_margin(counted),
            sides: [a, b],
            apart: centre_b - centre_a,
            both_dynamic,
            material,
        }
    }

    /// What every contact takes from the bodies, lane by lane.
    #[inline(always)]
    pub fn stamp(&self, offset: D::WideVector<L>, drift: L) -> Stamps {
        let Mixed { friction, restitution, softness } = self.material;
        Stamps {
            offsets: L::to_quads(offset.pack(drift)),
            rotations: [
                L::to_quads(self.sides[0].rotation.0),
                L::to_quads(self.sides[1].rotation.0),
            ],
            materials: [friction.store(), restitution.store(), softness.store()],
        }
    }
}

impl<D: Dim, L: Lanes> Side<D, L> {
    /// With its centre of mass, its material and its inverse mass.
    #[inline(always)]
    fn gather(
        bodies: [u32; LANES],
        context: &CollisionContext<D>,
        motion: &Motion<D>,
    ) -> (Self, D::WideVector<L>, [L; 4], L) {
        let Geometry { bounding_spheres: spheres, materials, rotations, .. } = context.geometry;
        // With one length for all, one check of an index serves.
        let (len, spheres) = (spheres.len(), &spheres[..]);
        let (linear, angular) = (&motion.linear[..len], &motion.angular[..len]);
        let (materials, rotations) = (&materials[..len], &rotations[..len]);
        let (centre, radius) = D::WideVector::<L>::fetch(spheres, &bodies);
        let (velocity, inv_mass) = D::WideVector::<L>::fetch(linear, &bodies);
        let spin = D::WideAngular::<L>::fetch(angular, &bodies).0;
        let material @ [.., inner_radius] = L::gather(|lane| materials[bodies[lane] as usize]);
        let rotation =
            Wide(L::gather(|lane| Quad(D::rotation_numbers(rotations[bodies[lane] as usize]))));
        (
            Self { bodies, radius, inner_radius, rotation, velocity, spin },
            centre,
            material,
            inv_mass,
        )
    }
}

/// The poses and the materials of eight contacts.
pub struct Stamps {
    /// Each with its drift.
    offsets: [Quad; LANES],
    rotations: [[Quad; LANES]; 2],
    materials: [F32x8; 3],
}

impl Stamps {
    #[inline(always)]
    pub fn write(&self, lane: usize, manifold: &mut ContactManifold) {
        let Quad([x, y, z, drift]) = self.offsets[lane];
        (manifold.offset.0, manifold.drift) = ([x, y, z], drift);
        manifold.rotations = [self.rotations[0][lane], self.rotations[1][lane]];
        let [friction, restitution, softness] = &self.materials;
        (manifold.friction, manifold.restitution, manifold.softness) =
            (friction.0[lane], restitution.0[lane], softness.0[lane]);
    }
}

//! What the narrow phase reads, and the rules for which parts meet.

use super::material::{ContactMaterial, Mixed};
use super::{ContactEdit, ContactFilter};
use crate::bodies::{Flags, Geometry, Motion, Part, StepParams};
use crate::map::{Map, PairSearch};
use crate::math::{Coordinates, Pose, Quad, max, min};
use crate::shapes::{Dim, Placed};

/// What counts as touching, as a share of a pair's margin.
pub const SLOP_OVER_MARGIN: f32 = 0.25;

/// The gap at which a moving pair has met: over its margin, and for a thin body over its inner radius.
const TOLERANCE_OVER_MARGIN: f32 = 0.05;
const TOLERANCE_OVER_INNER_RADIUS: f32 = 0.25;

/// The world as it stands at the start of a pass.
#[derive(Clone, Copy)]
pub struct CollisionContext<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub map: &'a Map<D>,
    pub params: &'a StepParams,
    pub filter: &'a ContactFilter<D>,
}

/// One part of a body, in the world.
#[derive(Clone, Copy)]
pub struct PlacedPart<'a, D: Dim> {
    pub body: usize,
    /// Its position among the body's parts.
    pub index: usize,
    pub part: &'a Part<D>,
    pub placed: Placed<'a, D>,
}

impl<'a, D: Dim> CollisionContext<'a, D> {
    #[inline(always)]
    pub fn pair_search(&self, motion: &'a Motion<D>) -> PairSearch<'a, D> {
        PairSearch { map: self.map, geometry: self.geometry, motion, params: self.params }
    }

    /// The distance within which two bodies at rest have a contact.
    #[inline]
    pub fn margin(&self, a: usize, b: usize) -> f32 {
        let margin = |body| self.params.margin(self.geometry.radius(body));
        if self.geometry.flags[b].has(Flags::STATIC) {
            2.0 * margin(a)
        } else {
            margin(a) + margin(b)
        }
    }

    /// What the materials of two bodies with one part each give together.
    #[inline(always)]
    pub fn mixed(&self, a: usize, b: usize) -> Mixed<f32> {
        let materials = &self.geometry.materials;
        Mixed::of(Quad::of(materials[a]).0, Quad::of(materials[b]).0)
    }

    /// The gap within which two bodies count as touching.
    #[inline]
    pub fn slop(&self, a: usize, b: usize) -> f32 {
        SLOP_OVER_MARGIN * self.margin(a, b)
    }

    /// The gap at which a moving pair has met.
    #[inline]
    pub fn tolerance(&self, a: usize, b: usize) -> f32 {
        min(
            TOLERANCE_OVER_MARGIN * self.margin(a, b),
            TOLERANCE_OVER_INNER_RADIUS * self.thinner(a, b),
        )
    }

    /// The smaller inner radius of two bodies, of which only the second may have none.
    #[inline]
    pub fn thinner(&self, a: usize, b: usize) -> f32 {
        let [own, other] = [a, b].map(|body| self.geometry.materials[body].inner_radius);
        if other > 0.0 { min(own, other) } else { own }
    }

    /// Visits each pair of solid parts that may collide, with `a`'s `Transform` at `origin`.
    /// Parts of a compound that are further apart than `within` may be left out.
    #[inline]
    pub fn part_pairs(
        &self,
        [a, b]: [usize; 2],
        origin: &Pose<D>,
        within: f32,
        mut visit: impl FnMut(PlacedPart<'a, D>, PlacedPart<'a, D>),
    ) {
        let geometry = self.geometry;
        if !geometry.can_collide(a, b, self.params) {
            return;
        }
        let compound = (geometry.flags[a] | geometry.flags[b]).has(Flags::COMPOUND);
        let pieces = |body: usize, origin: Pose<D>| {
            let parts = geometry.properties[body].solid_parts();
            parts.map(move |(index, part)| PlacedPart {
                body,
                index,
                part,
                placed: part.placed(&origin),
            })
        };
        let aabb = |piece: &PlacedPart<D>| piece.placed.shape.aabb(&piece.placed.pose);
        for first in pieces(a, *origin) {
            let near = compound.then(|| aabb(&first).grown(within));
            for second in pieces(b, geometry.origin(b)) {
                let wanted = near.is_none_or(|near| {
                    self.params.collides(first.part.layer.index(), second.part.layer.index())
                        && near.meets(&aabb(&second))
                });
                if wanted {
                    visit(first, second);
                }
            }
        }
    }

    /// The material of a contact at `point`, or `None` if the game's filter drops it.
    #[inline]
    pub fn material(
        &self,
        a: &PlacedPart<D>,
        b: &PlacedPart<D>,
        normal: D::Vector,
        point: D::Vector,
    ) -> Option<ContactMaterial<D>> {
        let of = |it: &PlacedPart<D>| {
            let softness = self.geometry.materials[it.body].softness;
            [it.part.friction.sqrt(), it.part.restitution, softness, 0.0]
        };
        let Mixed { friction, restitution, softness } = Mixed::of(of(a), of(b));
        let mut material = ContactMaterial {
            friction,
            restitution,
            softness,
            rolling_resistance: 0.0,
            surface_velocity: D::Vector::ZERO,
        };
        if (self.geometry.flags[a.body] & self.geometry.flags[b.body]).has(Flags::PLAIN) {
            return Some(material);
        }
        let skin = |piece: &PlacedPart<D>| {
            D::rotate(piece.placed.pose.rotation, piece.part.surface_velocity)
        };
        material.surface_velocity = skin(b) - skin(a);
        let radius = [a, b].into_iter().filter_map(PlacedPart::rolling_radius).reduce(min);
        material.rolling_resistance =
            max(a.part.rolling_resistance, b.part.rolling_resistance) * radius.unwrap_or(0.0);

        if [a, b]
            .iter()
            .any(|piece| self.geometry.properties[piece.body].collider_def.filter_contacts)
        {
            let entities = [a, b].map(|piece| self.geometry.entities[piece.body]);
            let layers = [a.part.layer, b.part.layer];
            return self.filter.apply(ContactEdit::new(entities, layers, normal, point, material));
        }
        Some(material)
    }
}

impl<D: Dim> PlacedPart<'_, D> {
    /// The radius that the part rolls on, if it can roll.
    pub fn rolling_radius(&self) -> Option<f32> {
        self.placed.shape.rolling_radius()
    }

    /// The part's own +y, in the world.
    pub fn up(&self) -> D::Vector {
        D::rotate(self.placed.pose.rotation, D::Vector::unit(1))
    }
}

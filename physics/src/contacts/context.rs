//! What the narrow phase reads, and the rules for which parts meet.

use std::f32::consts::FRAC_1_SQRT_2;
use std::hint::select_unpredictable;

use super::material::{ContactMaterial, Mixed};
use super::{ContactEdit, ContactFilter};
use crate::bodies::{ColliderMaterial, Flags, Geometry, Motion, Part, StepParams, TouchedPart};
use crate::map::{Map, PairSearch};
use crate::math::{Coordinates, Lanes, Pose, Quad, max, min};
use crate::shapes::{Dim, Placed};

/// What counts as touching, as a share of a pair's margin.
pub const SLOP_OVER_MARGIN: f32 = 0.25;

/// The gap at which a moving pair has met: over its margin, and for a thin body over its inner radius.
const TOLERANCE_OVER_MARGIN: f32 = 0.05;
const TOLERANCE_OVER_INNER_RADIUS: f32 = 0.25;

/// A body further into something static, or a moving level, than this share of its inner radius is
/// swept, however slowly it moves, so that no load can press it through.
const PRESSED_DEPTH: f32 = 0.25;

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

    /// [`Self::tolerance`], eight at a time.
    #[inline(always)]
    pub fn wide_tolerance<L: Lanes>(margin: L, thinner: L) -> L {
        (L::splat(TOLERANCE_OVER_MARGIN) * margin)
            .min(L::splat(TOLERANCE_OVER_INNER_RADIUS) * thinner)
    }

    /// A pair in the order of its manifold, which is the same whichever body found it.
    #[inline(always)]
    pub fn in_order(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        let kinds = Flags::DYNAMIC | Flags::LENT_MASS;
        let is_second = |body: u32| self.geometry.flags[body as usize] & kinds != Flags::DYNAMIC;
        let order = |body: u32| u64::from(is_second(body)) << 32 | u64::from(body);
        select_unpredictable(order(b) < order(a), [b, a], [a, b])
    }

    /// Whether a body is so deep in something static, or in a moving level, that it must be swept.
    #[inline(always)]
    pub fn is_pressed(&self, [body, other]: [usize; 2], gap: f32) -> bool {
        self.geometry.flags[other].has(Flags::STATIC | Flags::LEVEL)
            && gap < -PRESSED_DEPTH * self.geometry.materials[body].inner_radius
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
        let (ours, theirs, their_origin) =
            (&*geometry.properties[a], &*geometry.properties[b], geometry.origin(b));
        let piece = |body, index, part: &'a Part<D>, origin: &Pose<D>| PlacedPart {
            body,
            index,
            part,
            placed: part.placed(origin),
        };
        let aabb = |piece: &PlacedPart<D>| piece.placed.shape.aabb(&piece.placed.pose);
        if !compound {
            if let ([first], [second]) = (ours.parts(), theirs.parts()) {
                visit(piece(a, 0, first, origin), piece(b, 0, second, &their_origin));
            }
            return;
        }
        let mut with_each_of_theirs = |index, part: &'a Part<D>| {
            if part.sensor {
                return;
            }
            let first = piece(a, index, part, origin);
            let near = aabb(&first).grown(within);
            theirs.parts_near(
                &their_origin,
                || near,
                |index, part| {
                    if !part.sensor
                        && self.params.collides(first.part.layer.index(), part.layer.index())
                    {
                        let second = piece(b, index, part, &their_origin);
                        if near.meets(&aabb(&second)) {
                            visit(first, second);
                        }
                    }
                },
            );
        };
        if geometry.flags[b].has(Flags::BOUNDARY) {
            ours.solid_parts().for_each(|(index, part)| with_each_of_theirs(index, part));
        } else {
            ours.parts_near(origin, || geometry.aabb(b).grown(within), with_each_of_theirs);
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
        self.element_material([a, b], || b.placed.element_near(point), normal, point)
    }

    /// The same, given what finds the element of the second part, which alone can be a mesh.
    #[inline]
    pub fn element_material(
        &self,
        [a, b]: [&PlacedPart<D>; 2],
        element: impl FnOnce() -> Option<u32>,
        normal: D::Vector,
        point: D::Vector,
    ) -> Option<ContactMaterial<D>> {
        let geometry = self.geometry;
        let mixed = |materials: &[ColliderMaterial<D>; 2]| {
            let of = |body: usize, material: &ColliderMaterial<D>| {
                [
                    material.friction.sqrt(),
                    material.restitution,
                    geometry.materials[body].softness,
                    0.0,
                ]
            };
            let Mixed { friction, restitution, softness } =
                Mixed::of(of(a.body, &materials[0]), of(b.body, &materials[1]));
            ContactMaterial {
                friction,
                restitution,
                softness,
                rolling_resistance: 0.0,
                surface_velocity: D::Vector::ZERO,
            }
        };
        if (geometry.flags[a.body] & geometry.flags[b.body]).has(Flags::PLAIN) {
            return Some(mixed(&[a.part.material(0), b.part.material(0)]));
        }
        let is_filtered =
            [a, b].iter().any(|piece| geometry.properties[piece.body].collider_def.filter_contacts);
        let element = (is_filtered || b.part.materials.is_some()).then(element).flatten();
        let parts =
            [TouchedPart::new(a.index, a.part, None), TouchedPart::new(b.index, b.part, element)];
        let materials @ [ours, theirs] = [a.part.material(0), b.part.material(parts[1].material)];
        let mut material = mixed(&materials);
        if let Some(rule) = a.part.friction_mix.max(b.part.friction_mix) {
            material.friction = rule.apply(ours.friction, theirs.friction);
        }
        if let Some(rule) = a.part.restitution_mix.max(b.part.restitution_mix) {
            material.restitution = rule.apply(ours.restitution, theirs.restitution);
        }
        material.surface_velocity = D::rotate(b.placed.pose.rotation, theirs.surface_velocity)
            - D::rotate(a.placed.pose.rotation, ours.surface_velocity);
        let radius = [a, b].into_iter().filter_map(PlacedPart::rolling_radius).reduce(min);
        material.rolling_resistance =
            max(ours.rolling_resistance, theirs.rolling_resistance) * radius.unwrap_or(0.0);
        if is_filtered {
            let entities = [a, b].map(|piece| geometry.entities[piece.body]);
            return self.filter.apply(ContactEdit::new(entities, parts, normal, point, material));
        }
        Some(material)
    }
}

impl<D: Dim> PlacedPart<'_, D> {
    /// The radius that the part rolls on, if it can roll.
    pub fn rolling_radius(&self) -> Option<f32> {
        self.placed.shape.rolling_radius()
    }

    /// Whether the part is a cylinder or cone that meets what lies along `normal` with an end.
    #[inline]
    pub fn stands_on(&self, normal: D::Vector) -> bool {
        self.placed.shape.has_rim() && self.up().dot(normal).abs() > FRAC_1_SQRT_2
    }

    /// The part's own +y, in the world.
    pub fn up(&self) -> D::Vector {
        D::rotate(self.placed.pose.rotation, D::Vector::unit(1))
    }
}

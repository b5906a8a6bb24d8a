//! The geometry that is particular to two dimensions.

mod boxes;

use std::f32::consts::PI;

use glam::Vec2;

use super::convex::boxes::BoxFace;
use super::convex::{Edge, Topology};
use super::dimension::DimGeometry;
use super::wide::{Findings, WidePairs, polygons};
use super::{Manifold, MassProperties};
use crate::math::{D2, Lanes, Rot2, outlined};

const fn side(from: u32, to: u32) -> Edge {
    Edge { ends: [from, to], wings: [from, from] }
}

impl DimGeometry for D2 {
    type Piece = [u32; 2];

    const BOX: Topology<'static> = Topology {
        corners: &[2, 0, 1, 3, 0, 1, 3, 2],
        starts: &[0, 2, 4, 6, 8],
        edges: &[side(0, 1), side(1, 3), side(3, 2), side(2, 0)],
    };
    const SEGMENT: Topology<'static> =
        Topology { corners: &[0, 1, 1, 0], starts: &[0, 2, 4], edges: &[side(0, 1)] };
    const FACET: Topology<'static> = Self::SEGMENT;
    const WIDE_SIZE_RATIO: f32 = 128.0;

    #[inline(always)]
    fn axes(rotation: Rot2) -> [Vec2; 3] {
        let x = Vec2::new(rotation.cos(), rotation.sin());
        [x, x.perp(), Vec2::ZERO]
    }

    #[inline(always)]
    fn beside(edge: Vec2, normal: Vec2) -> Vec2 {
        normal.perp() * normal.perp_dot(edge)
    }

    #[inline(always)]
    fn facet_normal([from, to, _]: [Vec2; 3]) -> Vec2 {
        (from - to).perp()
    }

    #[inline(always)]
    fn clip_boxes(face: &BoxFace<Self>, margin: f32, slop: f32) -> Manifold<Self> {
        boxes::clip(face, margin, slop)
    }

    #[inline(always)]
    fn search_eight<L: Lanes>(pairs: &WidePairs<Self, L>, lanes: u32) -> Findings<Self, L> {
        outlined!(L, polygons::collide(pairs, lanes))
    }

    fn box_mass(half_size: Vec2) -> MassProperties<Self> {
        let mass = 4.0 * half_size.x * half_size.y;
        MassProperties::centred(mass, mass * half_size.length_squared() / 3.0)
    }

    fn capsule_mass(radius: f32, half_segment: f32) -> MassProperties<Self> {
        let middle = Self::box_mass(Vec2::new(radius, half_segment));
        let caps = PI * radius * radius;
        // The centroid of a half disc is 4r / 3π from its straight side.
        let shift = half_segment * (half_segment + 8.0 * radius / (3.0 * PI));
        let moment = middle.inertia + caps * (0.5 * radius * radius + shift);
        MassProperties::centred(middle.mass + caps, moment)
    }
}

//! The geometry that is particular to three dimensions.

mod boxes;

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::convex::boxes::BoxFace;
use super::convex::{Edge, Topology};
use super::dimension::DimGeometry;
use super::wide::{Findings, WidePairs, gjk};
use super::{Manifold, MassProperties};
use crate::math::{D3, Lanes, outlined};

/// The edge of a box that runs from a vertex along the axis with this bit.
const fn box_edge(from: u32, along: u32) -> Edge {
    let wings = match along {
        1 => [from ^ 2, from ^ 4],
        2 => [from ^ 1, from ^ 4],
        _ => [from ^ 1, from ^ 2],
    };
    Edge { ends: [from, from | along], wings }
}

impl DimGeometry for D3 {
    type Piece = [u32; 3];

    #[rustfmt::skip]
    const BOX: Topology<'static> = Topology {
        corners: &[0, 4, 6, 2,  1, 3, 7, 5,  0, 1, 5, 4,  2, 6, 7, 3,  0, 2, 3, 1,  4, 5, 7, 6],
        starts: &[0, 4, 8, 12, 16, 20, 24],
        edges: &[
            box_edge(0, 1), box_edge(2, 1), box_edge(4, 1), box_edge(6, 1),
            box_edge(0, 2), box_edge(1, 2), box_edge(4, 2), box_edge(5, 2),
            box_edge(0, 4), box_edge(1, 4), box_edge(2, 4), box_edge(3, 4),
        ],
    };
    const SEGMENT: Topology<'static> =
        Topology { corners: &[], starts: &[0], edges: &[Edge { ends: [0, 1], wings: [0, 0] }] };
    const FACET: Topology<'static> = Topology {
        corners: &[0, 1, 2, 2, 1, 0],
        starts: &[0, 3, 6],
        edges: &[
            Edge { ends: [0, 1], wings: [2, 2] },
            Edge { ends: [1, 2], wings: [0, 0] },
            Edge { ends: [2, 0], wings: [1, 1] },
        ],
    };
    const WIDE_SIZE_RATIO: f32 = 16.0;

    #[inline(always)]
    fn axes(rotation: Quat) -> [Vec3; 3] {
        let matrix = Self::matrix(rotation);
        [matrix.x_axis, matrix.y_axis, matrix.z_axis]
    }

    #[inline(always)]
    fn beside(edge: Vec3, normal: Vec3) -> Vec3 {
        edge.cross(normal)
    }

    #[inline(always)]
    fn facet_normal([a, b, c]: [Vec3; 3]) -> Vec3 {
        (b - a).cross(c - a)
    }

    #[inline(always)]
    fn clip_boxes(face: &BoxFace<Self>, margin: f32, slop: f32) -> Manifold<Self> {
        boxes::clip(face, margin, slop)
    }

    #[inline(always)]
    fn search_eight<L: Lanes>(pairs: &WidePairs<Self, L>, lanes: u32) -> Findings<Self, L> {
        outlined!(L, gjk::closest(pairs, lanes))
    }

    fn box_mass(half_size: Vec3) -> MassProperties<Self> {
        let mass = 8.0 * half_size.x * half_size.y * half_size.z;
        let Vec3 { x, y, z } = half_size * half_size;
        MassProperties::centred(mass, Vec3::new(y + z, x + z, x + y) * (mass / 3.0))
    }

    fn capsule_mass(radius: f32, half_segment: f32) -> MassProperties<Self> {
        let squared = radius * radius;
        let (middle, caps) = (2.0 * PI * squared * half_segment, 4.0 / 3.0 * PI * squared * radius);
        let along = (0.5 * middle + 0.4 * caps) * squared;
        // The centroid of a half ball is 3r / 8 from its flat side.
        let shift = half_segment * (half_segment + 0.75 * radius);
        let across = (0.25 * middle + 0.4 * caps) * squared
            + middle * half_segment * half_segment / 3.0
            + caps * shift;
        MassProperties::centred(middle + caps, Vec3::new(across, along, across))
    }
}

//! Convex hulls, and in 2D convex polygons.

mod faces;
mod polygon;
mod quickhull;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use self::faces::{HullFaces, Point};
use super::convex::{Core, Edge, Plane, Topology, bounds};
use super::error::{check_points, check_scale};

use super::{Dim, MassProperties, ShapeError};
use crate::math::{Coordinates, F32x8, LANES, WideCoordinates, max, min};

/// Points within this share of the largest coordinate of a face's plane or side count as on it.
/// It is some thirty roundings, enough for points that have been through a transform.
const FLATNESS: f64 = 4e-6;

/// The smallest convex shape that holds some points.
#[derive(Clone)]
pub struct Hull<D: Dim> {
    /// The points as given, so that a saved hull is rebuilt to the same bits, and what was found
    /// round them. Scaled copies share it.
    source: Arc<HullSource<D>>,
    scale: D::Vector,
    vertices: Vec<D::Vector>,
    wide: Vec<D::WideVector<F32x8>>,
    planes: Vec<Plane<D>>,
    corners: Arc<[u32]>,
    starts: Arc<[u32]>,
    edges: Arc<[Edge]>,
    pub(super) mass: MassProperties<D>,
    pub(super) inner_radius: f32,
    /// The distance from the origin to the furthest vertex.
    pub(super) reach: f32,
}

struct HullSource<D: Dim> {
    points: Box<[D::Vector]>,
    found: HullFaces,
}

impl<D: Dim> Hull<D> {
    /// Wraps `points`, in any order. Those inside, repeated, or along a face or edge are left out.
    ///
    /// It is an error if a point is not finite, or if they enclose nothing.
    pub fn new(points: &[D::Vector]) -> Result<Self, ShapeError> {
        check_points(points, D::AXES + 1)?;
        let wide: Vec<Point> = points.iter().map(|&point| super::convex::widen(point)).collect();
        let extent = bounds::<D>(points.iter().copied());
        let largest =
            extent.low.numbers().chain(extent.high.numbers()).map(f32::abs).fold(0.0, max);
        let tolerance = FLATNESS * f64::from(largest);
        let found = match D::AXES {
            2 => polygon::hull_of(&wide, tolerance),
            _ => quickhull::hull_of(&wide, tolerance),
        };
        let source = HullSource { points: points.into(), found: found.ok_or(ShapeError::Flat)? };
        Self::from_faces(Arc::new(source), D::Vector::splat(1.0)).checked()
    }

    /// The same hull, stretched from the origin along each axis. Only its corners and planes are
    /// its own, unless a negative factor mirrors it.
    pub fn scaled(&self, scale: D::Vector) -> Result<Self, ShapeError> {
        let scale = self.scale.times(scale);
        check_scale(scale)?;
        if scale.numbers().any(|factor| factor < 0.0) {
            let signs = scale.map(|factor| 1.0_f32.copysign(factor));
            let mirrored: Vec<_> = self.source().iter().map(|point| point.times(signs)).collect();
            return Self::new(&mirrored)?.scaled(scale.map(f32::abs));
        }
        let Self { corners, starts, edges, source, .. } = self.clone();
        let hull = Self { corners, starts, edges, ..Self::from_faces(source, scale) };
        check_points(&hull.vertices, 0)?;
        hull.checked()
    }

    fn checked(self) -> Result<Self, ShapeError> {
        let is_solid = self.mass.mass.is_normal() && self.inner_radius > 0.0;
        if is_solid { Ok(self) } else { Err(ShapeError::Flat) }
    }

    /// What [`Self::source`] is scaled by.
    pub fn scale(&self) -> D::Vector {
        self.scale
    }

    /// The points as they were given, from which [`Self::new`] builds the same bits.
    pub fn source(&self) -> &[D::Vector] {
        &self.source.points
    }

    /// The corners of the hull. In 2D they run anticlockwise.
    pub fn vertices(&self) -> &[D::Vector] {
        &self.vertices
    }

    /// Each face as indices of [`Self::vertices`], anticlockwise as seen from outside. In 2D a
    /// face is a side, with two.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.planes.len()).map(|face| self.polytope().topology.face(face))
    }

    #[inline(always)]
    pub(super) fn polytope(&self) -> Core<'_, D> {
        let topology =
            Topology { corners: &self.corners, starts: &self.starts, edges: &self.edges };
        Core {
            vertices: &self.vertices,
            wide: &self.wide,
            planes: &self.planes,
            topology,
            radius: 0.0,
            rims: [0.0; 2],
        }
    }

    fn from_faces(source: Arc<HullSource<D>>, scale: D::Vector) -> Self {
        let points: Vec<_> = source.points.iter().map(|point| point.times(scale)).collect();
        let found = &source.found;
        let (mut vertices, mut planes, mut corners, mut starts) = (vec![], vec![], vec![], vec![0]);
        let mut renumbered = vec![None; points.len()];
        for (normal, polygon) in &found.faces {
            let mut normal: D::Vector = super::convex::narrow(*normal);
            if scale != D::Vector::splat(scale.axis(0)) {
                normal = normal.zip(scale, |x, factor| x / factor).direction().unwrap_or(normal);
            }
            let heights = polygon.iter().map(|&point| normal.dot(points[point as usize]));
            planes.push(Plane { normal, offset: heights.fold(f32::MIN, max) });
            for &point in polygon {
                corners.push(*renumbered[point as usize].get_or_insert_with(|| {
                    vertices.push(points[point as usize]);
                    vertices.len() as u32 - 1
                }));
            }
            starts.push(corners.len() as u32);
        }
        let faces = starts.windows(2).map(|face| &corners[face[0] as usize..face[1] as usize]);
        let simplices =
            found.simplices.iter().map(|facet| facet.map(|point| points[point as usize]));
        let mass = MassProperties::<D>::enclosed(vertices[0], simplices);
        Self {
            source,
            scale,
            inner_radius: planes.iter().map(|plane| -plane.height(mass.centre)).fold(f32::MAX, min),
            reach: vertices.iter().map(|vertex| vertex.length()).fold(0.0, max),
            edges: edges(faces).into(),
            wide: widened::<D>(&vertices),
            vertices,
            planes,
            corners: corners.into(),
            starts: starts.into(),
            mass,
        }
    }
}

/// The vertices in groups of eight; none if they are so few that a plain search is quicker.
fn widened<D: Dim>(vertices: &[D::Vector]) -> Vec<D::WideVector<F32x8>> {
    let group = |group: &[D::Vector]| {
        let along =
            |axis| F32x8(std::array::from_fn(|lane| group[lane.min(group.len() - 1)].axis(axis)));
        D::WideVector::from_axes(&[0, 1, D::AXES - 1].map(along))
    };
    if vertices.len() > LANES { vertices.chunks(LANES).map(group).collect() } else { vec![] }
}

/// Each side of each face, once.
fn edges<'a>(faces: impl Iterator<Item = &'a [u32]>) -> Vec<Edge> {
    let mut edges = BTreeMap::new();
    for face in faces {
        for (corner, &from) in face.iter().enumerate() {
            let to = face[(corner + 1) % face.len()];
            let wing = face[(corner + 1 + face.len() / 2) % face.len()];
            let ends = [from.min(to), from.max(to)];
            edges.entry(ends).or_insert(Edge { ends, wings: [wing; 2] }).wings[1] = wing;
        }
    }
    edges.into_values().collect()
}

impl<D: Dim> PartialEq for Hull<D> {
    fn eq(&self, other: &Self) -> bool {
        self.scale == other.scale && self.source() == other.source()
    }
}

impl<D: Dim> fmt::Debug for Hull<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Hull").field(&self.vertices).finish()
    }
}

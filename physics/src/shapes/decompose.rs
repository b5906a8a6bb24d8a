//! A concave mesh as a few convex hulls, by `parry`'s V-HACD (Mamou, 2016).

use std::sync::Arc;

use parry3d::math::Vector;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

use super::{Dim, Hull, Mesh, Shape, ShapeError};
use crate::math::Coordinates;

/// The hulls that between them fill about what a closed mesh encloses.
pub fn decompose<D: Dim>(mesh: &Mesh<D>) -> Result<Vec<Shape<D>>, ShapeError> {
    let (vertices, facets) = mesh.indexed();
    let corners: Vec<_> =
        facets.iter().flat_map(AsRef::as_ref).map(|&index| vertices[index as usize]).collect();
    // `parry` takes on trust that the mesh encloses something.
    Hull::<D>::new(&corners)?;
    let points: Vec<_> = corners
        .iter()
        .map(|corner| Vector::from_array([0, 1, 2].map(|axis| corner.axis(axis))))
        .collect();
    let triangles: Vec<_> =
        (0..facets.len() as u32).map(|nth| [0, 1, 2].map(|corner| 3 * nth + corner)).collect();

    let parts = VHACD::decompose(&VHACDParameters::default(), &points, &triangles, true);
    let hull = |points: Vec<Vector>| {
        let points: Vec<_> =
            points.iter().map(|point| D::Vector::from_fn(|axis| point[axis])).collect();
        // A part may be a flat scrap, which has nothing to collide with.
        Some(Shape::Hull(Arc::new(Hull::new(Hull::<D>::new(&points).ok()?.vertices()).ok()?)))
    };
    let hulls: Vec<_> = parts
        .compute_primitive_intersections(&points, &triangles)
        .into_iter()
        .filter_map(hull)
        .collect();
    if hulls.is_empty() { Err(ShapeError::Flat) } else { Ok(hulls) }
}

//! Dropping the contacts that only a seam between static shapes makes.
//!
//! A body that slides from one tile to the next meets the next tile's side, which in the level as
//! a whole is buried. Such a contact lies behind the plane of another one, which already keeps the
//! body from getting there; so it can go. This needs no knowledge of which tiles are neighbours.

use super::candidate::Candidate;
use crate::math::Coordinates;
use crate::shapes::Dim;

/// How far a tile may stand proud of its neighbour and still be flush, over the pair's margin.
const FLUSH_OVER_MARGIN: f32 = 0.1;
/// The cosine above which two normals are of one floor, for a shape with flat faces.
const SAME_FLOOR: f32 = 0.99;
/// The same for a rounded shape, whose normal tilts smoothly as it nears an edge.
const SAME_FLOOR_ROUNDED: f32 = 0.999_99;
/// The same for flat faces on one mesh. Its gentle slopes are no seams: each bears its own corner.
const SAME_TERRAIN: f32 = 0.7;

/// Removes each candidate that lies behind another, shallowest first.
pub fn remove_buried<D: Dim>(candidates: &mut Vec<Candidate<D>>) {
    loop {
        let buried =
            |candidate: &Candidate<D>| candidates.iter().any(|floor| buries(floor, candidate));
        let depth = |at: usize| candidates[at].impact.manifold.deepest();
        let hidden = (0..candidates.len()).filter(|&at| buried(&candidates[at]));
        let Some(shallowest) = hidden.max_by(|&a, &b| depth(a).total_cmp(&depth(b))) else {
            return;
        };
        candidates.remove(shallowest);
    }
}

fn buries<D: Dim>(floor: &Candidate<D>, candidate: &Candidate<D>) -> bool {
    let mesh = |it: &Candidate<D>| it.mesh_part.map(|part| (it.bodies[1], part));
    let same = if candidate.rounded {
        SAME_FLOOR_ROUNDED
    } else if mesh(floor).is_some() && mesh(floor) == mesh(candidate) {
        SAME_TERRAIN
    } else {
        SAME_FLOOR
    };
    let normal = floor.impact.manifold.normal;
    if floor.part != candidate.part || normal.dot(candidate.impact.manifold.normal) > same {
        return false;
    }
    candidate.impact.manifold.points().iter().all(|point| {
        let mut from = floor.impact.manifold.points().iter().map(|on| point.position - on.position);
        from.any(|offset| offset.dot(normal) >= -FLUSH_OVER_MARGIN * candidate.margin)
    })
}

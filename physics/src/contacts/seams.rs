//! Dropping the contacts that only a seam between static shapes makes.
//!
//! A body that slides from one tile to the next meets the next tile's side, which in the level as
//! a whole is buried. Such a contact lies behind the plane of another one, which already keeps the
//! body from getting there; so it can go. This needs no knowledge of which tiles are neighbours.

use super::drafts::Draft;
use crate::math::Coordinates;
use crate::shapes::Dim;

/// How far a tile may stand proud of its neighbour and still be flush, over the pair's margin.
const FLUSH_OVER_MARGIN: f32 = 0.1;
/// The cosine above which two normals are of one floor, for a shape with flat faces.
const SAME_FLOOR: f32 = 0.99;
/// The same for a rounded shape, whose normal tilts smoothly as it nears an edge.
const SAME_FLOOR_ROUNDED: f32 = 0.999_99;

/// Removes each draft that lies behind another, shallowest first.
pub fn remove_buried<D: Dim>(drafts: &mut Vec<Draft<D>>) {
    loop {
        let buried = |draft: &Draft<D>| drafts.iter().any(|floor| buries(floor, draft));
        let depth = |at: usize| drafts[at].manifold.deepest();
        let candidates = (0..drafts.len()).filter(|&at| buried(&drafts[at]));
        let Some(shallowest) = candidates.max_by(|&a, &b| depth(a).total_cmp(&depth(b))) else {
            return;
        };
        drafts.remove(shallowest);
    }
}

fn buries<D: Dim>(floor: &Draft<D>, draft: &Draft<D>) -> bool {
    let same = if draft.rounded { SAME_FLOOR_ROUNDED } else { SAME_FLOOR };
    let normal = floor.manifold.normal;
    if floor.part != draft.part || normal.dot(draft.manifold.normal) > same {
        return false;
    }
    draft.manifold.points().iter().all(|point| {
        let mut from = floor.manifold.points().iter().map(|on| point.position - on.position);
        from.any(|offset| offset.dot(normal) >= -FLUSH_OVER_MARGIN * draft.margin)
    })
}

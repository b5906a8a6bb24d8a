//! Dropping the contacts that only a seam between static shapes makes.
//!
//! A body that slides from one tile to the next meets the next tile's side, which in the level as
//! a whole is buried. Such a contact lies behind the plane of another one, which already keeps the
//! body from getting there; so it can go. This needs no knowledge of which tiles are neighbours.

use smallvec::SmallVec;

use super::candidate::Candidate;
use crate::math::{Coordinates, clamp};
use crate::shapes::Dim;

/// How far a tile may stand proud of its neighbour and still be flush, over the pair's margin.
const FLUSH_OVER_MARGIN: f32 = 0.1;
/// The cosine above which two normals are of one floor, for a shape with flat faces.
const SAME_FLOOR: f32 = 0.99;
/// The same for a rounded shape, whose normal tilts smoothly as it nears an edge.
const SAME_FLOOR_ROUNDED: f32 = 0.999_99;
/// The cosine above which two normals of one mesh are its slopes. In a hollow each bears its own end
/// of a body, though it lies behind the plane of the other.
const SAME_TERRAIN: f32 = 0.7;
/// The cosine above which two normals are one, but for rounding.
const SAME_PLANE: f32 = 0.999_999;

/// How many different planes of one part can bury its other contacts. The deepest do.
const MOST_FLOORS: usize = 32;

/// The buffers of the search for seams.
#[derive(Clone, Debug, Default)]
pub struct Seams {
    /// The positions of the candidates: by part, and then deepest first.
    order: Vec<usize>,
    buried: Vec<bool>,
}

impl Seams {
    /// Removes each candidate that lies behind another, shallowest first.
    pub fn remove_buried<D: Dim>(&mut self, candidates: &mut Vec<Candidate<D>>) {
        let Self { order, buried } = self;
        buried.clear();
        buried.resize(candidates.len(), false);
        order.clear();
        order.extend(0..candidates.len());
        let depth = |at: usize| candidates[at].impact.manifold.deepest();
        order.sort_unstable_by(|&a, &b| {
            candidates[a]
                .part
                .cmp(&candidates[b].part)
                .then_with(|| depth(a).total_cmp(&depth(b)))
                .then(a.cmp(&b))
        });
        for of_part in order.chunk_by(|&a, &b| candidates[a].part == candidates[b].part) {
            // Of those in one plane, the deepest is judged last, and so can stand for all.
            let mut floors = SmallVec::<[usize; MOST_FLOORS]>::new();
            for &at in of_part {
                let is_known = |&floor: &usize| stands_for(&candidates[floor], &candidates[at]);
                if floors.len() < MOST_FLOORS && !floors.iter().any(is_known) {
                    floors.push(at);
                }
            }
            for &at in of_part.iter().rev() {
                buried[at] = floors
                    .iter()
                    .any(|&floor| !buried[floor] && buries(&candidates[floor], &candidates[at]));
            }
        }
        let mut buried = buried.iter();
        candidates.retain(|_| buried.next() == Some(&false));
    }
}

/// Whether `floor` buries all that `other` does: it faces the same way, and is no further back.
fn stands_for<D: Dim>(floor: &Candidate<D>, other: &Candidate<D>) -> bool {
    let [ours, theirs] = [floor, other].map(|it| &it.impact.manifold);
    let ahead = (ours.points[0].position - theirs.points[0].position).dot(ours.normal);
    ours.normal.dot(theirs.normal) > SAME_PLANE && ahead < 0.1 * FLUSH_OVER_MARGIN * floor.margin
}

fn buries<D: Dim>(floor: &Candidate<D>, candidate: &Candidate<D>) -> bool {
    let same = if candidate.rolling_radius.is_some() { SAME_FLOOR_ROUNDED } else { SAME_FLOOR };
    let normal = floor.impact.manifold.normal;
    let alike = normal.dot(candidate.impact.manifold.normal);
    let mesh = |it: &Candidate<D>| it.mesh_part.map(|part| (it.bodies[1], part));
    let is_terrain =
        alike > SAME_TERRAIN && mesh(floor).is_some() && mesh(floor) == mesh(candidate);
    if alike > same || is_terrain && !rolls_onto(floor, candidate) {
        return false;
    }
    candidate.impact.manifold.points().iter().all(|point| {
        let mut from = floor.impact.manifold.points().iter().map(|on| point.position - on.position);
        from.any(|offset| offset.dot(normal) >= -FLUSH_OVER_MARGIN * candidate.margin)
    })
}

/// Whether a rounded part has both contacts with the same stretch of its length.
fn rolls_onto<D: Dim>(floor: &Candidate<D>, candidate: &Candidate<D>) -> bool {
    let Some(radius) = candidate.rolling_radius else { return false };
    let (ours, theirs) = (&floor.impact, &candidate.impact);
    let reach = 2.0
        * (radius * (ours.manifold.normal - theirs.manifold.normal).length() + candidate.margin);
    let arms = || ours.manifold.points().iter().map(|point| point.position - ours.centres[0]);
    theirs.manifold.points().iter().all(|point| {
        let arm = point.position - theirs.centres[0];
        arms().any(|from| {
            arms().any(|to| {
                let share = (arm - from).dot(to - from)
                    / ((to - from).length_squared() + f32::MIN_POSITIVE);
                (from + (to - from) * clamp(share, 0.0, 1.0) - arm).length() <= reach
            })
        })
    })
}

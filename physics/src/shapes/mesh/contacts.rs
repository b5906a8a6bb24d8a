//! The manifolds of a convex shape on a mesh: one for each direction in which it is held.

use super::Mesh;
use super::probe::Probe;
use crate::math::{Coordinates, Eight, Pose, max};
use crate::shapes::convex::{FACE_BIAS, Face, Plane, Store, largest};
use crate::shapes::list::List;
use crate::shapes::reduce::reduce;
use crate::shapes::{Dim, Manifold, ManifoldPoint, Shape};

/// The most manifolds that one shape has on one mesh. The deepest are kept.
const MAX_PATCHES: usize = 8;
/// Normals within this of each other (a cosine: about 2°) share a manifold.
const SAME_NORMAL: f32 = 0.9994;
/// Normals further apart than this (a cosine: 45°) belong to different sides of something.
const OTHER_SIDE: f32 = 0.7;
/// A key is a normal rounded to this many steps along each axis: about 2° each.
const KEY_STEPS: f32 = 32.0;

/// The contact with all pieces that push the same way.
#[derive(Clone, Copy, Default)]
struct Patch<D: Dim> {
    /// That of the deepest piece.
    normal: D::Vector,
    deepest: ManifoldPoint<D>,
    points: List<ManifoldPoint<D>, 16>,
    /// The first of its pieces, which stand for them all.
    pieces: List<u32, 8>,
}

struct Patches<'a, D: Dim> {
    probe: Probe<'a, D>,
    margin: f32,
    slop: f32,
    patches: List<Patch<D>, MAX_PATCHES>,
    /// The deepest overlap that was passed over as being with an inner edge, and its piece.
    passed_over: Option<(f32, u32)>,
}

impl<D: Dim> Mesh<D> {
    /// Emits the manifolds of a convex shape at `pose`, in the mesh's frame.
    pub(in crate::shapes) fn manifolds(
        &self,
        shape: &Shape<D>,
        pose: &Pose<D>,
        margin: f32,
        slop: f32,
        mut emit: impl FnMut(u32, Manifold<D>),
    ) {
        let mut store = Store::default();
        let probe = Probe::new(self, shape, pose, &mut store);
        let aabb = probe.aabb.grown(max(margin, 0.0));
        let mut found =
            Patches { probe, margin, slop, patches: List::default(), passed_over: None };
        self.tree.overlapping(Eight::ZERO, &aabb, |piece| found.visit(piece));
        found.recover();

        let mut keys = List::<u32, MAX_PATCHES>::default();
        for patch in found.patches.iter().filter(|patch| !found.is_hidden(patch)) {
            // Naming the direction, not a piece, keeps the key while the shape slides along.
            let step = |x: f32| ((x + 1.0) * KEY_STEPS + 0.5) as u32;
            let mut key = patch.normal.numbers().fold(0, |key, x| key << 8 | step(x));
            while keys.contains(&key) {
                key += 1 << 24;
            }
            keys.push(key);
            let mut manifold = reduce(patch.normal, &patch.points, slop);
            manifold.points.iter_mut().for_each(|point| point.position += pose.position);
            emit(key, manifold);
        }
    }
}

impl<D: Dim> Patches<'_, D> {
    fn visit(&mut self, piece: u32) {
        let probe = &self.probe;
        let is_ball = probe.core.vertices.len() == 1;
        let manifold = match is_ball {
            true => probe.closest(piece, D::Vector::ZERO, self.margin).map(Manifold::from),
            false => probe.pair(piece, &mut Store::default()).manifold(self.margin, self.slop),
        };
        let Some(manifold) = manifold else { return };
        if !probe.is_inner(piece, manifold.normal) {
            return self.add(piece, &manifold);
        }
        if is_ball {
            // Whichever neighbour covers the edge is nearer, and a ball needs only that.
            return;
        }
        if probe.mesh.normals[piece as usize].dot(manifold.normal).abs() > OTHER_SIDE {
            self.add(piece, &self.on_face(piece, manifold.normal));
        }
        if manifold.deepest() < self.passed_over.map_or(0.0, |(depth, _)| depth) {
            self.passed_over = Some((manifold.deepest(), piece));
        }
    }

    /// The points over a piece, along whichever of its normals is nearer to `roughly`.
    fn on_face(&self, piece: u32, roughly: D::Vector) -> Manifold<D> {
        let mut store = Store::default();
        let pair = self.probe.pair(piece, &mut store);
        let face = Face::OfB(usize::from(pair.b.planes[0].normal.dot(roughly) > 0.0));
        pair.clip(face, pair.normal_of(face), self.margin, self.slop)
    }

    /// A thin shape that has sunk astride an edge would leave each piece sideways, and so be held
    /// by neither. If nothing else accounts for an overlap, the face of its piece does.
    fn recover(&mut self) {
        let Some((depth, piece)) = self.passed_over else { return };
        let bar = depth + FACE_BIAS * self.slop;
        if self.patches.iter().all(|patch| patch.deepest.separation > bar) {
            self.add(piece, &self.on_face(piece, self.probe.towards(piece, D::Vector::ZERO)));
        }
    }

    fn add(&mut self, piece: u32, manifold: &Manifold<D>) {
        if manifold.len == 0 {
            return;
        }
        let deepest = manifold.points[largest(manifold.points().iter().map(|p| -p.separation)).0];
        let (mut index, alike) =
            largest(self.patches.iter().map(|patch| patch.normal.dot(manifold.normal)));
        if alike < SAME_NORMAL {
            let fresh = Patch { normal: manifold.normal, deepest, ..Patch::default() };
            if self.patches.is_full() {
                let (furthest, separation) =
                    largest(self.patches.iter().map(|patch| patch.deepest.separation));
                if separation <= deepest.separation {
                    return;
                }
                (index, self.patches[furthest]) = (furthest, fresh);
            } else {
                index = self.patches.len();
                self.patches.push(fresh);
            }
        }
        let patch = &mut self.patches[index];
        if deepest.separation < patch.deepest.separation {
            (patch.normal, patch.deepest) = (manifold.normal, deepest);
        }
        patch.pieces.push(piece);
        for &point in manifold.points() {
            if patch.points.is_full() {
                let kept = reduce(patch.normal, &patch.points, self.slop);
                patch.points.clear();
                patch.points.extend(kept.points().iter().copied());
            }
            patch.points.push(point);
        }
    }

    /// Whether a patch lies wholly behind another that holds the shape from a different side. A box
    /// that has sunk a little into a table top must not be stopped by the back of the table's side.
    fn is_hidden(&self, patch: &Patch<D>) -> bool {
        let hides = |front: &Patch<D>, back: &Patch<D>| {
            let plane = Plane::through(front.deepest.position, -front.normal);
            back.pieces.iter().all(|&piece| self.probe.is_behind(piece, &plane))
        };
        self.patches.iter().any(|other| {
            other.normal.dot(patch.normal) < OTHER_SIDE
                && hides(other, patch)
                && (!hides(patch, other) || other.deepest.separation < patch.deepest.separation)
        })
    }
}

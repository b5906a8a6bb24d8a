//! Gathers contacts with single pieces into one manifold for each direction.

use super::probe::Probe;
use crate::math::Coordinates;
use crate::shapes::convex::{Plane, largest};
use crate::shapes::list::List;
use crate::shapes::reduce::reduce;
use crate::shapes::{Dim, Manifold, ManifoldPoint};

/// Normals further apart than this (a cosine: 45°) belong to different sides of something.
pub(super) const OTHER_SIDE: f32 = 0.7;
/// The most manifolds that one shape has on one mesh. The deepest are kept.
const MAX_PATCHES: usize = 8;
/// Normals within this of each other (a cosine: a quarter of a degree) share a manifold. Were the
/// two sides of a shallow valley or ridge to share one, a shape would rock there for ever.
const SAME_NORMAL: f32 = 0.999_99;
/// The same once half of the patches are taken: about 2°.
const NEAR_NORMAL: f32 = 0.9994;
/// A key is a normal rounded to this many steps along each axis: about 2° each.
const KEY_STEPS: f32 = 32.0;

/// The contact with all pieces that push the same way.
#[derive(Clone, Copy, Default)]
pub(super) struct Patch<D: Dim> {
    /// That of the deepest piece.
    pub normal: D::Vector,
    pub deepest: ManifoldPoint<D>,
    /// Whether no part of the shape is deeper behind the plane of contact than `deepest` is.
    pub clears: bool,
    points: List<ManifoldPoint<D>, 24>,
    /// The first of its pieces, which stand for them all.
    pieces: List<u32, 8>,
}

impl<D: Dim> Patch<D> {
    /// The plane of contact, facing the shape.
    pub fn plane(&self) -> Plane<D> {
        Plane::through(self.deepest.position, -self.normal)
    }

    /// Makes room, keeping the deepest point and the furthest in each of eight directions.
    fn keep_outline(&mut self) {
        let all = self.points;
        self.points.clear();
        self.points.push(self.deepest);
        let [u, v] = D::tangents(self.normal);
        // Skewed, so that a side along an axis gives up its end rather than its middle.
        for (along_u, along_v) in [(1.0, 0.3), (0.5, 0.9), (-0.3, 1.0), (-0.9, 0.5)] {
            for direction in [u * along_u + v * along_v, u * -along_u - v * along_v] {
                let reach = all.iter().map(|point| point.position.dot(direction));
                self.points.push(all[largest(reach).0]);
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Patches<D: Dim> {
    patches: [Option<Patch<D>>; MAX_PATCHES],
}

impl<D: Dim> Patches<D> {
    pub fn iter(&self) -> impl Iterator<Item = &Patch<D>> {
        self.patches.iter().map_while(Option::as_ref)
    }

    /// Takes in the contact with one piece, which may have no points.
    pub fn add(&mut self, probe: &Probe<D>, piece: u32, manifold: &Manifold<D>, slop: f32) {
        let (deepest, _) = largest(manifold.points().iter().map(|point| -point.separation));
        let Some(&deepest) = manifold.points().get(deepest) else { return };
        let (mut index, alike) =
            largest(self.iter().map(|patch| patch.normal.dot(manifold.normal)));
        let count = self.iter().count();
        if alike < if 2 * count < MAX_PATCHES { SAME_NORMAL } else { NEAR_NORMAL } {
            index = count;
        }
        if index == MAX_PATCHES {
            let (furthest, separation) = largest(self.iter().map(|patch| patch.deepest.separation));
            if separation <= deepest.separation {
                return;
            }
            (index, self.patches[furthest]) = (furthest, None);
        }
        let patch = self.patches[index].get_or_insert_default();
        if patch.pieces.is_empty() || deepest.separation < patch.deepest.separation {
            (patch.normal, patch.deepest) = (manifold.normal, deepest);
            patch.clears = probe.clearance(&patch.plane()) >= deepest.separation - slop;
        }
        patch.pieces.push(piece);
        for &point in manifold.points() {
            if patch.points.is_full() {
                patch.keep_outline();
            }
            patch.points.push(point);
        }
    }

    /// Emits the manifold of each patch. Its key names its direction rather than a piece, and so
    /// lasts while the shape slides along.
    pub fn manifolds(&self, probe: &Probe<D>, slop: f32, mut emit: impl FnMut(u32, Manifold<D>)) {
        let mut keys = List::<u32, MAX_PATCHES>::default();
        for patch in self.iter().filter(|patch| !self.is_hidden(probe, patch)) {
            let step = |x: f32| ((x + 1.0) * KEY_STEPS + 0.5) as u8;
            let mut key = patch.normal.numbers().fold(0, |key, x| key << 8 | u32::from(step(x)));
            while keys.contains(&key) {
                key += 1 << 24;
            }
            keys.push(key);
            emit(key, reduce(patch.normal, &patch.points, slop));
        }
    }

    /// Whether a patch lies wholly behind another that holds the shape from a different side. A box
    /// that has sunk a little into a table top must not be stopped by the back of the table's side.
    fn is_hidden(&self, probe: &Probe<D>, patch: &Patch<D>) -> bool {
        let hides = |front: &Patch<D>, back: &Patch<D>| {
            front.clears && back.pieces.iter().all(|&piece| probe.is_behind(piece, &front.plane()))
        };
        self.iter().any(|other| {
            other.normal.dot(patch.normal) < OTHER_SIDE
                && hides(other, patch)
                && (!hides(patch, other) || other.deepest.separation < patch.deepest.separation)
        })
    }
}

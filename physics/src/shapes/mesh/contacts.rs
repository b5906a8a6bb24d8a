//! The manifolds of a convex shape on a mesh.
//!
//! Each piece is met on its own. Where that finds an edge which a neighbour covers, the normal is
//! not one of the surface and would catch a sliding shape; the piece then pushes with its face,
//! or not at all.

use super::Mesh;
use super::patch::{OTHER_SIDE, Patch, Patches};
use super::probe::Probe;
use crate::math::{Coordinates, F32x8, Pose, max, min};
use crate::shapes::convex::{FACE_BIAS, Face, Store, Touch};
use crate::shapes::list::List;
use crate::shapes::{Dim, Manifold, Shape};

struct Search<'a, D: Dim> {
    probe: &'a Probe<'a, D>,
    margin: f32,
    slop: f32,
    patches: &'a mut Patches<D>,
    /// Pieces met at an inner edge, which may yet push with their face, and their separations.
    inner: List<(u32, f32), 32>,
    /// The deepest contact with an inner edge, and its piece.
    deepest_inner: Option<(Manifold<D>, u32)>,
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
        let (mut store, patches) = (Store::default(), &mut Patches::default());
        let probe = &Probe::new(self, shape, pose, &mut store);
        let mut search =
            Search { probe, margin, slop, patches, inner: List::default(), deepest_inner: None };
        self.tree.overlapping(
            F32x8::ZERO,
            &probe.aabb.grown(max(margin, 0.0)),
            |piece| match probe.core.vertices {
                [_] => search.visit_with_ball(piece),
                _ => search.visit(piece),
            },
        );
        search.settle_inner();
        search.keep_deepest();
        patches.manifolds(probe, slop, |key, mut manifold| {
            manifold.points.iter_mut().for_each(|point| point.position += pose.position);
            emit(key, manifold);
        });
    }
}

impl<D: Dim> Search<'_, D> {
    fn add(&mut self, piece: u32, manifold: &Manifold<D>) {
        self.patches.add(self.probe, piece, manifold, self.slop);
    }

    /// Whichever neighbour covers an inner edge is nearer, and a ball needs only that.
    fn visit_with_ball(&mut self, piece: u32) {
        if let Some(nearest) = self.probe.closest(piece, D::Vector::ZERO, self.margin)
            && !self.probe.is_inner(piece, nearest.normal)
        {
            self.add(piece, &nearest.into());
        }
    }

    fn visit(&mut self, piece: u32) {
        let Self { probe, margin, slop, .. } = *self;
        if probe.is_clear_of(piece, margin) {
            return;
        }
        // A piece in the plane of a contact that is known can only add points to it.
        let is_level = |patch: &&Patch<D>| {
            patch.clears
                && probe.is_square_to(piece, patch.normal)
                && probe.is_on(piece, &patch.plane())
        };
        let level = self.patches.iter().find(is_level).map(|patch| patch.normal);
        if let Some(normal) = level {
            return self.add(piece, &self.on_face(piece, normal));
        }
        let mut store = Store::default();
        let pair = probe.pair(piece, &mut store);
        match pair.touch(margin, slop) {
            None => {}
            Some(Touch::Face(found)) if probe.is_inner(piece, found.normal) => {
                self.put_off(piece, found)
            }
            Some(Touch::Face(found)) => self.add(piece, &found),
            Some(Touch::Elsewhere(found)) if probe.is_inner(piece, found.normal) => {
                self.put_off(piece, found.into())
            }
            Some(Touch::Elsewhere(found)) => {
                self.add(piece, &pair.manifold_about(&found, margin, slop))
            }
        }
    }

    /// Leaves a piece that was met at an inner edge until more is known of the surface.
    fn put_off(&mut self, piece: u32, found: Manifold<D>) {
        let side = self.probe.facing(piece, D::Vector::ZERO);
        if found.deepest() < 0.0 || side.dot(found.normal) > OTHER_SIDE {
            if self.inner.is_full() {
                self.settle_inner();
            }
            self.inner.push((piece, found.deepest()));
        }
        if self.deepest_inner.is_none_or(|(other, _)| found.deepest() < other.deepest()) {
            self.deepest_inner = Some((found, piece));
        }
    }

    fn settle_inner(&mut self) {
        for &(piece, separation) in std::mem::take(&mut self.inner).iter() {
            let side = self.probe.facing(piece, D::Vector::ZERO);
            let on_face = self.on_face(piece, side);
            // By a sharp ridge, a point can be far behind one slope yet barely behind the other.
            let mut real = Manifold::along(on_face.normal);
            for &point in on_face.points() {
                let on_shape = point.position - side * point.separation;
                if point.separation > min(separation, 0.0) - self.slop
                    || self.probe.is_buried(on_shape, -point.separation - self.slop)
                {
                    real.push(point);
                }
            }
            let Some(point) = real.points().first() else { continue };
            if self.patches.iter().any(|patch| patch.normal.dot(side) > OTHER_SIDE)
                || self.probe.towards(piece, point.position, D::Vector::ZERO) == side
            {
                self.add(piece, &real);
            }
        }
    }

    /// The deepest contact is never lost, though every piece may have left it to a neighbour.
    fn keep_deepest(&mut self) {
        let Some((found, piece)) = self.deepest_inner else { return };
        let bar = found.deepest() + FACE_BIAS * self.slop;
        if self.patches.iter().all(|patch| patch.deepest.separation > bar) {
            self.add(piece, &found);
        }
    }

    /// The points over a piece, along whichever of its normals is nearer to `roughly`.
    fn on_face(&self, piece: u32, roughly: D::Vector) -> Manifold<D> {
        let mut store = Store::default();
        let pair = self.probe.pair(piece, &mut store);
        let face = Face::OfB(usize::from(pair.b.planes[0].normal.dot(roughly) > 0.0));
        pair.clip(face, pair.normal_of(face), self.margin, self.slop)
    }
}

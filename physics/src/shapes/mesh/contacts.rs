//! The manifolds of a convex shape on a mesh.
//!
//! Each facet is met on its own. Where that finds an edge which a neighbour covers, the normal is
//! not one of the surface and would catch a sliding shape; the facet then pushes with its face,
//! or not at all.

use super::Mesh;
use super::cluster::{Cluster, Clusters, OTHER_SIDE};
use super::facet::Facet;
use super::pair::MeshPair;
use crate::math::{Coordinates, Pose, max, min};
use crate::shapes::convex::{CoreBuffer, FACE_BIAS, Face, PairContact};
use crate::shapes::fixed_vec::FixedVec;
use crate::shapes::{Dim, Manifold, Separation, Shape};

struct Collector<'a, D: Dim> {
    pair: &'a MeshPair<'a, D>,
    margin: f32,
    slop: f32,
    clusters: &'a mut Clusters<D>,
    /// Facets met at an internal edge, which may yet push with their face, and their separations.
    internal: FixedVec<(u32, f32), 32>,
    /// The deepest contact with an internal edge, and its facet.
    deepest_internal: Option<(Manifold<D>, u32)>,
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
        if let Some((way_out, element)) = self.way_out(shape, pose) {
            return emit(0, Manifold { element, ..way_out.into() });
        }
        let (mut buffer, clusters) = (CoreBuffer::default(), &mut Clusters::default());
        let pair = &MeshPair::new(self, shape, pose, &mut buffer);
        let mut collector = Collector {
            pair,
            margin,
            slop,
            clusters,
            internal: FixedVec::default(),
            deepest_internal: None,
        };
        self.overlapping(&pair.aabb.grown(max(margin, 0.0)), &mut |facet| collector.visit(facet));
        collector.resolve_internal();
        collector.keep_deepest();
        clusters.manifolds(pair, margin, slop, |key, mut manifold| {
            manifold.points.iter_mut().for_each(|point| point.position += pose.position);
            emit(key, manifold);
        });
    }
}

impl<D: Dim> Collector<'_, D> {
    fn add(&mut self, facet: &Facet<D>, manifold: &Manifold<D>) {
        self.clusters.add(self.pair, facet, manifold, self.slop);
    }

    /// Whichever neighbour covers an internal edge is nearer, and a ball needs only that.
    fn add_ball(&mut self, facet: &Facet<D>, nearest: Option<Separation<D>>) {
        if let Some(nearest) = nearest
            && !self.pair.is_internal(facet, nearest.normal)
        {
            self.add(facet, &nearest.into());
        }
    }

    fn visit(&mut self, facet: &Facet<D>) {
        let Self { pair, margin, slop, .. } = *self;
        if let [_] = pair.core.vertices {
            return self.add_ball(facet, pair.closest(facet, D::Vector::ZERO, margin));
        }
        if let Some(nearest) = pair.standing_capsule(facet, margin) {
            return self.add_ball(facet, nearest.within(margin));
        }
        if pair.is_clear_of(facet, margin) {
            return;
        }
        // A facet in the plane of a contact that is known can only add points to it.
        let is_level = |cluster: &&Cluster<D>| {
            cluster.clears
                && pair.is_parallel_to(facet, cluster.normal)
                && pair.is_on(facet, &cluster.plane())
        };
        let level = self.clusters.iter().find(is_level).map(|cluster| cluster.normal);
        if let Some(normal) = level {
            return self.add(facet, &self.on_face(facet, normal));
        }
        let mut buffer = CoreBuffer::default();
        let convex = pair.with(facet, &mut buffer);
        match convex.contact(margin, slop) {
            None => {}
            Some(PairContact::Face(found)) if pair.is_internal(facet, found.normal) => {
                self.defer(facet, found)
            }
            Some(PairContact::Face(found)) => self.add(facet, &found),
            Some(PairContact::EdgeOrVertex(found)) if pair.is_internal(facet, found.normal) => {
                self.defer(facet, found.into())
            }
            Some(PairContact::EdgeOrVertex(found)) => {
                self.add(facet, &convex.manifold_about(&found, margin, slop))
            }
        }
    }

    /// Leaves a facet that was met at an internal edge until more is known of the surface.
    fn defer(&mut self, facet: &Facet<D>, found: Manifold<D>) {
        let side = self.pair.facing(facet, D::Vector::ZERO);
        if found.deepest() < 0.0 || side.dot(found.normal) > OTHER_SIDE {
            if self.internal.is_full() {
                self.resolve_internal();
            }
            self.internal.push((facet.id, found.deepest()));
        }
        if self.deepest_internal.is_none_or(|(other, _)| found.deepest() < other.deepest()) {
            self.deepest_internal = Some((found, facet.id));
        }
    }

    fn resolve_internal(&mut self) {
        for &(facet, separation) in std::mem::take(&mut self.internal).iter() {
            let facet = &self.pair.mesh.facet(facet);
            let side = self.pair.facing(facet, D::Vector::ZERO);
            let on_face = self.on_face(facet, side);
            // By a sharp ridge, a point can be far behind one slope yet barely behind the other.
            let mut real = Manifold::along(on_face.normal);
            for &point in on_face.points() {
                let on_shape = point.position - side * point.separation;
                if point.separation > min(separation, 0.0) - self.slop
                    || self.pair.is_buried(on_shape, -point.separation - self.slop)
                {
                    real.push(point);
                }
            }
            let Some(point) = real.points().first() else { continue };
            if self.clusters.iter().any(|cluster| cluster.normal.dot(side) > OTHER_SIDE)
                || self.pair.towards(facet, point.position, D::Vector::ZERO) == side
            {
                self.add(facet, &real);
            }
        }
    }

    /// The deepest contact is never lost, though every facet may have left it to a neighbour.
    fn keep_deepest(&mut self) {
        let Some((found, facet)) = self.deepest_internal else { return };
        let bar = found.deepest() + FACE_BIAS * self.slop;
        if self.clusters.iter().all(|cluster| cluster.deepest.separation > bar) {
            self.add(&self.pair.mesh.facet(facet), &found);
        }
    }

    /// The points over a facet, along whichever of its normals is nearer to `roughly`.
    fn on_face(&self, facet: &Facet<D>, roughly: D::Vector) -> Manifold<D> {
        let mut buffer = CoreBuffer::default();
        let pair = self.pair.with(facet, &mut buffer);
        let face = Face::OfB(usize::from(pair.b.planes[0].normal.dot(roughly) > 0.0));
        pair.clip(face, pair.normal_of(face), self.margin, self.slop)
    }
}

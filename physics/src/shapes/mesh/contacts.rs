//! The manifolds of a convex shape on a mesh.
//!
//! Each facet is met on its own. Where that finds an edge which a neighbour covers, the normal is
//! not one of the surface and would catch a sliding shape; the facet then pushes with its face,
//! or not at all.

use super::Mesh;
use super::approach::{Approach, LocalFacet};
use super::cluster::{Cluster, Clusters, OTHER_SIDE, key};
use super::facet::Facet;
use super::facets::Facets;
use super::pair::{Feet, MeshPair};
use crate::math::{Coordinates, Pose, max, min, set_bits};
use crate::shapes::convex::{CoreBuffer, FACE_BIAS, Face, PairContact, Plane, TIE};
use crate::shapes::fixed_vec::FixedVec;
use crate::shapes::{Dim, Manifold, Shape};

struct Collector<'a, D: Dim> {
    pair: &'a MeshPair<'a, D>,
    margin: f32,
    slop: f32,
    /// The first contact, for as long as it is the only one. Most never need clusters.
    lone: Option<(Facet<D>, Manifold<D>)>,
    clusters: &'a mut Clusters<D>,
    /// The plane and the material of an [`Approach::Whole`] contact.
    floor: Option<(Plane<D>, u8)>,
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
            lone: None,
            clusters,
            floor: None,
            internal: FixedVec::default(),
            deepest_internal: None,
        };
        let region = pair.aabb.grown(max(margin, 0.0));
        self.overlapping_eights(&region, &mut |facets| collector.visit(facets));
        let mut emit = |key, mut manifold: Manifold<D>| {
            manifold.points.iter_mut().for_each(|point| point.position += pose.position);
            emit(key, manifold);
        };
        if let Some((facet, manifold)) = &collector.lone {
            let element = self.element(facet.id);
            return emit(
                key(manifold.normal, self.material(element)),
                Manifold { element, ..*manifold },
            );
        }
        if collector.deepest_internal.is_some() {
            collector.resolve_internal();
            collector.keep_deepest();
        }
        clusters.manifolds(pair, margin, slop, emit);
    }
}

impl<D: Dim> Collector<'_, D> {
    fn add(&mut self, facet: &Facet<D>, manifold: &Manifold<D>) {
        self.start_clusters();
        self.clusters.add(self.pair, facet, manifold, self.slop);
    }

    /// For a manifold that is fit to be emitted as it is.
    #[inline]
    fn add_finished(&mut self, facet: &Facet<D>, manifold: &Manifold<D>) {
        let is_first = self.lone.is_none()
            && self.deepest_internal.is_none()
            && self.clusters.iter().next().is_none();
        if is_first { self.lone = Some((*facet, *manifold)) } else { self.add(facet, manifold) }
    }

    #[inline]
    fn start_clusters(&mut self) {
        if let Some((facet, manifold)) = &self.lone {
            self.clusters.add(self.pair, facet, manifold, self.slop);
            self.lone = None;
        }
    }

    fn material(&self, facet: &Facet<D>) -> u8 {
        self.pair.mesh.material(self.pair.mesh.element(facet.id))
    }

    fn visit(&mut self, facets: &Facets<D>) {
        let Self { pair, margin, slop, .. } = *self;
        let mut rest = facets.used();
        if let Some(feet) = &pair.feet(facets) {
            let standing = rest & pair.stands(feet, margin);
            self.add_feet(facets, feet, standing & feet.nearest.within(margin));
            rest &= !standing;
        }
        if rest == 0 {
            return;
        }
        // Faces come first, as one may hide the others.
        let (mut aside, mut unknown) = (0_u32, 0);
        for lane in set_bits(rest & pair.near(facets, margin)) {
            let facet = &facets.get(lane);
            if self.is_under_floor(facet) {
                continue;
            }
            let side = || pair.facing(facet, D::Vector::ZERO);
            match LocalFacet::new(pair, facet, margin, slop).at_face(margin) {
                Approach::Clear => {}
                Approach::Whole(manifold) => {
                    let plane = Plane::through(pair.corners(facet)[0], -side());
                    self.floor = Some((plane, self.material(facet)));
                    self.add_finished(facet, &Manifold { normal: side(), ..manifold });
                }
                Approach::Face => self.add(facet, &self.on_face(facet, side())),
                Approach::Aside => aside |= 1 << lane,
                Approach::Edge(_) | Approach::Unknown => unknown |= 1 << lane,
            }
        }
        for lane in set_bits(aside | unknown) {
            let facet = &facets.get(lane);
            if self.is_under_floor(facet) {
                continue;
            }
            let local =
                (aside >> lane & 1 != 0).then(|| LocalFacet::new(pair, facet, margin, slop));
            match local.map_or(Approach::Unknown, |local| local.at_edges()) {
                Approach::Clear => {}
                Approach::Edge(found) if pair.is_internal(facet, found.normal) => {
                    self.defer(facet, found.into())
                }
                _ => self.search(facet),
            }
        }
    }

    /// Whichever neighbour covers an internal edge is nearer, and a ball needs only that.
    #[inline]
    fn add_feet(&mut self, facets: &Facets<D>, feet: &Feet<D>, mut lanes: u32) {
        let (pair, found) = (self.pair, &feet.nearest);
        while let Some(lane) = found.nearest(lanes) {
            let (facet, nearest) = (&facets.get(lane), found.get(lane));
            if found.on_rim >> lane & 1 == 0 || !pair.is_internal(facet, nearest.normal) {
                self.add_finished(facet, &nearest.into());
            }
            lanes &= !(1 << lane);
            if lanes & found.on_rim != 0 {
                let same_end = if feet.lower >> lane & 1 != 0 { feet.lower } else { !feet.lower };
                let covered = found.on(pair.corners(facet), facet.normal, 0.1 * TIE * self.slop);
                lanes &= !(found.on_rim & same_end & covered);
            }
        }
    }

    /// A floor hides only its own material, since a filter may drop its contact.
    #[inline]
    fn is_under_floor(&self, facet: &Facet<D>) -> bool {
        self.floor.as_ref().is_some_and(|(plane, material)| {
            self.pair.is_behind(facet, plane) && self.material(facet) == *material
        })
    }

    /// Meets a facet as any convex shape.
    fn search(&mut self, facet: &Facet<D>) {
        let Self { pair, margin, slop, .. } = *self;
        self.start_clusters();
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
        self.start_clusters();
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

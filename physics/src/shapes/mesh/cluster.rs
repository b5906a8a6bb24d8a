//! Gathers contacts with single facets into one manifold for each direction.

use super::facet::Facet;
use super::pair::MeshPair;
use crate::math::{Aabb, Coordinates};
use crate::shapes::convex::{Plane, bounds, largest, sign};
use crate::shapes::fixed_vec::FixedVec;
use crate::shapes::reduce::{reduce, reduce_towards};
use crate::shapes::{Dim, Manifold, ManifoldPoint};

/// Normals further apart than this (a cosine: 45°) belong to different sides of something.
pub(super) const OTHER_SIDE: f32 = 0.7;
/// The most directions in which one mesh pushes one shape. The deepest are kept.
const MAX_CLUSTERS: usize = 8;
/// Normals within this of each other (a cosine: a quarter of a degree) share a manifold. Were the
/// two sides of a shallow valley or ridge to share one, a shape would rock there for ever.
const SAME_NORMAL: f32 = 0.999_99;
/// The same once half of the clusters are taken: about 2°.
const NEAR_NORMAL: f32 = 0.9994;
/// The most points that a cluster holds.
const MAX_POINTS: usize = 24;
/// In slops: how much further off than the deepest a point may be, and still be about to bear load.
const NEARLY_TOUCHING: f32 = 0.5;
/// A key is a normal rounded to this many steps along each axis: about 2° each.
const KEY_STEPS: f32 = 32.0;

/// The contact with all facets of one material that push the same way.
#[derive(Clone, Copy, Default)]
pub(super) struct Cluster<D: Dim> {
    /// That of the deepest facet.
    pub normal: D::Vector,
    pub deepest: ManifoldPoint<D>,
    /// Whether no part of the shape is deeper behind the plane of contact than `deepest` is.
    pub clears: bool,
    /// Whether its facets lie in several planes, as under a box on a hill.
    is_curved: bool,
    /// That of the first facet itself.
    first_normal: D::Vector,
    points: FixedVec<ManifoldPoint<D>, MAX_POINTS>,
    /// The element that `deepest` is on, and the material that all of its facets have.
    element: u32,
    material: u8,

    facets: FixedVec<u32, 32>,
    /// The box round those of its facets that the list has no room for.
    others: Option<Aabb<D>>,
}

impl<D: Dim> Cluster<D> {
    /// The plane of contact, facing the shape.
    pub fn plane(&self) -> Plane<D> {
        Plane::through(self.deepest.position, -self.normal)
    }

    /// A second manifold, of the points that `first` left out though they nearly touch. On a curved
    /// patch the shape could sink onto any of them.
    fn rest(&self, first: &Manifold<D>, margin: f32, slop: f32) -> Option<Manifold<D>> {
        if D::AXES == 2 || !self.is_curved {
            return None;
        }
        let is_left_out = |point: &&ManifoldPoint<D>| {
            point.separation < self.deepest.separation + NEARLY_TOUCHING * slop
                && is_apart(point, first.points(), slop)
        };
        let mut rest = FixedVec::<_, MAX_POINTS>::default();
        rest.extend(self.points.iter().filter(is_left_out).copied());
        (!rest.is_empty()).then(|| reduce(self.normal, &rest, margin, slop))
    }

    /// Makes room, keeping the deepest point and the furthest in each of eight directions. On a
    /// curved patch the next deepest stay too.
    fn thin_out(&mut self, slop: f32) {
        let mut all = self.points;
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
        if self.is_curved {
            all.sort_by(|a, b| a.separation.total_cmp(&b.separation));
            for point in all.iter() {
                if 4 * self.points.len() < 3 * MAX_POINTS && is_apart(point, &self.points, slop) {
                    self.points.push(*point);
                }
            }
        }
    }
}

/// A key names the direction rather than a facet, and so lasts while the shape slides along.
pub(super) fn key<V: Coordinates>(normal: V, material: u8) -> u32 {
    let step = |x: f32| ((x + 1.0) * KEY_STEPS + 0.5) as u8;
    normal.numbers().fold(material.into(), |key: u32, x| key << 8 | u32::from(step(x)))
}

fn is_apart<D: Dim>(point: &ManifoldPoint<D>, others: &[ManifoldPoint<D>], slop: f32) -> bool {
    others.iter().all(|other| (other.position - point.position).length_squared() > slop * slop)
}

#[derive(Default)]
pub(super) struct Clusters<D: Dim> {
    clusters: [Option<Cluster<D>>; MAX_CLUSTERS],
}

impl<D: Dim> Clusters<D> {
    pub fn iter(&self) -> impl Iterator<Item = &Cluster<D>> {
        self.clusters.iter().map_while(Option::as_ref)
    }

    /// Takes in the contact with one facet, which may have no points.
    pub fn add(&mut self, pair: &MeshPair<D>, facet: &Facet<D>, manifold: &Manifold<D>, slop: f32) {
        let (deepest, _) = largest(manifold.points().iter().map(|point| -point.separation));
        let Some(&deepest) = manifold.points().get(deepest) else { return };
        let element = pair.mesh.element(facet.id);
        let material = pair.mesh.material(element);
        let (mut index, alike) =
            largest(self.iter().map(|cluster| match cluster.material == material {
                true => cluster.normal.dot(manifold.normal),
                false => f32::MIN,
            }));
        let count = self.iter().count();
        if alike < if 2 * count < MAX_CLUSTERS { SAME_NORMAL } else { NEAR_NORMAL } {
            index = count;
        }
        if index == MAX_CLUSTERS {
            // Better the wrong material than a lost point.
            let (nearest, alike) = largest(self.iter().map(|it| it.normal.dot(manifold.normal)));
            index = if alike < NEAR_NORMAL { index } else { nearest };
        }
        if index == MAX_CLUSTERS {
            let (furthest, separation) =
                largest(self.iter().map(|cluster| cluster.deepest.separation));
            if separation <= deepest.separation {
                return;
            }
            (index, self.clusters[furthest]) = (furthest, None);
        }
        let cluster = self.clusters[index].get_or_insert_default();
        if cluster.facets.is_empty() || deepest.separation < cluster.deepest.separation {
            (cluster.normal, cluster.deepest) = (manifold.normal, deepest);
            (cluster.element, cluster.material) = (element, material);
            cluster.clears = pair.clearance(&cluster.plane()) >= deepest.separation - slop;
        }
        if cluster.facets.is_empty() {
            cluster.first_normal = facet.normal;
        }
        cluster.is_curved |= !pair.is_parallel_to(facet, cluster.first_normal);
        if cluster.facets.is_full() {
            let aabb = bounds(pair.corners(facet).into_iter());
            cluster.others = Some(cluster.others.map_or(aabb, |others| others.union(&aabb)));
        } else {
            cluster.facets.push(facet.id);
        }
        for &point in manifold.points() {
            if cluster.points.is_full() {
                cluster.thin_out(slop);
            }
            cluster.points.push(point);
        }
    }

    /// Emits the manifolds of each cluster.
    pub fn manifolds(
        &self,
        pair: &MeshPair<D>,
        margin: f32,
        slop: f32,
        mut emit: impl FnMut(u32, Manifold<D>),
    ) {
        let mut keys = FixedVec::<u32, { 2 * MAX_CLUSTERS }>::default();
        for cluster in self.iter().filter(|cluster| !self.is_hidden(pair, cluster)) {
            let mut key = key(cluster.normal, cluster.material);
            let spoke = pair.spoke(cluster.normal, slop);
            let first = reduce_towards(cluster.normal, &cluster.points, margin, slop, spoke);
            for manifold in [Some(first), cluster.rest(&first, margin, slop)].into_iter().flatten()
            {
                while keys.contains(&key) {
                    key = key.wrapping_add(1 << 24);
                }
                keys.push(key);
                emit(key, Manifold { element: cluster.element, ..manifold });
            }
        }
    }

    /// Whether a cluster lies wholly behind another that holds the shape from a different side. A box
    /// that has sunk a little into a table top must not be stopped by the back of the table's side.
    fn is_hidden(&self, pair: &MeshPair<D>, cluster: &Cluster<D>) -> bool {
        let hides = |front: &Cluster<D>, back: &Cluster<D>| {
            let plane = front.plane();
            let highest =
                |aabb: Aabb<D>| aabb.centre() + aabb.half_size().times(plane.normal.map(sign));
            front.clears
                && back.facets.iter().all(|&facet| pair.is_behind(&pair.mesh.facet(facet), &plane))
                && back.others.is_none_or(|others| plane.is_above(highest(others)))
        };
        self.iter().any(|other| {
            other.normal.dot(cluster.normal) < OTHER_SIDE
                && hides(other, cluster)
                && (!hides(cluster, other) || other.deepest.separation < cluster.deepest.separation)
        })
    }
}

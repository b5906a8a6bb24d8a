//! What a query finds, and keeping the nearest of it.

use std::cmp::Ordering;

use hecs::Entity;

use crate::bodies::Geometry;
use crate::math::Coordinates;
use crate::math::Quad;
use crate::settings::Layer;
use crate::shapes::Dim;

/// One part of a collider that a query found. It never holds a NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryHit<D: Dim> {
    /// The entity with the collider or surface.
    pub entity: Entity,
    /// The position of the part in its compound, and otherwise 0.
    pub part: usize,
    /// For a mesh or chain, the position of the triangle or segment in the list that it was made
    /// from; for a height field or grid, that of the cell.
    pub element: Option<usize>,
    /// The number of that element's material, and otherwise 0.
    pub material: u8,
    /// The part's own layer.
    pub layer: Layer,
    /// Where a ray or cast touches the part. For an overlap, the point of the part's skin that is
    /// nearest the query's position.
    pub point: D::Vector,
    /// The unit vector out of the part at that point. For a ray that starts inside, the way back
    /// along the ray.
    pub normal: D::Vector,
    /// How far a ray or cast went. For an overlap, how far the part is from the query's position,
    /// or 0 if it holds that position.
    pub distance: f32,
}

impl<D: Dim> QueryHit<D> {
    /// What to fill a buffer with: `[QueryHit::BLANK; 16]`.
    pub const BLANK: Self = Self {
        entity: Entity::DANGLING,
        part: 0,
        element: None,
        material: 0,
        layer: Layer::DEFAULT,
        point: D::Vector::ZERO,
        normal: D::Vector::ZERO,
        distance: 0.0,
    };
}

impl<D: Dim> Default for QueryHit<D> {
    fn default() -> Self {
        Self::BLANK
    }
}

/// The nearest hits so far. Once the buffer is full it is a heap, with the furthest on top.
pub struct NearestHits<'a, D: Dim> {
    geometry: &'a Geometry<D>,
    buffer: &'a mut [QueryHit<D>],
    total: usize,
    one_per_entity: bool,
    /// If only one counts, the nearest hit on the entity whose parts are being offered.
    held: Option<QueryHit<D>>,
}

impl<'a, D: Dim> NearestHits<'a, D> {
    pub fn new(
        geometry: &'a Geometry<D>,
        buffer: &'a mut [QueryHit<D>],
        one_per_entity: bool,
    ) -> Self {
        Self { geometry, buffer, total: 0, one_per_entity, held: None }
    }

    /// The parts of one entity must come together.
    #[inline]
    pub fn offer(&mut self, hit: QueryHit<D>) {
        match self.held {
            _ if !self.one_per_entity => self.keep(hit),
            Some(held) if held.entity == hit.entity => {
                if order(self.geometry, &hit, &held).is_lt() {
                    self.held = Some(hit);
                }
            }
            _ => self.held.replace(hit).into_iter().for_each(|held| self.keep(held)),
        }
    }

    #[inline]
    fn keep(&mut self, hit: QueryHit<D>) {
        let len = self.buffer.len();
        self.total += 1;
        if self.total <= len {
            self.buffer[self.total - 1] = hit;
            if self.total == len {
                (0..len / 2).rev().for_each(|at| self.sink(at));
            }
        } else if self.buffer.first().is_some_and(|top| order(self.geometry, &hit, top).is_lt()) {
            self.buffer[0] = hit;
            self.sink(0);
        }
    }

    /// The distance beyond which a hit would not be kept.
    #[inline]
    pub fn max_distance(&self) -> f32 {
        let top = self.buffer.first().filter(|_| self.total >= self.buffer.len());
        top.map_or(f32::MAX, |top| top.distance)
    }

    /// Sorts the buffer, and tells how many hits were offered.
    pub fn finish(mut self) -> usize {
        self.held.into_iter().for_each(|held| self.keep(held));
        let kept = self.total.min(self.buffer.len());
        self.buffer[..kept].sort_unstable_by(|a, b| order(self.geometry, a, b));
        self.total
    }

    fn sink(&mut self, mut at: usize) {
        loop {
            let family = [at, 2 * at + 1, 2 * at + 2].into_iter();
            let furthest = family
                .filter(|&member| member < self.buffer.len())
                .max_by(|&a, &b| order(self.geometry, &self.buffer[a], &self.buffer[b]));
            match furthest {
                Some(child) if child != at => {
                    self.buffer.swap(std::mem::replace(&mut at, child), child)
                }
                _ => return,
            }
        }
    }
}

/// Nearest first, then oldest first. Bodies that have not been through a tick have no age, and go
/// by what they are; only those that are alike in all of it go by their entities.
#[inline]
fn order<D: Dim>(geometry: &Geometry<D>, a: &QueryHit<D>, b: &QueryHit<D>) -> Ordering {
    let rank = |hit: &QueryHit<D>| {
        let body = geometry.index_of(hit.entity)?;
        Some((
            geometry.serials[body].wrapping_sub(1),
            Quad::of(geometry.bounding_spheres[body]).0.map(f32::to_bits),
            D::rotation_numbers(geometry.rotations[body]).map(f32::to_bits),
            geometry.properties[body].digest,
            (hit.entity, hit.part),
        ))
    };
    a.distance.total_cmp(&b.distance).then_with(|| rank(a).cmp(&rank(b)))
}

//! The part of a cylinder or cone that faces one way, as a polytope that can be clipped.
//!
//! A cap becomes a polygon with one corner at the rim's foremost point, and the side becomes the
//! capsule that touches it along one line. Either way the deepest point is exact.

use super::{ConvexPair, Core, Frame, Plane, TIE, Topology, radial, sign};
use crate::math::{Coordinates, max};
use crate::shapes::Dim;
use crate::shapes::fixed_vec::Each;

/// The cosines of 0°, 30°, … 330°. Two such polygons meet in no more corners than clipping keeps.
const COSINES: [f32; 12] = {
    let c = 0.866_025_4;
    [1.0, c, 0.5, 0.0, -0.5, -c, -1.0, -c, -0.5, 0.0, 0.5, c]
};
/// A cylinder meets a direction with its whole side if it leans by less than this (a sine: 6°).
const ALONG_THE_SIDE: f32 = 0.1;
const CAP: Topology<'static> =
    Topology { corners: &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], starts: &[0, 12], edges: &[] };

/// What a cylinder or cone meets something with, in its own frame.
pub enum RimFeature<D: Dim> {
    /// A disc, with the radius to its foremost point.
    Cap { centre: D::Vector, spoke: D::Vector },
    /// A line of the side, from rim to rim.
    Side([D::Vector; 2]),
}

impl<D: Dim> RimFeature<D> {
    /// The cap or side that is more nearly square to a unit `direction`.
    ///
    /// A cap that tilts by less than `tie` across its radius has no foremost point to speak of. Its
    /// spoke then eases over to the shape's own x, so that the points of a standing cylinder hold
    /// still as it trembles.
    pub fn facing(core: &Core<D>, direction: D::Vector, tie: f32) -> Self {
        let (x, across, along) = (D::Vector::unit(0), radial(direction), direction.axis(1));
        let end = usize::from(along > 0.0);
        let (height, taper) = (2.0 * core.vertices[1].axis(1), core.rims[0] - core.rims[1]);
        let on_side =
            (across.length() * height + along * taper) / (height * height + taper * taper).sqrt();
        let radius = core.rims[end];
        if radius > 0.0 && along.abs() > on_side {
            let tilt = across * radius;
            let eased = tilt + x * (sign(tilt.axis(0)) * max(tie - tilt.length(), 0.0));
            let eased = if 4.0 * tilt.length() < tie { x } else { eased };
            return Self::Cap {
                centre: core.vertices[end],
                spoke: eased.direction().unwrap_or(x) * radius,
            };
        }
        let outward = across.direction().unwrap_or(x);
        Self::Side([0, 1].each(|end| core.vertices[end] + outward * core.rims[end]))
    }
}

impl<D: Dim> Core<'_, D> {
    /// If this is a cylinder or cone at `frame` that faces along `normal` with a cap: the radius to
    /// the point that it would tip over. A manifold without that point tips it too soon.
    #[inline]
    pub fn spoke(&self, frame: &Frame<D>, normal: D::Vector, slop: f32) -> Option<D::Vector> {
        match self
            .is_curved()
            .then(|| RimFeature::facing(self, frame.local_vector(normal), TIE * slop))?
        {
            RimFeature::Cap { spoke, .. } => Some(frame.vector(spoke)),
            RimFeature::Side(_) => None,
        }
    }
}

/// Four points of a rim about y, a right angle apart.
#[inline]
pub fn quarters<D: Dim>(centre: D::Vector, spoke: D::Vector) -> [D::Vector; 4] {
    let beside = D::spin_at(D::about(D::Vector::unit(1)), spoke);
    [centre + spoke, centre + beside, centre - spoke, centre - beside]
}

#[derive(Default)]
struct FeatureBuffer<D: Dim> {
    vertices: [D::Vector; COSINES.len()],
    plane: [Plane<D>; 1],
}

impl<D: Dim> ConvexPair<'_, D> {
    /// Calls `then` with the pair of polytopes that stands for this one along `normal`.
    pub(super) fn with_features<R>(
        &self,
        normal: D::Vector,
        slop: f32,
        then: impl FnOnce(&ConvexPair<D>) -> R,
    ) -> R {
        let [buffer_a, buffer_b] = &mut <[FeatureBuffer<D>; 2]>::default();
        let a = buffer_a.feature(self.a, self.frame.local_vector(normal), TIE * slop);
        let b = buffer_b.feature(self.b, -normal, TIE * slop);
        then(&ConvexPair { a, b, frame: self.frame })
    }
}

impl<D: Dim> FeatureBuffer<D> {
    fn feature<'a>(&'a mut self, core: Core<'a, D>, direction: D::Vector, tie: f32) -> Core<'a, D> {
        if !core.is_curved() {
            return core;
        }
        let polytope = Core { rims: [0.0; 2], ..core };
        match RimFeature::facing(&core, direction, tie) {
            RimFeature::Cap { centre, spoke } => {
                let outward = D::Vector::unit(1) * sign(centre.axis(1));
                let beside = D::spin_at(D::about(outward), spoke);
                for (step, vertex) in self.vertices.iter_mut().enumerate() {
                    *vertex = centre + spoke * COSINES[step] + beside * COSINES[(step + 9) % 12];
                }
                self.plane = [Plane::through(centre, outward)];
                Core { vertices: &self.vertices, planes: &self.plane, topology: CAP, ..polytope }
            }
            RimFeature::Side(ends) => {
                // At an apex, or at a rim that leads, a wide capsule would meet what the shape does not.
                let lies_along = direction.axis(1).abs() < ALONG_THE_SIDE;
                let radius = max(if lies_along { core.rims[1] } else { 0.0 }, 0.05 * core.rims[0]);
                self.vertices[..2].copy_from_slice(&ends.each(|end| end - direction * radius));
                Core { vertices: &self.vertices[..2], radius, ..polytope }
            }
        }
    }
}

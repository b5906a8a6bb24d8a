//! Manifolds for shapes that are on their way to each other.

use super::SLOP_OVER_MARGIN;
use crate::math::{Coordinates, max, min};
use crate::shapes::{Dim, Manifold, Placed, Shape, Start, cast, collide};

/// How two bodies move in this pass, if nothing stops them.
pub struct Speculative<D: Dim> {
    pub travels: [D::Vector; 2],
    /// The pair's margin.
    pub margin: f32,
    /// How much nearer their spins can bring them.
    pub swing: f32,
    /// The furthest that a plain pair looks ahead; `None` for a pair that must never tunnel.
    pub look_ahead: Option<f32>,
}

impl<D: Dim> Speculative<D> {
    /// No contact has a wider gap than this.
    #[inline]
    pub fn widest_gap(&self) -> f32 {
        let [a, b] = self.travels;
        let ahead = match self.look_ahead {
            Some(furthest) => min(a.length() + b.length(), furthest),
            None => (a - b).length(),
        };
        self.margin + self.swing + ahead
    }

    /// Gives each manifold that may matter in this pass, with its key, and how far `a` will have
    /// moved across the normal by the time that it gets there.
    #[inline]
    pub fn manifolds(
        &self,
        a: Placed<D>,
        b: Placed<D>,
        mut emit: impl FnMut(u32, &Manifold<D>, D::Vector),
    ) {
        if self.look_ahead.is_none() {
            return self.along_the_path(a, b, emit);
        }
        collide(a, b, self.widest_gap(), SLOP_OVER_MARGIN * self.margin, |key, manifold| {
            // Either may be stopped by a third body, so neither's retreat is counted on.
            let [a, b] = self.travels.map(|travel| travel.dot(manifold.normal));
            if manifold.deepest() < self.margin + self.swing + max(a, 0.0) + max(-b, 0.0) {
                emit(key, manifold, D::Vector::ZERO);
            }
        });
    }

    /// What is near now, and what is near where the path first meets `b`.
    ///
    /// A margin as wide as the travel would be simpler, but it turns every corner that a fast body
    /// passes into a wall.
    fn along_the_path(
        &self,
        a: Placed<D>,
        b: Placed<D>,
        mut emit: impl FnMut(u32, &Manifold<D>, D::Vector),
    ) {
        let travel = self.travels[0] - self.travels[1];
        let (distance, slop) = (travel.length(), SLOP_OVER_MARGIN * self.margin);
        let near = self.margin + self.swing;
        let cornerless = matches!(b.shape, Shape::Plane { .. } | Shape::InsideBox { .. });
        if cornerless || distance <= self.margin {
            return collide(a, b, near + distance, slop, |key, manifold| {
                emit(key, manifold, D::Vector::ZERO)
            });
        }

        let mut found = false;
        collide(a, b, near + self.margin, slop, |key, manifold| {
            found = true;
            emit(key, manifold, D::Vector::ZERO);
        });
        if found && b.shape.is_convex() {
            return;
        }
        let Some(hit) = cast(a, travel, b, 0.0, Start::Ignore) else { return };
        let advance = travel * hit.fraction;
        let left = if b.shape.is_convex() { distance * (1.0 - hit.fraction) } else { 0.0 };
        let ahead = Placed { shape: a.shape, pose: a.pose.shifted(advance) };
        collide(ahead, b, near + left, slop, |key, manifold| {
            let (mut manifold, covered) = (*manifold, advance.dot(manifold.normal));
            if found && covered <= self.margin {
                return;
            }
            manifold.points.iter_mut().for_each(|point| point.separation += covered);
            emit(if found { !key } else { key }, &manifold, advance - manifold.normal * covered);
        });
    }
}

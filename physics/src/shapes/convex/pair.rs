//! Any two convex shapes, in the frame of the second.

use super::{Core, Frame};
use crate::math::Coordinates;
use crate::shapes::Dim;

/// Two convex shapes. Everything is worked out, and returned, in `b`'s frame.
#[derive(Clone, Copy)]
pub struct ConvexPair<'a, D: Dim> {
    pub a: Core<'a, D>,
    pub b: Core<'a, D>,
    /// Where `a` is.
    pub frame: Frame<D>,
}

/// A face of one shape of a pair.
#[derive(Clone, Copy)]
pub enum Face {
    OfA(usize),
    OfB(usize),
}

impl<D: Dim> ConvexPair<'_, D> {
    /// The gap between the cores along a unit `normal` from `a` to `b`.
    pub fn separation_along(&self, normal: D::Vector) -> f32 {
        let foremost = self.a.support_point(self.frame.local_vector(normal));
        normal.dot(self.b.support_point(-normal) - self.frame.point(foremost))
    }

    /// The direction from `a` to `b`, if they were to meet on `face`; zero if there is none.
    pub fn normal_of(&self, face: Face) -> D::Vector {
        match face {
            Face::OfA(face) => self.a.planes.get(face).map(|plane| self.frame.vector(plane.normal)),
            Face::OfB(face) => self.b.planes.get(face).map(|plane| -plane.normal),
        }
        .unwrap_or_default()
    }

    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        self.a.is_curved() || self.b.is_curved()
    }

    pub fn radii(&self) -> f32 {
        self.a.radius + self.b.radius
    }
}

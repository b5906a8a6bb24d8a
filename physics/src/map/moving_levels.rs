//! The kinematic meshes and large compounds that are awake.
//!
//! In the grid such a body is one large ball, which would own the pairs of all that rides on it:
//! one task's work, under the limit for a heap. So each rider looks for it here instead.

use crate::bodies::{BitSet, Geometry, Motion, StepParams};
use crate::math::{Aabb, Coordinates, F32x8, min};
use crate::shapes::{BoxTree, Dim};

#[derive(Clone, Debug, Default)]
pub struct MovingLevels<D: Dim> {
    /// Kept up to date with the proxies.
    pub(super) members: BitSet,
    /// The box that each sweeps in this pass, lowest index first.
    items: Vec<(Aabb<D>, u32)>,
    tree: BoxTree<D>,
}

impl<D: Dim> MovingLevels<D> {
    /// Works out what each sweeps in this pass.
    pub fn rebuild(&mut self, geometry: &Geometry<D>, motion: &Motion<D>, params: &StepParams) {
        self.items.clear();
        self.items.extend(self.members.iter().map(|body| {
            let radius = geometry.radius(body);
            let swing = min(motion.spin(body).length() * params.seconds, 2.0) * radius;
            let aabb = geometry.aabb(body).grown(swing + params.margin(radius));
            (aabb.swept(motion.velocity(body) * params.seconds), body as u32)
        }));
        if !self.items.is_empty() {
            self.tree.rebuild(&self.items);
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Lowest index first.
    pub fn bodies(&self) -> impl Iterator<Item = u32> {
        self.items.iter().map(|&(_, body)| body)
    }

    /// Visits those that may meet `aabb` in this pass, in an order that follows from the state.
    pub fn overlapping(&self, aabb: &Aabb<D>, visit: impl FnMut(u32)) {
        if !self.is_empty() {
            self.tree.overlapping(F32x8::ZERO, aabb, visit);
        }
    }
}

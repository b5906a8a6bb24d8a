//! The boxes that bodies sweep in a pass.

use super::Beam;
use crate::bodies::{Geometry, StepParams};
use crate::math::{Aabb, Lanes};
use crate::shapes::{BoxTree, Dim};

/// How many other fast bodies one may look at. Only a burst from one point gets here.
const MOST_CROSSINGS: usize = 2048;

/// A tree of the boxes that some bodies sweep in a pass.
#[derive(Clone, Debug, Default)]
pub struct SweptBoxes<D: Dim> {
    items: Vec<(Aabb<D>, u32)>,
    tree: BoxTree<D>,
}

impl<D: Dim> SweptBoxes<D> {
    /// Takes `bodies` that each move by their `travel`.
    pub fn rebuild(
        &mut self,
        bodies: impl Iterator<Item = u32>,
        geometry: &Geometry<D>,
        params: &StepParams,
        travel: impl Fn(usize) -> D::Vector,
    ) {
        self.items.clear();
        self.items.extend(bodies.map(|body| {
            let radius = geometry.radius(body as usize);
            let ball =
                Aabb::of_ball(geometry.centre(body as usize), radius + params.margin(radius));
            (ball.swept(travel(body as usize)), body)
        }));
        if !self.items.is_empty() {
            self.tree.rebuild(&self.items);
        }
    }

    /// Visits those whose boxes `beam` meets, and tells whether it got through them all.
    #[inline(always)]
    pub fn along<L: Lanes>(&self, lanes: L, beam: &Beam<D>, mut visit: impl FnMut(u32)) -> bool {
        let mut left = MOST_CROSSINGS;
        if !self.items.is_empty() {
            let travel = beam.direction * beam.length;
            self.tree.crossed(lanes, beam.origin, travel, beam.half_size, |body| {
                visit(body);
                left -= 1;
                left > 0
            });
        }
        left > 0
    }
}

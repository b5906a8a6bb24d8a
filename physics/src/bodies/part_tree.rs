//! A tree over the parts of a large compound.

use super::Part;
use crate::math::{Aabb, Coordinates, F32x8, LANES, Pose};
use crate::shapes::{BoxTree, Dim, Shape};

/// What a box is widened by on its way to the body's frame, as a share of its coordinates.
const ROUNDING: f32 = 1e-6;

/// The boxes of a body's parts, in the frame of its `Transform`.
#[derive(Clone, Debug)]
pub struct PartTree<D: Dim> {
    tree: BoxTree<D>,
    bounds: Aabb<D>,
}

impl<D: Dim> PartTree<D> {
    /// `None` if the parts would fit one node: trying each is then as quick.
    pub fn new(parts: &[Part<D>]) -> Option<Box<Self>> {
        if parts.len() <= LANES {
            return None;
        }
        let items: Vec<_> =
            parts.iter().map(|part| part.shape.aabb(&part.offset)).zip(0..).collect();
        let mut tree = BoxTree::default();
        tree.rebuild(&items);
        tree.shrink_to_fit();
        let bounds = items.iter().fold(Aabb::empty(), |all, (aabb, _)| all.union(aabb));
        Some(Box::new(Self { tree, bounds }))
    }

    /// A box in the world round all parts.
    pub fn aabb(&self, origin: &Pose<D>) -> Aabb<D> {
        placed_box(&self.bounds, origin)
    }

    /// Visits each part that may meet a box in the world.
    pub fn overlapping(&self, origin: &Pose<D>, aabb: &Aabb<D>, visit: &mut dyn FnMut(usize)) {
        self.tree.overlapping(F32x8::ZERO, &local_box(origin, aabb), |part| visit(part as usize));
    }

    /// The same for a box that moves; see [`BoxTree::along`].
    pub fn along(
        &self,
        origin: &Pose<D>,
        aabb: &Aabb<D>,
        travel: D::Vector,
        visit: &mut dyn FnMut(usize) -> f32,
    ) {
        let (local, travel) = (local_box(origin, aabb), D::unrotate(origin.rotation, travel));
        self.tree.along(F32x8::ZERO, local.centre(), travel, local.half_size(), |part| {
            visit(part as usize)
        });
    }
}

/// The box in the world round one that is given in the frame `pose`.
pub fn placed_box<D: Dim>(aabb: &Aabb<D>, pose: &Pose<D>) -> Aabb<D> {
    Shape::Box { half_size: aabb.half_size() }.aabb(&pose.pose(&Pose::at(aabb.centre())))
}

#[inline]
fn local_box<D: Dim>(origin: &Pose<D>, aabb: &Aabb<D>) -> Aabb<D> {
    let reach =
        (aabb.centre().map(f32::abs) + origin.position.map(f32::abs)).numbers().sum::<f32>();
    let local = Shape::Box { half_size: aabb.half_size() }
        .aabb(&origin.local_pose(&Pose::at(aabb.centre())));
    local.grown(ROUNDING * reach)
}

/// It follows from the parts, and adds nothing to their comparison.
impl<D: Dim> PartialEq for PartTree<D> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

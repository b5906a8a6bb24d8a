//! How far a scene reaches, for the first view of it.

use scree_physics::generic::{Collider, ColliderPart, Surface, Transform};
use scree_physics::glam::{Mat3, Vec3};
use scree_physics::hecs::World;

use super::dimension::ViewDim;

/// The lowest and highest corners of a box round everything.
pub fn of<D: ViewDim>(world: &World) -> [Vec3; 2] {
    let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
    let mut take = |transform: &Transform<D>, part: ColliderPart<D>| {
        let (middle, half) = local_box(part);
        let offset = part.offset();
        let centre = D::lift(transform.transform_point(offset.transform_point(D::lower(middle))));
        let turn = Mat3::from_quat(D::quat(transform.rotation) * D::quat(offset.rotation));
        let half = D::lift(D::lower(turn.abs() * half));
        (low, high) = (low.min(centre - half), high.max(centre + half));
    };
    for (transform, collider) in &mut world.query::<(&Transform<D>, &Collider<D>)>() {
        collider.parts().for_each(|part| take(transform, part));
    }
    for (transform, surface) in &mut world.query::<(&Transform<D>, &Surface<D>)>() {
        take(transform, surface.part());
    }
    if low.cmple(high).all() { [low, high] } else { [Vec3::ZERO; 2] }
}

/// The middle and the half size. A plane counts as its origin.
fn local_box<D: ViewDim>(part: ColliderPart<D>) -> (Vec3, Vec3) {
    let [low, high] = part.bounds().unwrap_or_default().map(D::lift);
    (low.midpoint(high), (high - low) / 2.0)
}

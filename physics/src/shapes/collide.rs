//! The manifolds of a pair of shapes.

use super::convex::round::{Rod, RoundBox};
use super::convex::{Core, Frame, Pair, Store, should_swap};
use super::separation::convex_separation;
use super::{Dim, Manifold, Placed, Shape, boundary};
use crate::math::Pose;

/// Emits the manifolds of convex `a` and any `b`, with the points that are within `margin`.
///
/// A convex pair has at most one. Each has a key that stays the same from tick to tick. Choices
/// that differ by a fraction of `slop` always go the same way, so a resting contact holds still.
#[inline]
pub(crate) fn collide<D: Dim>(
    a: Placed<D>,
    b: Placed<D>,
    margin: f32,
    slop: f32,
    mut emit: impl FnMut(u32, &Manifold<D>),
) {
    if b.shape.is_convex() {
        if let Some(manifold) = convex_manifold(a, b, margin, slop) {
            emit(0, &manifold);
        }
    } else {
        concave_manifolds(a, b, margin, slop, &mut emit);
    }
}

fn concave_manifolds<D: Dim>(
    a: Placed<D>,
    b: Placed<D>,
    margin: f32,
    slop: f32,
    emit: &mut dyn FnMut(u32, &Manifold<D>),
) {
    let pose = b.pose.local_pose(&a.pose);
    let mut emit = |key, local: Manifold<D>| {
        let manifold = local.placed(&b.pose);
        if manifold.is_sound() {
            emit(key, &manifold);
        }
    };
    match *b.shape {
        Shape::Mesh(ref mesh) => mesh.manifolds(a.shape, &pose, margin, slop, emit),
        Shape::InsideBall { radius } => {
            boundary::ball_contacts(a.shape, &pose, radius, margin, emit)
        }
        _ => {
            let reach = a.shape.reach() + margin;
            for (key, wall) in (0..).zip(boundary::walls(b.shape)) {
                if wall.height(pose.position) <= reach {
                    emit(key, boundary::wall_manifold(a.shape, &pose, &wall, margin, slop));
                }
            }
        }
    }
}

fn convex_manifold<D: Dim>(
    a: Placed<D>,
    b: Placed<D>,
    margin: f32,
    slop: f32,
) -> Option<Manifold<D>> {
    let swap = should_swap(a.shape, b.shape);
    let (a, b) = if swap { (b, a) } else { (a, b) };
    let pose = b.pose.local_pose(&a.pose);
    let local = match (a.shape, RoundBox::of(b.shape)) {
        (Shape::Ball { .. }, _) => convex_separation(a.shape, &pose, b.shape, margin)?.into(),
        (&Shape::Capsule { radius, half_segment }, Some(other)) => {
            let rod = Rod::new(radius, half_segment, &pose);
            match other.to_rod(&rod) {
                Some(nearest) => other.rod_manifold(&rod, &nearest.within(margin)?, margin, slop),
                None => general_manifold(a.shape, &pose, b.shape, margin, slop)?,
            }
        }
        _ => general_manifold(a.shape, &pose, b.shape, margin, slop)?,
    };
    let manifold = if swap { local.flipped() } else { local }.placed(&b.pose);
    manifold.is_sound().then_some(manifold)
}

#[inline(never)]
fn general_manifold<D: Dim>(
    a: &Shape<D>,
    pose: &Pose<D>,
    b: &Shape<D>,
    margin: f32,
    slop: f32,
) -> Option<Manifold<D>> {
    let [store_a, store_b] = &mut <[Store<D>; 2]>::default();
    Pair { a: Core::of(a, store_a), b: Core::of(b, store_b), frame: Frame::new(pose) }
        .manifold(margin, slop)
}

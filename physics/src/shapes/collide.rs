//! The manifolds of a pair of shapes.

use super::convex::boxes::Boxes;
use super::convex::round::Segment;
use super::convex::{ConvexPair, Core, CoreBuffer, Frame};
use super::separation::convex_separation;
use super::{Dim, Manifold, Placed, Separation, Shape, boundary};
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
        convex_manifold(a, b, margin, slop, &mut emit);
    } else {
        concave_manifolds(a, b, margin, slop, &mut emit);
    }
}

fn concave_manifolds<D: Dim>(a: Placed<D>, b: Placed<D>, margin: f32, slop: f32, emit: Emit<D>) {
    let pose = b.pose.local_pose(&a.pose);
    let mut emit = |key, local: Manifold<D>| {
        let manifold = local.placed(&Frame::new(&b.pose), false);
        if manifold.is_valid() {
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

/// The closed forms and the boxes each have a function, so that none pays for another's registers.
#[inline(always)]
fn convex_manifold<D: Dim>(a: Placed<D>, b: Placed<D>, margin: f32, slop: f32, emit: Emit<D>) {
    let flip = Shape::should_swap(a.shape, b.shape);
    let (a, b) = if flip { (&b, &a) } else { (&a, &b) };
    let pair = OrderedPair { a, b, margin, slop, flip };
    match (a.shape, b.shape) {
        (Shape::Ball { .. }, _) => pair.ball(emit),
        (&Shape::Box { half_size: half_a }, &Shape::Box { half_size: half_b }) => {
            pair.boxes(half_a, half_b, emit)
        }
        (&Shape::Capsule { radius, half_segment }, _) => pair.capsule(radius, half_segment, emit),
        _ => pair.general(emit),
    };
}

/// As [`collide`], for a convex pair whose closest or deepest points are known.
pub(super) fn convex_manifold_about<D: Dim>(
    a: Placed<D>,
    b: Placed<D>,
    nearest: Separation<D>,
    margin: f32,
    slop: f32,
    emit: Emit<D>,
) {
    let flip = Shape::should_swap(a.shape, b.shape);
    let (a, b, nearest) = if flip { (&b, &a, nearest.flipped()) } else { (&a, &b, nearest) };
    let frame = Frame::new(&b.pose);
    let (normal, point) = (frame.local_vector(nearest.normal), frame.local_point(nearest.point));
    let [buffer_a, buffer_b] = &mut <[CoreBuffer<D>; 2]>::default();
    let pair = ConvexPair {
        a: a.shape.core(buffer_a),
        b: b.shape.core(buffer_b),
        frame: Frame::new(&b.pose.local_pose(&a.pose)),
    };
    let local = pair.manifold_near(&Separation { normal, point, ..nearest }, margin, slop);
    finish(&local, &frame, flip, emit);
}

type Emit<'a, D> = &'a mut dyn FnMut(u32, &Manifold<D>);

/// Two convex shapes in working order. The methods return an `Option` only so as to use `?`.
struct OrderedPair<'a, D: Dim> {
    a: &'a Placed<'a, D>,
    b: &'a Placed<'a, D>,
    margin: f32,
    slop: f32,
    /// Whether the caller gave them the other way round.
    flip: bool,
}

impl<D: Dim> OrderedPair<'_, D> {
    #[inline(never)]
    fn ball(&self, emit: Emit<D>) -> Option<()> {
        let Self { a, b, margin, flip, .. } = *self;
        let centre = Pose::at(b.pose.local_point(a.pose.position));
        let nearest = convex_separation(a.shape, &centre, b.shape, margin)?;
        let nearest = if flip { nearest.flipped() } else { nearest }.placed(&b.pose);
        nearest.is_valid().then(|| emit(0, &nearest.into()))
    }

    #[inline(never)]
    fn capsule(&self, radius: f32, half_segment: f32, emit: Emit<D>) -> Option<()> {
        let Self { a, b, margin, slop, flip } = *self;
        let Some(other) = b.shape.round_box() else { return self.general(emit) };
        let segment = Segment::new(radius, half_segment, &b.pose.local_pose(&a.pose));
        let Some(nearest) = other.to_segment(&segment) else { return self.general(emit) };
        let local = other.segment_manifold(&segment, &nearest.within(margin)?, margin, slop);
        finish(&local, &Frame::new(&b.pose), flip, emit)
    }

    #[inline(never)]
    fn boxes(&self, half_a: D::Vector, half_b: D::Vector, emit: Emit<D>) -> Option<()> {
        let Self { a, b, margin, slop, flip } = *self;
        let boxes = Boxes::new(half_a, &a.pose, half_b, &b.pose);
        let unsettled = boxes.collide(
            margin,
            slop,
            #[inline(always)]
            |manifold, frame, exchanged| {
                finish(manifold, frame, flip != exchanged, emit);
            },
        )?;
        let [buffer_a, buffer_b] = &mut <[CoreBuffer<D>; 2]>::default();
        let (a, b) = (Core::of_box(half_a, buffer_a), Core::of_box(half_b, buffer_b));
        let pair = ConvexPair { a, b, frame: boxes.a_in_b };
        let nearest = unsettled.nearest.or_else(|| pair.closest(margin))?.within(margin)?;
        finish(&pair.manifold_about(&nearest, margin, slop), &boxes.b, flip, emit)
    }

    #[inline(never)]
    fn general(&self, emit: Emit<D>) -> Option<()> {
        let Self { a, b, margin, slop, flip } = *self;
        let frame = Frame::new(&b.pose.local_pose(&a.pose));
        let [buffer_a, buffer_b] = &mut <[CoreBuffer<D>; 2]>::default();
        let pair = ConvexPair { a: a.shape.core(buffer_a), b: b.shape.core(buffer_b), frame };
        finish(&pair.manifold(margin, slop)?, &Frame::new(&b.pose), flip, emit)
    }
}

#[inline(always)]
fn finish<D: Dim>(local: &Manifold<D>, frame: &Frame<D>, flip: bool, emit: Emit<D>) -> Option<()> {
    let manifold = local.placed(frame, flip);
    manifold.is_valid().then(|| emit(0, &manifold))
}

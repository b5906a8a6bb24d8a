//! A convex shape against a plane, or the inside of a box or ball, in the boundary's frame.

use super::convex::{Core, CoreBuffer, Frame, Plane, largest, quarters, radial};
use super::fixed_vec::FixedVec;
use super::primitives::{Convex, PlaneContact};
use super::shape::{concave, match_shape};
use super::{Dim, Hit, Manifold, Separation, Shape, Start};
use crate::math::{Coordinates, Pose, max};

/// The most vertices that are held inside a ball at once: all those of a box.
const MAX_CORNERS: usize = 8;

/// The steps in which a cast finds the point of a rim that leaves a ball first. Each about squares
/// the error.
const RIM_STEPS: usize = 8;

/// The planes that bound a `Plane` or an `InsideBox`, facing the free side.
#[inline(always)]
pub(super) fn walls<D: Dim>(shape: &Shape<D>) -> impl Iterator<Item = Plane<D>> {
    let count = if let Shape::InsideBox { .. } = shape { 2 * D::AXES } else { 1 };
    (0..count).filter_map(move |wall| match *shape {
        Shape::Plane { normal } => Some(Plane { normal, offset: 0.0 }),
        Shape::InsideBox { half_size } => {
            let normal = D::Vector::unit(wall / 2) * if wall % 2 == 0 { 1.0 } else { -1.0 };
            Some(Plane { normal, offset: -half_size.axis(wall / 2) })
        }
        _ => None,
    })
}

#[inline]
pub(super) fn wall_separation<D: Dim>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    wall: &Plane<D>,
) -> Separation<D> {
    let lowest = pose.point(shape.support(D::unrotate(pose.rotation, -wall.normal)));
    let distance = wall.height(lowest);
    Separation { distance, normal: -wall.normal, point: lowest - wall.normal * distance }
}

/// The points of the lowest face that are within `margin`. There may be none.
#[inline]
pub(super) fn wall_manifold<D: Dim>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    wall: &Plane<D>,
    margin: f32,
    slop: f32,
) -> Manifold<D> {
    let (normal, height) = (-wall.normal, wall.height(pose.position));
    let plane = PlaneContact { frame: Frame::new(pose), normal, height, margin, slop };
    match_shape!(shape, convex => convex.plane_manifold(&plane), concave!() => Manifold::along(normal))
}

/// Four points of each rim of a cylinder or cone, among them the furthest along `direction`.
fn rim_points<D: Dim>(core: &Core<D>, direction: D::Vector) -> [[D::Vector; 4]; 2] {
    if !core.is_curved() {
        return Default::default();
    }
    let outward = radial(direction).direction().unwrap_or(D::Vector::unit(0));
    [0, 1].map(|end| quarters::<D>(core.vertices[end], outward * core.rims[end]))
}

/// The separation of each vertex of the shape's core from the inside of a ball.
#[inline]
fn within_ball<D: Dim>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    radius: f32,
    mut visit: impl FnMut(u32, Separation<D>),
) {
    let mut buffer = CoreBuffer::default();
    let (core, frame) = (shape.core(&mut buffer), Frame::new(pose));
    let rims = rim_points(&core, frame.local_vector(frame.origin));
    let vertices = if core.is_curved() { rims.as_flattened() } else { core.vertices };
    for (index, &vertex) in (0..).zip(vertices) {
        let centre = frame.point(vertex);
        let normal = centre.direction().unwrap_or(-D::Vector::unit(1));
        let distance = radius - centre.length() - core.radius;
        visit(index, Separation { distance, normal, point: normal * radius });
    }
}

/// The vertices nearest the inside of a ball, each with its index.
pub(super) fn ball_contacts<D: Dim>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    radius: f32,
    margin: f32,
    mut emit: impl FnMut(u32, Manifold<D>),
) {
    let mut nearest = FixedVec::<(u32, Separation<D>), MAX_CORNERS>::default();
    within_ball(shape, pose, radius, |index, separation| {
        if separation.distance <= margin && !nearest.is_full() {
            nearest.push((index, separation));
        } else if separation.distance <= margin {
            let (furthest, distance) = largest(nearest.iter().map(|(_, kept)| kept.distance));
            if separation.distance < distance {
                nearest[furthest] = (index, separation);
            }
        }
    });
    nearest.iter().for_each(|&(index, separation)| emit(index, separation.into()));
}

pub(super) fn ball_separation<D: Dim>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    radius: f32,
) -> Option<Separation<D>> {
    let mut nearest = None;
    within_ball(shape, pose, radius, |_, separation| separation.keep_if_nearer(&mut nearest));
    nearest
}

/// When the first vertex comes within `target` of the inside of a ball.
pub(super) fn ball_cast<D: Dim>(
    shape: &Shape<D>,
    pose: &Pose<D>,
    travel: D::Vector,
    radius: f32,
    target: f32,
    start: Start,
) -> Option<Hit<D>> {
    let nearest = ball_separation(shape, pose, radius)?;
    let touches = matches!(start, Start::Touch(slop) if nearest.distance >= target - slop);
    if nearest.distance <= target && start != Start::HitIfApproaching && !touches {
        return nearest.hit_at(0.0).filter(|_| start == Start::Hit);
    }
    let (direction, length) = super::ray::split(travel)?;
    let mut buffer = CoreBuffer::default();
    let (core, frame) = (shape.core(&mut buffer), Frame::new(pose));
    let room = max(radius - core.radius - target, 0.0);
    // A vertex that starts too far out is stopped once it heads further out, or at the far side.
    let leaves_after = |vertex: D::Vector| {
        let along = vertex.dot(direction);
        let aside = (vertex - direction * along).length();
        max(max((room - aside) * (room + aside), 0.0).sqrt() - along, 0.0)
    };
    let soonest = |vertices: &[D::Vector]| {
        let (first, before) = largest(vertices.iter().map(|&v| -leaves_after(frame.point(v))));
        (frame.point(vertices[first]), before)
    };
    let (mut first, mut before) = soonest(core.vertices);
    for _ in (0..RIM_STEPS).filter(|_| core.is_curved()) {
        let away = frame.local_vector(frame.origin - direction * before);
        let found = soonest(rim_points(&core, away).as_flattened());
        if found.1 > before {
            (first, before) = found;
        }
    }
    let outward = (first - direction * before).direction().unwrap_or(direction);
    let hit = Hit {
        fraction: before.abs() / length,
        point: outward * radius,
        normal: -outward,
        element: 0,
    };
    (hit.fraction <= 1.0).then_some(hit)
}

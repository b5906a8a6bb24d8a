//! Cylinders and cones, against their own geometry and against `parry`.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use parry3d::math::{Pose as TheirPose, Rotation, Vector};
use parry3d::query::{self, Ray, ShapeCastOptions};
use parry3d::shape::SharedShape;

use super::samples::{CONVEX_KINDS, Samples};
use super::*;
use crate::math::D3;
use crate::shapes::{Start, cast, raycast, separation};

type Solid<'a> = Placed<'a, D3>;

fn frustum(samples: &mut Samples) -> Shape<D3> {
    let [radius, half_height] =
        [0; 2].map(|_| [0.5, samples.0.between(0.1, 1.0)][samples.below(2)]);
    match samples.below(3) {
        0 => Shape::Cone { radius, half_height },
        _ => Shape::Cylinder { radius, half_height },
    }
}

fn theirs(Placed { shape, pose }: Solid) -> (TheirPose, SharedShape) {
    let vector = |vector: Vec3| Vector::from_array(vector.to_array());
    let shape = match *shape {
        Shape::Cylinder { radius, half_height } => SharedShape::cylinder(half_height, radius),
        Shape::Cone { radius, half_height } => SharedShape::cone(half_height, radius),
        Shape::Ball { radius } => SharedShape::ball(radius),
        Shape::Capsule { radius, half_segment } => SharedShape::capsule_y(half_segment, radius),
        _ => {
            let (points, radius) = brute::core(shape);
            SharedShape::round_convex_hull(
                &points.into_iter().map(vector).collect::<Vec<_>>(),
                radius,
            )
            .unwrap()
        }
    };
    (
        TheirPose::from_parts(
            vector(pose.position),
            Rotation::from_array(pose.rotation.to_array()),
        ),
        shape,
    )
}

/// How far a shape reaches along a unit vector, by `parry`'s support function.
fn reach((pose, shape): &(TheirPose, SharedShape), along: Vec3) -> f32 {
    let along = Vector::from_array(along.to_array());
    shape.as_support_map().unwrap().support_point(pose, along).dot(along)
}

/// The signed distance to a point. For a frustum, from its section, which is a polygon.
fn height(point: Vec3, solid: Solid) -> f32 {
    let (bottom, top, half) = match *solid.shape {
        Shape::Cylinder { radius, half_height } => (radius, radius, half_height),
        Shape::Cone { radius, half_height } => (radius, 0.0, half_height),
        _ => return brute::height(point, solid),
    };
    let (local, corner) = (solid.pose.local_point(point), glam::Vec2::new);
    let section =
        [corner(-bottom, -half), corner(bottom, -half), corner(top, half), corner(-top, half)];
    brute::Cloud::new::<crate::math::D2>(&section, 0.0, &Pose::IDENTITY)
        .distance_to(corner(local.x.hypot(local.z), local.y))
}

/// A frustum with every other shape: anywhere near it, and half the time about touching.
fn each_pair(seed: u64, cases: usize, mut check: impl FnMut(Solid, Solid, &mut Samples)) {
    let mut samples = Samples::new(seed);
    for case in 0..cases {
        let mut shapes = [frustum(&mut samples), frustum(&mut samples)];
        if case % 10 < CONVEX_KINDS {
            shapes[samples.below(2)] = samples.convex(case % 10);
        }
        let (mut a, b) =
            (placed(&shapes[0], samples.pose(1.5)), placed(&shapes[1], samples.pose(0.5)));
        if let Some(&gap) = [0.0, -0.002, 0.002, -0.02].get(samples.below(8)) {
            let nearest = separation(a, b, f32::MAX).unwrap();
            a.pose.position += nearest.normal * (nearest.distance - gap);
        }
        check(a, b, &mut samples);
    }
}

#[test]
fn no_direction_separates_a_pair_better_and_its_points_are_on_both_shapes() {
    each_pair(70, 4000, |a, b, samples| {
        let (found, of_a, of_b) = (separation(a, b, f32::MAX).unwrap(), theirs(a), theirs(b));
        let gap = |normal: Vec3| -reach(&of_a, normal) - reach(&of_b, -normal);
        assert_near!(gap(found.normal), found.distance, 2e-5, "{a:?} {b:?}");
        // Where shapes are all but concentric, every direction is nearly as good as the best.
        let slack = if found.distance < -0.1 { -4e-3 * found.distance } else { 2e-5 };
        for spread in [1e3, 0.1, 0.01].repeat(30) {
            let other = (found.normal + samples.vector::<Vec3>(spread)).normalize();
            assert!(gap(other) <= found.distance + slack, "{a:?} {b:?} {found:?} {other}");
        }
        let slack = 1e-3 + 0.02 * found.distance.min(0.0).abs();
        assert_near!(height(found.point, b), 0.0, slack, "{a:?} {b:?} {found:?}");
        assert_near!(
            height(found.point - found.normal * found.distance, a),
            0.0,
            slack,
            "{a:?} {b:?} {found:?}"
        );
    });
}

#[test]
fn every_manifold_holds_the_deepest_point_and_lies_on_both_shapes() {
    each_pair(71, 4000, |a, b, samples| {
        let (distance, margin) =
            (separation(a, b, f32::MAX).unwrap().distance, [0.02, 0.3][samples.below(2)]);
        let [manifold] = manifolds(a, b, margin)[..] else {
            return assert!(distance > margin - 2e-5, "{a:?} {b:?} {margin}");
        };
        let gap = -reach(&theirs(a), manifold.normal) - reach(&theirs(b), -manifold.normal);
        assert_near!(manifold.deepest(), distance, SLOP, "{a:?} {b:?} {manifold:?}");
        assert_near!(gap, distance, SLOP, "{a:?} {b:?} {manifold:?}");
        for point in manifold.points() {
            let (on_a, slack) = (
                point.position - manifold.normal * point.separation,
                3e-3 + 0.12 * point.separation.abs(),
            );
            assert!(
                height(point.position, b).max(height(on_a, a)) <= slack,
                "{a:?} {b:?} {manifold:?}"
            );
        }
    });
}

#[test]
fn distances_rays_and_casts_agree_with_parry() {
    let (mut disputes, vector) = ([0; 3], |vector: Vec3| Vector::from_array(vector.to_array()));
    each_pair(72, 2000, |mut a, b, samples| {
        a.pose = Pose {
            position: samples.vector(3.0),
            rotation: Quat::from_scaled_axis(samples.vector(3.0)),
        };
        let ((pose_a, shape_a), (pose_b, shape_b)) = (theirs(a), theirs(b));
        let expected =
            query::contact(&pose_a, &*shape_a, &pose_b, &*shape_b, 9.0).unwrap().unwrap();
        disputes[0] +=
            usize::from((separation(a, b, 9.0).unwrap().distance - expected.dist).abs() > 2e-3);

        let (origin, travel) =
            (a.pose.position, (samples.vector::<Vec3>(1.0) - a.pose.position) * 2.0);
        let differ = |found: Option<crate::shapes::Hit<D3>>, expected: Option<f32>| match (
            found, expected,
        ) {
            (Some(hit), Some(time)) => {
                ((hit.fraction - time) * hit.normal.dot(travel)).abs() > 2e-3
            }
            _ => found.is_some() != expected.is_some(),
        };
        let found = raycast(origin, travel, b, Start::Hit);
        if let Some(hit) = found.filter(|hit| hit.fraction > 0.0) {
            assert_near!(height(hit.point + hit.normal, b), 1.0, 1e-4, "{origin} {travel} {b:?}");
        }
        let ray = Ray::new(vector(origin), vector(travel));
        disputes[1] += usize::from(differ(found, shape_b.cast_ray(&pose_b, &ray, 1.0, true)));

        let found = cast(a, travel, b, 0.0, Start::Hit);
        if let Some(hit) = found.filter(|hit| hit.fraction > 0.0) {
            let arrived = placed(a.shape, a.pose.shifted(travel * hit.fraction));
            assert_near!(
                height(hit.point, b).max(height(hit.point, arrived)),
                0.0,
                1e-3,
                "{a:?} {b:?} {travel}"
            );
        }
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let expected = query::cast_shapes(
            &pose_a,
            vector(travel),
            &*shape_a,
            &pose_b,
            Vector::ZERO,
            &*shape_b,
            options,
        );
        disputes[2] += usize::from(differ(found, expected.unwrap().map(|hit| hit.time_of_impact)));
    });
    // Its iterative answers are now and then off by a hundredth; ours were checked above.
    assert!(disputes.iter().all(|&count| count < 60), "{disputes:?}");
}

#[test]
fn masses_and_bounds_are_those_of_the_solid() {
    let mut samples = Samples::new(73);
    for _ in 0..20 {
        let (shape, pose, spin) =
            (frustum(&mut samples), samples.pose(1.0), samples.vector::<Vec3>(1.0));
        let found = shape.mass();
        let (mass, linear, angular) = super::parry::sum_of_rods(&shape, found.centre, spin);
        assert_near!(found.mass / mass, 1.0, 2e-3, "{shape:?}");
        assert_near!(linear, Vec3::ZERO, 2e-3 * mass, "{shape:?}");
        assert_near!(found.inertia * spin, angular, 5e-3 * angular.length(), "{shape:?}");
        assert_near!(height(shape.centroid(), at(&shape, [0.0; 3])), -shape.inner_radius(), 1e-6);
        let (aabb, solid) = (shape.aabb(&pose), theirs(placed(&shape, pose)));
        assert_near!(aabb.high, Vec3::from(Vec3::AXES.map(|axis| reach(&solid, axis))), 1e-5);
        assert_near!(aabb.low, Vec3::from(Vec3::AXES.map(|axis| -reach(&solid, -axis))), 1e-5);
    }
}

#[test]
fn boundaries_meet_the_furthest_point_of_a_rim() {
    let mut samples = Samples::new(74);
    for _ in 0..500 {
        let shapes = [frustum(&mut samples), samples.boundary()];
        let (a, b) = (placed(&shapes[0], samples.pose(1.0)), placed(&shapes[1], samples.pose(0.5)));
        let nearest = |pose: Pose<D3>| {
            let ring = (0..720).map(|step| Quat::from_rotation_y(step as f32 * FRAC_PI_2 / 180.0));
            let rims = ring.flat_map(|turn| {
                [-1e3, 1e3].map(|y| a.shape.support(turn * Vec3::new(1.0, y, 0.0)))
            });
            rims.map(|point| brute::height(pose.point(point), b)).fold(f32::MAX, f32::min)
        };
        let distance = nearest(a.pose);
        assert_near!(separation(a, b, f32::MAX).unwrap().distance, distance, 1e-4, "{a:?} {b:?}");
        let deepest = manifolds(a, b, 0.3).iter().map(Manifold::deepest).fold(0.3, f32::min);
        assert_near!(deepest, distance.min(0.3), SLOP / 5.0, "{a:?} {b:?}");
        let travel = samples.vector::<Vec3>(9.0);
        if let Some(hit) = cast(a, travel, b, 0.0, Start::Hit).filter(|hit| hit.fraction > 0.0) {
            assert_near!(
                nearest(a.pose.shifted(travel * hit.fraction)),
                0.0,
                1e-4,
                "{a:?} {b:?} {travel}"
            );
        }
    }
}

/// Every kind of floor, with its top at y = 0.
fn floors() -> [(Shape<D3>, f32); 5] {
    let slab = cuboid([5.0, 0.5, 5.0]);
    [
        (Shape::Plane { normal: Vec3::Y }, 0.0),
        (super::pairs::as_hull(&slab), -0.5),
        (slab, -0.5),
        (Shape::Cylinder { radius: 5.0, half_height: 0.5 }, -0.5),
        (super::meshes::grid(25, 10.0, |_| 0.0), 0.0),
    ]
}

#[test]
fn a_wheel_touches_any_floor_at_the_ends_of_one_line_however_it_is_turned() {
    let (wheel, mut samples) =
        (Shape::Cylinder { radius: 0.4, half_height: 0.15 }, Samples::new(75));
    for (floor, y) in &floors() {
        for depth in [-0.005, 0.0, 0.001, 0.02].repeat(50) {
            let [heading, spin] =
                [0; 2].map(|_| Quat::from_rotation_y(samples.0.between(-3.0, 3.0)));
            let rotation = heading * Quat::from_rotation_x(FRAC_PI_2) * spin;
            let pose = Pose { position: samples.vector::<Vec3>(2.0).with_y(0.4 - depth), rotation };
            let found = manifolds(placed(&wheel, pose), at(floor, [0.0, *y, 0.0]), 0.02);
            let [manifold] = found[..] else { panic!("{pose:?} {found:?}") };
            assert_eq!((manifold.normal, manifold.len), (-Vec3::Y, 2), "{pose:?} {manifold:?}");
            for point in manifold.points() {
                let arm = heading.inverse() * (point.position - pose.position);
                assert_near!(arm.abs(), Vec3::new(0.0, 0.4 - depth, 0.15), 0.6e-3, "{pose:?}");
                assert_near!(arm.x, 0.0, 1e-5);
                assert_near!(point.separation, -depth, 1e-5);
            }
        }
    }
}

#[test]
fn a_standing_cylinder_or_cone_keeps_four_points_as_it_trembles() {
    let mut samples = Samples::new(76);
    let (radius, half_height) = (0.5, 0.5);
    for shape in [Shape::Cylinder { radius, half_height }, Shape::Cone { radius, half_height }] {
        for (floor, y) in
            floors().iter().take(4).chain([&(Shape::Cylinder { radius, half_height }, -0.5)])
        {
            let mut first = None;
            for _ in 0..100 {
                let pose = Pose {
                    position: Vec3::Y * 0.499 + samples.vector::<Vec3>(1e-4),
                    rotation: Quat::from_scaled_axis(samples.vector(1e-4)),
                };
                let manifold = manifolds(placed(&shape, pose), at(floor, [0.0, *y, 0.0]), 0.02)[0];
                assert_eq!((manifold.normal, manifold.len), (-Vec3::Y, 4), "{floor:?}");
                for point in first.get_or_insert(manifold).points() {
                    assert!(
                        manifold
                            .points()
                            .iter()
                            .any(|to| to.position.distance(point.position) < SLOP),
                        "{floor:?}"
                    );
                    assert_near!(point.position.with_y(0.0).length(), 0.5, 1e-3);
                }
            }
        }
    }
}

#[test]
fn a_cylinder_that_lies_along_another_or_along_an_edge_has_two_points() {
    let (log, post) =
        (Shape::<D3>::Cylinder { radius: 0.25, half_height: 1.0 }, cuboid([0.25, 1.0, 0.25]));
    for (other, corner) in [
        (&log, 0.3535),
        (&Shape::Capsule { radius: 0.25, half_segment: 1.0 }, 0.3535),
        (&post, 0.4267),
    ] {
        for lean in [0.0, 1e-4, -3e-3] {
            let pose =
                Pose { position: Vec3::new(corner, 0.5, corner), rotation: roll::<D3>(lean) };
            let manifold = manifolds(placed(&log, pose), at(other, [0.0; 3]), 0.02)[0];
            let mut heights: Vec<f32> = manifold.points().iter().map(|p| p.position.y).collect();
            heights.sort_by(f32::total_cmp);
            assert_eq!(heights.len(), 2, "{other:?} {pose:?}");
            assert_near!(glam::Vec2::new(heights[0], heights[1]), glam::Vec2::new(-0.5, 1.0), 0.01);
        }
    }
}

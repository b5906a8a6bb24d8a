//! Distances and manifolds of convex shapes and boundaries.

use std::f32::consts::FRAC_PI_2;

use super::brute::{self, Cloud};
use super::samples::{CONVEX_KINDS, Samples};
use super::*;
use crate::shapes::convex::widen;
use crate::shapes::separation;

in_both_dimensions!(
    every_pair_has_the_distance_normal_and_points_of_brute_force,
    every_manifold_holds_the_deepest_point_and_lies_on_both_shapes,
    boundaries_agree_with_brute_force,
    a_resting_face_keeps_all_its_points_as_it_trembles,
    a_capsule_lying_along_anything_has_two_points,
    shapes_with_one_centre_have_a_way_out,
    a_floor_ten_kilometres_wide_costs_no_precision,
    manifolds_scale_with_the_unit_of_length,
);

/// The cases for each pairing of kinds.
const ROUNDS: usize = 80;
/// Rounding, on shapes of about unit size.
const ROUNDING: f32 = 2e-5;

/// Every pairing: anywhere near each other, and half the time brought to about touching.
fn each_pair<D: Dim>(seed: u64, mut check: impl FnMut(Placed<D>, Placed<D>)) {
    let mut samples = Samples::new(seed);
    for case in 0..CONVEX_KINDS * CONVEX_KINDS * ROUNDS {
        let shapes =
            [case, case / CONVEX_KINDS].map(|kind| samples.convex::<D>(kind % CONVEX_KINDS));
        let (mut a, b) =
            (placed(&shapes[0], samples.pose(1.5)), placed(&shapes[1], samples.pose(0.5)));
        if let Some(&gap) = [0.0, -0.002, 0.002, -0.02].get(samples.below(8)) {
            let nearest = separation(a, b, f32::MAX).unwrap();
            a.pose.position += nearest.normal * (nearest.distance - gap);
        }
        check(a, b);
    }
}

fn every_pair_has_the_distance_normal_and_points_of_brute_force<D: Dim>() {
    each_pair::<D>(1, |a, b| {
        let (of_a, of_b) = (Cloud::of(a), Cloud::of(b));
        let (found, distance) = (separation(a, b, f32::MAX).unwrap(), of_a.distance(&of_b));
        assert_near!(found.distance, distance, ROUNDING, "{a:?} {b:?}");
        assert_near!(found.normal.length(), 1.0, ROUNDING);
        assert_near!(of_a.gap(&of_b, widen(found.normal)), distance, 1e-3, "{a:?} {b:?}");
        assert_near!(of_b.distance_to(found.point), 0.0, 1e-3, "{a:?} {b:?}");
        let on_a = found.point - found.normal * distance;
        assert_near!(of_a.distance_to(on_a), 0.0, 1e-3, "{a:?} {b:?} {found:?}");
        assert!(separation(a, b, distance + 1e-3).is_some(), "{a:?} {b:?}");
        assert!(separation(a, b, distance - 1e-3).is_none());
    });
}

fn every_manifold_holds_the_deepest_point_and_lies_on_both_shapes<D: Dim>() {
    let mut margins = [0.02, 0.3, 5.0].into_iter().cycle();
    each_pair::<D>(2, |a, b| {
        let (of_a, of_b, margin) = (Cloud::of(a), Cloud::of(b), margins.next().unwrap());
        let distance = of_a.distance(&of_b);
        let [manifold] = manifolds(a, b, margin)[..] else {
            return assert!(distance > margin - ROUNDING, "{a:?} {b:?} {margin}");
        };
        assert!((1..=2 * (D::AXES - 1)).contains(&manifold.len));
        assert_near!(manifold.normal.length(), 1.0, ROUNDING);
        assert_near!(manifold.deepest(), distance, SLOP, "{a:?} {b:?} {manifold:?}");
        assert_near!(
            of_a.gap(&of_b, widen(manifold.normal)),
            distance,
            SLOP,
            "{a:?} {b:?} {manifold:?}"
        );
        for point in manifold.points() {
            assert!(point.separation <= margin);
            let on_a = point.position - manifold.normal * point.separation;
            let slack = 1e-3 + 0.1 * point.separation.abs();
            for (cloud, point) in [(&of_a, on_a), (&of_b, point.position)] {
                // The point under the raised end of a capsule is a little inside it.
                let allowed = -cloud.radius as f32 - slack..slack;
                assert!(allowed.contains(&cloud.distance_to(point)), "{a:?} {b:?} {manifold:?}");
            }
        }
    });
}

fn boundaries_agree_with_brute_force<D: Dim>() {
    let mut samples = Samples::new(3);
    for _ in 0..2000 {
        let shapes = [samples.any_convex::<D>(), samples.boundary()];
        let (a, b) = (placed(&shapes[0], samples.pose(2.5)), placed(&shapes[1], samples.pose(0.5)));
        let distance = brute::distance(a, b);
        assert_near!(separation(a, b, f32::MAX).unwrap().distance, distance, ROUNDING);
        let found = manifolds(a, b, 0.3);
        let deepest = found.iter().map(Manifold::deepest).fold(0.3, f32::min);
        assert_near!(deepest, distance.min(0.3), SLOP / 5.0, "{a:?} {b:?}");
        for manifold in found {
            for point in manifold.points() {
                assert!(brute::height(point.position, b) <= ROUNDING);
                let on_a = point.position - manifold.normal * point.separation;
                assert_near!(brute::height(on_a, a).max(0.0), 0.0, ROUNDING);
            }
        }
    }
}

pub fn as_hull<D: Dim>(shape: &Shape<D>) -> Shape<D> {
    Shape::Hull(crate::shapes::Hull::new(&brute::core(shape).0).unwrap().into())
}

fn a_resting_face_keeps_all_its_points_as_it_trembles<D: Dim>() {
    let mut samples = Samples::new(4);
    let cube = cuboid::<D>([0.5; 3]);
    for shape in [&cube, &as_hull(&cube)] {
        for (shift, twist) in [(0.0, 0.0), (0.5, 0.0), (0.3, 0.3), (0.0, 0.6)] {
            let mut first: Option<Manifold<D>> = None;
            for _ in 0..200 {
                let turn = D::about(D::Vector::unit(1)) * twist + samples.vector(1e-4);
                let position = vector::<D>([shift, 0.998, 0.0]) + samples.vector(1e-4);
                let above = placed(shape, Pose { position, rotation: D::rotation_from_turn(turn) });
                let manifold = manifolds(above, at(shape, [0.0; 3]), 0.02)[0];
                assert_eq!(manifold.len, 2 * (D::AXES - 1));
                assert_near!(manifold.normal, -D::Vector::unit(1), 0.0);
                for point in first.get_or_insert(manifold).points() {
                    let moved = |to: &crate::shapes::ManifoldPoint<D>| {
                        (to.position - point.position).length()
                    };
                    assert!(
                        manifold.points().iter().any(|to| moved(to) < SLOP),
                        "{shift} {twist} {shape:?}"
                    );
                }
            }
        }
    }
}

fn a_capsule_lying_along_anything_has_two_points<D: Dim>() {
    let (capsule, slab) =
        (Shape::<D>::Capsule { radius: 0.25, half_segment: 1.0 }, cuboid([0.25, 1.0, 0.25]));
    for other in [&capsule, &slab, &as_hull(&slab)] {
        for lean in [0.0, 1e-4, -3e-3] {
            // Beside a face, and in 3D beside an edge too.
            let corner = if other == &capsule { 0.3535 } else { 0.4267 };
            for [x, z] in [[0.5, 0.0], [corner, corner]].into_iter().take(D::AXES - 1) {
                let pose = Pose { position: vector::<D>([x, 0.5, z]), rotation: roll::<D>(lean) };
                let manifold = manifolds(placed(&capsule, pose), at(other, [0.0; 3]), 0.02)[0];
                let mut heights: Vec<f32> =
                    manifold.points().iter().map(|p| p.position.axis(1)).collect();
                heights.sort_by(f32::total_cmp);
                assert_eq!(heights.len(), 2, "{other:?} {pose:?}");
                assert_near!(heights[0], -0.5, 0.01);
                assert_near!(heights[1], 1.0, 0.01);
            }
        }
    }
    let lying = Pose { position: D::Vector::unit(1) * 0.25, rotation: roll::<D>(FRAC_PI_2) };
    let floor = Shape::Plane { normal: D::Vector::unit(1) };
    assert_eq!(manifolds(placed(&capsule, lying), at(&floor, [0.0; 3]), 0.02)[0].len, 2);
}

fn shapes_with_one_centre_have_a_way_out<D: Dim>() {
    let mut samples = Samples::new(5);
    for _ in 0..300 {
        let (shapes, pose) = ([samples.any_convex::<D>(), samples.any_convex()], samples.pose(1.0));
        let (a, b) = (placed(&shapes[0], pose), placed(&shapes[1], pose));
        let manifold = manifolds(a, b, 2.0)[0];
        let out = placed(a.shape, pose.shifted(manifold.normal * manifold.deepest()));
        assert_near!(brute::distance(out, b), 0.0, SLOP, "{a:?} {b:?}");
    }
}

fn a_floor_ten_kilometres_wide_costs_no_precision<D: Dim>() {
    let mut samples = Samples::new(6);
    let slab = cuboid::<D>([5000.0, 0.5, 5000.0]);
    let sheet = super::meshes::grid::<D>(1, 10_000.0, |_| 0.5);
    for floor in [&slab, &as_hull(&slab), &sheet] {
        for _ in 0..300 {
            let (shape, mut pose) = (samples.any_convex::<D>(), samples.pose::<D>(4900.0));
            let below = -shape.aabb(&Pose { position: D::Vector::ZERO, ..pose }).low.axis(1);
            let gap = samples.0.between(-0.01, 0.01);
            pose.position = D::Vector::from_fn(|axis| {
                if axis == 1 { 0.5 + below + gap } else { pose.position.axis(axis) }
            });
            let (a, b) = (placed(&shape, pose), at(floor, [0.0; 3]));
            assert_near!(separation(a, b, 1.0).unwrap().distance, gap, ROUNDING, "{a:?} {b:?}");
            let manifold = manifolds(a, b, 0.02)[0];
            assert_near!(manifold.normal, -D::Vector::unit(1), ROUNDING, "{a:?} {b:?}");
            assert_near!(manifold.deepest(), gap, SLOP / 5.0, "{a:?} {b:?}");
        }
    }
}

/// A power of two scales every rounding too, so any absolute tolerance would show.
fn manifolds_scale_with_the_unit_of_length<D: Dim>() {
    for scale in [128.0, 1.0 / 128.0] {
        let scaled = |shape: &Shape<D>| shape.scaled(D::Vector::splat(scale)).unwrap();
        each_pair::<D>(7, |a, b| {
            let shapes = [scaled(a.shape), scaled(b.shape)];
            let [big_a, big_b] =
                [(&shapes[0], a.pose), (&shapes[1], b.pose)].map(|(shape, pose)| {
                    placed(shape, Pose { position: pose.position * scale, ..pose })
                });
            let mut found = vec![];
            collide(big_a, big_b, 0.1 * scale, SLOP * scale, |_, m| {
                found.push((m.len, m.deepest() / scale))
            });
            let expected: Vec<_> =
                manifolds(a, b, 0.1).iter().map(|m| (m.len, m.deepest())).collect();
            assert_eq!(found, expected, "{a:?} {b:?}");
        });
    }
}

//! Rays and moving shapes.

use super::brute;
use super::samples::Samples;
use super::*;
use crate::shapes::{Start, cast, raycast};

in_both_dimensions!(
    a_cast_stops_where_it_first_comes_within_the_target,
    a_ray_stops_where_it_first_meets_the_surface,
    a_start_inside_follows_one_rule_for_every_solid,
    a_ray_of_any_length_finds_a_distant_ball,
    a_box_cast_onto_its_twin_hits_the_face,
);

const CASES: usize = 600;

/// The first fraction at which `gap` is used up, found by steps that are never longer than it.
/// `Err` if the path grazes too closely to tell.
fn march(length: f32, gap: impl Fn(f32) -> f32) -> Result<Option<f32>, ()> {
    let mut fraction = 0.0;
    for _ in 0..60 {
        match gap(fraction) {
            _ if fraction > 1.01 => return Ok(None),
            gap if gap < 2e-5 && 0.0 < fraction && fraction < 0.99 => return Ok(Some(fraction)),
            gap if gap < 2e-5 => return Err(()),
            gap => fraction += gap / length,
        }
    }
    Err(())
}

fn a_cast_stops_where_it_first_comes_within_the_target<D: Dim>() {
    let (mut samples, mut hits) = (Samples::new(10), 0);
    for _ in 0..CASES {
        let shapes = [samples.any_convex::<D>(), samples.any()];
        let (a, b) = (placed(&shapes[0], samples.pose(3.0)), placed(&shapes[1], samples.pose(0.5)));
        let travel = samples.vector::<D::Vector>(1.5) - a.pose.position;
        let target = [0.0, 0.01, 0.2][samples.below(3)];
        let moved = |fraction: f32| placed(a.shape, a.pose.shifted(travel * fraction));
        let Ok(expected) = march(travel.length(), |t| brute::distance(moved(t), b) - target) else {
            continue;
        };
        for start in [Start::Hit, Start::HitIfApproaching, Start::Ignore] {
            let found = cast(a, travel, b, target, start);
            assert_eq!(found.is_some(), expected.is_some(), "{a:?} {b:?} {travel:?} {target}");
            let (Some(hit), Some(fraction)) = (found, expected) else { continue };
            hits += 1;
            assert_near!(hit.fraction, fraction, 1e-3, "{a:?} {b:?} {travel:?} {target}");
            assert_near!(brute::height(hit.point, b), 0.0, 1e-3, "{a:?} {b:?} {travel:?} {target}");
            assert_near!(
                brute::height(hit.point + hit.normal * target, moved(hit.fraction)),
                0.0,
                1e-3,
                "{a:?} {b:?} {travel:?} {target}"
            );
            let backed_off = placed(a.shape, moved(hit.fraction).pose.shifted(hit.normal * 0.01));
            if b.shape.is_convex() {
                assert_near!(
                    brute::distance(backed_off, b),
                    target + 0.01,
                    2e-4,
                    "{a:?} {b:?} {travel:?} {target}"
                );
            }
        }
    }
    assert!(hits > CASES / 2);
}

fn a_ray_stops_where_it_first_meets_the_surface<D: Dim>() {
    let (mut samples, mut hits) = (Samples::new(11), 0);
    for _ in 0..4 * CASES {
        let shape = samples.any::<D>();
        let (b, origin) = (placed(&shape, samples.pose(0.5)), samples.pose::<D>(3.0).position);
        let travel = match samples.below(4) {
            0 => D::Vector::unit(samples.below(D::AXES)) * 5.0,
            _ => (samples.vector::<D::Vector>(0.7) - origin) * 1.5,
        };
        let Ok(expected) = march(travel.length(), |t| brute::height(origin + travel * t, b)) else {
            continue;
        };
        // A ray along a face or through a corner may go either way.
        let hits_beside = |offset| raycast(origin + offset, travel, b, Start::Ignore).is_some();
        let nudges =
            (0..D::AXES).flat_map(|axis| [1e-4, -1e-4].map(|by| D::Vector::unit(axis) * by));
        if expected.is_some() && nudges.clone().any(hits_beside) != nudges.clone().all(hits_beside)
        {
            continue;
        }
        let found = raycast(origin, travel, b, Start::Ignore);
        assert_eq!(found.is_some(), expected.is_some(), "{origin:?} {travel:?} {b:?}");
        let (Some(hit), Some(fraction)) = (found, expected) else { continue };
        hits += 1;
        assert_near!(hit.fraction, fraction, 1e-3, "{origin:?} {travel:?} {b:?}");
        assert_near!(hit.point, origin + travel * hit.fraction, 1e-5);
        assert!(hit.normal.dot(travel) < 0.0);
        if shape.is_convex() {
            assert_near!(brute::height(hit.point + hit.normal, b), 1.0, 1e-4);
        }
    }
    assert!(hits > CASES / 2);
}

fn a_start_inside_follows_one_rule_for_every_solid<D: Dim>() {
    let up = D::Vector::unit(1);
    let point = Shape::<D>::Ball { radius: 0.0 };
    let solids = [
        (Shape::Ball { radius: 1.0 }, 0.9),
        (Shape::Capsule { radius: 0.5, half_segment: 0.5 }, 0.9),
        (cuboid([1.0; 3]), 0.9),
        (super::pairs::as_hull(&cuboid([1.0; 3])), 0.9),
        (Shape::Plane { normal: up }, -0.1),
        (Shape::InsideBall { radius: 5.0 }, -5.1),
        (Shape::InsideBox { half_size: D::Vector::splat(5.0) }, -5.1),
    ];
    for (shape, y) in &solids {
        let (b, a) = (at(shape, [0.0; 3]), at(&point, [0.0, *y, 0.0]));
        for (start, going_in, going_out) in [
            (Start::Hit, true, true),
            (Start::HitIfApproaching, true, false),
            (Start::Ignore, false, false),
        ] {
            for (travel, hits) in [(-up, going_in), (up, going_out)] {
                let expected = hits.then_some(0.0);
                assert_eq!(
                    raycast(a.pose.position, travel, b, start).map(|hit| hit.fraction),
                    expected
                );
                assert_eq!(cast(a, travel, b, 0.0, start).map(|hit| hit.fraction), expected);
            }
            for nowhere in [0.0, f32::NAN, f32::INFINITY] {
                assert_eq!(raycast(a.pose.position, up * nowhere, b, start), None);
            }
        }
    }
}

fn a_ray_of_any_length_finds_a_distant_ball<D: Dim>() {
    let ball = Shape::<D>::Ball { radius: 0.5 };
    for length in [6e3, 1e30, f32::MAX] {
        let hit = raycast(
            D::Vector::ZERO,
            D::Vector::unit(0) * length,
            at(&ball, [5e3, 0.3, 0.0]),
            Start::Hit,
        );
        assert_near!(hit.unwrap().point, vector::<D>([4999.6, 0.0, 0.0]), 1e-3);
        assert_near!(hit.unwrap().normal, vector::<D>([-0.8, -0.6, 0.0]), 1e-3);
    }
}

fn a_box_cast_onto_its_twin_hits_the_face<D: Dim>() {
    let (cube, up) = (cuboid::<D>([0.5; 3]), D::Vector::unit(1));
    for length in [4.0, 1e4, 1e30] {
        let hit =
            cast(at(&cube, [0.0, 3.0, 0.0]), up * -length, at(&cube, [0.0; 3]), 0.0, Start::Hit)
                .unwrap();
        assert_near!(hit.fraction * length, 2.0, 1e-5);
        assert_near!(hit.normal, up, 1e-6);
    }
}

//! Impossible sizes, absurd numbers and damaged saves.

use super::samples::Samples;
use super::*;
use crate::shapes::{Start, cast, raycast, separation};
use crate::snapshot::Encode;

in_both_dimensions!(
    impossible_sizes_are_named,
    no_number_causes_a_panic_or_an_answer_that_is_not_finite,
    a_saved_shape_comes_back_the_same_and_a_damaged_one_is_refused,
);

fn impossible_sizes_are_named<D: Dim>() {
    let refusal = |shape: Shape<D>| shape.check().unwrap_err().to_string();
    assert!(
        refusal(Shape::Ball { radius: 0.0 }).starts_with("the radius is 0; it must be more than 0")
    );
    assert!(refusal(cuboid([1.0, f32::NAN, 1.0])).starts_with("the size along y is NaN"));
    assert!(refusal(Shape::InsideBall { radius: f32::INFINITY }).starts_with("the radius is inf"));
    assert!(
        refusal(Shape::Capsule { radius: 1.0, half_segment: -0.5 }).contains("twice the radius")
    );
    assert!(refusal(Shape::Plane { normal: D::Vector::ZERO }).contains("has length 0"));
    assert_eq!(Shape::<D>::Capsule { radius: 1.0, half_segment: 0.0 }.check(), Ok(()));
    assert!(size_of::<Shape<D>>() <= 24);
}

fn no_number_causes_a_panic_or_an_answer_that_is_not_finite<D: Dim>() {
    const ABSURD: [f32; 9] =
        [0.0, -1.0, 1e-40, 1e-20, 1e10, 1e19, f32::MAX, f32::INFINITY, f32::NAN];
    let mut samples = Samples::new(50);
    for _ in 0..20_000 {
        let [size, far, turn, pace, margin, slop] =
            [0; 6].map(|_| ABSURD.get(samples.below(36)).copied().unwrap_or(1.0));
        let shapes = [0; 2].map(|_| match samples.any::<D>() {
            Shape::Ball { radius } => Shape::Ball { radius: radius * size },
            Shape::Box { half_size } => Shape::Box { half_size: half_size * size },
            Shape::Capsule { radius, .. } => Shape::Capsule { radius, half_segment: size },
            other => other,
        });
        let rotation = D::rotation_from_turn(samples.vector::<D::Angular>(1.0) * turn);
        let a =
            placed(&shapes[0], Pose { position: samples.vector::<D::Vector>(1.0) * far, rotation });
        let (b, travel) =
            (placed(&shapes[1], samples.pose(1.0)), samples.vector::<D::Vector>(3.0) * pace);
        collide(a, b, margin, slop * SLOP, |_, manifold| {
            assert!(manifold.normal.is_finite() && (1..=2 * (D::AXES - 1)).contains(&manifold.len));
            assert!(
                manifold
                    .points()
                    .iter()
                    .all(|p| p.position.is_finite() && p.separation.is_finite())
            );
        });
        if let Some(found) = separation(a, b, margin) {
            assert!(
                found.distance.is_finite() && found.normal.is_finite() && found.point.is_finite()
            );
        }
        let start = [Start::Hit, Start::HitIfApproaching, Start::Ignore][samples.below(3)];
        for hit in [cast(a, travel, b, margin, start), raycast(a.pose.position, travel, b, start)]
            .iter()
            .flatten()
        {
            assert!(
                (0.0..=1.0).contains(&hit.fraction)
                    && hit.normal.is_finite()
                    && hit.point.is_finite()
            );
        }
    }
}

fn a_saved_shape_comes_back_the_same_and_a_damaged_one_is_refused<D: Dim>() {
    let (mut samples, mut refused) = (Samples::new(51), 0);
    let probe = cuboid::<D>([1.0; 3]);
    for _ in 0..3000 {
        let shape = samples.any::<D>();
        let mut bytes = Vec::new();
        shape.encode(&mut bytes).unwrap();
        assert_eq!(Shape::<D>::decode(&mut &bytes[..]).unwrap(), shape);
        let damaged = samples.below(bytes.len());
        bytes[damaged] ^= 1 << samples.below(8);
        match Shape::<D>::decode(&mut &bytes[..]) {
            Ok(shape) if shape.check().is_ok() => {
                manifolds(at(&probe, [0.0; 3]), at(&shape, [0.0; 3]), 9.0);
            }
            _ => refused += 1,
        }
    }
    assert!(refused > 100);
}

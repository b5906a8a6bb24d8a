//! Eight pairs at a time, against one at a time.

use super::samples::Samples;
use super::{SLOP, manifolds, placed};
use crate::math::{Coordinates, F32x8, LANES, Lanes, Pose, Wide, WideCoordinates};
use crate::shapes::convex::CoreBuffer;
use crate::shapes::{Dim, NO_POINT, PackedShape, Shape, WidePairs, WideShapes, separation};

in_both_dimensions!(
    lanes_find_the_gaps_that_one_pair_has,
    a_shape_reaches_as_far_as_its_furthest_point
);

const MARGIN: f32 = 0.3;

fn in_every_lane<D: Dim>(shape: &PackedShape<D>, pose: Pose<D>) -> WideShapes<'_, D, F32x8> {
    let rotation = Wide(D::rotation_numbers(pose.rotation).map(F32x8::splat));
    WideShapes::new([shape; LANES], WideCoordinates::splat(pose.position), rotation)
}

fn lanes_find_the_gaps_that_one_pair_has<D: Dim>() {
    let (mut samples, mut met) = (Samples::new(11), 0);
    for case in 0..6000 {
        let shapes = [(); 2].map(|()| samples.any_convex::<D>());
        let poses = [samples.pose::<D>(0.2), samples.pose::<D>(2.0)];
        let [a, b] = [0, 1].map(|side| placed(&shapes[side], poses[side]));
        let [first, second] =
            &shapes.each_ref().map(|it| PackedShape::new(it, Pose::IDENTITY).unwrap());
        let pairs = WidePairs {
            shapes: [in_every_lane(first, poses[0]), in_every_lane(second, poses[1])],
            margin: F32x8::splat(MARGIN),
            slop: F32x8::splat(SLOP),
            last_normal: WideCoordinates::zero(),
        };
        let found = pairs.collide(1, PackedShape::kernel([first, second]));
        let (deepest, gaps) = (found.deepest().0[0], found.gaps.map(|gaps| gaps.0[0]));
        let expected = manifolds(a, b, MARGIN).first().map_or(NO_POINT, |it| it.deepest());
        if deepest.min(expected) > MARGIN - SLOP {
            continue;
        }
        met += 1;
        assert!((deepest - expected).abs() < SLOP, "case {case}: {deepest} is not {expected}");
        assert!(gaps.is_sorted_by_key(|&gap| gap == NO_POINT), "case {case}: {gaps:?}");
        // Moved back along the normal by its gap, the first shape touches.
        let moved = placed(a.shape, a.pose.shifted(found.normal.lane(0) * deepest));
        let left = separation(moved, b, 1.0).unwrap().distance;
        assert!(left.abs() < 2.0 * SLOP, "case {case}: {left}");
        let dot = Shape::<D>::Ball { radius: 0.0 };
        for (point, gap) in found.points.iter().zip(gaps).filter(|&(_, gap)| gap < NO_POINT) {
            let off = separation(placed(&dot, Pose::at(point.lane(0))), b, 1.0).unwrap().distance;
            // A further point is set off from its core along the normal, which a tilted round side is
            // not square to. So it may lie under the skin.
            let off = if gap > deepest { off.max(0.0) } else { off };
            assert!(
                off.abs() < 2.0 * SLOP || deepest < 0.0,
                "case {case}: a point is {off} off the skin"
            );
        }
    }
    assert!(met > 1500, "only {met} pairs meet");
}

fn a_shape_reaches_as_far_as_its_furthest_point<D: Dim>() {
    let mut samples = Samples::new(12);
    for _ in 0..500 {
        let (mut shape, pose) = (samples.any_convex::<D>(), samples.pose::<D>(1.0));
        if D::AXES == 3 && samples.below(4) == 0 {
            shape = Shape::Cone { radius: 0.7, half_height: 0.4 };
        }
        let direction = samples.vector::<D::Vector>(1.0).direction().unwrap();
        let packed = PackedShape::new(&shape, pose).unwrap();
        let reaches = packed.reaches::<F32x8>(WideCoordinates::splat(direction));
        let mut buffer = CoreBuffer::default();
        let core = shape.core(&mut buffer);
        for (reach, direction) in reaches.into_iter().zip([-direction, direction]) {
            let furthest = pose.point(core.support_point(D::unrotate(pose.rotation, direction)));
            super::assert_near!(reach.0[0], furthest.dot(direction) + core.radius, 1e-5);
        }
    }
}

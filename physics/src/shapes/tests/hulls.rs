//! Building hulls, and the extents of shapes.

use super::brute;
use super::samples::Samples;
use super::*;
use crate::shapes::{Hull, ShapeError};

in_both_dimensions!(
    a_turned_lattice_wraps_to_a_plain_box,
    a_hull_holds_all_its_points_however_they_crowd,
    flat_or_scant_points_are_refused,
    extents_hold_the_shape_and_no_more,
);

fn a_turned_lattice_wraps_to_a_plain_box<D: Dim>() {
    let mut samples = Samples::new(20);
    for _ in 0..100 {
        let pose = samples.pose::<D>(2.0);
        let half_size = vector::<D>([1.0, 0.5, 2.0]);
        let step =
            |index: usize, axis: usize| (index / 5_usize.pow(axis as u32) % 5) as f32 / 2.0 - 1.0;
        let lattice = (0..250).map(|index| D::Vector::from_fn(|axis| step(index, axis)));
        let points: Vec<_> = lattice.map(|point| pose.point(point.times(half_size))).collect();
        let hull = Hull::<D>::new(&points).unwrap();
        assert_eq!((hull.vertices().len(), hull.faces().len()), (1 << D::AXES, 2 * D::AXES));

        let (found, expected) = (hull.mass, Shape::<D>::Box { half_size }.mass());
        assert_near!(found.mass, expected.mass, 1e-4);
        assert_near!(found.centre, pose.position, 1e-5);
        let (spin, inertia) =
            (samples.vector(1.0), D::rotate_inertia(expected.inertia, pose.rotation));
        assert_near!(D::apply_inertia(found.inertia, spin), D::apply_inertia(inertia, spin), 1e-3);
        assert_near!(hull.inner_radius, 0.5, 1e-5);
    }
}

fn a_hull_holds_all_its_points_however_they_crowd<D: Dim>() {
    let mut samples = Samples::new(21);
    for case in 0..300 {
        let noise = [0.0, 1e-7, 1e-6, 1e-5, 1e-4][case % 5];
        let mut point = || {
            let any: D::Vector = samples.vector(1.0);
            let level = any - D::Vector::unit(1) * any.axis(1);
            samples.vector::<D::Vector>(noise)
                + match case / 5 % 4 {
                    0 => any.direction().unwrap(),
                    1 => any.map(f32::round),
                    2 => any.map(|x| (2.0 * x).clamp(-1.0, 1.0)),
                    _ => level.direction().unwrap() + D::Vector::unit(1) * any.axis(1).signum(),
                }
        };
        let points: Vec<_> = (0..200).map(|_| point()).collect();
        let hull = Hull::<D>::new(&points).unwrap();
        let core = hull.polytope();
        for plane in core.planes {
            assert!(
                points.iter().all(|&point| plane.height(point) < 1e-4 + 5.0 * noise),
                "case {case}"
            );
        }
        // A cube that is a little rough still has whole faces to rest on.
        if case / 5 % 4 == 1 && noise <= 1e-5 && hull.mass.mass > 0.999 * (1 << D::AXES) as f32 {
            assert_near!(hull.mass.mass, (1 << D::AXES) as f32, 1e-3, "case {case}");
            assert!(
                D::AXES == 2 || hull.faces().filter(|face| face.len() >= 4).count() >= 6,
                "case {case}"
            );
        }

        let shape = Shape::Hull(hull.into());
        for _ in 0..10 {
            let other = samples.any_convex();
            let (a, b) = (placed(&other, samples.pose(1.5)), at(&shape, [0.0; 3]));
            let nearest = crate::shapes::separation(a, b, f32::MAX).unwrap();
            let gap = brute::Cloud::of(a)
                .gap(&brute::Cloud::of(b), crate::shapes::convex::widen(nearest.normal));
            assert_near!(nearest.distance, gap, 1e-3, "case {case}");
            assert_near!(manifolds(a, b, 9.0)[0].deepest(), gap, SLOP, "case {case}");
        }
    }
}

fn flat_or_scant_points_are_refused<D: Dim>() {
    let mut samples = Samples::new(22);
    let (pose, needed) = (samples.pose::<D>(1.0), D::AXES + 1);
    let mut points: Vec<D::Vector> = (0..20).map(|_| samples.vector(1.0)).collect();
    assert_eq!(Hull::<D>::new(&points[..2]), Err(ShapeError::TooFewPoints { found: 2, needed }));
    for keep in [[1.0, 0.0, 1.0], [1.0, 0.0, 0.0], [0.0; 3]] {
        let flat: Vec<_> =
            points.iter().map(|point| pose.point(point.times(vector::<D>(keep)))).collect();
        assert_eq!(Hull::<D>::new(&flat), Err(ShapeError::Flat));
    }
    assert_eq!(Hull::<D>::new(&[D::Vector::ZERO; 9]), Err(ShapeError::Flat));
    points[7] = D::Vector::splat(f32::INFINITY);
    assert_eq!(Hull::<D>::new(&points), Err(ShapeError::Point { index: 7, found: f32::INFINITY }));
}

fn extents_hold_the_shape_and_no_more<D: Dim>() {
    let mut samples = Samples::new(23);
    for _ in 0..300 {
        let (shape, pose) = (samples.any_convex::<D>(), samples.pose::<D>(3.0));
        let ((points, radius), aabb) = (brute::core(&shape), shape.aabb(&pose));
        let most = |of: &dyn Fn(D::Vector) -> f32| {
            points.iter().map(|&p| of(p)).fold(f32::MIN, f32::max) + radius
        };
        for axis in 0..D::AXES {
            assert_near!(aabb.high.axis(axis), most(&|p| pose.point(p).axis(axis)), 1e-5);
            assert_near!(aabb.low.axis(axis), -most(&|p| -pose.point(p).axis(axis)), 1e-5);
        }
        let any: D::Vector = samples.vector(1.0);
        assert_near!(shape.outer_radius(any), most(&|p| (p - any).length()), 1e-5);
        assert_near!(
            shape.support(any).dot(any) / any.length(),
            most(&|p| p.dot(any) / any.length()),
            1e-5
        );
        assert_near!(
            shape.inner_radius(),
            -brute::height(shape.centroid(), at(&shape, [0.0; 3])),
            1e-5
        );
        assert!(shape.is_convex());
        let mut lines = 0;
        shape.outline(&pose, |from, to| {
            lines += 1;
            assert_near!(brute::height(from, placed(&shape, pose)), 0.0, 1e-5);
            assert_near!(brute::height(to, placed(&shape, pose)), 0.0, 1e-5);
        });
        assert!(lines >= 3);
    }
}

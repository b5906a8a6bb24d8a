//! The same questions put to `parry`. Its iterative answers are sometimes off by a hundredth, so
//! where it disagrees, brute force decides; that must be rare.

use super::samples::{CONVEX_KINDS, Samples};
use super::*;
use crate::math::Space;
use crate::shapes::{Start, cast, raycast, separation};

/// The mass, and the momenta of a `spin` about `centre`, summed over thin rods along x.
pub fn sum_of_rods<D: Dim>(
    shape: &Shape<D>,
    centre: D::Vector,
    spin: D::Angular,
) -> (f32, D::Vector, D::Angular) {
    // As many in all in either dimension: a side that lies along them falls between two.
    let rods = if D::AXES == 2 { 6400_usize } else { 80 };
    let (aabb, placed) = (shape.aabb(&Pose::IDENTITY), at(shape, [0.0; 3]));
    let (cell, along) = ((aabb.high - aabb.low) / rods as f32, D::Vector::unit(0) * 4.0);
    let (mut total, mut linear, mut angular) = (0.0, D::Vector::ZERO, D::Angular::ZERO);
    for rod in 0..rods.pow(D::AXES as u32 - 1) {
        let steps = [rods as f32 / 2.0, (rod % rods) as f32 + 0.5, (rod / rods) as f32 + 0.5];
        let middle = aabb.low + cell.times(vector::<D>(steps));
        let ends = [along, -along].map(|way| raycast(middle - way, way * 2.0, placed, Start::Hit));
        let [Some(from), Some(to)] = ends.map(|hit| Some(hit?.point - centre)) else { continue };
        let mass = (to - from).length() * cell.numbers().skip(1).product::<f32>();
        total += mass;
        linear += D::spin_at(spin, from + to) * (0.5 * mass);
        // Simpson's rule is exact along the rod.
        for (point, share) in [(from, 1.0), ((from + to) * 0.5, 4.0), (to, 1.0)] {
            angular += D::cross(point, D::spin_at(spin, point)) * (mass * share / 6.0);
        }
    }
    (total, linear, angular)
}

/// Expects `D`, `parry`, and functions that convert a rotation and read an inertia.
macro_rules! compare_with_parry {
    () => {
        use parry::math::{Pose as TheirPose, Vector as TheirVector};
        use parry::query::{self, Ray, ShapeCastOptions};
        use parry::shape::SharedShape;

        type Vector = <D as Space>::Vector;

        fn theirs(vector: Vector) -> TheirVector {
            TheirVector::from_array(vector.to_array())
        }

        fn ours(vector: TheirVector) -> Vector {
            Vector::from_array(vector.to_array())
        }

        fn convert(Placed { shape, pose }: Placed<D>) -> (TheirPose, SharedShape) {
            let shape = match *shape {
                Shape::Ball { radius } => SharedShape::ball(radius),
                Shape::Capsule { radius, half_segment } => {
                    SharedShape::capsule_y(half_segment, radius)
                }
                Shape::Box { half_size } => {
                    SharedShape::new(parry::shape::Cuboid::new(theirs(half_size)))
                }
                Shape::Hull(ref hull) => {
                    let points: Vec<_> = hull.vertices().iter().copied().map(theirs).collect();
                    SharedShape::convex_hull(&points).unwrap()
                }
                Shape::RoundedBox { half_size, radius } => {
                    SharedShape::new(parry::shape::RoundShape {
                        inner_shape: parry::shape::Cuboid::new(theirs(half_size)),
                        border_radius: radius,
                    })
                }
                Shape::RoundedHull { ref hull, radius } => {
                    let points: Vec<_> = hull.vertices().iter().copied().map(theirs).collect();
                    SharedShape::round_convex_hull(&points, radius).unwrap()
                }
                _ => unreachable!("not convex"),
            };
            (TheirPose::from_parts(theirs(pose.position), rotation(pose.rotation)), shape)
        }

        /// Every pairing, in poses with no exact alignment. `agrees` may be false in only a share
        /// `disputed` of them.
        fn each_pair(
            reach: f32,
            disputed: f32,
            mut agrees: impl FnMut(Placed<D>, Placed<D>, &mut Samples) -> bool,
        ) {
            const CASES: usize = CONVEX_KINDS * CONVEX_KINDS * 30;
            let (mut samples, mut disputes) = (Samples::new(60), 0);
            for case in 0..CASES {
                let shapes = [case, case / CONVEX_KINDS]
                    .map(|kind| samples.convex::<D>(kind % CONVEX_KINDS));
                let [a, b] = [(&shapes[0], reach), (&shapes[1], 0.2)].map(|(shape, reach)| {
                    let rotation = D::rotation_from_turn(samples.vector(3.0));
                    placed(shape, Pose { position: samples.vector(reach), rotation })
                });
                disputes += usize::from(!agrees(a, b, &mut samples));
            }

            assert!(disputes as f32 <= disputed * CASES as f32, "{disputes} of {CASES}");
        }

        #[test]
        fn distances_depths_and_normals_agree() {
            each_pair(1.5, 0.03, |a, b, _| {
                let ((pose_a, shape_a), (pose_b, shape_b)) = (convert(a), convert(b));
                let expected =
                    query::contact(&pose_a, &*shape_a, &pose_b, &*shape_b, 9.0).unwrap().unwrap();
                let found = separation(a, b, 9.0).unwrap();
                assert_near!(found.distance, brute::distance(a, b), 1e-4, "{a:?} {b:?}");
                (found.distance - expected.dist).abs() < 2e-3
                    && found.normal.dot(ours(expected.normal1)) > 0.995
            });
        }

        #[test]
        fn mass_properties_agree() {
            // parry differs on the inertia of 2D capsules and on some hulls, and leaves out the
            // rounding of two kinds in seven.
            each_pair(1.0, 0.25 + 2.0 / 7.0, |a, _, samples| {
                let (found, expected) = (a.shape.mass(), convert(a).1.mass_properties(1.0));
                let spin: <D as Space>::Angular = samples.vector(1.0);
                let momentum = found.inertia * spin;
                let size = Coordinates::length(momentum);
                let agrees = (found.mass / expected.mass() - 1.0).abs() < 1e-4
                    && found.centre.distance(ours(expected.local_com)) < 1e-4
                    && Coordinates::length(momentum - inertia(&expected) * spin) < 1e-3 * size;
                if !agrees {
                    let (mass, linear, angular) = sum_of_rods(a.shape, found.centre, spin);
                    assert_near!(found.mass / mass, 1.0, 2e-3, "{a:?}");
                    assert_near!(linear, Vector::ZERO, 2e-3 * mass, "{a:?}");
                    assert_near!(momentum, angular, 5e-3 * size, "{a:?}");
                }
                agrees
            });
        }

        #[test]
        fn rays_and_casts_agree() {
            each_pair(4.0, 0.03, |a, b, samples| {
                let ((pose_a, shape_a), (pose_b, shape_b)) = (convert(a), convert(b));
                let (origin, travel) =
                    (a.pose.position, (samples.vector::<Vector>(1.0) - a.pose.position) * 2.0);
                // Grazing blows a small error in distance up into a large one in time.
                let agree = |found: Option<crate::shapes::Hit<D>>, expected: Option<f32>| match (
                    found, expected,
                ) {
                    (Some(hit), Some(time)) => {
                        ((hit.fraction - time) * hit.normal.dot(travel)).abs() < 2e-3
                    }
                    _ => found.is_some() == expected.is_some(),
                };
                let ray = Ray::new(theirs(origin), theirs(travel));
                let rays_agree = agree(
                    raycast(origin, travel, b, Start::Hit),
                    shape_b.cast_ray(&pose_b, &ray, 1.0, true),
                );

                let (still, options) =
                    (TheirVector::ZERO, ShapeCastOptions::with_max_time_of_impact(1.0));
                let expected = query::cast_shapes(
                    &pose_a,
                    theirs(travel),
                    &*shape_a,
                    &pose_b,
                    still,
                    &*shape_b,
                    options,
                );
                let found = cast(a, travel, b, 0.0, Start::Hit);
                if let Some(hit) = found.filter(|hit| hit.fraction > 0.0) {
                    let arrived = placed(a.shape, a.pose.shifted(travel * hit.fraction));
                    assert_near!(brute::distance(arrived, b), 0.0, 1e-4, "{a:?} {b:?}");
                }
                rays_agree && agree(found, expected.unwrap().map(|hit| hit.time_of_impact))
            });
        }
    };
}

mod d2 {
    use parry2d as parry;

    use super::*;
    use crate::math::{D2 as D, Rot2};

    fn rotation(rotation: Rot2) -> parry::math::Rotation {
        parry::math::Rotation::new(rotation.angle())
    }

    fn inertia(mass: &parry::mass_properties::MassProperties) -> f32 {
        mass.principal_inertia()
    }

    compare_with_parry!();
}

mod d3 {
    use parry3d as parry;

    use super::*;
    use crate::math::D3 as D;

    fn rotation(rotation: glam::Quat) -> parry::math::Rotation {
        parry::math::Rotation::from_array(rotation.to_array())
    }

    fn inertia(mass: &parry::mass_properties::MassProperties) -> glam::Mat3 {
        glam::Mat3::from_cols_array(&mass.reconstruct_inertia_matrix().to_cols_array())
    }

    compare_with_parry!();
}

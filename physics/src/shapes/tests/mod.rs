//! Seeded tests of geometry, against brute force and against `parry`.

/// Makes a test in each dimension of each generic function.
macro_rules! in_both_dimensions {
    ($($name:ident),* $(,)?) => {
        mod d2 {
            $(#[test] fn $name() { super::$name::<crate::math::D2>() })*
        }
        mod d3 {
            $(#[test] fn $name() { super::$name::<crate::math::D3>() })*
        }
    };
}

mod bad_input;
mod brute;
mod casts;
mod curved;
mod hulls;
mod lanes;
mod levels;
mod meshes;
mod pairs;
mod parry;
mod samples;
mod tree;

use super::{Dim, Manifold, Placed, Shape, collide};
use crate::math::{Coordinates, Pose};

const SLOP: f32 = 0.005;

fn vector<D: Dim>(numbers: [f32; 3]) -> D::Vector {
    D::Vector::from_fn(|axis| numbers[axis])
}

fn placed<D: Dim>(shape: &Shape<D>, pose: Pose<D>) -> Placed<'_, D> {
    Placed { shape, pose }
}

fn at<D: Dim>(shape: &Shape<D>, position: [f32; 3]) -> Placed<'_, D> {
    placed(shape, Pose::at(vector::<D>(position)))
}

fn cuboid<D: Dim>(half_size: [f32; 3]) -> Shape<D> {
    Shape::Box { half_size: vector::<D>(half_size) }
}

/// The rotation by an angle about z.
fn roll<D: Dim>(radians: f32) -> D::Rotation {
    D::rotation_from_turn(D::Angular::unit(D::Angular::LEN - 1) * radians)
}

fn manifolds<D: Dim>(a: Placed<D>, b: Placed<D>, margin: f32) -> Vec<Manifold<D>> {
    let mut all = vec![];
    collide(a, b, margin, SLOP, |_, manifold| all.push(*manifold));
    all
}

macro_rules! assert_near {
    ($found:expr, $expected:expr, $tolerance:expr $(, $($context:tt)+)?) => {{
        let (found, expected) = ($found, $expected);
        assert!(
            crate::math::Coordinates::length(found - expected) <= $tolerance,
            "{} is {found:?}, not {expected:?} {}",
            stringify!($found),
            String::new() $(+ &format!($($context)+))?,
        );
    }};
}
use assert_near;

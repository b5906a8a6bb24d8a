//! Joints hold, drive, break and end as promised.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

#[path = "."]
mod d2 {
    use scree_tests::d2::*;
    mod both;

    /// Leaves the second body free to turn about the anchor.
    fn pivot(first: Entity, second: Entity) -> Joint {
        Joint::hinge(first, second)
    }

    /// The same about every axis.
    fn about_all(value: f32) -> f32 {
        value
    }

    /// The angle between two rotations.
    fn angle_between(a: Rot2, b: Rot2) -> f32 {
        (a.inverse() * b).angle().abs()
    }
}

#[path = "."]
mod d3 {
    use scree_tests::d3::*;
    mod both;
    mod cars;
    mod ragdoll;
    mod spinning;

    /// Leaves the second body free to turn about the anchor.
    fn pivot(first: Entity, second: Entity) -> Joint {
        Joint::ball(first, second)
    }

    /// The same about every axis.
    fn about_all(value: f32) -> Vec3 {
        Vec3::splat(value)
    }

    /// The angle between two rotations.
    fn angle_between(a: Quat, b: Quat) -> f32 {
        let turn = a.inverse() * b;
        2.0 * turn.xyz().length().atan2(turn.w.abs())
    }
}

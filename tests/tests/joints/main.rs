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
}

#[path = "."]
mod d3 {
    use scree_tests::d3::*;
    mod both;
    mod ragdoll;

    /// Leaves the second body free to turn about the anchor.
    fn pivot(first: Entity, second: Entity) -> Joint {
        Joint::ball(first, second)
    }
}

//! Bodies move as physics says that they must.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

mod shapes;
mod spinning;

#[path = "."]
mod d2 {
    use scree_tests::d2::*;

    use crate::shapes::d2::*;
    mod both;

    /// The shapes that only space has.
    fn lathed() -> [Collider; 0] {
        []
    }
}

#[path = "."]
mod d3 {
    use scree_tests::d3::*;

    use crate::shapes::d3::*;
    mod both;

    /// The shapes that only space has.
    fn lathed() -> [Collider; 3] {
        [Collider::cylinder(0.7, 0.4), Collider::cylinder(0.3, 1.6), Collider::cone(0.7, 0.9)]
    }
}

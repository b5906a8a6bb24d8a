//! Rays, overlaps, casts and debug lines.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

#[path = "."]
mod d2 {
    use scree_tests::d2::*;
    mod both;

    fn hull(points: &[Vec2]) -> Collider {
        Collider::polygon(points).unwrap()
    }

    /// A level sheet, 10 wide, through the origin.
    fn sheet() -> Collider {
        Collider::chain(&[xy(-5.0, 0.0), xy(0.0, 0.0), xy(5.0, 0.0)], false).unwrap()
    }
}

#[path = "."]
mod d3 {
    use scree_tests::d3::*;
    mod both;

    fn hull(points: &[Vec3]) -> Collider {
        Collider::hull(points).unwrap()
    }

    /// A level sheet, 10 wide, through the origin.
    fn sheet() -> Collider {
        Collider::height_field(&[0.0; 9], 3, 3, Vec2::splat(10.0)).unwrap()
    }
}

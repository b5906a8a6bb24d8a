//! Contacts are right at default settings, from coins to cranes.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

mod solid;

#[path = "."]
mod d2 {
    use scree_tests::d2::*;

    mod both;

    fn any_rotation(random: &mut scree_physics::Random) -> Rot2 {
        turn(random.between(-3.2, 3.2))
    }

    /// The shapes that have a rim.
    fn rimmed(_: f32) -> [Collider; 0] {
        []
    }
}

#[path = "."]
mod d3 {
    use scree_tests::d3::*;

    mod both;

    fn any_rotation(random: &mut scree_physics::Random) -> Quat {
        Quat::from_array([(); 4].map(|()| random.between(-1.0, 1.0))).normalize()
    }

    /// The shapes that have a rim.
    fn rimmed(size: f32) -> [Collider; 2] {
        [Collider::cylinder(0.5 * size, size), Collider::cone(0.6 * size, size)]
    }
}

//! The same inputs give the same bits, and a snapshot restores all of them.

#![allow(clippy::duplicate_mod, reason = "`both` is compiled once for each dimension")]

#[path = "."]
mod d2 {
    use scree_tests::d2::*;
    mod both;

    fn inside_ball(radius: f32) -> Surface {
        Surface::inside_circle(radius)
    }

    /// The joint that turns most freely.
    fn swivel(first: Entity, second: Entity) -> Joint {
        Joint::hinge(first, second)
    }
}

#[path = "."]
mod d3 {
    use scree_tests::d3::*;
    mod both;

    fn inside_ball(radius: f32) -> Surface {
        Surface::inside_sphere(radius)
    }

    /// The joint that turns most freely.
    fn swivel(first: Entity, second: Entity) -> Joint {
        Joint::ball(first, second).with_axis(Vec3::Z).with_swing_limit(0.7)
    }
}

#[path = "../../../physics/examples/rollback.rs"]
mod example;

#[test]
fn the_peers_of_the_rollback_example_end_with_one_hash() {
    example::main().unwrap();
}

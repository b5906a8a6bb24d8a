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

    /// Those that the other dimension lacks.
    fn own_shapes() -> Vec<Collider> {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y];
        let tiles = Collider::tiles(&[1, 0, 2, 2], [2, 2], Vec2::ONE);
        vec![Collider::rounded_polygon(&corners, 0.1).unwrap(), tiles.unwrap()]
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

    /// Those that the other dimension lacks.
    fn own_shapes() -> Vec<Collider> {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        vec![
            Collider::rounded_hull(&corners, 0.1).unwrap(),
            Collider::voxels(&[1, 0, 2, 2], [2, 1, 2], Vec3::ONE).unwrap(),
            Collider::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap(),
            Collider::cylinder(0.5, 2.0),
            Collider::cone(0.5, 2.0),
        ]
    }
}

#[path = "../../../physics/examples/rollback.rs"]
mod example;

#[test]
fn the_peers_of_the_rollback_example_end_with_one_hash() {
    example::main().unwrap();
}

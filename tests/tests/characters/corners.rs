//! What needs a third axis: walls met at an angle, and ground that turns.

use scree_tests::d3::*;

fn walker(game: &mut Game, x: f32, z: f32, velocity: Vec3) -> Entity {
    let character = Character::new().with_desired_velocity(velocity);
    let body = (RigidBody::kinematic(), Collider::capsule(0.3, 1.8));
    game.spawn((Transform::at(x, 0.92, z), body.0, body.1, character))
}

#[test]
fn a_wall_of_tiles_takes_only_the_part_of_a_walk_that_leads_into_it() {
    let mut game = Game::new("");
    game.spawn(floor());
    for tile in -2..20 {
        game.spawn((Transform::at(1.0, 1.5, tile as f32), slab(1.0, 3.0, 1.0)));
    }
    let player = walker(&mut game, 0.0, 0.0, Vec3::new(4.0, 0.0, 3.0));
    game.ticks(10);
    for _ in 0..230 {
        game.ticks(1);
        assert_near(game.velocity(player).z, 3.0, 0.01);
        assert_near(game.position(player).x, 0.19, 0.01);
        assert_near(game.position(player).y, 0.92, 0.002);
    }
}

#[test]
fn a_corner_of_any_angle_stops_a_character_without_a_tremor() {
    for half_angle in [15.0_f32, 45.0, 70.0].map(f32::to_radians) {
        let mut game = Game::new("");
        game.spawn(floor());
        for side in [-1.0, 1.0] {
            let wall = slab(20.0, 3.0, 1.0).with_offset(Transform::at(0.0, 1.5, 0.5 * side));
            game.spawn((
                at(0.0, 0.0).with_rotation(Quat::from_rotation_y(half_angle * side)),
                wall,
            ));
        }
        let player = walker(&mut game, -4.0, 0.5, Vec3::X * 4.0);
        game.ticks(150);
        let rest = game.position(player);
        assert_near(-rest.x * half_angle.sin(), 0.315, 0.006);
        for _ in 0..60 {
            game.ticks(1);
            assert_near(game.position(player).distance(rest), 0.0, 1e-3);
        }
    }
}

#[test]
fn a_steep_slope_met_at_an_angle_is_followed_and_not_climbed() {
    let mut game = Game::new("");
    game.spawn(floor());
    game.spawn((at(1.0, 0.0), Surface::plane(turn(0.85) * Vec3::Y)));
    let player = walker(&mut game, 0.0, 0.0, Vec3::new(3.0, 0.0, 2.0));
    for _ in 0..180 {
        game.ticks(1);
        assert_near(game.position(player).y, 0.92, 0.005);
    }
    assert_near(game.position(player).z, 6.0, 0.05);
}

#[test]
fn a_turntable_carries_a_character_round_and_turns_it() {
    let mut game = Game::new("");
    let spin = Velocity { linear: Vec3::ZERO, angular: Vec3::Y };
    game.spawn((at(0.0, -0.5), spin, RigidBody::kinematic(), slab(10.0, 1.0, 10.0)));
    let player = walker(&mut game, 3.0, 0.0, Vec3::ZERO);
    game.ticks(2);
    let start = game.get::<Transform>(player);
    game.ticks(300);
    let (end, turned) = (game.get::<Transform>(player), Quat::from_rotation_y(5.0));
    assert_near(end.position.distance(turned * start.position), 0.0, 0.01);
    assert_near(end.rotation.angle_between(turned * start.rotation), 0.0, 0.01);
}

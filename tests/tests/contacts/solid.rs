//! What only happens in three dimensions.

use scree_tests::d3::*;

#[test]
fn friction_holds_a_crate_on_a_turntable() {
    for (radius, rate, table) in [
        (3.0, 1.0, RigidBody::kinematic()),
        (0.8, 3.0, RigidBody::dynamic().with_locks(Locks::TRANSLATION)),
    ] {
        let mut game = Game::new("");
        let spin = Vec3::Y * rate;
        let deck = slab(20.0, 1.0, 20.0).with_friction(1.0);
        game.spawn((at(0.0, -0.5), Velocity { linear: Vec3::ZERO, angular: spin }, table, deck));
        let velocity = Velocity { linear: spin.cross(Vec3::X * radius), angular: spin };
        let load = game.launch(at(radius, 0.25), velocity, cube(0.5).with_friction(1.0));
        game.ticks(1800);
        assert_near(game.position(load).with_y(0.0).length(), radius, 0.02);
    }
}

#[test]
fn a_free_body_keeps_its_angular_momentum_and_its_energy() {
    let spear = (Vec3::new(0.1, 0.1, 2.0), Vec3::new(1.0, 0.0, 30.0));
    let book = (Vec3::new(0.2, 0.03, 0.3), Vec3::new(10.0, 0.1, 0.1));
    let top = (Vec3::new(0.3, 0.1, 0.2), Vec3::new(100.0, 150.0, -80.0));
    for (size, spin) in [spear, book, top] {
        let squares = size * size;
        let moments = Vec3::splat(squares.element_sum()) - squares;
        let mut game = Game::new("world.gravity = [0, 0]");
        let body = game.launch(
            at(0.0, 0.0),
            Velocity { linear: Vec3::ZERO, angular: spin },
            Collider::cuboid(size),
        );
        for _ in 0..600 {
            game.ticks(1);
            let (rotation, now) = (game.get::<Transform>(body).rotation, game.spin(body));
            let momentum = rotation * (moments * (rotation.inverse() * now));
            assert_near(momentum.distance(moments * spin) / (moments * spin).length(), 0.0, 0.01);
            assert_near(momentum.dot(now) / (moments * spin).dot(spin), 1.0, 0.01);
        }
    }
}

#[test]
fn crossed_layers_of_beams_lie_as_they_were_laid() {
    let mut game = Game::new("");
    game.spawn(floor());
    let mut beams = Vec::new();
    for (layer, nth) in (0..4_u8).flat_map(|layer| (0..40_u8).map(move |nth| (layer, nth))) {
        let (y, aside) = (0.2 * f32::from(layer) + 0.1, 0.21 * f32::from(nth) - 4.095);
        let (place, shape) = match layer % 2 {
            0 => (xyz(0.0, y, aside), slab(10.0, 0.2, 0.2)),
            _ => (xyz(aside, y, 0.0), slab(0.2, 0.2, 10.0)),
        };
        beams.push((game.dynamic(Transform::from_position(place), shape), place));
    }
    game.ticks(60);
    assert_eq!(game.stats().awake, 0);
    beams
        .into_iter()
        .for_each(|(beam, place)| assert_near(game.position(beam).distance(place), 0.0, 0.004));
}

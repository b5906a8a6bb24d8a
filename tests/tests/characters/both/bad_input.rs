use super::*;

type Spoil = fn(&mut Character, f32);

const SPOILERS: [(&str, Spoil); 11] = [
    ("Character.desired_velocity", |it, bad| it.set_desired_velocity(xy(bad, 0.0))),
    ("Character.momentum", |it, bad| it.set_momentum(xy(bad, 0.0))),
    ("Character.momentum", |it, bad| it.jump(bad)),
    ("Character.up", |it, bad| it.set_up(xy(0.0, 0.0 * bad))),
    ("Character.slope_limit", |it, bad| it.set_slope_limit(bad)),
    ("Character.step_height", |it, bad| it.set_step_height(bad)),
    ("Character.snap_distance", |it, bad| it.set_snap_distance(bad)),
    ("Character.skin", |it, bad| it.set_skin(bad)),
    ("Character.push_force", |it, bad| it.set_push_force(bad)),
    ("Character.mass", |it, bad| it.set_mass(bad)),
    ("Character.braking", |it, bad| it.set_braking(bad)),
];

/// The entity and field of each body that some ticks set aside.
fn set_aside(game: &mut Game, ticks: u32) -> Vec<(Entity, &'static str)> {
    let tick = |_| {
        game.ticks(1);
        game.events::<SetAside>()
    };
    (0..ticks).flat_map(tick).map(|event| (event.entity(), event.field())).collect()
}

#[test]
fn a_bad_value_sets_one_character_aside_until_it_is_mended() {
    for (field, spoil) in SPOILERS {
        for bad in [f32::NAN, f32::INFINITY, -1e30] {
            let mut game = Game::new("");
            game.spawn(floor());
            let player = game.player(0.0, 0.0, Character::new());
            let passer_by = game.player(-1.0, 0.0, walking(6.0));
            game.ticks(1);
            spoil(&mut game.edit(player), bad);
            assert_eq!(set_aside(&mut game, 19), [(player, field)], "{bad}");
            assert_at(game.feet(player), Vector::ZERO, 1e-5);
            assert_at(game.feet(passer_by), xy(1.0, 0.0), 1e-3);

            // An edit of the body that does not mend it must not bring it back.
            game.edit::<RigidBody>(player).set_gravity_scale(2.0);
            game.ticks(2);
            *game.edit(player) = walking(-3.0);
            assert_eq!(set_aside(&mut game, 60), []);
            assert_at(game.feet(player), xy(-3.0, 0.0), 1e-3);
        }
    }
}

#[test]
fn a_bad_displacement_is_reported_and_dropped() {
    let mut game = Game::new("");
    game.spawn(floor());
    let player = game.player(0.0, 0.0, walking(1.0));
    game.edit::<Character>(player).move_by(xy(f32::NAN, 0.0));
    assert_eq!(set_aside(&mut game, 60), [(player, "Character.move_by")]);
    assert_at(game.feet(player), xy(1.0, 0.0), 0.04);
}

#[test]
fn a_character_whose_body_is_not_kinematic_is_set_aside_until_it_is() {
    for body in [None, Some(RigidBody::dynamic())] {
        let mut game = Game::new("");
        game.spawn(floor());
        let player = game.spawn((at(0.0, 0.92), capsule(), walking(1.0)));
        body.into_iter().for_each(|body| game.world.insert_one(player, body).unwrap());
        assert_eq!(set_aside(&mut game, 5), [(player, "RigidBody.kind")]);
        game.world.insert_one(player, RigidBody::kinematic()).unwrap();
        game.grounded_ticks(player, 60);
        assert_at(game.feet(player), xy(1.0, 0.0), 0.002);
    }
}

#[test]
fn a_body_that_loses_its_bad_character_rejoins() {
    let mut game = Game::new("");
    let player = game.player(0.0, 0.0, Character::new().with_skin(-1.0));
    assert_eq!(set_aside(&mut game, 3), [(player, "Character.skin")]);
    game.world.remove_one::<Character>(player).unwrap();
    game.ticks(1);
    assert!(game.bodies(|bodies| bodies.get(player).is_some()));
}

#[test]
fn the_ends_of_every_range_keep_a_character_finite_and_in_its_room() {
    let extremes = [
        walking(400.0).with_slope_limit(0.0).with_step_height(0.0).with_snap_distance(0.0),
        walking(-400.0).with_slope_limit(1.55).with_step_height(1e3).with_snap_distance(1e3),
        walking(1e-30).with_up(xy(1e-3, 0.0)).with_skin(0.001).with_push_force(1e15),
        walking(3.0).with_up(-Vector::Y).with_skin(1.0).with_momentum(xy(400.0, 400.0)),
    ];
    for character in extremes {
        for figure in figures() {
            let mut game = Game::new("");
            game.spawn((at(0.0, 0.0), Surface::inside_cuboid(Vector::splat(10.0))));
            game.spawn(ramp(1.0, -5.0, 30.0, 3.0));
            let player = game.figure(0.0, 0.0, figure, character.clone());
            assert_eq!(set_aside(&mut game, 90), []);
            assert!(game.position(player).abs().max_element() < 5.0 - RADIUS, "{character:?}");
        }
    }
}

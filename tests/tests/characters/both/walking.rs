use super::*;

#[test]
fn a_walk_covers_the_same_distance_on_any_kind_of_floor() {
    let floors: [fn(&mut Game); 7] = [
        |game| _ = game.spawn(floor()),
        |game| _ = game.spawn((floor().0, floor().1, RigidBody::kinematic())),
        |game| _ = game.spawn((at(0.0, 0.0), Surface::plane(Vector::Y))),
        |game| _ = game.spawn((at(0.0, 10.0), Surface::inside_cuboid(Vector::splat(20.0)))),
        |game| (-1..9).for_each(|x| _ = game.spawn((at(x as f32, -0.5), cube(1.0)))),
        |game| _ = game.spawn((at(0.0, 0.0), sheet(&[-1.0, 1.0, 1.1, 3.0, 9.0].map(|x| [x, 0.0])))),
        |game| _ = game.spawn((at(0.0, 0.0), terrain(&[0.0; 13]))),
    ];
    for lay in floors {
        for figure in figures() {
            let mut game = Game::new("");
            lay(&mut game);
            let player = game.figure(0.0, 0.0, figure, walking(2.0));
            for _ in 0..120 {
                game.grounded_ticks(player, 1);
                assert_at(game.velocity(player), xy(2.0, 0.0), 0.01);
            }
            assert_at(game.feet(player), xy(4.0, 0.0), 0.02);
        }
    }
}

#[test]
fn a_character_falls_freely_lands_a_skin_above_the_ground_and_is_then_still() {
    for figure in figures() {
        let mut game = Game::new("");
        let ground = game.spawn(floor());
        let player = game.figure(0.0, 10.0, figure, Character::new());
        game.ticks(60);
        assert_near(game.feet(player).y, 10.0 - 0.5 * GRAVITY, 0.01);
        assert_eq!(game.ground(player), None);
        game.ticks(30);
        assert_at(game.feet(player), Vector::ZERO, 0.002);
        assert_eq!(game.velocity(player), Vector::ZERO);
        let found = game.get::<Character>(player).ground().unwrap();
        assert_eq!((found.entity, found.part), (ground, 0));
        assert_at(found.normal, Vector::Y, 1e-4);
        assert_near(found.point.y, 0.0, 1e-4);
    }
}

#[test]
fn a_jump_is_as_high_as_its_speed_says_at_any_rate() {
    for toml in ["", "time.tick_rate = 30", "time.substeps = 3", "time.time_scale = 2"] {
        let mut game = Game::new(toml);
        game.spawn(floor());
        let player = game.player(0.0, 0.0, Character::new());
        game.ticks(1);
        game.edit::<Character>(player).jump(5.0);
        assert_eq!(game.ground(player), None);
        let heights = (0..70).map(|_| {
            game.ticks(1);
            game.feet(player).y
        });
        assert_near(heights.fold(0.0, f32::max), 25.0 / (2.0 * GRAVITY), 0.005);
        game.grounded_ticks(player, 1);
    }
}

#[test]
fn a_ceiling_ends_a_jump_at_once() {
    let mut game = Game::new("");
    game.spawn(floor());
    game.spawn(block([-9.0, 9.0], [2.3, 3.0]));
    let player = game.player(0.0, 0.0, walking(1.0));
    game.edit::<Character>(player).jump(10.0);
    // Three ticks up, and a free fall of half a metre.
    game.ticks(23);
    game.grounded_ticks(player, 7);
    assert_at(game.feet(player), xy(0.5, 0.0), 0.01);
}

#[test]
fn a_thin_wall_stops_a_character_at_any_speed() {
    for speed in [0.5, 5.0, 500.0] {
        for wall in [slab(0.001, 9.0, 9.0), sheet(&[[0.0, -1.0], [0.0, 4.0]])] {
            for figure in figures() {
                let mut game = Game::new("");
                game.spawn(floor());
                game.spawn((at(0.5, 0.0), wall.clone()));
                let player = game.figure(0.0, 0.0, figure, walking(speed));
                game.grounded_ticks(player, 40);
                assert_at(game.feet(player), xy(0.5 - RADIUS - SKIN, 0.0), 0.5 * SKIN);
                assert_at(game.velocity(player), Vector::ZERO, 1e-3);
            }
        }
    }
}

#[test]
fn pressing_on_a_wall_of_tiles_does_not_slow_a_fall() {
    for figure in figures() {
        let mut game = Game::new("");
        (-22..4).for_each(|y| _ = game.spawn((at(1.0, y as f32), cube(1.0))));
        let player = game.figure(0.0, 0.0, figure, walking(5.0));
        for _ in 0..120 {
            game.ticks(1);
            assert_eq!(game.ground(player), None);
        }
        assert_at(game.feet(player), xy(0.5 - RADIUS - SKIN, -2.0 * GRAVITY), 0.02);
    }
}

#[test]
fn a_displacement_is_made_once_and_stops_at_a_wall() {
    let mut game = Game::new("time.substeps = 2");
    game.spawn(floor());
    game.spawn(block([5.0, 6.0], [0.0, 3.0]));
    let player = game.player(0.0, 0.0, Character::new());
    for expected in [3.0, 5.0 - RADIUS - SKIN] {
        game.edit::<Character>(player).move_by(xy(3.0, 0.0));
        game.grounded_ticks(player, 3);
        assert_at(game.feet(player), xy(expected, 0.0), 0.5 * SKIN);
    }
}

#[test]
fn writing_the_transform_teleports_and_a_character_put_in_the_floor_comes_out() {
    let mut game = Game::new("");
    game.spawn(floor());
    game.spawn(block([5.0, 6.0], [0.0, 3.0]));
    let player = game.player(0.0, 0.0, Character::new());
    game.ticks(2);
    *game.edit(player) = at(9.0, 0.3);
    game.ticks(5);
    assert_at(game.feet(player), xy(9.0, 0.0), 0.002);
    game.grounded_ticks(player, 1);
    assert_eq!(game.velocity(player), Vector::ZERO);
}

#[test]
fn a_character_that_a_tick_system_turns_keeps_its_ground() {
    #[system(group = FixedStep)]
    fn spin(time: Res<Time>, mut characters: Query<(&Character, &mut Transform)>) {
        for (_, transform) in characters.iter_mut() {
            transform.rotation = turn(0.01 * (time.tick() % 7) as f32);
        }
    }
    // The second has its origin at its feet, away from its centre of mass.
    for offset in [0.0, 0.5] {
        let mut game = Game::with("", spin);
        let lift = game.spawn((at(0.0, -0.5), RigidBody::kinematic(), slab(20.0, 1.0, 9.0)));
        let figure = ball(0.5).with_offset(at(0.0, offset));
        let player =
            game.spawn((at(0.0, 0.52 - offset), RigidBody::kinematic(), figure, walking(2.0)));
        game.ticks(1);
        *game.edit(lift) = moving(1.0, -3.0);
        game.grounded_ticks(player, 120);
        assert_at(game.position(player), xy(6.0 + 2.0 / 60.0, -5.48 - offset), 0.002);
    }
}

#[test]
fn with_up_turned_outwards_a_character_walks_round_a_planet() {
    let mut game = Game::new("world.gravity = [0, 0]");
    game.spawn((at(0.0, 0.0), ball(4.48), GravitySource::new(4.48, GRAVITY)));
    let player = game.spawn((at(0.0, 5.0), RigidBody::kinematic(), ball(0.5), Character::new()));
    for _ in 0..300 {
        let up = game.position(player).normalize();
        game.edit::<Character>(player).set_up(up);
        game.edit::<Character>(player).set_desired_velocity(xy(up.y, -up.x) * 4.0);
        game.grounded_ticks(player, 1);
    }
    assert_at(game.position(player), xy(4.0_f32.sin(), 4.0_f32.cos()) * 5.0, 0.05);
}

#[test]
fn without_gravity_a_character_goes_only_where_it_is_told() {
    let mut game = Game::new("");
    game.spawn(floor());
    let player = game.player(0.0, 0.0, Character::new().with_desired_velocity(xy(1.0, 2.0)));
    game.edit::<RigidBody>(player).set_gravity_scale(0.0);
    game.ticks(60);
    assert_at(game.feet(player), xy(1.0, 2.0), 0.002);
    game.edit::<Character>(player).set_desired_velocity(xy(1.0, -4.0));
    game.ticks(60);
    assert_at(game.feet(player), xy(2.0, 0.0), 0.02);
}

#[test]
fn lengths_follow_the_length_unit() {
    let mut game = Game::new("world.length_unit = 100\nworld.gravity = [0, -981]");
    game.spawn((at(0.0, 0.0), Surface::plane(Vector::Y)));
    game.spawn((at(300.0, 0.0), slab(400.0, 56.0, 400.0)));
    let figure = Collider::capsule(30.0, 180.0);
    let player = game.spawn((at(0.0, 92.0), RigidBody::kinematic(), figure, walking(200.0)));
    game.grounded_ticks(player, 90);
    assert_near(game.position(player).y, 120.0, 0.2);
}

#[test]
fn a_character_walks_as_well_a_kilometre_from_the_origin() {
    for figure in figures() {
        let mut game = Game::new("");
        (0..9).for_each(|x| _ = game.spawn((at(1000.0 + x as f32, 999.5), cube(1.0))));
        let player = game.figure(1000.0, 1000.0, figure, walking(2.0));
        game.grounded_ticks(player, 120);
        assert_at(game.feet(player), xy(1004.0, 1000.0), 0.02);
    }
}

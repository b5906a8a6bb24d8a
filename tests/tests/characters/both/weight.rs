//! Characters with a mass.

use super::*;

fn heavy() -> Character {
    Character::new().with_mass(80.0)
}

fn car(game: &mut Game, x: f32, speed: f32) -> Entity {
    let body = RigidBody::dynamic().with_mass(1500.0);
    game.spawn((at(x, 0.5), moving(speed, 0.0), body, slab(4.0, 1.0, 1.8).with_friction(0.0)))
}

#[test]
fn a_see_saw_balances_where_the_moments_do() {
    for (mass, tilt) in [(70.0, 0.2), (90.0, -0.2)] {
        let mut game = Game::new("");
        let post = game.spawn((RigidBody::new(BodyKind::Static),));
        let plank =
            game.spawn((at(0.0, 0.0), RigidBody::dynamic().with_mass(20.0), slab(6.0, 0.02, 1.0)));
        game.spawn((Joint::hinge(post, plank).at(Vector::ZERO).with_limits(-0.2, 0.2),));
        game.player(-2.0, 0.01, heavy());
        let player = game.player(2.0, 0.01, heavy().with_mass(mass));
        game.grounded_ticks(player, 240);
        assert_near(game.get::<Transform>(plank).transform_vector(Vector::X).y.asin(), tilt, 0.01);
    }
}

#[test]
fn a_raft_sinks_by_the_weight_on_it_and_rises_when_that_goes() {
    for count in [1, 3] {
        let mut game = Game::new("");
        game.spawn((at(0.0, -5.0), slab(40.0, 10.0, 40.0).with_water(Water::new(1000.0))));
        let raft = game.dynamic(at(0.0, 0.2), slab(4.0, 0.5, 1.0).with_density(100.0));
        game.edit::<RigidBody>(raft).set_locks(Locks::ROTATION_X);
        let crew: Vec<_> =
            [0.0, -1.0, 1.0][..count].iter().map(|&x| game.player(x, 0.45, heavy())).collect();
        game.grounded_ticks(crew[0], 480);
        let sunk = 80.0 * count as f32 / 4000.0;
        assert_near(0.2 - game.position(raft).y, sunk, 0.02 * sunk);
        crew.into_iter().for_each(|it| game.world.despawn(it).unwrap());
        game.ticks(480);
        assert_near(game.position(raft).y, 0.2, 0.001);
    }
}

#[test]
fn a_light_crate_bears_a_heavy_character_that_walks_over_it() {
    let mut game = Game::new("");
    game.spawn(floor());
    let load = game.dynamic(at(0.0, 0.5), cube(1.0).with_report_contacts(true));
    let player = game.player(-0.3, 1.5, heavy());
    game.ticks(600);
    assert_at(game.feet(player), xy(-0.3, 1.0), 0.02);
    let support = |touching: Touching| {
        touching.contacts(load).find(|it| it.normal().y > 0.9).unwrap().impulse()
    };
    assert_near(game.schedule.run(&mut game.world, support).unwrap() * 60.0, 81.0 * GRAVITY, 16.0);
    game.edit::<Character>(player).set_desired_velocity(xy(1.0, 0.0));
    game.grounded_ticks(player, 42);
    assert_at(game.position(load), xy(0.0, 0.5), 0.02);
}

#[test]
fn a_car_shares_its_momentum_with_a_character_and_carries_it_off() {
    for (figure, speed) in
        figures().into_iter().flat_map(|it| [5.0, 30.0, 90.0].map(|speed| (it.clone(), speed)))
    {
        let mut game = Game::new("");
        game.spawn(floor());
        let car = car(&mut game, -2.5, speed);
        let player = game.figure(0.0, 0.0, figure, heavy().with_braking(0.0));
        game.grounded_ticks(player, 30);
        let shared = speed * 1500.0 / 1580.0;
        assert_near(game.velocity(car).x, shared, 0.01 * speed);
        assert_near(game.velocity(player).x, shared, 0.01 * speed);
        assert_near(game.feet(player).x - game.position(car).x, 2.0 + RADIUS, 0.1);
    }
}

#[test]
fn a_character_that_a_car_pins_to_a_wall_stops_it_and_stays_out_of_the_wall() {
    for gap in [0.0, 0.1, 3.0] {
        let mut game = Game::new("");
        game.spawn(floor());
        game.spawn(block([gap + RADIUS + SKIN, 5.0], [0.0, 3.0]));
        let car = car(&mut game, -5.0, 20.0);
        let player = game.player(0.0, 0.0, heavy());
        for _ in 0..90 {
            game.ticks(1);
            assert!(game.feet(player).x < gap + 0.5 * SKIN && game.feet(player).y.abs() < SKIN);
        }
        assert!(game.position(car).x < gap - RADIUS - 1.97, "{}", game.position(car));
    }
}

#[test]
fn a_character_bears_a_load_on_its_head_and_holds_a_gentle_push() {
    let mut game = Game::new("");
    game.spawn(floor());
    let player = game.figure(0.0, 0.0, figures()[1].clone(), heavy());
    let load = game.spawn((at(0.0, 2.4), RigidBody::dynamic().with_mass(900.0), cube(1.0)));
    let pusher = car(&mut game, -2.32, 0.0);
    game.ticks(1);
    let mut push = |force: f32| {
        for _ in 0..120 {
            game.push(pusher, |body| body.apply_force(xy(force, 0.0)));
            game.ticks(1);
        }
        (game.feet(player), game.position(load))
    };
    let (feet, load) = push(600.0);
    assert_at(feet, Vector::ZERO, 0.002);
    assert_at(load, xy(0.0, HEIGHT + SKIN + 0.5), 0.01);
    assert!(push(9000.0).0.x > 1.0);
}

#[test]
fn a_knock_back_slides_as_far_as_braking_allows_and_up_a_step() {
    for character in [Character::new(), heavy()] {
        let mut game = Game::new("");
        game.spawn(floor());
        game.spawn(block([1.5, 9.0], [0.0, 0.05]));
        let player = game.player(0.0, 0.0, character);
        game.ticks(1);
        game.edit::<Character>(player).set_momentum(xy(8.0, 0.0));
        game.grounded_ticks(player, 60);
        assert_at(game.feet(player), xy(64.0 / 20.0, 0.05), 0.03);
        assert_eq!(game.get::<Character>(player).momentum(), Vector::ZERO);
    }
}

#[test]
fn a_thrown_character_shares_its_momentum_with_a_crate() {
    let mut game = Game::new("world.gravity = [0, 0]");
    let player = game.player(0.0, -0.92, heavy().with_momentum(xy(10.0, 0.0)));
    let load = game.spawn((at(3.0, 0.0), RigidBody::dynamic().with_mass(20.0), cube(1.0)));
    game.ticks(40);
    assert_near(80.0 * game.velocity(player).x + 20.0 * game.velocity(load).x, 800.0, 4.0);
    assert_near(game.velocity(player).x, 8.0, 0.1);
}

#[test]
fn a_character_hangs_from_a_rope_with_its_weight_and_swings_as_a_pendulum() {
    for (unit, up) in [(1.0, 1.0), (32.0, -1.0)] {
        let mut game = Game::new(&format!(
            "world = {{ length_unit = {unit}, gravity = [0, {}] }}",
            -GRAVITY * unit * up
        ));
        let hook = game.spawn((RigidBody::new(BodyKind::Static),));
        let [still, swinging] = [0.0_f32, 0.2].map(|angle| {
            let figure = Collider::capsule(RADIUS * unit, HEIGHT * unit).with_enabled(angle == 0.0);
            let place = Transform::from_position(xy(angle.sin(), -up * angle.cos()) * 7.5 * unit);
            let player = game.spawn((place, RigidBody::kinematic(), figure, heavy()));
            game.world.insert_one(player, Joint::rope(hook, player, 7.5 * unit)).unwrap();
            player
        });
        // Two periods.
        game.ticks((120.0 * std::f32::consts::TAU * (7.5 / GRAVITY).sqrt()) as u32);
        assert_at(game.position(still) / unit, xy(0.0, -up * 7.5), 0.02);
        assert_near(game.get::<Joint>(still).force().length() / unit, 80.0 * GRAVITY, 8.0);
        assert_near(game.position(swinging).x / unit, 7.5 * 0.2_f32.sin(), 0.05);
    }
}

#[test]
fn a_chain_of_links_holds_a_character_and_a_leash_stops_one() {
    let mut game = Game::new("");
    let mut last = game.spawn((at(0.0, 9.0), RigidBody::new(BodyKind::Static)));
    for nth in 1..=6 {
        let link = game.spawn((
            at(0.0, 9.0 - 0.5 * nth as f32),
            RigidBody::dynamic().with_mass(4.0),
            ball(0.05),
        ));
        game.spawn((Joint::rod(last, link),));
        last = link;
    }
    let climber = game.spawn((at(0.0, 4.5), RigidBody::kinematic(), capsule(), heavy()));
    game.spawn((Joint::rod(last, climber),));

    game.spawn(floor());
    let post = game.spawn((at(20.0, 0.92), RigidBody::new(BodyKind::Static)));
    let dog = game.player(21.0, 0.0, walking(3.0).with_mass(30.0));
    game.spawn((Joint::rope(post, dog, 4.0),));
    game.grounded_ticks(dog, 240);
    assert_at(game.position(climber), xy(0.0, 4.5), 0.09);
    assert_at(game.feet(dog), xy(24.0, 0.0), 0.03);
}

#[test]
fn a_character_with_a_mass_floats_as_deep_as_archimedes_says_and_drifts() {
    let mut game = Game::new("");
    let river = Water::new(1000.0).with_flow(xy(1.0, 0.0));
    game.spawn((at(0.0, -5.0), slab(80.0, 10.0, 40.0).with_water(river)));
    let [floating, sinking] = [(0.0, heavy()), (-9.0, Character::new())].map(|(x, character)| {
        game.spawn((at(x, 1.0), RigidBody::kinematic(), slab(0.2, 1.8, 1.0), character))
    });
    game.ticks(600);
    assert_near(game.position(floating).y, 0.9 - 0.4, 0.02 * 0.4);
    assert_near(game.velocity(floating).x, 1.0, 0.01);
    assert!(game.position(sinking).y < -10.0);
}

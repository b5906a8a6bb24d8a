use super::*;

const MASS: f32 = 1000.0;

/// A vehicle with a wheel at each corner, or in 2D each end, at rest on y = 0.
fn cart(game: &mut Game, height: f32) -> Entity {
    let sides: &[f32] = if AXES == 3 { &[-0.8, 0.8] } else { &[0.0] };
    let places = [-1.3, 1.3].into_iter().flat_map(|x| sides.iter().map(move |&z| xyz(x, -0.4, z)));
    let vehicle =
        Vehicle::new(places.map(|place| Wheel::new(place, 0.35).with_drive_torque(300.0)));
    game.spawn((
        at(0.0, height + 0.64),
        RigidBody::dynamic().with_mass(MASS),
        slab(4.0, 0.4, 1.8),
        vehicle,
    ))
}

fn contacts(game: &Game, cart: Entity) -> Vec<WheelContact> {
    game.get::<Vehicle>(cart).wheel_states().iter().filter_map(|state| state.contact).collect()
}

#[test]
fn a_car_on_two_wheel_joints_rests_at_the_sag_of_its_springs() {
    let mut game = Game::new("");
    game.spawn(floor());
    let planar = Locks::TRANSLATION_Z | Locks::ROTATION_X | Locks::ROTATION_Y;
    let chassis = game.spawn((
        at(0.0, 1.0),
        RigidBody::dynamic().with_mass(MASS).with_locks(planar),
        slab(3.0, 0.4, 1.0),
    ));
    let joints = [-1.0, 1.0].map(|x| {
        let wheel = weight(&mut game, at(x, 0.35), 20.0, ball(0.35));
        game.spawn((Joint::wheel(chassis, wheel, Vector::Y, Spring::linear(30_000.0, 6_000.0)),))
    });
    game.ticks(240);
    for joint in joints {
        assert_near(game.get::<Joint>(joint).position(), 0.5 * MASS * GRAVITY / 30_000.0, 1e-3);
    }
}

#[test]
fn a_vehicle_rests_at_the_sag_of_its_springs_and_sleeps() {
    let mut game = Game::new("");
    let (ground, cart) = (game.spawn(floor()), cart(&mut game, 0.1));
    game.ticks(240);
    let sag = GRAVITY / (std::f32::consts::TAU * 1.5).powi(2);
    assert_near(game.position(cart).y, 0.75 - sag, 2e-3);
    assert_near(
        contacts(&game, cart).iter().map(|it| it.load).sum(),
        MASS * GRAVITY,
        0.01 * MASS * GRAVITY,
    );
    assert!(game.is_asleep(cart) && contacts(&game, cart).iter().all(|it| it.entity == ground));

    game.world.despawn(ground).unwrap();
    game.ticks(30);
    assert_near(game.velocity(cart).y, -0.5 * GRAVITY, 0.2);
}

#[test]
fn throttle_wakes_a_vehicle_and_speeds_it_up_by_its_torque() {
    let mut game = Game::new("");
    game.spawn(floor());
    let cart = cart(&mut game, 0.0);
    game.ticks(120);
    game.edit::<Vehicle>(cart).set_throttle(1.0);
    game.ticks(120);
    let wheels = game.get::<Vehicle>(cart).wheels().len() as f32;
    // The wheels weigh a twelfth of the body, and as discs count for half of that.
    let speed = 2.0 * wheels * 300.0 / 0.35 / (MASS * (1.0 + 1.0 / 24.0));
    assert_near(game.velocity(cart).x, speed, 0.02 * speed);
    assert!(
        contacts(&game, cart)
            .iter()
            .all(|it| it.forward_slip < 0.0 && it.forward_slip > -0.1 * speed)
    );
}

#[test]
fn a_vehicle_pushes_back_on_what_it_stands_on() {
    let mut game = Game::new("");
    let rail = post(&mut game, at(0.0, 0.0));
    let barge = weight(&mut game, at(0.0, -0.5), 3.0 * MASS, slab(60.0, 1.0, 6.0));
    let slider = game.spawn((Joint::slider(rail, barge, Vector::X),));
    let cart = cart(&mut game, 0.0);
    game.edit::<Vehicle>(cart).set_throttle(1.0);
    game.ticks(120);
    assert!(game.velocity(cart).x > 2.0);
    assert_near(game.velocity(cart).x + 3.0 * game.velocity(barge).x, 0.0, 1e-2);
    assert_near(game.get::<Joint>(slider).force().y, 4.0 * MASS * GRAVITY, 0.02 * MASS * GRAVITY);
}

#[test]
fn a_vehicle_that_is_wrong_is_reported_once_and_drives_when_mended() {
    let mut game = Game::new("");
    game.spawn(floor());
    let cart = cart(&mut game, 0.0);
    game.edit::<Vehicle>(cart).wheels_mut()[1].radius = -1.0;
    for reports in [1, 0] {
        game.ticks(1);
        let events = game.events::<SetAside>();
        assert_eq!(events.len(), reports);
        assert!(
            events.iter().all(|it| it.to_string().contains("wheels are wrong at 1: radius is -1"))
        );
    }
    game.edit::<Vehicle>(cart).wheels_mut()[1].radius = 0.35;
    game.ticks(60);
    assert_near(game.position(cart).y, 0.64, 0.01);
}

#[test]
fn a_tyre_mixes_its_friction_by_the_rule_of_the_ground() {
    // The tyre's is 2.
    for (rule, friction) in
        [(None, 0.8), (Some(MixRule::Min), 0.32), (Some(MixRule::Product), 0.64)]
    {
        let mut game = Game::new("");
        game.spawn((
            at(0.0, -1.0),
            slab(400.0, 2.0, 9.0).with_friction(0.32).with_friction_mix(rule),
        ));
        let cart = cart(&mut game, 0.0);
        game.world.insert_one(cart, moving(20.0, 0.0)).unwrap();
        game.edit::<Vehicle>(cart).set_brake(1.0);
        game.ticks(60);
        assert_near(game.velocity(cart).x, 20.0 - friction * GRAVITY, 0.1);
    }
}

#[test]
fn vehicles_with_other_numbers_of_wheels_drive_together_as_each_does_alone() {
    let drive = |axles: &[u8]| {
        let mut game = Game::new("");
        game.spawn((at(0.0, -1.0), slab(400.0, 2.0, 9.0)));
        let spawn = |&count: &u8| {
            let places = (0..count).map(|nth| 3.0 * f32::from(nth) / f32::from(count - 1) - 1.5);
            let places = places.flat_map(|x| [-0.8, 0.8].map(|z| xyz(x, -0.4, z)));
            let mut vehicle =
                Vehicle::new(places.map(|it| Wheel::new(it, 0.35).with_drive_torque(90.0)));
            vehicle.set_throttle(1.0);
            vehicle.set_brake(f32::from(count % 3 == 0));
            let body = RigidBody::dynamic().with_mass(MASS);
            game.spawn((at(12.0 * f32::from(count), 0.7), body, slab(4.0, 0.4, 1.8), vehicle))
        };
        let carts: Vec<_> = axles.iter().map(spawn).collect();
        game.ticks(30);
        carts.iter().map(|&cart| game.position(cart)).collect::<Vec<_>>()
    };
    let all = [4, 2, 7, 3, 11, 5, 10, 6, 8, 9];
    assert_eq!(drive(&all), all.map(|axles| drive(&[axles])[0]));
}

#[test]
fn a_wheel_is_posed_as_far_as_it_has_rolled() {
    let mut game = Game::new("");
    game.spawn(floor());
    let cart = cart(&mut game, 0.0);
    game.world.insert_one(cart, moving(5.0, 0.0)).unwrap();
    for _ in 0..60 {
        game.ticks(1);
        let rolled = game.position(cart).x / 0.35;
        let spoke = game.get::<Vehicle>(cart).wheel_states()[0].pose.rotation * Vector::X;
        assert_near(spoke.distance(xy(rolled.cos(), -rolled.sin())), 0.0, 5e-3);
    }
}

#[test]
fn a_parked_vehicle_sleeps_through_a_shift_of_the_origin_but_not_of_its_ground() {
    let mut game = Game::new("");
    let (ground, cart) = (game.spawn(floor()), cart(&mut game, 0.0));
    game.ticks(120);
    let shift = |world: &mut World, mut origin: Origin| origin.shift_origin(world, xy(512.3, 7.1));
    game.schedule.run(&mut game.world, shift).unwrap().unwrap();
    game.ticks(1);
    assert!(game.is_asleep(cart));
    game.edit::<Transform>(ground).position.y -= 0.1;
    game.ticks(120);
    assert_near(game.position(cart).y, 0.64 - 7.1 - 0.1, 2e-3);
}

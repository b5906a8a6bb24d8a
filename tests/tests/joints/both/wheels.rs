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

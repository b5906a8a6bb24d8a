use super::*;

#[test]
fn bullets_that_meet_head_on_never_swap_sides() {
    for start in [5.0, 6.1, 7.7] {
        let mut game = Game::new("world.gravity = [0, 0]");
        let bullet = RigidBody::dynamic().with_bullet(true);
        let [left, right] = [-1.0, 1.0].map(|side| {
            game.spawn((
                at(side * start, 0.0),
                moving(-200.0 * side, 0.0),
                bullet.clone(),
                ball(0.1),
            ))
        });
        for _ in 0..10 {
            game.ticks(1);
            assert!(game.position(left).x < game.position(right).x);
            assert_near((game.velocity(left) + game.velocity(right)).length(), 0.0, 1e-3);
        }
    }
}

#[test]
fn nothing_passes_through_a_thin_wall() {
    for speed in [20.0, 200.0, 500.0] {
        for shape in [ball(0.1), cube(0.2), Collider::capsule(0.05, 0.6)] {
            let mut game = Game::new("world.gravity = [0, 0]");
            game.spawn((at(0.0, 0.0), slab(0.05, 1000.0, 1000.0)));
            let velocity = Velocity { linear: xyz(speed, 3.0, 2.0), angular: about_z(9.0) };
            let body = game.launch(at(-4.3, 0.0), velocity, shape);
            for _ in 0..30 {
                game.ticks(1);
                assert!(game.position(body).x < 0.0, "at {speed} m/s");
            }
        }
    }
}

#[test]
fn a_bullet_passes_through_no_moving_plate() {
    let plates = [RigidBody::kinematic(), RigidBody::dynamic().with_locks(Locks::ROTATION)];
    for (plate, speed) in plates.iter().flat_map(|it| [60.0, 200.0, 500.0].map(|speed| (it, speed)))
    {
        for (shape, plate_speed) in [(ball(0.05), 0.0), (ball(0.05), -40.0), (cube(0.1), -40.0)] {
            let mut game = Game::new("world.gravity = [0, 0]");
            let plate =
                (at(0.0, 0.0), moving(plate_speed, 0.0), plate.clone(), slab(0.05, 9.0, 9.0));
            let plate = game.spawn(plate);
            let bullet = RigidBody::dynamic().with_bullet(true);
            let bullet = game.spawn((at(-9.7, 0.0), moving(speed, 0.0), bullet, shape));
            for _ in 0..20 {
                game.ticks(1);
                assert!(game.position(bullet).x < game.position(plate).x, "at {speed} m/s");
            }
        }
    }
}

#[test]
fn no_ricochet_or_blow_takes_a_body_out_of_a_thin_room() {
    let mut random = scree_physics::Random::new(9);
    let mut game = Game::new("");
    for axis in Vector::AXES {
        let size = Vector::splat(6.1) - axis * 6.05;
        for side in [-3.0, 3.0] {
            game.spawn((Transform::from_position(axis * side), Collider::cuboid(size)));
        }
    }
    let dumbbell = Collider::compound([-0.2, 0.2].map(|x| ball(0.1).with_offset(at(x, 0.0))));
    let shapes = [ball(0.1), cube(0.3), Collider::capsule(0.05, 0.8), frustum(), dumbbell.unwrap()];
    let bodies: Vec<_> = (shapes.iter().cycle().zip(0_u8..10))
        .map(|(shape, nth)| {
            let place = at(f32::from(nth % 3) * 1.8 - 1.8, f32::from(nth / 3) * 1.3 - 2.0);
            game.dynamic(place, shape.clone().with_restitution(0.8))
        })
        .collect();
    for tick in 0..300 {
        let mut speed = || random.between(-280.0, 280.0);
        let velocity =
            Velocity { linear: xyz(speed(), speed(), speed()), angular: about_z(0.1 * speed()) };
        game.world.insert_one(bodies[tick % bodies.len()], velocity).unwrap();
        game.ticks(1);
        for (nth, &body) in bodies.iter().enumerate() {
            let place = game.position(body);
            assert!(place.abs().max_element() < 3.0, "body {nth} is at {place} in tick {tick}");
        }
    }
}

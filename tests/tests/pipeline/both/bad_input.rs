use super::*;
use crate::warnings::warnings;

type Spoil = fn(&mut Game, Entity, f32);

const SPOILERS: [(&str, Spoil); 9] = [
    ("Transform.position", |game, body, bad| game.edit::<Transform>(body).position.x = bad),
    ("Velocity.linear", |game, body, bad| game.edit::<Velocity>(body).linear.y = bad),
    ("Velocity.angular", |game, body, bad| game.edit::<Velocity>(body).angular = about_z(bad)),
    ("Velocity.linear", |game, body, bad| game.push(body, |it| it.set_velocity(xy(bad, 0.0)))),
    ("force", |game, body, bad| game.push(body, |it| it.apply_force(xy(0.0, bad)))),
    ("torque", |game, body, bad| game.push(body, |it| it.apply_torque(about_z(bad)))),
    ("impulse", |game, body, bad| game.push(body, |it| it.apply_impulse(xy(bad, 0.0)))),
    ("impulse", |game, body, bad| {
        game.push(body, |it| it.apply_impulse_at(Vector::Y, xy(bad, 0.0)))
    }),
    ("teleport", |game, body, bad| teleport(game, body, at(bad, 0.0))),
];

/// The entity and field of each body that the last frame set aside.
fn set_aside(game: &Game) -> Vec<(Entity, &'static str)> {
    game.events::<SetAside>().iter().map(|event| (event.entity(), event.field())).collect()
}

/// A hundred boxes rest in two layers, until `disturb` does something to one of the lower.
fn hundred_boxes(disturb: impl FnOnce(&mut Game, Entity)) -> (Vec<Transform>, u64) {
    let mut game = Game::new("");
    game.spawn(floor());
    let mut boxes: Vec<_> =
        (0..100).map(|nth| game.dynamic(in_wall(nth, 1.0), cube(1.0))).collect();
    game.ticks(2);
    disturb(&mut game, boxes.remove(20));
    game.ticks(4);
    (boxes.iter().map(|&body| game.get(body)).collect(), game.hash())
}

#[test]
fn a_bad_value_sets_one_body_aside_as_if_it_were_disabled() {
    let expected = hundred_boxes(|game, body| {
        game.edit::<RigidBody>(body).set_enabled(false);
        game.ticks(1);
    });
    for (field, spoil) in SPOILERS {
        for bad in [f32::NAN, f32::NEG_INFINITY, 1e30] {
            let found = hundred_boxes(|game, body| {
                spoil(game, body, bad);
                game.ticks(1);
                assert_eq!(set_aside(game), [(body, field)], "{bad}");
            });
            assert!(found == expected, "{field} = {bad}");
        }
    }
}

#[test]
fn the_event_and_one_warning_name_the_entity_and_the_field() {
    let mut game = Game::new("world.threads = 1");
    let body =
        game.spawn((at(0.0, 0.0), moving(f32::NAN, 0.0), RigidBody::dynamic(), Name::new("crate")));
    let logged = warnings(|| {
        game.ticks(1);
        assert_eq!(set_aside(&game), [(body, "Velocity.linear")]);
        game.ticks(5);
        assert_eq!(set_aside(&game), []);
    });
    let words = [&format!("{body:?}"), "\"crate\"", "Velocity.linear", "NaN"];
    assert!(
        matches!(&logged[..], [only] if words.iter().all(|word| only.contains(word))),
        "{logged:?}"
    );
}

#[test]
fn a_body_rejoins_when_it_is_mended() {
    for (field, spoil) in SPOILERS {
        let mut game = Game::new("");
        let body = game.dynamic(at(0.0, 0.0), ball(0.5));
        game.ticks(1);
        spoil(&mut game, body, f32::NAN);
        game.ticks(3);
        assert!(!has_body(&mut game, body), "{field}");
        game.world.insert(body, (at(1.0, 0.0), Velocity::ZERO)).unwrap();
        game.ticks(60);
        assert_near(game.velocity(body).y, -GRAVITY, 1e-3);
    }
}

#[system(group = PhysicsUserGroup)]
fn divide_by_x(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.apply_force(Vector::Y / body.position().x));
}

#[test]
fn a_bad_force_from_a_job_reaches_no_other_body() {
    let mut game = Game::with("time.substeps = 2", divide_by_x);
    let bodies = [-1.0, 0.0, 1.0].map(|x| game.dynamic(at(x, 0.0), ball(0.499)));
    game.frame(4.0 * TICK);
    assert_eq!(set_aside(&game), [(bodies[1], "force")]);
    assert!(bodies.iter().all(|&body| game.position(body).is_finite()));
    assert_eq!(game.stats().bodies, 2);
}

#[test]
fn a_push_that_is_finite_but_too_much_for_its_body_is_refused() {
    type Push = fn(&mut BodyMut);
    let pushes: [(&str, Push); 4] = [
        ("force", |body| body.apply_force(xy(1e12, 0.0))),
        ("torque", |body| body.apply_torque(about_z(1e12))),
        ("force", |body| body.apply_force_at(Vector::Y, xy(1e12, 0.0))),
        ("angular impulse", |body| body.apply_angular_impulse(about_z(1e12))),
    ];
    for (field, push) in pushes {
        let mut game = Game::new(WEIGHTLESS);
        let light = game.dynamic(at(0.0, 0.0), cube(1.0));
        let heavy = game.spawn((at(0.0, 9.0), RigidBody::dynamic().with_mass(1e12), cube(1.0)));
        game.ticks(1);
        [light, heavy].into_iter().for_each(|body| game.push(body, push));
        game.ticks(1);
        assert_eq!(set_aside(&game), [(light, field)]);
    }
}

/// Whatever becomes of such bodies, nothing that is simulated is ever left with a NaN.
#[test]
fn values_at_the_ends_of_their_ranges_harm_no_bystander() {
    for seed in 0..8 {
        let mut random = scree_physics::Random::new(seed);
        let mut pick = |values: [f32; 3]| values[(random.next_u64() % 3) as usize];
        let mut game = Game::new("");
        game.spawn(floor());
        // Under the floor, out of the way of what flies off it.
        game.spawn((at(0.0, -900.0), slab(9.0, 2.0, 9.0)));
        let bystander = game.dynamic(at(0.0, -898.5), cube(1.0));
        for nth in 0..12 {
            let size = pick([1e-3, 1.0, 30.0]);
            let shape = [ball(size), cube(size), Collider::capsule(size, 3.0 * size)];
            let shape = (shape[nth % 3].clone())
                .with_friction(pick([0.0, 1.0, 1e6]))
                .with_restitution(pick([0.0, 0.5, 1.0]))
                .with_rolling_resistance(pick([0.0, 0.0, 1e6]));
            let body = RigidBody::dynamic()
                .with_mass(Some(pick([1e-15, 1.0, 1e15])))
                .with_gravity_scale(pick([0.0, 1.0, 1e6]))
                .with_linear_damping(pick([0.0, 0.0, 1e6]))
                .with_softness(pick([0.0, 0.0, 1.0]));
            let linear = xy(pick([0.0, 1.0, 1e6]), pick([0.0, -1.0, -1e6]));
            let velocity = Velocity { linear, angular: about_z(pick([0.0, 1.0, 1e6])) };
            game.spawn((at(60.0 + pick([0.0, 0.5, 1.0]), size), velocity, body, shape));
        }
        for tick in 0..30 {
            game.ticks(1);
            for (place, velocity) in game.world.query_mut::<(&Transform, &Velocity)>() {
                let finite = place.position.is_finite() && velocity.linear.is_finite();
                assert!(finite, "seed {seed}, tick {tick}: {place:?}, {velocity:?}");
            }
        }
        assert_near(game.position(bystander).distance(xy(0.0, -898.5)), 0.0, 0.01);
    }
}

#[test]
fn each_bad_property_is_named() {
    let (body, shape) = (RigidBody::dynamic, || cube(1.0));
    let cases = [
        (body().with_mass(0.0), shape(), "RigidBody.mass"),
        (body().with_mass(f32::NAN), shape(), "RigidBody.mass"),
        (body().with_linear_damping(-1.0), shape(), "RigidBody.linear_damping"),
        (body().with_angular_damping(f32::NAN), shape(), "RigidBody.angular_damping"),
        (body().with_gravity_scale(f32::INFINITY), shape(), "RigidBody.gravity_scale"),
        (body().with_softness(1.5), shape(), "RigidBody.softness"),
        (body(), shape().with_density(-1.0), "Collider.density"),
        (body(), shape().with_friction(-0.1), "Collider.friction"),
        (body(), shape().with_restitution(2.0), "Collider.restitution"),
        (body(), shape().with_rolling_resistance(f32::NAN), "Collider.rolling_resistance"),
        (body(), shape().with_surface_velocity(xy(f32::NAN, 0.0)), "Collider.surface_velocity"),
        (body(), shape().with_offset(at(f32::NAN, 0.0)), "Collider.offset"),
        (body(), ball(1e-20), "the mass of Collider"),
        (body(), ball(0.0), "Collider.shape is wrong: the radius is 0"),
        (body(), ball(f32::NAN), "the radius is NaN"),
        (body(), slab(1.0, -2.0, 1.0), "the size along y is -2"),
        (body(), Collider::capsule(1.0, 1.0), "at least twice the radius"),
        (body(), Collider::compound([shape(), ball(-1.0)]).unwrap(), "the radius is -1"),
    ];
    for (body, collider, words) in cases {
        let mut game = Game::new("");
        game.spawn((at(0.0, 0.0), body, collider, Name::new("culprit")));
        game.ticks(1);
        let told: Vec<_> = game.events::<SetAside>().iter().map(ToString::to_string).collect();
        assert!(
            matches!(&told[..], [only] if only.contains(words) && only.contains("culprit")),
            "{words}: {told:?}"
        );
        assert_eq!(game.stats().bodies, 0);
    }
}

#[test]
fn bad_rotations_surfaces_and_sources_are_named_too() {
    let mut game = Game::new("");
    let expected = [
        (game.spawn((at(0.0, 0.0).with_rotation(turn(f32::NAN)), cube(1.0))), "Transform.rotation"),
        (game.spawn((at(0.0, 0.0), Surface::plane(Vector::ZERO))), "Collider.shape"),
        (game.spawn((at(0.0, 0.0), GravitySource::new(0.0, 1.0))), "GravitySource.radius"),
    ];
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(1);
    assert_eq!(set_aside(&game), expected);
    game.ticks(59);
    assert_near(game.velocity(body).y, -GRAVITY, 1e-3);
}

/// A body that the last tick has taken beyond the world's limit.
fn fallen_off() -> (Game, Entity) {
    let mut game = Game::new("world.limit = 10");
    let body = game.launch(at(0.0, -9.9), moving(0.0, -60.0), ball(0.5));
    game.ticks(1);
    assert!(game.position(body).y < -10.0);
    (game, body)
}

#[test]
fn a_body_that_leaves_the_world_is_set_aside_where_it_left() {
    let (mut game, body) = fallen_off();
    let left_at = game.position(body);
    game.ticks(1);
    assert_eq!(set_aside(&game), [(body, "Transform.position")]);
    game.ticks(5);
    assert_eq!((game.position(body), has_body(&mut game, body)), (left_at, false));
}

#[test]
fn a_body_that_is_fetched_back_in_time_is_not_set_aside() {
    let ways: [fn(&mut Game, Entity); 2] = [
        |game, body| *game.edit::<Transform>(body) = at(0.0, 5.0),
        |game, body| teleport(game, body, at(0.0, 5.0)),
    ];
    for way in ways {
        let (mut game, body) = fallen_off();
        way(&mut game, body);
        game.ticks(1);
        assert_eq!((set_aside(&game), has_body(&mut game, body)), (vec![], true));
    }
}

#[test]
fn a_new_entity_does_not_answer_for_the_fault_of_an_old_one_with_its_id() {
    let (mut game, old) = fallen_off();
    game.push(old, |body| body.apply_force(xy(f32::NAN, 0.0)));
    game.world.clear();
    assert_eq!(game.dynamic(at(0.0, 0.0), ball(0.5)), old);
    game.ticks(1);
    assert_eq!((set_aside(&game), has_body(&mut game, old)), (vec![], true));
}

#[test]
fn huge_values_leave_a_stack_alone() {
    let runs = [(false, "1e5"), (true, "1e5"), (true, "1e12")].map(|(huge, limit)| {
        let mut game = Game::new(&format!("world.limit = {limit}"));
        game.spawn((at(0.0, -1.0), slab(10_000.0, 2.0, 10_000.0)));
        let stack = [0.5, 1.5, 2.5].map(|y| game.dynamic(at(0.0, y), cube(1.0)));
        if huge {
            for x in [1e6, 1e10, 1e19] {
                game.dynamic(at(x, 9.0), ball(0.5));
                game.dynamic(at(-x, x), cube(1.0));
            }
            game.dynamic(at(6000.0, 9.0), ball(0.5));
        }
        game.schedule.run_ticks(&mut game.world, if huge { 100_000 } else { 600 }).unwrap();
        assert_eq!(game.stats().asleep, 3);
        stack.map(|body| game.position(body))
    });
    assert_near(runs[0][2].distance(xy(0.0, 2.5)), 0.0, 0.02);
    for (alone, beside) in runs[1..].iter().flat_map(|run| runs[0].iter().zip(run)) {
        assert_near(alone.distance(*beside), 0.0, 1e-4);
    }
}

#[test]
fn the_limit_is_in_metres_either_way_along_each_axis_and_a_body_brought_back_rejoins() {
    for unit in [1.0, 100.0] {
        for way in Vector::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let mut game = Game::new(&format!("world.limit = 10\nworld.length_unit = {unit}"));
            let [_, beyond] = [Vector::splat(9.0), 11.0 * way].map(|place| {
                game.dynamic(Transform::from_position(place * unit), ball(0.5 * unit))
            });
            game.ticks(1);
            assert_eq!(set_aside(&game), [(beyond, "Transform.position")], "{way} × {unit}");
            *game.edit::<Transform>(beyond) = at(0.0, 0.0);
            game.ticks(6);
            assert_near(game.velocity(beyond).y / unit, -0.1 * GRAVITY, 1e-3);
        }
    }
}

use std::f32::consts::FRAC_PI_2;

use super::*;

/// One of each kind of shape, each 1 high about its origin, with top and bottom at x = z = 0.
fn shapes() -> [(&'static str, Collider); 6] {
    let lying =
        Collider::capsule(0.5, 2.0).with_offset(at(0.0, 0.0).with_rotation(turn(FRAC_PI_2)));
    let layer = |width, y| slab(width, 0.5, width).with_offset(at(0.0, y));
    [
        ("ball", ball(0.5)),
        ("box", cube(1.0)),
        ("standing capsule", Collider::capsule(0.3, 1.0)),
        ("lying capsule", lying),
        ("hull", frustum()),
        ("compound", Collider::compound([layer(1.5, -0.25), layer(0.8, 0.25)]).unwrap()),
    ]
}

#[test]
fn every_shape_comes_to_rest_on_every_other() {
    // Round things would roll off, as they should.
    let railed = Locks::TRANSLATION_X | Locks::TRANSLATION_Z | Locks::ROTATION;
    for (lower_name, lower) in shapes() {
        for (upper_name, upper) in shapes() {
            let flat = |name: &str| ["box", "hull", "compound"].contains(&name);
            let free = flat(lower_name) && upper_name != "standing capsule";
            let body = RigidBody::dynamic().with_locks(if free { Locks::NONE } else { railed });
            let mut game = Game::new("");
            game.spawn(floor());
            let lower = game.spawn((at(0.0, 0.6), body.clone(), lower.clone()));
            let upper = game.spawn((at(0.0, 2.0), body, upper));
            game.ticks(120);
            let [low, high] = [lower, upper].map(|body| game.position(body));
            // The corners of a flat landing push in turn, which nudges the body sideways.
            let rests_at = |place: Vector, y: f32| {
                (place.y - y).abs() < 0.005 && place.distance(xy(0.0, y)) < 0.03
            };
            assert!(
                rests_at(low, 0.5) && rests_at(high, 1.5) && game.stats().asleep == 2,
                "{upper_name} at {high} on {lower_name} at {low}, {} asleep",
                game.stats().asleep,
            );
        }
    }
}

#[test]
fn every_pair_of_shapes_keeps_its_momentum_in_a_collision() {
    for (first_name, first) in shapes() {
        for (second_name, second) in shapes() {
            let mut game = Game::new("world.gravity = [0, 0]");
            let weighing = |mass| RigidBody::dynamic().with_mass(mass);
            let tilted = at(0.0, 0.2).with_rotation(turn(0.4));
            let first = game.spawn((at(-3.0, 0.0), moving(6.0, 0.0), weighing(1.0), first.clone()));
            let second = game.spawn((tilted, weighing(2.0), second));
            game.ticks(45);
            let [a, b] = [first, second].map(|body| game.velocity(body));
            assert!(
                (a + 2.0 * b).distance(xy(6.0, 0.0)) < 1e-3
                    && b.x > 0.5
                    && a.length_squared() + 2.0 * b.length_squared() < 36.0,
                "{first_name} leaves at {a}, {second_name} at {b}",
            );
        }
    }
}

#[test]
fn a_tilted_shape_falls_onto_its_side() {
    let leg = |x| slab(0.2, 0.8, 2.0).with_offset(at(x, -0.5));
    let table = Collider::compound([slab(3.0, 0.2, 2.0), leg(-1.4), leg(1.4)]).unwrap();
    for (shape, height) in [
        (cube(1.0), 0.5),
        (Collider::capsule(0.3, 2.0).with_rolling_resistance(0.05), 0.3),
        (frustum(), 0.5),
        (table, 0.9),
        (cube(1.0).with_offset(at(0.0, -2.0)), 2.5),
    ] {
        let mut game = Game::new("");
        game.spawn(floor());
        let body = game.dynamic(at(0.0, height + 1.0).with_rotation(turn(0.3)), shape);
        game.ticks(300);
        assert_near(game.position(body).y, height, 0.01);
        assert!(game.is_asleep(body));
    }
}

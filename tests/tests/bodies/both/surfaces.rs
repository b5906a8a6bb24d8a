use scree_physics::Random;

use super::*;

/// How far a point is on the open side of a surface.
type Clearance = fn(Vector) -> f32;

/// Each kind of surface, about the origin, and the height of what a body above the origin, or
/// inside it, comes to rest on.
fn surfaces() -> [(Surface, Clearance, f32); 6] {
    [
        (Surface::plane(Vector::Y), |point| point.y, 0.0),
        (Surface::cuboid(Vector::splat(8.0)), |point| point.abs().max_element() - 4.0, 4.0),
        (round_surface(4.0), |point| point.length() - 4.0, 4.0),
        (
            Surface::capsule(3.0, 8.0),
            |point| point.distance(Vector::Y * point.y.clamp(-1.0, 1.0)) - 3.0,
            4.0,
        ),
        (round_room(8.0), |point| 8.0 - point.length(), -8.0),
        (
            Surface::inside_cuboid(Vector::splat(16.0)),
            |point| 8.0 - point.abs().max_element(),
            -8.0,
        ),
    ]
}

#[test]
fn a_ball_rests_on_each_kind_of_surface() {
    for (surface, _, top) in surfaces() {
        let mut game = Game::new("");
        game.spawn((at(3.0, 1.0), surface));
        let body = game.dynamic(at(3.0, top + 2.0), ball(0.5));
        game.ticks(90);
        assert_near(game.position(body).distance(xy(3.0, top + 1.5)), 0.0, 0.005);
        assert!(game.is_asleep(body));
    }
}

#[test]
fn no_body_ends_up_beyond_a_surface_at_any_speed() {
    let mut random = Random::new(1);
    for (nth, (surface, clearance, _)) in surfaces().into_iter().enumerate() {
        for (shape, speed) in [ball(0.25), cube(0.5)]
            .iter()
            .flat_map(|shape| [10.0, 500.0, 1e4, 5e5].map(|speed| (shape, speed)))
        {
            let mut game = Game::new("world.gravity = [0, 0]\nworld.limit = 1e9");
            game.spawn((at(0.0, 0.0), surface.clone().with_friction(0.0)));
            let slant = xyz(random.between(-0.1, 0.1), -1.0, random.between(-0.1, 0.1));
            let velocity = Velocity::from_linear(slant * speed);
            let body = game.launch(at(0.0, 6.0), velocity, shape.clone().with_restitution(0.5));
            for tick in 0..20 {
                let before = game.position(body);
                game.ticks(1);
                let now = game.position(body);
                assert!(clearance(now) > 0.2, "surface {nth} at {speed}: {now} at tick {tick}");
                // A glancing body leaves along the tangent, which slopes a little on a round top.
                let glanced = now.y > -0.2 * (now - Vector::Y * now.y).length();
                assert!(
                    nth > 3 || tick > 0 || glanced,
                    "surface {nth} at {speed}: from {before} to {now}"
                );
            }
        }
    }
}

#[test]
fn no_load_presses_a_body_into_a_surface() {
    for (nth, (surface, clearance, top)) in surfaces().into_iter().enumerate() {
        for shape in [ball(0.5), cube(1.0)] {
            let mut game = Game::new("");
            game.spawn((at(0.0, 0.0), surface.clone()));
            let light = game.dynamic(at(0.0, top + 0.6), shape.clone());
            let heavy = RigidBody::dynamic().with_mass(1e6).with_gravity_scale(10.0);
            let heavy = game.spawn((at(0.0, top + 2.0), heavy, shape));
            for tick in 0..60 {
                game.ticks(1);
                for body in [light, heavy] {
                    let left = clearance(game.position(body));
                    assert!(left > 0.48, "surface {nth}: {left} at tick {tick}");
                }
            }
        }
    }
}

#[system(group = PhysicsUserGroup)]
fn hurl_down(mut bodies: BodiesMut) {
    bodies.par_for_each(|mut body| body.set_velocity(xy(0.0, -900.0)));
}

#[test]
fn not_even_a_mid_pass_system_sends_a_body_beyond_a_surface() {
    for (surface, _, top) in surfaces() {
        let mut game = Game::with("", hurl_down);
        game.spawn((at(0.0, 0.0), surface));
        let body = game.dynamic(at(0.0, top + 2.0), ball(0.5));
        for _ in 0..10 {
            game.ticks(1);
            assert_near(game.position(body).y, top + 0.5, 0.02);
        }
    }
}

#[test]
fn a_body_that_starts_beyond_a_surface_is_brought_back_and_not_flung() {
    for (nth, (surface, clearance, top)) in surfaces().into_iter().enumerate() {
        let mut game = Game::new("world.gravity = [0, 0]");
        game.spawn((at(0.0, 0.0), surface));
        let body = game.dynamic(at(0.1, top - 2.0), ball(0.5));
        game.ticks(1);
        assert!(clearance(game.position(body)) > 0.48, "surface {nth}");
        assert_near(game.velocity(body).length(), 0.0, 0.1);
    }
}

#[test]
fn several_surfaces_hold_a_body_in_a_wedge() {
    let mut game = Game::new("");
    let (sin, cos) = 15_f32.to_radians().sin_cos();
    for side in [-1.0, 1.0] {
        game.spawn((at(0.0, 0.0), Surface::plane(xy(side * cos, sin))));
    }
    let body = game.launch(at(0.3, 9.0), moving(0.0, -400.0), ball(0.5));
    // So hard a jam may squeeze it out again at a few hundredths of its speed.
    for _ in 0..600 {
        game.ticks(1);
        let position = game.position(body);
        assert!(position.y * sin - position.x.abs() * cos > 0.47, "{position}");
    }
    assert_near(game.position(body).y, 0.5 / sin, 0.02);
}

#[test]
fn a_surface_turns_with_its_entity_and_can_be_disabled() {
    let mut game = Game::new("world.gravity = [-10, 0]");
    let quarter = turn(-std::f32::consts::FRAC_PI_2);
    let wall = game.spawn((at(0.0, 0.0).with_rotation(quarter), Surface::plane(Vector::Y)));
    let body = game.dynamic(at(1.0, 0.0), cube(1.0));
    game.ticks(90);
    assert_near(game.position(body).x, 0.5, 0.005);
    game.edit::<Surface>(wall).set_enabled(false);
    game.ticks(60);
    assert_near(game.velocity(body).x, -10.0, 0.01);
}

#[test]
fn each_of_three_hundred_surfaces_holds_its_own_ball() {
    let mut game = Game::new("");
    let drop_on_a_post = |nth: u16| {
        let x = 3.0 * f32::from(nth);
        game.spawn((at(x, -1.0), Surface::cuboid(Vector::splat(2.0))));
        game.launch(at(x, 1.0), moving(0.0, -60.0), ball(0.5))
    };
    let balls: Vec<_> = (0..300).map(drop_on_a_post).collect();
    game.ticks(5);
    balls.into_iter().for_each(|ball| assert_near(game.position(ball).y, 0.5, 0.02));
}

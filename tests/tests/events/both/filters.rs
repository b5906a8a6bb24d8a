//! The contact filter has its say before the solve.

use super::*;

fn filtered(toml: &str, filter: impl Fn(&mut ContactEdit) + Send + Sync + 'static) -> Game {
    Game::of(Schedule::builder().add(Physics::new(settings(toml)).with_contact_filter(filter)))
}

fn asking(collider: Collider) -> Collider {
    reporting(collider).with_filter_contacts(true)
}

#[test]
fn dropped_contact_neither_pushes_nor_reports_and_only_askers_are_filtered() {
    for (shape, speed) in [(ball(0.5), 0.0), (cube(1.0), 0.0), (ball(0.5), 400.0)] {
        let mut game = filtered("", ContactEdit::discard);
        game.spawn(floor());
        let ghost = game.launch(at(0.0, 0.6), moving(0.0, -speed), asking(shape.clone()));
        let solid = game.launch(at(3.0, 0.6), moving(0.0, -speed), shape);
        assert_eq!(game.hear(60).collisions(), [0, 0]);
        assert!(game.position(ghost).y < -4.0);
        assert_near(game.position(solid).y, 0.5, 0.01);
    }
}

#[test]
fn either_collider_of_a_pair_of_balls_may_ask() {
    for first_asks in [false, true] {
        let mut game = filtered(WEIGHTLESS, ContactEdit::discard);
        let shot = game.launch(
            at(-2.0, 0.0),
            moving(9.0, 0.0),
            ball(0.5).with_filter_contacts(first_asks),
        );
        game.dynamic(at(0.0, 0.0), ball(0.5).with_filter_contacts(!first_asks));
        game.ticks(30);
        assert_eq!(game.velocity(shot), xy(9.0, 0.0));
    }
}

#[test]
fn filter_sees_the_pair_and_the_contact() {
    let toml = "layers.names = ['Default', 'Grate']";
    let grate = settings(toml).layers.layer("Grate").unwrap();
    // The grate holds what lands left of x = 0, and lets the rest fall.
    let mut game = filtered(toml, move |contact| {
        assert_eq!(contact.layers(), [Layer::DEFAULT, grate]);
        assert_eq!(contact.entities()[1].id(), 0);
        assert_eq!((contact.friction(), contact.restitution()), (0.25, 0.0));
        if contact.point().x > 0.0 || contact.normal().y > -0.99 {
            contact.discard();
        }
    });
    game.spawn((
        at(0.0, -0.1),
        asking(slab(20.0, 0.2, 20.0).with_layer(grate).with_friction(0.25)),
    ));
    let [held, lost] = [-3.0, 3.0].map(|x| game.dynamic(at(x, 1.0), ball(0.5).with_friction(0.25)));
    game.ticks(60);
    assert_near(game.position(held).y, 0.5, 0.01);
    assert!(game.position(lost).y < -2.0);
}

#[test]
fn filter_sets_the_friction() {
    let mut game = filtered("", |contact| contact.set_friction(0.1));
    game.spawn(floor());
    let puck = game.launch(at(0.0, 0.25), moving(5.0, 0.0), asking(slab(1.0, 0.5, 1.0)));
    game.ticks(60);
    assert_near(game.velocity(puck).x, 5.0 - 0.1 * GRAVITY, 0.03);
}

#[test]
fn filter_sets_the_restitution() {
    let mut game = filtered(WEIGHTLESS, |contact| contact.set_restitution(0.5));
    game.spawn(floor());
    let ball = game.launch(at(0.0, 1.0), moving(0.0, -4.0), asking(ball(0.5)));
    game.ticks(20);
    assert_near(game.velocity(ball).y, 2.0, 0.02);
}

#[test]
fn filter_sets_the_surface_velocity() {
    let mut game = filtered("", |contact| contact.set_surface_velocity(xy(2.0, 0.0)));
    game.spawn(floor());
    let parcel = game.dynamic(at(0.0, 0.25), asking(slab(1.0, 0.5, 1.0)));
    game.ticks(120);
    assert_near(game.velocity(parcel).x, 2.0, 0.01);
}

#[test]
fn values_that_are_not_finite_are_ignored() {
    let run = |filter: fn(&mut ContactEdit)| {
        let mut game = filtered("", filter);
        game.spawn(floor());
        game.launch(at(0.0, 0.6), moving(3.0, -3.0), asking(cube(1.0)));
        game.ticks(20);
        game.hash()
    };
    let garbled = run(|contact| {
        contact.set_friction(f32::NAN);
        contact.set_restitution(f32::INFINITY);
        contact.set_surface_velocity(Vector::NAN);
    });
    assert_eq!(garbled, run(|_| {}));
}

#[test]
fn no_filter_lets_a_body_beyond_a_surface() {
    let mut game = filtered("", ContactEdit::discard);
    game.spawn((Transform::IDENTITY, Surface::plane(Vector::Y)));
    let ball = game.dynamic(at(0.0, 1.0), asking(ball(0.5)));
    game.ticks(60);
    assert_near(game.position(ball).y, 0.5, 0.02);
}

//! Layers and ignore lists decide which pairs exist at all.

use scree_physics::Layers;

use super::*;

const LAYERS: &str = "world.gravity = [0, 0, 0]
[layers]
names = ['Default', 'Player', 'Bullet']
ignore = [['Bullet', 'Player'], ['Bullet', 'Bullet']]";

/// One thing of each kind to fly at, each about a metre wide, at the origin.
fn targets() -> [fn(&mut Game, Layer) -> Entity; 7] {
    [
        |game, layer| game.dynamic(at(0.0, 0.0), ball(0.5).with_layer(layer)),
        |game, layer| game.dynamic(at(0.0, 0.0), cube(1.0).with_layer(layer)),
        |game, layer| game.spawn((at(0.0, 0.0), cube(1.0).with_layer(layer))),
        |game, layer| {
            game.spawn((at(0.0, 0.0), RigidBody::kinematic(), cube(1.0).with_layer(layer)))
        },
        |game, layer| game.spawn((at(0.0, 0.0), Surface::cuboid(Vector::ONE).with_layer(layer))),
        |game, layer| game.spawn((at(0.0, 0.0), sensor(cube(1.0)).with_layer(layer))),
        |game, layer| {
            let sleeper = game.dynamic(at(0.0, 0.0), ball(0.5).with_layer(layer));
            game.ticks(45);
            assert!(game.is_asleep(sleeper));
            sleeper
        },
    ]
}

/// Fires `shot` along x, and tells whether it was slowed or anything was heard.
fn meets(game: &mut Game, shot: Collider, speed: f32) -> bool {
    let body = RigidBody::dynamic().with_bullet(speed > 100.0);
    let shot = game.spawn((at(-1.5, 0.0), moving(speed, 0.0), body, reporting(shot)));
    let heard = game.hear(10);
    assert_eq!(game.velocity(shot) != xy(speed, 0.0), !heard.enters.is_empty());
    !(heard.enters.is_empty() && heard.trigger_enters.is_empty())
}

#[test]
fn matrix_holds_both_ways_round_for_every_kind_of_target() {
    let pairs = [
        ("Bullet", "Player", false),
        ("Player", "Bullet", false),
        ("Bullet", "Bullet", false),
        ("Bullet", "Default", true),
        ("Player", "Player", true),
    ];
    for (nth, target) in targets().into_iter().enumerate() {
        for (flies, stands, collide) in pairs {
            for (shot, speed) in [(ball(0.2), 12.0), (cube(0.4), 12.0), (ball(0.2), 400.0)] {
                let mut game = Game::new(LAYERS);
                let [flying, standing] = [flies, stands].map(|name| layer(&game, name));
                target(&mut game, standing);
                let met = meets(&mut game, shot.with_layer(flying), speed);
                assert_eq!(met, collide, "{flies} at {speed} on {stands}, target {nth}");
            }
        }
    }
}

#[test]
fn shot_never_touches_what_it_ignores_and_still_touches_the_rest() {
    for (nth, target) in targets().into_iter().enumerate() {
        for (speed, ignores_it) in [(12.0, true), (400.0, true), (12.0, false), (400.0, false)] {
            let mut game = Game::new(LAYERS);
            let bystander = game.spawn((at(0.0, 9.0), cube(1.0)));
            let shooter = target(&mut game, Layer::DEFAULT);
            let shot = ball(0.2).with_ignored([if ignores_it { shooter } else { bystander }]);
            assert_eq!(meets(&mut game, shot, speed), !ignores_it, "target {nth} at {speed}");
        }
    }
}

#[test]
fn it_is_enough_for_the_one_beneath_to_begin_ignoring() {
    let mut game = Game::new("");
    let ground = game.spawn(floor());
    let zone = game.spawn((at(0.0, 0.0), sensor(cube(50.0))));
    let ball = game.dynamic(at(0.0, 0.5), reporting(ball(0.5)));
    game.ticks(90);
    assert!(game.is_asleep(ball));
    for entity in [ground, zone] {
        game.edit::<Collider>(entity).set_ignored([ball]);
    }
    let heard = game.hear(30);
    assert_eq!([heard.collisions(), heard.triggers()], [[0, 1], [0, 1]]);
    assert_near(game.position(ball).y, 0.5 - 0.5 * GRAVITY * 0.25, 0.05);
}

#[test]
fn each_part_of_a_compound_has_its_own_layer() {
    for (height, collides) in [(0.0, false), (2.0, true)] {
        let mut game = Game::new(LAYERS);
        let [player, bullet] = ["Player", "Bullet"].map(|name| layer(&game, name));
        let parts = [cube(1.0).with_layer(player), cube(1.0).with_offset(at(0.0, 2.0))];
        game.spawn((at(0.0, -height), Collider::compound(parts).unwrap()));
        assert_eq!(meets(&mut game, ball(0.2).with_layer(bullet), 12.0), collides);
    }
}

#[test]
fn change_of_the_matrix_reaches_sleepers_and_idle_sensors() {
    let mut game = Game::new("");
    game.spawn(floor());
    game.spawn((at(0.0, 0.0), sensor(cube(50.0))));
    let ball = game.dynamic(at(0.0, 0.5), reporting(ball(0.5)));
    game.ticks(90);
    assert!(game.is_asleep(ball));
    game.schedule.resource_mut::<Settings>().layers.ignore(Layer::DEFAULT, Layer::DEFAULT);
    let heard = game.hear(30);
    assert_eq!([heard.collisions(), heard.triggers()], [[0, 1], [0, 1]]);
    assert!(game.position(ball).y < -0.5);
}

#[test]
fn last_of_sixty_four_layers_works_and_one_more_is_refused() {
    let names = |count: usize| (0..count).map(|nth| format!("L{nth}"));
    let error = Layers::new(names(65)).unwrap_err().to_string();
    assert!(error.contains("64"), "{error}");

    let mut settings = settings(WEIGHTLESS);
    settings.layers = Layers::new(names(64)).unwrap();
    let [middle, last] = ["L31", "L63"].map(|name| settings.layers.layer(name).unwrap());
    settings.layers.ignore(last, middle);
    assert!(!settings.layers.collides(middle, last) && !settings.layers.collides(last, middle));
    for (target, collides) in [(middle, false), (last, true)] {
        let mut game = Game::of(Schedule::builder().add(Physics::new(settings.clone())));
        game.dynamic(at(0.0, 0.0), ball(0.5).with_layer(target));
        assert_eq!(meets(&mut game, ball(0.2).with_layer(last), 12.0), collides);
    }
}

#[test]
fn names_give_masks_and_an_unknown_one_gets_a_suggestion() {
    let layers = settings(LAYERS).layers;
    assert_eq!(layers.mask(["Default", "Bullet"]).unwrap().bits(), 0b101);
    for error in [layers.layer("Playr").unwrap_err(), layers.mask(["Bullet", "Playr"]).unwrap_err()]
    {
        let error = error.to_string();
        assert!(
            error.contains("Playr") && error.contains("did you mean") && error.contains("Player"),
            "{error}"
        );
    }
}

//! What sensors see.

use super::*;

#[test]
fn sensor_hears_a_ball_come_and_go_and_never_pushes_it() {
    let run = |with_sensor: bool| {
        let mut game = Game::new(WEIGHTLESS);
        game.spawn((at(0.0, 0.0), sensor(cube(2.0)).with_enabled(with_sensor)));
        let ball = game.launch(at(-2.55, 0.0), moving(6.0, 0.0), reporting(ball(0.5)));
        (game.hear(60), game.position(ball))
    };
    let (heard, position) = run(true);
    assert_eq!([heard.triggers(), heard.collisions()], [[1, 1], [0, 0]]);
    // At 0.1 a tick the ball has 1.05 to go before it touches, and 4.05 before it is clear.
    assert_eq!([heard.trigger_enters[0].tick(), heard.trigger_exits[0].tick()], [10, 40]);
    let (unheard, free) = run(false);
    assert_eq!((unheard.triggers(), free), ([0, 0], position));
}

#[test]
fn statics_surfaces_and_other_sensors_are_seen_only_on_request() {
    for (statics, sensors) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut game = Game::new(WEIGHTLESS);
        let eye = sensor(cube(20.0)).with_sense_statics(statics).with_sense_sensors(sensors);
        let eye = game.spawn((at(0.0, 0.0), eye));
        let mut expected = vec![
            game.dynamic(at(-6.0, 0.0), ball(0.5)),
            game.spawn((at(-4.0, 0.0), RigidBody::kinematic(), ball(0.5))),
        ];
        let fixed = [
            game.spawn((at(-2.0, 0.0), cube(1.0))),
            game.spawn((at(0.0, -5.0), Surface::plane(Vector::Y))),
        ];
        let ghosts = [
            game.spawn((at(2.0, 0.0), sensor(cube(1.0)))),
            game.dynamic(at(4.0, 0.0), sensor(ball(0.5))),
        ];
        expected.extend(fixed.into_iter().filter(|_| statics));
        expected.extend(ghosts.into_iter().filter(|_| sensors));

        assert_eq!(game.hear(3).triggers(), [expected.len(), 0]);
        let mut seen = overlaps_of(&mut game, eye);
        seen.sort();
        assert_eq!(seen, expected);
    }
}

#[test]
fn two_sensors_that_both_ask_make_one_pair() {
    let mut game = Game::new(WEIGHTLESS);
    let [a, b] =
        [0.0, 0.5].map(|x| game.spawn((at(x, 0.0), sensor(ball(1.0)).with_sense_sensors(true))));
    let heard = game.hear(3);
    assert_eq!(heard.entered(), [[a, b]]);
    assert_eq!(heard.trigger_enters[0].other_part(), Some(0));
    assert_eq!([a, b].map(|it| overlaps_of(&mut game, it)), [[b], [a]]);
}

#[test]
fn sleep_inside_a_sensor_is_no_exit_and_a_new_sensor_sees_the_sleeper() {
    let mut game = Game::new("");
    game.spawn(floor());
    game.spawn((at(0.0, 0.0), sensor(cube(4.0))));
    let crate_ = game.dynamic(at(0.0, 0.5), cube(1.0));
    assert_eq!(game.hear(90).triggers(), [1, 0]);
    assert!(game.is_asleep(crate_));
    game.push(crate_, |body| body.wake());
    assert_eq!(game.hear(90).triggers(), [0, 0]);

    let second = game.spawn((at(0.0, 0.0), sensor(ball(3.0))));
    let heard = game.hear(5);
    assert_eq!((heard.entered(), heard.left()), (vec![[second, crate_]], vec![]));
    assert!(game.is_asleep(crate_));

    *game.edit::<Transform>(second) = at(20.0, 0.0);
    assert_eq!(game.hear(1).left(), [[second, crate_]]);
}

#[test]
fn each_sensor_part_is_a_pair_of_its_own_and_solid_parts_are_one() {
    let mut game = Game::new(WEIGHTLESS);
    let eyes = [-1.0, 1.0].map(|x| sensor(ball(0.8)).with_offset(at(x, 0.0)));
    let post = cube(0.5).with_offset(at(0.0, 5.0));
    let gate = Collider::compound([post].into_iter().chain(eyes)).unwrap();
    let gate = game.spawn((at(0.0, 0.0), gate));
    let beads = Collider::compound([-0.2, 0.2].map(|x| ball(0.2).with_offset(at(x, 0.0)))).unwrap();
    let visitor = game.launch(at(-3.0, 0.0), moving(6.0, 0.0), beads);

    let heard = game.hear(60);
    assert_eq!(heard.entered(), [[gate, visitor]; 2]);
    assert_eq!(heard.trigger_enters.iter().map(TriggerEnter::part).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(heard.trigger_exits.iter().map(TriggerExit::part).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn foot_sensor_finds_the_ground_and_not_its_own_body() {
    let mut game = Game::new("");
    let ground = game.spawn(floor());
    let parts = [cube(1.0), sensor(cube(0.2)).with_offset(at(0.0, -0.5))];
    let player =
        game.dynamic(at(0.0, 1.0), Collider::compound(parts).unwrap().with_sense_statics(true));
    let heard = game.hear(90);
    assert_eq!((heard.entered(), heard.left()), (vec![[player, ground]], vec![]));
    assert_near(game.position(player).y, 0.5, 0.01);
}

#[test]
fn body_that_trembles_on_the_edge_of_a_sensor_does_not_flicker() {
    let mut game = Game::new(WEIGHTLESS);
    game.spawn((at(-1.0, 0.0), sensor(cube(2.0))));
    let body = game.spawn((at(0.5, 0.0), RigidBody::kinematic(), ball(0.5)));
    let mut counts = [0, 0];
    for tick in 0..40 {
        *game.edit::<Transform>(body) = at(if tick % 2 == 0 { 0.499 } else { 0.501 }, 0.0);
        let [enters, exits] = game.hear(1).triggers();
        counts = [counts[0] + enters, counts[1] + exits];
    }
    assert_eq!(counts, [1, 0]);
}

#[test]
fn sensor_with_an_interval_tests_only_that_often() {
    for substeps in [1, 3] {
        let mut game = Game::new(&format!("{WEIGHTLESS}\ntime.substeps = {substeps}"));
        game.spawn((at(0.0, 0.0), sensor(cube(2.0)).with_sense_interval(5)));
        let ball = game.dynamic(at(9.0, 0.0), ball(0.5));
        let mut ticks = Vec::new();
        // Seven ticks at each place put the moves at every phase of the interval.
        for x in [0.0, 9.0].repeat(5) {
            *game.edit::<Transform>(ball) = at(x, 0.0);
            let heard = game.hear(7);
            assert_eq!(heard.triggers(), if x == 0.0 { [1, 0] } else { [0, 1] });
            ticks.extend(heard.trigger_enters.iter().map(TriggerEnter::tick));
            ticks.extend(heard.trigger_exits.iter().map(TriggerExit::tick));
        }
        assert!(ticks.iter().all(|tick| tick % 5 == ticks[0] % 5), "{ticks:?}");
    }
}

/// With few balls the coins wait to be stirred; with many, each asks the map, on several threads.
#[test]
fn coins_hold_just_the_balls_that_geometry_says() {
    for balls in [5, 300] {
        let mut random = scree_physics::Random::new(balls);
        let mut point = |size: f32| {
            let mut along = || random.between(-size, size);
            xyz(along(), along(), 0.2 * along())
        };
        let mut game = Game::new(&format!("{WEIGHTLESS}\nworld.threads = 2"));
        let mut coin = || game.spawn((Transform::from_position(point(6.0)), sensor(ball(0.4))));
        let coins: Vec<_> = (0..200).map(|_| coin()).collect();
        let mut launch = || {
            let velocity = Velocity::from_linear(point(8.0));
            game.launch(Transform::from_position(point(6.0)), velocity, ball(0.15))
        };
        let balls: Vec<_> = (0..balls).map(|_| launch()).collect();

        let mut held = 0;
        for _ in 0..8 {
            game.ticks(3);
            let places: Vec<_> = balls.iter().map(|&ball| game.position(ball)).collect();
            for &coin in &coins {
                let (seen, centre) = (overlaps_of(&mut game, coin), game.position(coin));
                for (ball, place) in balls.iter().zip(&places) {
                    let gap = place.distance(centre) - 0.55;
                    assert!(if seen.contains(ball) { gap < 0.006 } else { gap > -1e-4 }, "{gap}");
                }
                held += seen.len();
            }
        }
        assert!(held > 0);
    }
}

#[test]
fn a_zone_full_of_sleepers_hears_each_change_and_no_other() {
    for kind in [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut game = Game::new(WEIGHTLESS);
        let zone = sensor(slab(200.0, 4.0, 4.0)).with_sense_statics(true);
        let zone = game.spawn((at(0.0, 0.0), RigidBody::new(kind), zone));
        let sleepers: Vec<_> =
            (0..90).map(|nth| game.dynamic(at(nth as f32, 0.0), ball(0.3))).collect();
        assert_eq!(game.hear(60).triggers(), [90, 0]);
        assert!(game.is_asleep(sleepers[0]));

        let visitor = game.launch(at(-5.0, 4.0), moving(0.0, -10.0), ball(0.3));
        let heard = game.hear(60);
        assert_eq!((heard.entered(), heard.left()), (vec![[zone, visitor]], vec![[zone, visitor]]));
        let statue = game.spawn((at(-9.0, 0.0), cube(1.0)));
        let drowsy = RigidBody::dynamic().with_start_asleep(true);
        let dormouse = game.spawn((at(-7.0, 0.0), drowsy, ball(0.3)));
        assert_eq!(game.hear(2).entered(), [[zone, statue], [zone, dormouse]]);
        *game.edit(statue) = at(-9.0, 9.0);
        assert_eq!(game.hear(2).left(), [[zone, statue]]);
        game.world.despawn(sleepers[4]).unwrap();
        assert_eq!(game.hear(2).left(), [[zone, sleepers[4]]]);
        assert_eq!(overlaps_of(&mut game, zone).len(), 90);
        *game.edit(zone) = at(0.0, 50.0);
        assert_eq!(game.hear(2).left().len(), 90 + usize::from(kind == BodyKind::Kinematic));
    }
}

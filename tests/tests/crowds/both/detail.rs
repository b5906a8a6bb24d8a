//! Level of detail.

use super::pairs::{Found, watched};
use super::*;

/// Full detail within 3 of a camera, and `caps` everywhere else.
fn two_tiers(caps: &str) -> String {
    format!("[[lod]]\nrange = 3\n[[lod]]\n{caps}")
}

fn camera_at(x: f32) -> (LodCamera,) {
    (LodCamera::perspective(xy(x, 0.0), Vector::X),)
}

fn tier(game: &mut Game, entity: Entity) -> usize {
    game.bodies(|bodies| bodies.get(entity).unwrap().tier())
}

/// A block of about 500 balls round the origin, each overlapping its neighbours along the axes.
fn block(game: &mut Game) -> Vec<Entity> {
    let (side, depth): (i32, i32) = if AXES == 3 { (4, 3) } else { (11, 0) };
    let mut balls = Vec::new();
    for z in -depth..=depth {
        for (x, y) in (-side..=side).flat_map(|y| (-side..=side).map(move |x| (x, y))) {
            let place = xyz(x as f32, y as f32, z as f32) * 0.9;
            balls.push(game.dynamic(Transform::from_position(place), ball(0.5)));
        }
    }
    balls
}

fn pairs(game: &Game) -> Vec<[Entity; 2]> {
    let mut pairs = game.schedule.resource::<Found>().0.clone();
    pairs.sort();
    pairs
}

/// The pairs of a [`block`] in its first pass, after `prepare`.
fn first_pass(toml: &str, prepare: impl Fn(&mut Game, &[Entity])) -> (Game, Vec<[Entity; 2]>) {
    let mut game = watched(toml);
    let balls = block(&mut game);
    prepare(&mut game, &balls);
    game.ticks(1);
    let pairs = pairs(&game);
    (game, pairs)
}

const EACH_CAP: [&str; 4] =
    ["dynamics_in_cell = 1", "cells_per_body = 1", "pairs_per_body = 1", "contacts_per_body = 1"];

#[test]
fn detail_is_full_without_a_camera_or_without_tiers() {
    let hash = |toml: &str, camera: bool| {
        let (mut game, _) =
            first_pass(toml, |game, _| _ = camera.then(|| game.spawn(camera_at(100.0))));
        game.ticks(5);
        game.hash()
    };
    let (tiers, full) = (two_tiers("pairs_per_body = 1"), hash("", false));
    assert_eq!(hash("", true), full);
    assert_eq!(hash(&tiers, false), full);
    assert_ne!(hash(&tiers, true), full);
}

#[test]
fn a_body_takes_the_first_tier_that_any_camera_gives_it() {
    let mut game = watched(
        "[[lod]]\nrange = 10\nview_angle_degrees = 90\n[[lod]]\nrange = 10\n[[lod]]\nrange = 50\n[[lod]]",
    );
    game.spawn(camera_at(0.0));
    game.spawn((LodCamera::orthographic(xy(1000.0, 0.0), Vector::X, 2.0),));
    let places = [
        (5.0, 4.0, 0),
        (4.0, 5.0, 1),
        (-5.0, 0.0, 1),
        (11.0, 0.0, 2),
        (-49.0, 0.0, 2),
        (51.0, 0.0, 3),
        (1000.5, 1.5, 0),
        (1008.0, 3.0, 1),
    ];
    let balls = places.map(|(x, y, _)| game.dynamic(at(x, y), ball(0.1)));
    let pinned = game.spawn((at(500.0, 0.0), RigidBody::dynamic().with_pinned_tier(1), ball(0.1)));
    game.ticks(1);
    for (ball, (x, y, expected)) in balls.into_iter().zip(places) {
        assert_eq!(tier(&mut game, ball), expected, "at {x}, {y}");
    }
    assert_eq!(tier(&mut game, pinned), 1);
    assert_eq!(game.stats().bodies_by_tier, [2, 4, 2, 1]);
}

#[test]
fn each_cap_saves_contacts_and_counts_the_bodies_that_hit_it() {
    let full = first_pass("", |_, _| {}).0.stats();
    for cap in EACH_CAP {
        let stats =
            first_pass(&two_tiers(cap), |game, _| _ = game.spawn(camera_at(100.0))).0.stats();
        assert!(stats.contacts < full.contacts, "{cap}");
        assert!(
            stats.capped_bodies > 0 && stats.capped_by_tier == [0, stats.capped_bodies, 0, 0],
            "{cap}"
        );
        if cap.starts_with("pairs") || cap.starts_with("contacts") {
            assert!(stats.contacts <= stats.awake, "{cap}");
        }
    }
}

#[test]
fn caps_that_nothing_reaches_lose_no_pair() {
    let full = first_pass("", |_, _| {}).1;
    let tiers =
        "[[lod]]\nrange = 2\n[[lod]]\nrange = 4\npairs_per_body = 99\n[[lod]]\ncells_per_body = 99";
    let (game, pairs) = first_pass(tiers, |game, _| _ = game.spawn(camera_at(0.0)));
    assert_eq!((pairs, game.stats().capped_bodies), (full, 0));
}

#[test]
fn a_pair_gets_the_better_tier_of_its_bodies() {
    let full = first_pass("", |_, _| {}).1;
    for cap in EACH_CAP {
        let (mut game, pairs) =
            first_pass(&two_tiers(cap), |game, _| _ = game.spawn(camera_at(0.0)));
        let mut checked = 0;
        for pair in &full {
            if pair.iter().any(|&body| tier(&mut game, body) == 0) {
                assert!(pairs.contains(pair), "{cap}");
                checked += 1;
            }
        }
        assert!(checked > 20 && pairs.windows(2).all(|two| two[0] != two[1]));
    }
}

#[test]
fn no_pair_that_gameplay_depends_on_is_capped() {
    let kinds: [fn(&Game, Entity); 4] = [
        |game, ball| game.edit::<RigidBody>(ball).set_kind(BodyKind::Static),
        |game, ball| game.edit::<RigidBody>(ball).set_kind(BodyKind::Kinematic),
        |game, ball| game.edit::<RigidBody>(ball).set_bullet(true),
        |game, ball| game.edit::<Collider>(ball).set_report_contacts(true),
    ];
    for (kind, cap) in kinds.into_iter().flat_map(|kind| EACH_CAP.map(|cap| (kind, cap))) {
        let special = std::cell::Cell::new(Entity::DANGLING);
        let (_, pairs) = first_pass(&two_tiers(cap), |game, balls| {
            game.spawn(camera_at(100.0));
            special.set(balls[balls.len() / 2]);
            kind(game, special.get());
        });
        let neighbours = pairs.iter().filter(|pair| pair.contains(&special.get())).count();
        assert!(neighbours >= 2 * AXES, "{cap}: {neighbours}");
    }
}

#[test]
fn touching_pairs_are_kept_first() {
    let mut game = watched(&two_tiers("pairs_per_body = 1"));
    game.spawn(camera_at(100.0));
    let first = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.dynamic(at(1.01, 0.0), ball(0.5));
    let touching = game.dynamic(at(0.0, 0.95), ball(0.5));
    game.ticks(1);
    assert_eq!(pairs(&game), [[first, touching]]);
}

#[test]
fn caps_follow_the_time_scale() {
    let contacts = |scale: u32| {
        let toml =
            format!("time.time_scale = {scale}\n{}", two_tiers("pairs_per_body = [99, 99, 1]"));
        let stats = first_pass(&toml, |game, _| _ = game.spawn(camera_at(100.0))).0.stats();
        stats.capped_bodies
    };
    assert_eq!([contacts(1), contacts(2)], [0, 0]);
    assert!(contacts(4) > 0);
}

#[test]
fn a_change_of_tier_launches_nothing() {
    for width in [24.0, 23.0, 22.9] {
        let mut game = Game::new(&format!(
            "world.sleep = false\n[[lod]]\nrange = 50\n[[lod]]\n{}",
            EACH_CAP.join("\n")
        ));
        game.spawn((at(0.0, 5.0), Surface::inside_cuboid(xyz(width, 40.0, 7.0))));
        let balls = block(&mut game);
        let camera = game.spawn(camera_at(1000.0));
        game.ticks(300);
        let top =
            |game: &Game| balls.iter().map(|&ball| game.position(ball).y).fold(f32::MIN, f32::max);
        let sunk = top(&game);

        game.edit::<LodCamera>(camera).position = Vector::ZERO;
        for _ in 0..120 {
            game.ticks(1);
            let rising = balls.iter().map(|&ball| game.velocity(ball).y).fold(0.0, f32::max);
            // Enough to hop by a quarter of its radius.
            assert!(rising < 1.5, "a ball rises at {rising}");
        }
        assert_eq!(game.stats().bodies_by_tier[0], balls.len());
        assert!(top(&game) > sunk, "the pile had not sunk into itself");
    }
}

#[test]
fn each_time_scale_has_a_cap_of_its_own() {
    for (capped_at, caps) in [(1, "[1, 99, 99]"), (2, "[99, 1, 99]")] {
        for scale in [1, 2, 4] {
            let tiers = two_tiers(&format!("pairs_per_body = {caps}"));
            let toml = format!("time.time_scale = {scale}\n{tiers}");
            let stats = first_pass(&toml, |game, _| _ = game.spawn(camera_at(100.0))).0.stats();
            assert_eq!(stats.capped_bodies > 0, scale == capped_at, "{caps} at scale {scale}");
        }
    }
}

#[test]
fn tiers_follow_a_camera_that_turns_and_end_when_it_goes() {
    let mut game = watched("world.sleep = false\n[[lod]]\nview_angle_degrees = 90\n[[lod]]");
    let camera = game.spawn(camera_at(0.0));
    let ways = [Vector::X, Vector::Y, -Vector::X];
    let balls = ways.map(|way| game.dynamic(Transform::from_position(5.0 * way), ball(0.1)));
    for forward in ways {
        game.edit::<LodCamera>(camera).forward = forward;
        game.ticks(1);
        let expected = ways.map(|way| usize::from(way != forward));
        assert_eq!(balls.map(|ball| tier(&mut game, ball)), expected, "along {forward}");
    }
    game.world.despawn(camera).unwrap();
    game.ticks(1);
    assert_eq!(balls.map(|ball| tier(&mut game, ball)), [0; 3]);
}

/// A game without gravity in which every cap is 1, but for what is within 3 of x = 100.
fn tightly_capped() -> Game {
    let mut game = watched(&two_tiers(&EACH_CAP.join("\n")));
    game.spawn(camera_at(100.0));
    game
}

#[test]
fn queries_find_every_body_of_a_capped_crowd() {
    let mut game = tightly_capped();
    let balls = block(&mut game);
    game.ticks(2);
    assert!(game.stats().capped_bodies > 0);
    let places: Vec<_> = balls.iter().map(|&ball| game.position(ball)).collect();
    let ask = |queries: Queries| {
        for &centre in &places {
            let expected = places.iter().filter(|place| place.distance(centre) < 1.1).count();
            assert_eq!(queries.overlap_ball(centre, 0.6, QueryFilter::SOLID, &mut []), expected);
        }
        let row = places.iter().filter(|&&at| (at - Vector::X * at.x).length() < 0.5).count();
        let hits =
            queries.raycast_all(xy(-50.0, 0.0), Vector::X, 99.0, QueryFilter::SOLID, &mut []);
        assert!(hits == row && row > 8, "{hits} of {row}");
    };
    game.schedule.run(&mut game.world, ask).unwrap();
}

#[test]
fn a_sensor_sees_every_body_that_it_holds_in_a_capped_crowd() {
    for kind in [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut game = tightly_capped();
        let balls = block(&mut game);
        let eye = game.spawn((at(0.0, 0.0), RigidBody::new(kind), ball(0.6).with_sensor(true)));
        game.ticks(1);
        assert!(game.stats().capped_bodies > 0);
        let enters = game.events::<TriggerEnter>();
        let mut seen: Vec<_> = enters.iter().map(|it| [it.sensor(), it.other()]).collect();
        seen.sort();
        let held = balls.iter().filter(|&&ball| game.position(ball).length() < 1.1);
        assert_eq!(seen, held.map(|&ball| [eye, ball]).collect::<Vec<_>>(), "{kind:?}");
        assert_eq!(seen.len(), 1 + 2 * AXES);
    }
}

#[test]
fn a_body_with_a_handler_touches_all_its_neighbours_in_a_capped_crowd() {
    let mut game = tightly_capped();
    let balls = block(&mut game);
    let handler = ContactHandler::new().on_collision_enter(|_: Collision| {});
    game.world.insert_one(balls[balls.len() / 2], handler).unwrap();
    game.ticks(1);
    assert!(game.stats().capped_bodies > 0);
    assert_eq!(game.events::<CollisionEnter>().len(), 2 * AXES);
}

#[test]
fn a_character_pairs_with_all_its_neighbours_in_a_capped_crowd() {
    let mut game = tightly_capped();
    let balls = block(&mut game);
    let middle = balls[balls.len() / 2];
    game.world.insert(middle, (RigidBody::kinematic(), Character::new())).unwrap();
    game.ticks(1);
    assert!(game.stats().capped_bodies > 0);
    let (pairs, centre) = (pairs(&game), game.position(middle));
    let touches = |&&ball: &&Entity| ball != middle && game.position(ball).distance(centre) < 0.98;
    let touching: Vec<_> = balls.iter().filter(touches).collect();
    assert!(touching.len() > 1);
    for &ball in touching {
        assert!(pairs.contains(&[ball.min(middle), ball.max(middle)]), "{ball:?}");
    }
}

#[test]
fn no_body_of_a_capped_crowd_ends_up_beyond_a_surface() {
    let mut game = tightly_capped();
    game.spawn((at(0.0, -11.0), Surface::plane(Vector::Y)));
    game.spawn((at(11.0, 0.0), Surface::plane(-Vector::X)));
    let balls = block(&mut game);
    for &ball in &balls {
        game.edit::<Velocity>(ball).linear = xy(120.0, -120.0);
    }
    for tick in 0..15 {
        game.ticks(1);
        assert!(tick > 0 || game.stats().capped_bodies > 0);
        for place in balls.iter().map(|&ball| game.position(ball)) {
            assert!(place.x < 10.53 && place.y > -10.53, "{place} at tick {tick}");
        }
    }
}

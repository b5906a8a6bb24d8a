//! The map's pairs, against brute force.

use std::collections::BTreeSet;

use scree_physics::Random;

use super::*;

/// The pairs of the last pass, each with its lower entity first.
#[derive(Default)]
pub struct Found(pub Vec<[Entity; 2]>);

#[system(group = PhysicsUserGroup)]
fn list_pairs(map: PassMap, bodies: Bodies, mut found: ResMut<Found>) {
    let entity = |body: u32| bodies.columns().entities()[body as usize];
    let pairs = map.pairs().flatten().map(|pair| pair.map(entity));
    found.0 = pairs.map(|[a, b]| [a.min(b), a.max(b)]).collect();
}

/// A game without gravity that lists its pairs in [`Found`].
pub fn watched(toml: &str) -> Game {
    let physics = Physics::new(settings(&format!("world.gravity = [0, 0]\n{toml}")));
    Game::of(Schedule::builder().add((physics, list_pairs)).insert_resource(Found::default()))
}

/// Checks one pass over balls, given by centre and radius; every seventh is static.
fn assert_pairs_match_brute_force(toml: &str, balls: &[(Vector, f32)]) {
    let mut game = watched(toml);
    let is_static = |nth: usize| nth % 7 == 6;
    let spawn = |(nth, &(centre, radius)): (usize, &(Vector, f32))| {
        let kind = if is_static(nth) { BodyKind::Static } else { BodyKind::Dynamic };
        game.spawn((Transform::from_position(centre), RigidBody::new(kind), ball(radius)))
    };
    let entities: Vec<Entity> = balls.iter().enumerate().map(spawn).collect();
    game.ticks(1);
    assert_eq!(game.stats().capped_bodies, 0);

    let found = &game.schedule.resource::<Found>().0;
    let distinct: BTreeSet<_> = found.iter().copied().collect();
    assert_eq!(distinct.len(), found.len(), "a pair was found twice");
    let mut touching = 0;
    for (a, &(centre_a, radius_a)) in balls.iter().enumerate() {
        for (b, &(centre_b, radius_b)) in balls.iter().enumerate().skip(a + 1) {
            let gap = centre_a.distance(centre_b) - radius_a - radius_b;
            if gap < 0.0 && !(is_static(a) && is_static(b)) {
                touching += 1;
                assert!(distinct.contains(&[entities[a], entities[b]]), "{a} and {b} were missed");
            } else if gap > 0.03 && !is_static(a) && !is_static(b) {
                assert!(
                    !distinct.contains(&[entities[a], entities[b]]),
                    "{a} and {b} are far apart"
                );
            }
        }
    }
    assert!(touching > 0, "the crowd is too thin to test anything");
}

fn scatter(random: &mut Random, count: usize, size: Vector, radii: [f32; 2]) -> Vec<(Vector, f32)> {
    let ball = |_| {
        let place =
            xyz(random.between(-0.5, 0.5), random.between(-0.5, 0.5), random.between(-0.5, 0.5));
        (place * size, radii[0] * (radii[1] / radii[0]).powf(random.next_f32()))
    };
    (0..count).map(ball).collect()
}

/// The side of a cube in which each of `count` balls has this much room each way.
fn room(count: usize, spacing: f32) -> Vector {
    Vector::splat(spacing * (count as f32).powf(1.0 / AXES as f32))
}

#[test]
fn crowds_of_every_size_and_density_give_each_pair_once() {
    let mut random = Random::new(1);
    for count in [12, 24, 25, 26, 40, 70, 300, 2500] {
        for spacing in [0.8, 1.2] {
            let balls = scatter(&mut random, count, room(count, spacing), [0.4, 0.5]);
            assert_pairs_match_brute_force("", &balls);
        }
    }
    let thin = scatter(&mut random, 2500, room(2500, 8.0), [0.4, 0.5]);
    assert_pairs_match_brute_force("", &thin);
    assert_pairs_match_brute_force("map.cell_width = 7", &thin);
    assert_pairs_match_brute_force("map.cell_width = 0.01", &thin);
}

#[test]
fn sizes_a_thousand_to_one_apart_give_each_pair_once() {
    for seed in 0..4 {
        let mut random = Random::new(seed);
        let mut balls = scatter(&mut random, 1200, room(1200, 0.15), [0.02, 0.06]);
        balls.extend(scatter(&mut random, 400, room(400, 5.0), [0.02, 2.0]));
        balls.extend(scatter(&mut random, 30, room(30, 30.0), [2.0, 20.0]));
        assert_pairs_match_brute_force("", &balls);
    }
}

#[test]
fn lines_sheets_and_crowds_ten_kilometres_apart_give_each_pair_once() {
    let mut random = Random::new(2);
    for size in
        [xyz(1500.0, 0.0, 0.0), xyz(0.0, 1500.0, 0.0), xyz(300.0, 2.0, 3.0), xyz(2.0, 400.0, 3.0)]
    {
        assert_pairs_match_brute_force("", &scatter(&mut random, 900, size, [0.4, 0.5]));
    }
    let mut balls = Vec::new();
    for place in [xyz(-5000.0, 0.0, 0.0), xyz(5000.0, 0.0, 0.0), xyz(0.0, 9000.0, -9000.0)] {
        let crowd = scatter(&mut random, 500, room(500, 1.2), [0.4, 0.5]);
        balls.extend(crowd.into_iter().map(|(centre, radius)| (centre + place, radius)));
    }
    assert_pairs_match_brute_force("", &balls);
}

#[test]
fn fast_balls_whose_paths_meet_are_paired_once() {
    for (seed, most_radii) in [(0, 2.0), (1, 4.0), (2, 8.0), (3, 20.0)] {
        let (mut game, mut random) = (watched(""), Random::new(seed));
        let balls = scatter(&mut random, 600, room(600, 1.5), [0.1, 0.5]);
        let launch = |(centre, radius): (Vector, f32)| {
            let way = scatter(&mut random, 1, Vector::ONE, [1.0; 2])[0].0.normalize();
            let travel = way * (radius * most_radii * random.next_f32());
            let place = Transform::from_position(centre);
            (
                game.launch(
                    place,
                    Velocity::from_linear(travel / scree_tests::TICK as f32),
                    ball(radius),
                ),
                centre,
                radius,
                travel,
            )
        };
        let balls: Vec<_> = balls.into_iter().map(launch).collect();
        game.ticks(1);

        let found = &game.schedule.resource::<Found>().0;
        let distinct: BTreeSet<_> = found.iter().copied().collect();
        assert_eq!(distinct.len(), found.len(), "a pair was found twice");
        let mut meetings = 0;
        for (nth, a) in balls.iter().enumerate() {
            for b in &balls[nth + 1..] {
                let (apart, closing, radii) = (b.1 - a.1, a.3 - b.3, a.2 + b.2);
                let nearest = (apart.dot(closing) / closing.length_squared()).clamp(0.0, 1.0);
                if (apart - closing * nearest).length() < radii {
                    meetings += usize::from(apart.length() > radii);
                    assert!(distinct.contains(&[a.0, b.0]), "{a:?} and {b:?} were missed");
                }
            }
        }
        assert!(meetings > 10, "only {meetings} meet");
    }
}

//! Every query against brute force over parry.

use scree_physics::Random;

use super::oracle::{Solid, seen};
use super::*;

/// How far parry's iterative answers may be from the truth.
const ERROR: f32 = 3e-3;
/// Half the width of a world, which is about as crowded in either dimension.
const EXTENT: f32 = if AXES == 2 { 14.0 } else { 6.0 };

fn vector(random: &mut Random, reach: f32) -> Vector {
    Vector::from_array(std::array::from_fn(|_| random.between(-reach, reach)))
}

fn place(random: &mut Random, reach: f32) -> Transform {
    Transform::from_position(vector(random, reach)).with_rotation(any_rotation(random))
}

fn convex(random: &mut Random, size: f32) -> Collider {
    let size = size * random.between(0.2, 1.0);
    match random.next_u64() % 4 {
        0 => ball(size),
        1 => Collider::cuboid(vector(random, size).abs() + size),
        2 => Collider::capsule(0.5 * size, size * random.between(1.1, 4.0)),
        _ => hull(&[(); 9].map(|()| vector(random, size))),
    }
}

/// Bodies of every kind, size and shape, some asleep and some in flight, that pass through each
/// other.
fn populate(random: &mut Random) -> (Game, [Layer; 2], Vec<Entity>) {
    let layers = "names = ['A', 'B']\nignore = [['A', 'A'], ['A', 'B'], ['B', 'B']]";
    let mut game = Game::new(&format!("{WEIGHTLESS}\n[layers]\n{layers}"));
    let layers = ["A", "B"].map(|name| game.schedule.resource::<Settings>().layers.layer(name).unwrap());
    game.spawn((at(0.0, -0.8 * EXTENT), Surface::plane(Vector::Y + vector(random, 0.2))));
    game.spawn((place(random, 1.0), Surface::inside_cuboid(Vector::splat(5.0 * EXTENT))));
    for level in rough_ground(random) {
        game.spawn((place(random, 0.7 * EXTENT), level));
    }
    let spawn = |nth: usize| {
        let size = [1.0, 1.0, 1.0, 0.1, 1.0, 1.0, 2.5][nth % 7];
        let part = |random: &mut Random| {
            let layer = layers[random.next_u64() as usize % 2];
            convex(random, size).with_layer(layer).with_sensor(random.next_f32() < 0.15)
        };
        let collider = if nth % 5 == 0 {
            Collider::compound([(); 3].map(|()| part(random).with_offset(place(random, 1.0)))).unwrap()
        } else {
            part(random)
        };
        let (transform, mut velocity) = (place(random, EXTENT), Velocity::from_linear(vector(random, 2.0)));
        velocity.angular = about_z(random.between(-3.0, 3.0));
        match nth % 4 {
            0 => game.spawn((transform, collider)),
            1 => game.spawn((transform, velocity, RigidBody::kinematic(), collider)),
            2 => game.dynamic(transform, collider),
            _ => game.launch(transform, velocity, collider),
        }
    };
    let entities = (0..90).map(spawn).collect();
    game.ticks(45);
    assert!(game.stats().asleep > 10);
    (game, layers, entities)
}

/// One random question, and all that it could find.
struct Trial<'a> {
    queries: &'a Queries<'a>,
    random: &'a mut Random,
    filter: QueryFilter,
    parts: Vec<((Entity, usize), Solid)>,
}

/// Runs trials in several worlds, which change as they go. Together they must report `least` hits.
fn trials(least: usize, trial: impl Fn(Trial) -> usize) {
    let mut hits = 0;
    for seed in 0..4 {
        let random = &mut Random::new(seed);
        let (mut game, layers, mut entities) = populate(random);
        for round in 0..40 {
            match round % 3 {
                0 => game.world.despawn(entities.swap_remove(round)).unwrap(),
                1 => *game.edit(entities[round / 2 * 2]) = place(random, EXTENT),
                _ => entities.push(game.dynamic(place(random, EXTENT), convex(random, 1.0))),
            }
            // A kinematic body takes a tick to reach a written pose.
            game.schedule.run_ticks(&mut game.world, (round % 3 == 1).into()).unwrap();
            let filter = match round % 4 {
                0 => SOLID.with_layers(layers[round / 4 % 2]),
                1 => SOLID.skipping(entities[round]).with_sensors(true),
                _ => SOLID,
            };
            let filter = filter.with_hit_from_inside(round % 5 == 0);
            let parts = seen(&game, filter);
            hits += ask(&mut game, |queries| trial(Trial { queries, random, filter, parts }));
        }
    }
    assert!(hits >= least, "only {hits} hits");
}

fn find(hits: &[QueryHit], part: (Entity, usize)) -> Option<&QueryHit> {
    hits.iter().find(|hit| (hit.entity, hit.part) == part)
}

#[test]
fn rays_agree_with_parry() {
    trials(1000, |Trial { queries, random, filter, parts }| {
        let ray = |_| {
            let (origin, direction) = (vector(random, EXTENT), vector(random, 1.0).normalize());
            let length = random.between(0.2, 4.0) * EXTENT;
            let hits = all(|hits| queries.raycast_all(origin, direction, length, filter, hits));
            assert!(hits.is_sorted_by_key(|hit| hit.distance));
            assert_eq!(queries.raycast(origin, direction, length, filter), hits.first().copied());
            let line = queries.line_cast(LineCast::new(origin, origin + direction * length, filter));
            assert_eq!(line.map(|hit| hit.entity), hits.first().map(|hit| hit.entity));

            let mut expected = 0;
            for (part, solid) in &parts {
                let entry = solid.ray(origin, direction, length);
                let entry = entry.filter(|entry| entry.0 > 0.0 || filter.hit_from_inside);
                let hit = find(&hits, *part);
                assert_eq!(hit.is_some(), entry.is_some(), "{hit:?} {entry:?}");
                let (Some(hit), Some((distance, normal))) = (hit, entry) else { continue };
                assert_near((hit.distance - distance) * hit.normal.dot(direction), 0.0, ERROR);
                assert_at(hit.point, origin + direction * hit.distance);
                assert!(distance == 0.0 || hit.normal.dot(normal) > 0.99, "{hit:?} {normal}");
                expected += 1;
            }
            assert_eq!(hits.len(), expected);
            expected
        };
        (0..5).map(ray).sum()
    });
}

#[test]
fn point_overlaps_agree_with_parry() {
    trials(200, |Trial { queries, random, filter, parts }| {
        let overlap = |_| {
            let point = vector(random, EXTENT);
            let hits = all(|hits| queries.overlap_point(point, filter, hits));
            let holders: Vec<_> = parts.iter().filter(|it| it.1.distance_to(point) == 0.0).collect();
            assert_eq!(hits.len(), holders.len());
            assert!(holders.iter().all(|it| find(&hits, it.0).unwrap().distance == 0.0));
            hits.len()
        };
        (0..6).map(overlap).sum()
    });
}

#[test]
fn shape_overlaps_agree_with_parry() {
    trials(500, |Trial { queries, random, filter, parts }| {
        let (transform, collider) = (place(random, EXTENT), convex(random, 4.0));
        let (centre, part) = (transform.position, collider.parts().next().unwrap());
        let hits = all(|hits| match part.shape() {
            PartShape::Ball { radius } => queries.overlap_ball(centre, radius, filter, hits),
            PartShape::Cuboid { size } => queries.overlap_cuboid(transform, size, filter, hits),
            _ => queries.overlap_collider(transform, &collider, filter, hits),
        });
        assert!(hits.is_sorted_by_key(|hit| hit.distance));
        let (probe, mut expected) = (Solid::of(transform, part), 0);
        for (part, solid) in &parts {
            let (gap, hit) = (solid.gap(&probe, ERROR), find(&hits, *part));
            assert!(hit.is_some() == (gap < 0.0) || gap.abs() < ERROR, "{hit:?} {gap}");
            let Some(hit) = hit else { continue };
            assert_near(hit.distance, solid.distance_to(centre), ERROR);
            assert_near(solid.distance_to(hit.point), 0.0, ERROR);
            if hit.distance > 0.0 {
                assert_at(hit.point + hit.normal * hit.distance, centre);
            }
            expected += 1;
        }
        assert_eq!(hits.len(), expected);
        expected
    });
}

#[test]
fn casts_agree_with_parry() {
    trials(100, |Trial { queries, random, mut filter, mut parts }| {
        let (transform, collider) = (place(random, EXTENT), convex(random, 0.6));
        let (direction, length) = (vector(random, 1.0).normalize(), 2.0 * EXTENT);
        let part = collider.parts().next().unwrap();
        let probe = Solid::of(transform, part);
        // A mesh is ignored only where it is already touched, for which parry has no rule.
        filter.hit_from_inside |= parts.iter().any(|it| !it.1.is_convex() && it.1.gap(&probe, 0.0) < 0.0);
        parts.retain(|it| filter.hit_from_inside || it.1.gap(&probe, 0.0) > 0.0);
        let hit = match part.shape() {
            PartShape::Ball { radius } => {
                queries.cast_ball(transform.position, radius, direction, length, filter)
            }
            _ => queries.cast_collider(transform, &collider, direction, length, filter),
        };

        // Where it stops it touches, and nowhere on the way is it in anything.
        let end = hit.map_or(length, |hit| hit.distance);
        if let Some(hit) = hit {
            let solid = &parts.iter().find(|it| it.0 == (hit.entity, hit.part)).unwrap().1;
            let arrived = probe.shifted(direction * end);
            assert!(solid.gap(&arrived, 1.0) < ERROR, "{hit:?}");
            if end > 0.0 {
                assert_near(solid.distance_to(hit.point), 0.0, ERROR);
                assert_near(arrived.distance_to(hit.point), 0.0, ERROR);
                assert_near(solid.gap(&arrived.shifted(hit.normal * 0.02), 1.0), 0.02, ERROR);
            }
        }
        for (part, solid) in parts.iter().filter(|_| end > 0.0) {
            let Some(first) = solid.cast(&probe, direction, end) else { continue };
            for beyond in [0.0, 0.01, 0.03, 0.1, 0.3, 1.0, length] {
                let there = probe.shifted(direction * end.min(first + beyond));
                assert!(solid.gap(&there, 0.0) > -ERROR, "{hit:?}, but {part:?} at {first}");
            }
        }
        hit.iter().len()
    });
}

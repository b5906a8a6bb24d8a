//! Casts with many hits, predicates, closest points and distances.

use super::*;

#[test]
fn a_cast_fills_its_buffer_with_the_nearest_and_counts_all() {
    let mut game = Game::new("");
    let posts = [2.0, 4.0, 6.0, 8.0].map(|x| game.spawn((at(x, 0.7), cube(1.0))));
    sync_and_ask(&mut game, |queries| {
        let (mut balls, mut cubes) = ([QueryHit::BLANK; 2], [QueryHit::BLANK; 2]);
        assert_eq!(queries.cast_ball_all(Vector::ZERO, 0.25, Vector::X, 7.0, SOLID, &mut balls), 3);
        let total =
            queries.cast_collider_all(at(0.0, 0.0), &cube(0.5), Vector::X, 9.0, SOLID, &mut cubes);
        assert_eq!(
            (total, entities(&cubes), entities(&balls)),
            (4, posts[..2].into(), posts[..2].into())
        );
        assert_near(balls[1].distance, 3.5 - 0.15, 1e-3);
        assert_near(cubes[1].distance, 3.5 - 0.25, 1e-3);

        let far = SOLID.with_predicate(|entity| !posts[..2].contains(&entity)).skipping(posts[2]);
        assert_eq!(queries.raycast(xy(0.0, 0.7), Vector::X, 9.0, far).unwrap().entity, posts[3]);
        assert_eq!(
            entities(&all(|hits| queries.overlap_ball(Vector::ZERO, 9.0, far, hits))),
            [posts[3]]
        );
    });
}

#[test]
fn a_compound_gives_one_hit_on_request() {
    let mut game = Game::new("");
    let beads = Collider::compound((0..12).map(|nth| ball(0.4).with_offset(at(-nth as f32, 0.0))));
    let strings = [15.0, 30.0].map(|x| game.dynamic(at(x, 0.0), beads.clone().unwrap()));
    sync_and_ask(&mut game, |queries| {
        let once = SOLID.with_one_hit_per_entity(true);
        assert_eq!(queries.overlap_ball(Vector::ZERO, 40.0, SOLID, &mut []), 24);
        for hits in [
            all(|hits| queries.overlap_ball(Vector::ZERO, 40.0, once, hits)),
            all(|hits| queries.raycast_all(Vector::ZERO, Vector::X, 40.0, once, hits)),
        ] {
            assert_eq!((entities(&hits), hits[0].part, hits[1].part), (strings.into(), 11, 11));
        }
        assert_near(
            queries.raycast(Vector::ZERO, Vector::X, 40.0, once).unwrap().distance,
            3.6,
            1e-4,
        );
    });
}

#[test]
fn the_closest_point_is_found_at_any_distance() {
    let mut game = Game::new("");
    let [near, _] = [50.0, -52.0].map(|x| game.spawn((at(x, 0.0), cube(2.0))));
    sync_and_ask(&mut game, |queries| {
        let hit = queries.closest_point(xy(0.0, 0.5), f32::INFINITY, SOLID).unwrap();
        assert_eq!(hit.entity, near);
        assert_at(hit.point, xy(49.0, 0.5));
        let inside = queries.closest_point(xy(50.8, 0.0), 0.0, SOLID).unwrap();
        assert_eq!(inside.distance, 0.0);
        assert_at(inside.point, xy(51.0, 0.0));
        for distance in [48.0, -1.0, f32::NAN] {
            assert_eq!(queries.closest_point(Vector::ZERO, distance, SOLID), None);
        }
    });
}

#[test]
fn two_colliders_have_a_distance_or_a_depth() {
    let dumbbell =
        Collider::compound([2.0, 0.0].map(|y| ball(0.5).with_offset(at(0.0, y)))).unwrap();
    for (ground, top) in [(slab(9.0, 1.0, 9.0), 0.5), (landscape(&[0.0; 4], 9.0), 0.0)] {
        for gap in [3.0, -0.2] {
            let (mut game, place) = (Game::new(""), at(0.3, top + 0.5 + gap));
            let pair =
                [game.spawn((at(0.0, 0.0), ground.clone())), game.dynamic(place, dumbbell.clone())];
            let found = ground.distance_to(at(0.0, 0.0), &dumbbell, place).unwrap();
            assert_near(found.distance, gap, 1e-4);
            assert_at(found.normal, Vector::Y);
            assert_at(found.points[0], xy(0.3, top));
            assert_at(found.points[1], xy(0.3, top + gap));
            assert_eq!(found.parts, [0, 1]);
            sync_and_ask(&mut game, |queries| {
                let reverse = queries.distance_between([pair[1], pair[0]], f32::INFINITY).unwrap();
                assert_near(reverse.distance, gap, 1e-4);
                assert_at(reverse.normal, -Vector::Y);
                assert_eq!(queries.distance_between(pair, gap - 0.1), None);
            });
        }
    }
    assert_eq!(ball(-1.0).distance_to(at(0.0, 0.0), &dumbbell, at(3.0, 0.0)), None);
}

#[test]
fn a_taller_shape_fits_only_where_nothing_solid_is_over_it() {
    let mut game =
        Game::new("layers.names = ['Default', 'Ghost']\nlayers.ignore = [['Default', 'Ghost']]");
    let ghost = game.schedule.resource::<Settings>().layers.layer("Ghost").unwrap();
    game.spawn(floor());
    let player = game.spawn((at(0.0, 0.5), RigidBody::kinematic(), Collider::capsule(0.3, 1.0)));
    let roof = cube(1.0);
    let roofs = [
        (roof.clone(), false),
        (roof.clone().with_offset(at(0.0, 0.3)), true),
        (roof.clone().with_one_way(true), true),
        (roof.clone().with_sensor(true), true),
        (roof.clone().with_layer(ghost), true),
        (roof.with_ignored([player]), true),
    ];
    for (roof, fits) in roofs {
        let roof = game.spawn((at(0.0, 2.0), roof));
        let standing = Collider::capsule(0.3, 1.8);
        assert_eq!(
            sync_and_ask(&mut game, |queries| queries.fits(player, at(0.0, 0.9), &standing)),
            fits
        );
        game.world.despawn(roof).unwrap();
    }
}

#[test]
fn teleported_hit_boxes_are_seen_in_the_same_frame() {
    let mut game = Game::new("");
    let boxes = [0; 20].map(|_| game.spawn((RigidBody::kinematic(), ball(0.1).with_sensor(true))));
    for frame in 0..40 {
        game.frame(0.007);
        let place = |nth: usize| at(nth as f32, frame as f32);
        let animate = |mut teleports: Teleports| {
            teleports.teleport_all(boxes.into_iter().zip((0..).map(place)))
        };
        assert_eq!(game.schedule.run(&mut game.world, animate).unwrap(), 20);
        let (from, filter) = (place(0).position - Vector::X, SOLID.with_sensors(true));
        let hits = ask(&mut game, |queries| {
            all(|hits| queries.raycast_all(from, Vector::X, 50.0, filter, hits))
        });
        assert_eq!(entities(&hits), boxes);
    }
}

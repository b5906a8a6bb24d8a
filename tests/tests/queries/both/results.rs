use super::*;

#[test]
fn a_hit_has_entity_part_point_normal_and_distance() {
    let mut game = Game::new("");
    let parts = [ball(0.5).with_offset(at(0.0, 3.0)), cube(1.0)];
    let pair = game.spawn((at(5.0, 0.0), Collider::compound(parts).unwrap()));
    sync_and_ask(&mut game, |queries| {
        let (origin, right) = (xy(0.0, 0.0), xy(7.0, 0.0));
        for (hit, distance) in [
            (queries.raycast(origin, right, 10.0, SOLID), 4.5),
            (queries.raycast(origin, right, f32::INFINITY, SOLID), 4.5),
            (queries.line_cast(LineCast::new(origin, right, SOLID)), 4.5),
            (queries.cast_ball(origin, 0.25, right, 10.0, SOLID), 4.25),
            (queries.cast_collider(at(0.0, 0.0), &diamond(), right, f32::MAX, SOLID), 3.5),
            (all(|hits| queries.overlap_ball(origin, 4.6, SOLID, hits)).pop(), 4.5),
            (
                all(|hits| queries.overlap_collider(at(3.6, 0.0), &diamond(), SOLID, hits)).pop(),
                0.9,
            ),
        ] {
            let hit = hit.unwrap();
            assert_eq!((hit.entity, hit.part), (pair, 1));
            assert_near(hit.distance, distance, 1e-4);
            assert_at(hit.point, xy(4.5, 0.0));
            assert_at(hit.normal, xy(-1.0, 0.0));
        }
        assert_eq!(queries.raycast(origin, right, 4.49, SOLID), None);
        assert_eq!(queries.raycast(xy(0.0, 3.0), right, 10.0, SOLID).unwrap().part, 0);
    });
}

#[test]
fn a_short_buffer_gets_the_nearest_in_order_and_the_total_counts_all() {
    let mut game = Game::new(WEIGHTLESS);
    let mut row = [Entity::DANGLING; 40];
    for place in (0..40).map(|nth| nth * 17 % 40) {
        let transform = at(2.0 + 2.0 * place as f32, 0.0);
        row[place] = match place % 3 {
            0 => game.spawn((transform, cube(1.0))),
            _ => game.dynamic(transform, ball(0.5)),
        };
    }
    game.ticks(1);
    ask(&mut game, |queries| {
        let origin = xy(0.0, 0.0);
        for len in [0, 1, 2, 7, 40, 50] {
            let ray = |hits: &mut _| queries.raycast_all(origin, xy(1.0, 0.0), 99.0, SOLID, hits);
            let ball = |hits: &mut _| queries.overlap_ball(origin, 99.0, SOLID, hits);
            let cube = |hits: &mut _| {
                queries.overlap_cuboid(at(0.0, 0.0), Vector::splat(200.0), SOLID, hits)
            };
            for query in [&ray as &dyn Fn(&mut [QueryHit]) -> usize, &ball, &cube] {
                let (mut hits, kept) = (vec![QueryHit::BLANK; len], len.min(40));
                assert_eq!(query(&mut hits), 40);
                assert_eq!(entities(&hits[..kept]), row[..kept]);
                assert!(hits[kept..].iter().all(|hit| *hit == QueryHit::BLANK));
            }
        }
    });
}

#[test]
fn ties_go_the_same_way_whatever_ids_the_entities_got() {
    let order = |step: usize, ticks| {
        let mut game = Game::new("");
        for nth in (0..30).map(|nth| nth * step % 30) {
            game.spawn((at(5.0, nth as f32 / 64.0), cube(2.0), nth));
        }
        game.schedule.run_ticks(&mut game.world, ticks).unwrap();
        let (first, hits) = ask(&mut game, |queries| {
            let (origin, right) = (xy(0.0, 0.0), xy(1.0, 0.0));
            let first = queries.raycast(origin, right, 9.0, SOLID);
            (first, all(|hits| queries.raycast_all(origin, right, 9.0, SOLID, hits)))
        });
        assert_eq!((hits.len(), hits[0].distance), (30, hits[29].distance));
        assert_eq!(first, Some(hits[0]));
        hits.iter().map(|hit| game.get::<usize>(hit.entity)).collect::<Vec<_>>()
    };
    for ticks in [0, 1] {
        assert_eq!(order(1, ticks), order(7, ticks));
    }
}

#[test]
fn of_two_equally_near_the_older_comes_first() {
    let mut game = Game::new("");
    let by_age = [0.3, -0.2, 0.1].map(|y| {
        game.ticks(1);
        game.spawn((at(0.0, y), cube(2.0)))
    });
    let hits = sync_and_ask(&mut game, |q| all(|hits| q.overlap_point(xy(0.0, 0.0), SOLID, hits)));
    assert_eq!(entities(&hits), by_age);
}

#[test]
fn surfaces_count_as_static_colliders() {
    let mut game = Game::new("");
    let ground = game.spawn((at(0.0, 0.0), Surface::plane(xy(0.0, 1.0))));
    let room = game.spawn((at(0.0, 0.0), Surface::inside_cuboid(Vector::splat(20.0))));
    sync_and_ask(&mut game, |queries| {
        let from = xy(0.0, 3.0);
        let found = |hit: Option<QueryHit>| hit.map(|hit| (hit.entity, hit.distance.round()));
        assert_eq!(found(queries.raycast(from, xy(0.0, -1.0), 99.0, SOLID)), Some((ground, 3.0)));
        assert_eq!(
            found(queries.cast_ball(from, 1.0, xy(0.0, 1.0), 99.0, SOLID)),
            Some((room, 6.0))
        );
        assert_eq!(
            entities(&all(|hits| queries.overlap_ball(from, 8.0, SOLID, hits))),
            [ground, room]
        );
        assert_eq!(
            entities(&all(|hits| queries.overlap_point(xy(0.0, -1.0), SOLID, hits))),
            [ground]
        );
        assert_eq!(queries.overlap_point(from, SOLID, &mut []), 0);
    });
}

#[test]
fn no_query_allocates() {
    let mut game = Game::new("");
    game.spawn((at(0.0, -1.0), sheet()));
    game.spawn((at(0.0, -3.0), Surface::plane(xy(0.0, 1.0))));
    let shapes = [ball(0.4), cube(0.7), diamond(), Collider::capsule(0.2, 1.0)];
    for nth in 0..400 {
        game.dynamic(at((nth % 20) as f32 * 2.1, (nth / 20) as f32 * 2.1), shapes[nth % 4].clone());
    }
    game.ticks(2);
    ask(&mut game, |queries| {
        let (from, way, hits) = (xy(-4.0, 9.0), xy(1.0, -1.3), &mut [QueryHit::BLANK; 5]);
        let (mut lines, mut found) = ([None; 10], [0; 7]);
        let counted = allocation_counter::measure(|| {
            found = [
                queries.raycast_all(from, way, 99.0, SOLID, hits),
                queries.overlap_point(xy(0.0, 0.0), SOLID, hits),
                queries.overlap_ball(from, 30.0, SOLID, hits),
                queries.overlap_cuboid(at(0.0, 0.0), Vector::splat(9.0), SOLID, hits),
                queries.overlap_collider(at(0.0, -1.0), &shapes[2], SOLID, hits),
                queries.cast_ball(from, 0.5, way, 99.0, SOLID).iter().len(),
                queries.cast_collider(at(-4.0, 9.0), &shapes[2], way, 99.0, SOLID).iter().len(),
            ];
            let line = |_: &_| LineCast::new(from, from + way * 20.0, SOLID);
            queries.par_line_casts(&mut lines, line, |slot, hit| *slot = hit);
        });
        assert_eq!(counted.count_total, 0);
        assert!(!found.contains(&0) && !lines.contains(&None));
    });
}

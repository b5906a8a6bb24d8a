use super::*;

/// What each kind of query finds first along +x from the origin, which must be the same.
fn first(queries: &Queries, filter: QueryFilter) -> Option<(Entity, usize)> {
    let (origin, right, long) = (xy(0.0, 0.0), xy(1.0, 0.0), slab(40.0, 0.1, 0.1));
    let found = [
        queries.raycast(origin, right, 20.0, filter),
        queries.cast_ball(origin, 0.1, right, 20.0, filter),
        queries.cast_collider(at(0.0, 0.0), &cube(0.1), right, 20.0, filter),
        all(|hits| queries.raycast_all(origin, right, 20.0, filter, hits)).first().copied(),
        all(|hits| queries.overlap_ball(origin, 20.0, filter, hits)).first().copied(),
        all(|hits| queries.overlap_collider(at(0.0, 0.0), &long, filter, hits)).first().copied(),
    ]
    .map(|hit| hit.map(|hit| (hit.entity, hit.part)));
    assert_eq!(found, [found[0]; 6]);
    found[0]
}

#[test]
fn a_filter_picks_layers_sensors_and_an_entity_to_skip() {
    let mut game = Game::new(r#"layers.names = ["Default", "Enemy", "Wall", "Unused"]"#);
    let layers = game.schedule.resource::<Settings>().layers.clone();
    let layer = |name| layers.layer(name).unwrap();
    game.spawn((at(1.0, 0.0), cube(1.0).with_enabled(false)));
    let coin = game.spawn((at(3.0, 0.0), ball(0.5).with_sensor(true)));
    let player = game.dynamic(at(5.0, 0.0), ball(0.5));
    let parts = [
        ball(0.5).with_layer(layer("Enemy")).with_sensor(true),
        ball(0.5).with_layer(layer("Enemy")).with_offset(at(2.0, 0.0)),
        ball(0.5).with_layer(layer("Wall")).with_offset(at(4.0, 0.0)),
    ];
    let boss = game.dynamic(at(7.0, 0.0), Collider::compound(parts).unwrap());
    sync_and_ask(&mut game, |queries| {
        let both = SOLID.with_layers(layers.mask(["Enemy", "Wall"]).unwrap());
        assert_eq!(first(queries, QueryFilter::default()), Some((player, 0)));
        assert_eq!(first(queries, SOLID.with_sensors(true)), Some((coin, 0)));
        assert_eq!(first(queries, SOLID.skipping(player)), Some((boss, 1)));
        assert_eq!(first(queries, both), Some((boss, 1)));
        assert_eq!(first(queries, both.with_sensors(true)), Some((boss, 0)));
        assert_eq!(first(queries, SOLID.with_layers(layer("Wall"))), Some((boss, 2)));
        assert_eq!(first(queries, SOLID.with_layers(layer("Unused"))), None);
    });
}

#[test]
fn casts_hit_a_one_way_box_only_from_above_unless_told_otherwise() {
    for angle in [0.0, 2.0] {
        let mut game = Game::new("");
        let platform = at(0.0, 0.0).with_rotation(turn(angle));
        game.spawn((platform, slab(4.0, 0.5, 4.0).with_one_way(true)));
        sync_and_ask(&mut game, |queries| {
            for (side, solid) in
                [(xy(0.0, 5.0), true), (xy(0.0, -5.0), false), (xy(5.0, 0.0), false)]
            {
                let from = platform.transform_point(side);
                let hits = |filter| {
                    [
                        queries.raycast(from, -from, 9.0, filter).is_some(),
                        queries.raycast_all(from, -from, 9.0, filter, &mut []) == 1,
                        queries.cast_ball(from, 0.2, -from, 9.0, filter).is_some(),
                    ]
                };
                assert_eq!(hits(SOLID), [solid; 3]);
                assert_eq!(hits(SOLID.with_one_way_from_any_side(true)), [true; 3]);
                assert_eq!(queries.overlap_ball(from, 5.0, SOLID, &mut []), 1);
            }
        });
    }
}

use super::*;

fn shapes() -> [Collider; 5] {
    let compound = Collider::compound([ball(1.0), cube(1.0)]).unwrap();
    [ball(1.0), cube(2.0), Collider::capsule(0.5, 2.0), diamond(), compound]
}

#[test]
fn a_ray_or_cast_from_inside_ignores_the_shape_unless_it_asks_for_a_hit() {
    for shape in shapes() {
        let mut game = Game::new("");
        let around = game.dynamic(at(0.0, 0.0), shape);
        let wall = game.spawn((at(5.0, 0.0), cube(1.0)));
        sync_and_ask(&mut game, |queries| {
            let (origin, right) = (xy(0.0, 0.0), xy(1.0, 0.0));
            let ray = |filter| queries.raycast(origin, right, 9.0, filter).unwrap();
            let cast = |filter| queries.cast_ball(origin, 0.1, right, 9.0, filter).unwrap();
            assert_eq!([ray(SOLID).entity, cast(SOLID).entity], [wall; 2]);

            let inside = SOLID.with_hit_from_inside(true);
            for hit in [ray(inside), cast(inside)] {
                assert_eq!((hit.entity, hit.distance), (around, 0.0));
                assert!(hit.point.is_finite() && hit.normal.is_normalized());
            }
            let held = all(|hits| queries.overlap_point(origin, SOLID, hits))[0];
            assert_eq!((held.entity, held.distance), (around, 0.0));
            assert!(held.point.is_finite() && held.normal.is_normalized());
        });
    }
}

#[test]
fn a_query_that_goes_nowhere_misses_and_a_tiny_direction_is_a_direction() {
    for shape in shapes().into_iter().chain([sheet()]) {
        let mut game = Game::new("");
        game.spawn((at(0.0, 0.0), shape));
        sync_and_ask(&mut game, |queries| {
            let hits = |from, down: f32, distance| {
                let (way, filter) = (xy(0.0, -down), SOLID.with_hit_from_inside(true));
                let ray = queries.raycast(from, way, distance, filter);
                [ray, queries.cast_ball(from, 0.1, way, distance, filter)]
            };
            for from in [xy(0.0, 0.0), xy(0.1, 3.0)] {
                for down in [0.0, f32::NAN, f32::INFINITY] {
                    assert_eq!(hits(from, down, 9.0), [None; 2]);
                }
                for distance in [0.0, -1.0, f32::NAN] {
                    assert_eq!(hits(from, 1.0, distance), [None; 2]);
                }
                assert!(!hits(from, 1.0, 9.0).contains(&None));
                for down in [1e-30, 1e-44, 1e38] {
                    assert_eq!(hits(from, down, 9.0), hits(from, 1.0, 9.0));
                }
            }
        });
    }
}

#[test]
fn no_number_makes_a_query_panic_hang_or_hold_nan() {
    let mut game = Game::new(WEIGHTLESS);
    for nth in 0..300 {
        game.dynamic(at((nth % 20) as f32 * 3.0, (nth / 20) as f32 * 3.0), ball(0.5));
    }
    for (nth, shape) in shapes().into_iter().chain([sheet()]).enumerate() {
        game.spawn((at(-5.0 * nth as f32, -5.0), shape));
    }
    game.spawn((at(0.0, -9.0), Surface::plane(xy(0.0, 1.0))));
    game.ticks(1);
    let odd = [0.0, -1.0, 1e-30, 2.0, 1e7, -1e19, f32::MAX, f32::INFINITY, f32::NAN];
    let (mut found, filter) = (0, SOLID.with_hit_from_inside(true));
    ask(&mut game, |queries| {
        for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
            let mut hits = all(|hits| queries.raycast_all(xy(a, 0.0), xy(-a, b), b, filter, hits));
            hits.extend(all(|hits| queries.overlap_ball(xy(0.0, a), b, filter, hits)));
            hits.extend(all(|hits| {
                queries.overlap_cuboid(at(a, a), Vector::splat(b), filter, hits)
            }));
            hits.extend(queries.cast_ball(xy(a, 3.0), b, xy(-1.0, -1.0), f32::MAX, filter));
            let spun = at(b, 3.0).with_rotation(turn(a));
            hits.extend(queries.cast_collider(spun, &diamond(), xy(-b, a), a, filter));
            for hit in &hits {
                assert!((hit.point + hit.normal * hit.distance).is_finite(), "{a} {b} {hit:?}");
            }
            found += hits.len();
        }
        assert_eq!(queries.overlap_collider(at(0.0, 0.0), &sheet(), SOLID, &mut []), 0);
    });
    assert!(found > 300);
}

use super::*;

/// Three hundred parts in a row, of heights that differ.
fn parts() -> impl Iterator<Item = Collider> {
    (0..300).map(|nth| {
        slab(0.5, 1.0 + 0.1 * (nth % 7) as f32, 4.0).with_offset(at(0.5 * nth as f32, 0.0))
    })
}

#[test]
fn a_large_compound_answers_as_its_parts_do_apart() {
    let (mut whole, mut apart, mut random) = (Game::new(""), Game::new(""), Random::new(2));
    let place = at(-3.0, 2.0).with_rotation(turn(0.3));
    whole.spawn((place, Collider::compound(parts()).unwrap()));
    let entities: Vec<_> = parts().map(|part| apart.spawn((place, part))).collect();
    [&mut whole, &mut apart].into_iter().for_each(|game| game.ticks(1));
    for _ in 0..200 {
        let from = place.transform_point(xyz(
            random.between(0.0, 150.0),
            random.between(1.2, 3.0),
            random.between(-1.0, 1.0),
        ));
        let way = xyz(random.between(-3.0, 3.0), -1.0, 0.1);
        let [found, expected] = [&mut whole, &mut apart].map(|game| {
            query(game, |queries| {
                let (solid, mut near) = (QueryFilter::SOLID, [QueryHit::BLANK]);
                let count = queries.overlap_ball(from, 1.5, solid, &mut near);
                (
                    count,
                    [
                        queries.raycast(from, way, 50.0, solid),
                        queries.cast_ball(from, 0.3, way, 50.0, solid),
                    ],
                )
            })
        });
        assert_eq!(found.0, expected.0);
        let found = found.1.map(|hit| hit.map(|hit| (entities[hit.part], hit.distance)));
        assert_eq!(found, expected.1.map(|hit| hit.map(|hit| (hit.entity, hit.distance))));
    }
}

#[test]
fn a_raft_of_many_parts_rests_on_a_floor_of_many() {
    let mut game = Game::new("");
    game.spawn((Collider::compound(parts()).unwrap(),));
    let logs = (0..20).map(|nth| cube(0.5).with_offset(at(0.5 * nth as f32, 0.0)));
    let raft = game.dynamic(at(70.2, 1.5), Collider::compound(logs).unwrap());
    game.ticks(120);
    assert!(game.is_asleep(raft));
    assert_near(game.position(raft).distance(xy(70.2, 0.8 + 0.25)), 0.0, 0.01);
}

#[test]
fn a_rounded_box_rests_at_its_full_size_and_weighs_what_is_left() {
    let mut game = Game::new("");
    game.spawn(floor());
    let body = game.dynamic(at(0.0, 1.0), Collider::rounded_cuboid(Vector::ONE, 0.25));
    game.ticks(90);
    assert!(game.is_asleep(body));
    assert_near(game.position(body).y, 0.5, 0.005);
    // Steiner's formula, round a core half a unit wide.
    let pi = std::f32::consts::PI;
    let expected = [0.25 + 0.5 + pi / 16.0, 0.125 + 0.375 + 1.5 * pi / 16.0 + pi / 48.0][AXES - 2];
    assert_near(game.bodies(|bodies| bodies.get(body).unwrap().mass()), expected, 1e-4);
}

#[test]
fn a_slab_slides_over_hundreds_of_tiles_without_catching() {
    for as_one in [false, true] {
        let mut game = Game::new("");
        let tiles =
            (0..900).map(|nth| slab(0.02, 0.5, 3.0).with_offset(at(0.02 * nth as f32, -0.25)));
        match as_one {
            true => _ = game.spawn((Collider::compound(tiles).unwrap(),)),
            false => tiles.for_each(|tile| _ = game.spawn((tile,))),
        }
        let body =
            game.launch(at(6.5, 0.5), moving(4.0, 0.0), slab(12.0, 1.0, 1.0).with_friction(0.0));
        game.ticks(60);
        assert!(game.stats().contacts > 550);
        assert_near(game.position(body).distance(xy(10.5, 0.5)), 0.0, 0.01);
    }
}
